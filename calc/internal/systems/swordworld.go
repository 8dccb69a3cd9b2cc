package systems

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/value"
)

var swordWorld = &System{
	ID:       "SwordWorld2.5",
	commands: map[string]rule{"K": swordWorldRating, "HK": swordWorldRating, "OHK": swordWorldRating},
	judges: func(c *Command) *Ruling {
		return &Ruling{
			Verdict: `if dice = 2 and natural = 12 then "自動的成功"
				else if dice = 2 and natural = 2 then "自動的失敗"
				else ` + c.passOrFail(),
			Words: []core.Word{
				{Text: "自動的成功", Flags: success | critical}, succeeded, failed, {Text: "自動的失敗", Flags: failure | fumble},
			},
		}
	},
}

const swordWorldRoll = `
	def throw(doubled, fixed) = if doubled then 2*d6 else if fixed > 0 then d6 + min(fixed, 6) else 2d6;
	def adjusted(roll, by) = if roll = 2 then 2 else max(2, min(12, roll + by));
	def score(roll, row, c, every, rise, doubled, fixed) =
		if show("reading", roll) = 2 then 0
		else show("rating", at(ratings, 10*row + roll - 2)) + (
			if roll < c then 0
			else score(adjusted(throw(doubled, fixed), every), max(0, min(100, row + rise)), c, every, rise, doubled, fixed));
	let thrown = throw(doubled, max(always, once));
	let natural = if becomes > 0 then becomes else thrown;
	let first = if natural <= 2 then 2 else adjusted(natural + (if lowonly and natural > 10 then 0 else shift), every);
	let total = score(first, row, c, every, rise, doubled, always) + m;
	if first = 2 then 0 else if halves = 2 then total else (total*halves)/2C + after`

func swordWorldRating(c *Command) Ruling {
	c.form(c.Count == nil && c.Arg != nil && c.Target == nil, "K20+5@9")
	c.Let("row", c.Arg)
	c.check(`row >= 0 and row <= 100 and row = floor(row)`, "Kk", "k = 0, 1, … 100")
	c.Let("c", c.number(swordWorldScale(c), "@", "[]"))
	c.check(`c >= 3`, "@c", "c ≥ 3")
	c.Let("m", c.modifier())
	c.Let("every", c.number(0, "#"))
	c.Let("rise", c.number(0, "R"))
	c.check(`rise = floor(rise)`, "rn", "n = … -1, 0, 1, …")
	swordWorldFirstRoll(c)
	swordWorldDice(c)
	// Any other dice can make a natural 2, which always ends the chain.
	c.Require(`always <= 1 or min(12, min(always, 6) + 1 + every) < c`, fault.At(c.Span, fault.NeverStops))
	c.Let("ratings", &core.Const{Value: ratingTable()})
	return Ruling{
		Value:    c.Run(swordWorldRoll),
		Verdict:  `if first = 2 then "自動的失敗" else ""`,
		Words:    []core.Word{{Text: "自動的失敗", Flags: fumble}},
		Critical: `first >= c`,
	}
}

// swordWorldScale reads H and OH, before the K or after it, and returns the default critical value.
func swordWorldScale(c *Command) int64 {
	key, after := strings.TrimSuffix(c.Head, "K"), core.Int(0)
	if o := c.flag("H", "OH"); o != nil {
		if key != "" && key != o.Key {
			c.refuseOption(o, fault.OptionsConflict, "other", key)
		}
		terms := c.following(o, "+", "-")
		key, after = o.Key, c.add(after, terms[:min(1, len(terms))])
	}
	c.Let("halves", core.Int(map[string]int64{"H": 1, "": 2, "OH": 3}[key]))
	c.Let("after", after)
	if key == "" {
		return 10
	}
	return 13
}

func swordWorldFirstRoll(c *Command) {
	c.Let("becomes", core.Int(0))
	c.Let("shift", core.Int(0))
	o := c.numbered("$", "$~")
	c.Let("lowonly", truth(o != nil && o.Key == "$~"))
	switch {
	case o == nil:
	case o.Signed || o.Key == "$~":
		c.Let("shift", o.Value)
	default:
		c.Let("becomes", o.Value)
		c.check(`becomes >= 1`, "$n", "n ≥ 1")
	}
}

func swordWorldDice(c *Command) {
	c.Let("always", core.Int(0))
	c.Let("once", core.Int(0))
	o := c.one("GF", "SF", "TF")
	c.Let("doubled", truth(o != nil && o.Key == "GF"))
	switch {
	case o == nil:
	case o.Key == "GF" && o.Value != nil:
		c.refuseOption(o, fault.OptionNoNumber)
	case o.Key != "GF" && o.Value == nil:
		c.refuseOption(o, fault.OptionNumber)
	case o.Key != "GF":
		c.Let(map[string]string{"SF": "always", "TF": "once"}[o.Key], o.Value)
		c.check(`always + once >= 1`, strings.ToLower(o.Key)+"n", "n ≥ 1")
	}
}

// ratingCSV has a row for each key from 0 to 100, and a column for each roll from 3 to 12.
//
//go:embed swordworld_rating.csv
var ratingCSV string

var ratingTable = sync.OnceValue(func() value.Value {
	var ratings []value.Value
	for _, row := range strings.Fields(ratingCSV)[1:] {
		for _, cell := range strings.Split(row, ",")[1:] {
			rating, err := strconv.ParseInt(cell, 10, 64)
			if err != nil {
				panic("the rating table is damaged: " + err.Error())
			}
			ratings = append(ratings, value.Int(rating))
		}
	}
	return value.NewList(ratings)
})
