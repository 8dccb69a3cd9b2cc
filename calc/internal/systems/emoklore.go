package systems

import (
	"saikoro/calc/internal/core"
	"saikoro/calc/internal/value"
	"saikoro/dicelang/ast"
)

var emoklore = &System{
	ID:       "Emoklore",
	commands: map[string]rule{"DM": emokloreCheck, "DA": emokloreSkill, "BDA": emokloreSkill},
}

func emokloreCheck(c *Command) Ruling {
	c.form(c.Arg == nil && c.aim(ast.LessEqual), "2DM<=5")
	c.Let("n", or(c.Count, 1))
	c.Let("z", c.number(0, "E"))
	return emokloreScore(c)
}

func emokloreSkill(c *Command) Ruling {
	c.form(c.Arg != nil && c.Target == nil && (c.Head == "DA" || c.Count == nil), "2DA4+1")
	c.Let("level", or(c.Count, 0))
	c.Let("ability", c.Arg)
	c.Let("n", core.Shallow(or(c.Count, 1)))
	c.Let("z", c.add(c.number(0, "E"), c.Options))
	c.Let("t", c.Run(`show("target", level + ability)`))
	return emokloreScore(c)
}

func emokloreScore(c *Command) Ruling {
	dice := c.dice(core.Group{Count: c.Run(`max(n + z, 0)`), Sides: core.Int(10)})
	dice.Tallies = []core.Tally{
		{Test: value.LessEqual, Arg: c.Run(`t`), Points: 1},
		{Test: value.Equal, Arg: core.Int(1), Points: 1},
		{Test: value.Equal, Arg: core.Int(10), Points: -1},
	}
	return Ruling{
		Value: dice,
		Verdict: `if n + z <= 0 then "確定失敗"
			else if value < 0 then "ファンブル"
			else if value = 0 then "失敗"
			else if value = 1 then "成功"
			else if value = 2 then "ダブル"
			else if value = 3 then "トリプル"
			else if value < 10 then "ミラクル"
			else "カタストロフ"`,
		Words: []core.Word{
			{Text: "カタストロフ", Flags: success | critical},
			{Text: "ミラクル", Flags: success | critical},
			{Text: "トリプル", Flags: success | critical},
			{Text: "ダブル", Flags: success | critical},
			succeeded,
			failed,
			{Text: "ファンブル", Flags: failure | fumble},
			{Text: "確定失敗", Flags: failure | fumble},
		},
	}
}
