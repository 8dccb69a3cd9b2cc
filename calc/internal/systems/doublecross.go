package systems

import (
	"saikoro/calc/internal/core"
	"saikoro/calc/internal/fault"
	"saikoro/dicelang/ast"
)

var doubleCross = &System{ID: "DoubleCross", DefaultSides: 10, commands: map[string]rule{"DX": doubleCrossCheck}}

const doubleCrossRoll = `
	def score(top, crits, c) =
		if crits = 0 then top
		else let p = (crits)d10; 10 + score(min(max(p), c), count(p, >=c), c);
	let p = (max(n, 0))d10;
	let top = min(max(p), c);
	let total = score(top, count(p, >=c), c) + m;
	if top <= 1 then 0 else total`

func doubleCrossCheck(c *Command) Ruling {
	c.form(c.Count != nil, "5DX8+3>=20")
	threshold := or(c.Arg, 10)
	if o := c.numbered("@"); o != nil {
		if threshold = o.Value; c.Arg != nil {
			c.refuseOption(o, fault.RepeatedOption)
		}
	}
	c.Let("n", c.Count)
	c.Let("c", threshold)
	c.check(`c >= 2`, "@c", "c ≥ 2")
	c.Let("m", c.modifier())

	words := []core.Word{{Text: "ファンブル", Flags: fumble}, {Text: "自動失敗", Flags: failure}}
	if c.aim(ast.GreaterEqual) {
		words[0].Flags |= failure
		words = append([]core.Word{succeeded, failed}, words...)
	}
	return Ruling{
		Value:    c.Run(doubleCrossRoll),
		Verdict:  `if n <= 0 then "自動失敗" else if top = 1 then "ファンブル" else ` + c.passOrFail(),
		Words:    words,
		Critical: `top >= c`,
	}
}
