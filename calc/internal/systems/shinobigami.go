package systems

import (
	"saikoro/calc/internal/core"
	"saikoro/dicelang/ast"
)

var shinobigami = &System{
	ID:       "ShinobiGami",
	SortsD66: true,
	commands: map[string]rule{"SG": shinobigamiCheck},
	judges: func(c *Command) *Ruling {
		if c.Target != nil && c.Target.Sign != ast.GreaterEqual {
			return nil
		}
		return new(shinobigamiRuling(c))
	},
}

func shinobigamiCheck(c *Command) Ruling {
	c.form(c.Arg == nil, "3SG+1@11#3>=7")
	c.aim(ast.GreaterEqual)
	c.Let("n", or(c.Count, 2))
	c.check(`n >= 2`, "nSG", "n ≥ 2")
	c.Let("m", c.modifier())
	c.Let("dice", core.Int(2))
	ruling := shinobigamiRuling(c)
	ruling.Value = c.Run(`let natural = (n)d6kh2; natural + m`)
	return ruling
}

func shinobigamiRuling(c *Command) Ruling {
	c.Let("high", c.number(12, "@"))
	c.Let("low", c.number(2, "#"))
	return Ruling{
		Verdict: `if dice = 2 and natural <= low then "ファンブル"
			else if dice = 2 and natural >= high then "スペシャル"
			else ` + c.passOrFail(),
		Words: []core.Word{
			{Text: "スペシャル", Flags: success | critical}, succeeded, failed, {Text: "ファンブル", Flags: failure | fumble},
		},
	}
}
