package systems

import (
	"saikoro/calc/internal/core"
	"saikoro/dicelang/ast"
)

var cthulhu7th = &System{
	ID:       "Cthulhu7th",
	commands: map[string]rule{"CC": cthulhu7thCheck, "CBR": cthulhu7thCombined},
}

// With a units die of 0, a tens die of 00 reads 100 and so is the highest.
const cthulhu7thRoll = `
	let tens = (abs(bonus) + 1)d{10, 20, 30, 40, 50, 60, 70, 80, 90, 0};
	let units = d{1..9, 0};
	if units > 0 then units + (if bonus >= 0 then min(tens) else max(tens))
	else if bonus >= 0 then (if max(tens) = 0 then 100 else min(only(tens, >0)))
	else if min(tens) = 0 then 100
	else max(tens)`

func cthulhu7thCheck(c *Command) Ruling {
	c.form(c.Count == nil, "CC<=60, CC(1)<=60")
	if c.Arg != nil {
		c.Let("bonus", c.Arg)
	} else {
		c.Let("bonus", c.modifier())
	}
	c.Let("t", core.Int(0))
	c.aim(ast.LessEqual)

	goal, difficulty := `t`, c.flag("R", "H", "E", "C")
	if difficulty != nil {
		c.form(difficulty.Trailing, "CC<=60h")
		goal = `show("target", ` + map[string]string{"R": `t`, "H": `t/2F`, "E": `t/5F`, "C": `0`}[difficulty.Key] + `)`
	}
	c.Let("goal", c.Run(goal))
	c.Let("graded", truth(difficulty == nil))
	return Ruling{
		Value: c.Run(cthulhu7thRoll),
		Verdict: `if t <= 0 then ""
			else if value = 1 then "クリティカル"
			else if value = 100 or value >= 96 and goal < 50 then "ファンブル"
			else if value > goal then "失敗"
			else if not graded then "成功"
			else if value <= goal/5F then "イクストリーム成功"
			else if value <= goal/2F then "ハード成功"
			else "レギュラー成功"`,
		Words: []core.Word{
			{Text: "クリティカル", Flags: success | critical},
			{Text: "イクストリーム成功", Flags: success},
			{Text: "ハード成功", Flags: success},
			{Text: "レギュラー成功", Flags: success},
			succeeded,
			failed,
			{Text: "ファンブル", Flags: failure | fumble},
		},
		Edition: "7",
	}
}

func cthulhu7thCombined(c *Command) Ruling {
	sixth := cthulhuCombined(c)
	words := []core.Word{succeeded, {Text: "部分的成功"}, failed}
	return Ruling{Value: sixth.Value, Verdict: sixth.Verdict, Words: words, Edition: "7"}
}
