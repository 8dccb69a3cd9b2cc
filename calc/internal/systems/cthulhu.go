package systems

import (
	"strings"

	"saikoro/calc/internal/core"
	"saikoro/dicelang/ast"
)

var cthulhu = &System{
	ID: "Cthulhu",
	commands: map[string]rule{
		"CCB": cthulhuCheck, "RES": cthulhuResistance, "RESB": cthulhuResistance, "CBRB": cthulhuCombined,
	},
	claims: func(c *Command) rule {
		return map[string]rule{"CC": cthulhuCheck, "CBR": cthulhuCombined}[c.Head]
	},
}

// A critical is at most `edge`, and a fumble within `edge` of the top.
const cthulhuGrades = `
	def passes(r, t) = r <= t and r < 100;
	def crits(r, t, edge) = passes(r, t) and r <= edge;
	def fumbles(r, t, edge) = not passes(r, t) and r > 100 - edge;
	def grade(r, t, edge) =
		if not passes(r, t) then (if fumbles(r, t, edge) then "致命的失敗" else "失敗")
		else if r <= max(1, t/5F) then (if crits(r, t, edge) then "決定的成功/スペシャル" else "スペシャル")
		else if crits(r, t, edge) then "決定的成功"
		else "成功";
`

var cthulhuWords = []core.Word{
	{Text: "決定的成功/スペシャル", Flags: success | critical},
	{Text: "決定的成功", Flags: success | critical},
	{Text: "スペシャル", Flags: success},
	{Text: "自動成功", Flags: success},
	succeeded,
	{Text: "部分的成功", Flags: success},
	failed,
	{Text: "自動失敗", Flags: failure},
	{Text: "故障", Flags: failure},
	{Text: "致命的失敗", Flags: failure | fumble},
	{Text: "致命的失敗/故障", Flags: failure | fumble},
}

func cthulhuRuling(c *Command, roll, verdict string) Ruling {
	edge := int64(1)
	if strings.HasSuffix(c.Head, "B") {
		edge = 5
	}
	c.Let("edge", core.Int(edge))
	return Ruling{Value: c.Run(cthulhuGrades + roll), Verdict: verdict, Words: cthulhuWords, Edition: "6"}
}

func cthulhuCheck(c *Command) Ruling {
	c.form(c.Count == nil && (c.Arg == nil || c.Bracketed), c.Head+"<=60, "+c.Head+"(96)<=60")
	c.Let("t", core.Int(0))
	c.aim(ast.LessEqual)
	c.Let("jam", or(c.Arg, 101))
	c.check(`jam >= 1`, c.Head+"(x)", "x ≥ 1")
	return cthulhuRuling(c, `d100`, `
		if t <= 0 then ""
		else if value < jam then grade(value, t, edge)
		else if fumbles(value, t, edge) then "致命的失敗/故障"
		else "故障"`)
}

func cthulhuResistance(c *Command) Ruling {
	c.form(len(c.Args) == 1, c.Head+"(12-10)")
	c.Let("lead", c.Args[0])
	return cthulhuRuling(c,
		`let t = show("target", 50 + 5*lead); if t < 5 or t > 95 then none else d100`,
		`if t < 5 then "自動失敗" else if t > 95 then "自動成功" else grade(value, t, edge)`)
}

func cthulhuCombined(c *Command) Ruling {
	c.form(len(c.Args) == 2, c.Head+"(70,30)")
	c.Let("x", c.Args[0])
	c.Let("y", c.Args[1])
	ruling := cthulhuRuling(c, `d100`, `at(["失敗", "部分的成功", "成功"], 1 + passes(value, x) + passes(value, y))`)
	ruling.Critical = `crits(value, x, edge) or crits(value, y, edge)`
	ruling.Fumble = `fumbles(value, x, edge) or fumbles(value, y, edge)`
	return ruling
}
