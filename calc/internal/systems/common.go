package systems

import (
	"saikoro/calc/internal/core"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/value"
)

var diceBot = &System{
	ID:       "DiceBot",
	commands: map[string]rule{"B": eachDie, "R": addedDice, "U": openEnded, "C": arithmetic},
}

// pools lists the groups of 2B6+3B4.
func (c *Command) pools() []core.Group {
	groups := append([]core.Group{{Count: c.Count, Sides: c.Arg}}, c.Joined...)
	for _, g := range groups {
		c.form(g.Count != nil && g.Sides != nil, "3"+c.Head+"6")
	}
	return groups
}

// counted counts the dice that meet the target, or totals them when there is none.
func (c *Command) counted(dice *core.Dice) Ruling {
	if c.Target == nil {
		dice.Total = true
	} else {
		dice.Tallies = []core.Tally{{Test: c.Target.Test, Arg: c.Target.Value, Points: 1}}
	}
	return Ruling{Value: dice}
}

// trigger returns the condition on which a die brings another. test is its sign unless it has one.
func (c *Command) trigger(test value.Op, fallback core.Node) core.Stage {
	stage := core.Stage{Kind: core.Rounds, Test: test, Arg: fallback}
	if o := c.one("[]", "@"); o != nil {
		if stage.Arg = o.Value; o.Test != nil {
			stage.Test = *o.Test
		}
	}
	if stage.Arg == nil {
		fault.Abort(c.refusal(c.Span, fault.MissingTrigger))
	}
	return stage
}

func eachDie(c *Command) Ruling {
	if hasShadowrunLimit(c) {
		return shadowrun5Test(c)
	}
	return c.counted(c.dice(c.pools()...))
}

func addedDice(c *Command) Ruling {
	test, target := value.GreaterEqual, core.Node(nil)
	if c.Target != nil {
		test, target = c.Target.Test, core.Copy(c.Target.Value, nil)
	}
	dice := c.dice(c.pools()...)
	dice.Stages = []core.Stage{c.trigger(test, target)}
	return c.counted(dice)
}

func openEnded(c *Command) Ruling {
	trigger := c.trigger(value.GreaterEqual, nil)
	c.form(trigger.Test == value.GreaterEqual, "3U6[6]")
	dice := c.dice()
	// Each die is a term of its own, so that its whole chain is drawn before the next die.
	for _, g := range c.pools() {
		chain := &core.Dice{
			Groups: []core.Group{{Count: core.Int(1), Sides: g.Sides}},
			Stages: []core.Stage{{Kind: core.Compound, Test: trigger.Test, Arg: core.Copy(trigger.Arg, nil)}},
			Span:   c.Span,
		}
		dice.Groups = append(dice.Groups, core.Group{Count: g.Count, Faces: []core.Face{{Value: chain}}})
	}
	c.Let("m", c.modifier())
	if c.Target != nil {
		c.aim(c.Target.Sign)
		c.Target.Value = c.Run(`t - m`)
		return c.counted(dice)
	}
	c.Let("p", dice)
	return Ruling{Value: c.Run(`let all = show("sum", p + m); max(p) + m`)}
}

func arithmetic(c *Command) Ruling {
	c.form(len(c.Args) == 1, "C(1+2*3)")
	return Ruling{Value: c.Args[0]}
}
