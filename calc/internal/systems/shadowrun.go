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

func shadowrun4Test(c *Command) Ruling { return shadowrunTest(c, `2*ones >= thrown`) }

func shadowrun5Test(c *Command) Ruling {
	var limit *Option
	if c.Head == "B" {
		limit = c.numbered("@")
	}
	ruling := shadowrunTest(c, `2*ones > thrown`)
	if limit != nil {
		c.Let("limit", limit.Value)
		c.check(`limit >= 1`, "@l", "l ≥ 1")
		ruling.Value = c.Run(`min(hits, limit)`)
	}
	return ruling
}

func shadowrunTest(c *Command, glitch string) Ruling {
	if c.Target == nil {
		c.Target = &Target{Sign: ast.GreaterEqual, Test: value.GreaterEqual, Value: core.Int(5)}
	}
	c.aim(c.Target.Sign)
	hit := string(c.Target.Sign) + `t`
	c.Let("first", c.dice(c.pools()...))
	if c.Head == "B" {
		c.Run(`let thrown = len(first); let hits = count(first, ` + hit + `); 0`)
	} else {
		trigger := c.trigger(value.GreaterEqual, core.Int(6))
		sixes := core.Apply(c.Span, value.Count, trigger.Test, c.Run(`first`), core.Copy(trigger.Arg, nil))
		added := c.dice(core.Group{Count: sixes, Sides: core.Int(6)})
		added.Stages = []core.Stage{trigger}
		c.Let("added", added)
		c.Run(`let thrown = len(first) + len(added); let hits = count(first, ` + hit + `) + count(added, ` + hit + `); 0`)
	}
	return Ruling{
		Value: c.Run(`hits`),
		Verdict: `let ones = count(first, =1);
			if ones = 0 or not ` + glitch + ` then "" else if hits = 0 then "クリティカルグリッチ" else "グリッチ"`,
		Words: []core.Word{{Text: "グリッチ"}, {Text: "クリティカルグリッチ"}},
	}
}
