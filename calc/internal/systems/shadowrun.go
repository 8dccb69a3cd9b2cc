package systems

import (
	"slices"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/value"
	"saikoro/dicelang/ast"
)

var (
	shadowrun4 = &System{ID: "ShadowRun4", claims: shadowrunClaims(shadowrun4Test)}
	shadowrun5 = &System{ID: "ShadowRun5", claims: shadowrunClaims(shadowrun5Test)}
)

func shadowrunClaims(test rule) func(*Command) rule {
	return func(c *Command) rule {
		if (c.Head == "B" || c.Head == "R") && isShadowrunPool(c) && !hasShadowrunLimit(c) {
			return test
		}
		return nil
	}
}

func isShadowrunPool(c *Command) bool {
	return !slices.ContainsFunc(c.pools(), func(g core.Group) bool { return !isSix(g.Sides) })
}

// hasShadowrunLimit recognises nB6@l. Only the 5th edition has a limit, so this needs no setting.
func hasShadowrunLimit(c *Command) bool {
	return c.Head == "B" && isShadowrunPool(c) && slices.ContainsFunc(c.Options, func(o *Option) bool { return o.Key == "@" })
}

func shadowrun4Test(c *Command) Ruling { return shadowrunTest(c, ast.GreaterEqual) }

func shadowrun5Test(c *Command) Ruling {
	var limit *Option
	if c.Head == "B" {
		limit = c.numbered("@")
	}
	ruling := shadowrunTest(c, ast.Greater)
	if limit != nil {
		c.Let("limit", limit.Value)
		c.check(`limit >= 1`, "@l", "l ≥ 1")
		ruling.Value = c.Run(`min(hits, limit)`)
	}
	return ruling
}

// shadowrunTest glitches when twice the 1s, by the sign given, reach the number of dice.
func shadowrunTest(c *Command, glitches ast.Op) Ruling {
	if c.Target == nil {
		c.Target = &Target{Sign: ast.GreaterEqual, Test: value.GreaterEqual, Value: core.Int(5)}
	}
	c.aim(c.Target.Sign)
	hit := string(c.Target.Sign) + `t`
	c.Let("first", c.dice(c.pools()...))
	thrown, hits := `len(first)`, `count(first, `+hit+`)`
	missed := hits + ` = 0`
	if c.Head == "R" {
		trigger := c.trigger(value.GreaterEqual, core.Int(6))
		sixes := core.Apply(c.Span, value.Count, trigger.Test, c.Run(`first`), core.Copy(trigger.Arg, nil))
		added := c.dice(core.Group{Count: sixes, Sides: core.Int(6)})
		added.Stages = []core.Stage{trigger}
		c.Let("added", added)
		thrown, hits = thrown+` + len(added)`, hits+` + count(added, `+hit+`)`
		// Asking just one thing of the endless pool keeps the verdict's odds exact.
		if !onlyHitsAddDice(trigger, c.Target) {
			missed = hits + ` = 0`
		}
	}
	c.Let("hits", c.Run(hits))
	return Ruling{
		Value: c.Run(`hits`),
		Verdict: `let ones = count(first, =1);
			if ones = 0 or not 2*ones ` + string(glitches) + thrown + ` then ""
			else if ` + missed + ` then "クリティカルグリッチ" else "グリッチ"`,
		Words: []core.Word{{Text: "グリッチ"}, {Text: "クリティカルグリッチ"}},
	}
}

// onlyHitsAddDice reports whether a first throw with no hit is sure to be the last.
func onlyHitsAddDice(trigger core.Stage, target *Target) bool {
	meets := func(face int64, test value.Op, operand core.Node) (met, known bool) {
		v, known := core.Constant(core.Apply(ast.Span{}, test, 0, core.Int(face), operand))
		return v.N == 1, known
	}
	for face := int64(1); face <= 6; face++ {
		adds, known := meets(face, trigger.Test, trigger.Arg)
		if hit, _ := meets(face, target.Test, target.Value); !known || adds && !hit {
			return false
		}
	}
	return true
}
