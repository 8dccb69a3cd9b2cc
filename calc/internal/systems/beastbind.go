package systems

import (
	"strconv"
	"strings"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/fault"
)

var beastBind = &System{
	ID:       "BeastBindTrinity",
	SortsD66: true,
	commands: map[string]rule{"BB": beastBindCheck},
	claims: func(c *Command) rule {
		if c.Head == "R" && isSix(c.Arg) && c.Joined == nil {
			return beastBindCheck
		}
		return nil
	},
}

func beastBindCheck(c *Command) Ruling {
	c.form(c.Count != nil && (c.Arg == nil || isSix(c.Arg)), "3BB+2%40@10#3>=9")
	c.Let("high", core.Int(12))
	if o := c.numbered("%"); o != nil {
		c.Let("humanity", c.add(o.Value, c.following(o, "-")))
		c.Let("high", c.Run(`if humanity <= 0 then 9 else if humanity <= 20 then 10 else if humanity <= 40 then 11 else 12`))
	}
	beastBindAdjust(c, c.numbered("@"), "high", `min(high + by, 12)`)
	c.Let("low", core.Int(2))
	fumbleOption := c.numbered("#", "#A")
	beastBindAdjust(c, fumbleOption, "low", `low + by`)
	c.Let("keeps", truth(fumbleOption != nil && fumbleOption.Key == "#A"))
	c.Let("m", c.modifier())
	c.Let("roll", beastBindDice(c))

	ruling := Ruling{
		Value: c.Run(`max(0,
			if roll <= low then (if keeps then roll + m else 0) else if roll >= high then roll + m + 20 else roll + m)`),
		Verdict:  `if roll <= low then "ファンブル" else if roll >= high then "クリティカル" else ""`,
		Words:    []core.Word{{Text: "クリティカル", Flags: critical}, {Text: "ファンブル", Flags: fumble}},
		Critical: `roll > low and roll >= high`,
		Fumble:   `roll <= low`,
	}
	if c.Target != nil {
		ruling.Verdict, ruling.Words = c.passOrFail(), []core.Word{succeeded, failed}
	}
	return ruling
}

// beastBindAdjust sets a threshold to an option's sum, or shifts it when the sum begins with a sign.
func beastBindAdjust(c *Command, o *Option, name, shifted string) {
	if o == nil {
		return
	}
	c.Let("by", c.add(o.Value, c.following(o, "+", "-")))
	if !o.Signed {
		shifted = `by`
	}
	c.Let(name, c.Run(shifted))
}

func beastBindDice(c *Command) *core.Dice {
	dice := c.dice()
	if o := c.numbered("$"); o != nil {
		digits, fixed := core.Constant(o.Value)
		if !fixed || strings.Trim(digits.String(), "123456") != "" || strings.Contains(o.Text, "0") {
			c.refuseOption(o, fault.ImpossibleOption, "allowed", "$1 – $6, $16, $456")
		}
		for _, digit := range digits.String() {
			face := []core.Face{{Value: core.Int(int64(digit - '0'))}}
			dice.Groups = append(dice.Groups, core.Group{Count: core.Int(1), Faces: face})
		}
	}
	c.Let("n", c.Count)
	c.Let("held", core.Int(int64(len(dice.Groups))))
	c.check(`n >= max(1, held)`, "nBB", "n ≥ "+strconv.Itoa(max(1, len(dice.Groups))))
	dice.Groups = append(dice.Groups, core.Group{Count: c.Run(`n - held`), Sides: core.Int(6)})

	c.Let("least", c.number(1, "&"))
	c.check(`least >= 1 and least <= 6`, "&v", "1 ≤ v ≤ 6")
	dice.Stages = []core.Stage{{Kind: core.RaiseTo, Arg: c.Run(`least`)}, {Kind: core.KeepHighest, Arg: core.Int(2)}}
	return dice
}
