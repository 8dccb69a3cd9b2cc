package lower

import (
	"cmp"
	"slices"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/systems"
	"saikoro/calc/internal/value"
	"saikoro/dicelang/ast"
)

// This file applies a system's verdicts to plain dice, such as 2d6+3>=10.

// compared lowers the two sides of a comparison. right is nil for a ?. If the system judges such
// dice, it returns only the check. Otherwise it has added nothing to bindings.
func (e *env) compared(x *ast.Comparison, bindings *[]core.Binding) (left, right core.Node, c *check) {
	left = e.expr(x.X)
	if c = e.plainCheck(x, &left, x, bindings); c != nil || x.Condition.Value == nil {
		return left, nil, c
	}
	right = e.expr(x.Condition.Value)
	e.seek(x.Condition.Value)
	e.checkComparison(x, left, right)
	return e.asVerdict(x.X, left, right), e.asVerdict(x.Condition.Value, right, left), nil
}

func (c *check) isCompared() bool { return c.comparison != nil }

// plainTerm is the place of an unmodified dice term, and the tag that it stands under.
type plainTerm struct {
	at  *core.Node
	tag string
}

func (t plainTerm) group() core.Group { return (*t.at).(*core.Dice).Groups[0] }

// plainCheck makes a check of some arithmetic, if its only dice are those of one of the system's
// plain rules. comparison is nil if it is compared with nothing. It returns nil if no rule applies.
func (e *env) plainCheck(x ast.Expr, total *core.Node, comparison *ast.Comparison, bindings *[]core.Binding) *check {
	if e.unit.system.Plain == nil {
		return nil
	}
	e.walks(*total)
	var terms []plainTerm
	if !e.findPlainDice(total, "", comparison == nil, &terms) || terms == nil {
		return nil
	}
	count := core.Int(0)
	for _, term := range terms {
		count = e.apply(ast.Span{}, value.Add, 0, count, core.Copy(term.group().Count, nil))
	}
	uses := e.plainUses(x, terms, count, comparison)
	if uses == nil {
		return nil
	}
	roll := plainRoll{env: e, x: x, comparison: comparison, count: count}
	roll.dice = e.bindTerms(terms, bindings)
	roll.total = e.alias(bindings, *total)
	if comparison != nil && comparison.Condition.Value != nil {
		target := e.expr(comparison.Condition.Value)
		e.checkComparison(comparison, *total, target)
		roll.target = e.alias(bindings, target)
	}
	return roll.under(uses, bindings)
}

// plainRoll is plain dice that have been bound, with their number, total and target. The last may be nil.
type plainRoll struct {
	*env
	x                    ast.Expr
	comparison           *ast.Comparison
	dice                 []core.Node
	count, total, target core.Node
}

// under judges the roll by the first of the uses that is for its number of dice, which may be known only once it is rolled.
func (r plainRoll) under(uses []*systems.Use, bindings *[]core.Binding) *check {
	use := uses[0]
	if _, fixed := core.Constant(r.count); fixed || use.Form.Dice == 0 {
		return r.check(use, bindings)
	}
	var then, otherwise side
	then.check = r.check(use, &then.bindings)
	if len(uses) > 1 {
		otherwise.check = r.under(uses[1:], &otherwise.bindings)
	} else {
		otherwise.check = r.ordinary(then.check, &otherwise.bindings)
	}
	fits := r.apply(ast.Span{}, value.Equal, 0, core.Copy(r.count, nil), core.Int(use.Form.Dice))
	return r.either(r.x, fits, then, otherwise, bindings)
}

func (r plainRoll) check(use *systems.Use, bindings *[]core.Binding) *check {
	if r.target != nil {
		use.Aim(r.comparison.Condition)
	}
	inside := r.plainNames(r.insideRule(use.Rule, r.x), r.dice, r.count, r.total)
	inside = r.bindParameters(inside, use, bindings, func(a *systems.Argument) (core.Node, func() core.Node) {
		if a.X == nil {
			return &core.Const{Value: a.Fixed}, nil
		}
		return core.Shallow(r.target), nil
	})
	c := r.newCheck(use, inside, "")
	c.comparison, c.onlyShown = r.comparison, r.comparison == nil && use.Form.Target.Presence == ast.Required
	c.roll(bindings, core.Shallow(r.total))
	return c
}

// ordinary stands in for a check when the dice are no rule's. Its verdict is that of any comparison, or none without a target.
func (r plainRoll) ordinary(other *check, bindings *[]core.Binding) *check {
	c := *other
	c.inside = r.insideRule(c.rule, r.x).with("value", r.total)
	c.words = nil
	c.ordinary = func() core.Node { return c.inside.ruleConstant("none") }
	if r.target != nil {
		passed, failed := systems.Plain(true), systems.Plain(false)
		c.words = []core.Word{passed, failed}
		c.ordinary = func() core.Node {
			holds := r.apply(c.inside.site, operations[r.comparison.Condition.Op], 0, core.Shallow(r.total), core.Shallow(r.target))
			return &core.If{Cond: holds, Then: r.label(passed.Name.Ja), Else: r.label(failed.Name.Ja)}
		}
	}
	c.shown = &core.Check{Words: c.words}
	c.end(bindings)
	return &c
}

// plainUses lists the plain rules that these dice and this sign may come under: the first for each number of dice.
func (e *env) plainUses(x ast.Expr, terms []plainTerm, count core.Node, comparison *ast.Comparison) (uses []*systems.Use) {
	n, fixed := core.Constant(count)
	for _, rule := range e.unit.system.Plain {
		for _, form := range rule.Forms {
			e.Budget.Spend(20 * (len(terms) + len(uses)))
			switch {
			case slices.ContainsFunc(terms, func(t plainTerm) bool { return sidesOf(t.group()) != form.Sides }):
			case form.Dice > 0 && fixed && n.Plain() != value.Int(form.Dice):
			case slices.ContainsFunc(uses, func(u *systems.Use) bool { return u.Form.Dice == form.Dice }):
			case comparison == nil || form.Target.Presence != ast.Never && form.Accepts(comparison.Condition.Op):
				uses = append(uses, rule.Use(form, x.Place()))
				if fixed || form.Dice == 0 {
					return uses
				}
			}
		}
	}
	return uses
}

// sidesOf is a die's number of sides, 0 for a Fate die, and -1 for any other.
func sidesOf(g core.Group) int64 {
	if sides, fixed := core.Constant(g.Sides); fixed && sides.Kind == value.Whole {
		return sides.N
	}
	if len(g.Faces) == 1 {
		from, _ := core.Constant(g.Faces[0].Value)
		to, _ := core.Constant(g.Faces[0].To)
		if from == value.Int(-1) && to == value.Int(1) {
			return 0
		}
	}
	return -1
}

// bindTerms rolls the terms first, and leaves their names in their places.
func (e *env) bindTerms(terms []plainTerm, bindings *[]core.Binding) (dice []core.Node) {
	for _, term := range terms {
		rolled := *term.at
		if term.tag != "" {
			rolled = &core.Show{Kind: core.ShowTag, Tag: term.tag, X: rolled}
		}
		*term.at = e.bind(bindings, "", rolled)
		dice = append(dice, *term.at)
	}
	return dice
}

// plainNames gives a plain rule its dice as a pool, natural as their sum, n as their number, and total.
// The first two are made at each use, so that the odds carry no more than the rule asks.
func (e *env) plainNames(inside *env, dice []core.Node, count, total core.Node) *env {
	copies := func() []core.Node {
		refs := make([]core.Node, len(dice))
		for i, ref := range dice {
			refs[i] = core.Shallow(ref)
		}
		return refs
	}
	name := func(name string, lazy func() core.Node) {
		inside = inside.with(name, core.Int(0))
		inside.scope.param = &parameter{given: true, lazy: lazy}
	}
	name("dice", func() core.Node {
		if len(dice) == 1 {
			return copies()[0]
		}
		return e.apply(inside.site, value.Union, 0, copies()...)
	})
	name("natural", func() core.Node {
		sum := core.Int(0)
		for _, ref := range copies() {
			sum = e.apply(inside.site, value.Add, 0, sum, ref)
		}
		return sum
	})
	name("n", func() core.Node { return core.Copy(count, nil) })
	return inside.with("total", total)
}

// findPlainDice collects the unmodified dice terms of some arithmetic, and reports whether nothing else in it is rolled.
// With onlySums, the dice may only be added to and taken from: 20-2d6 is no check.
func (e *env) findPlainDice(at *core.Node, tag string, onlySums bool, terms *[]plainTerm) bool {
	switch n := (*at).(type) {
	case *core.Dice:
		*terms = append(*terms, plainTerm{at, tag})
		return len(n.Groups) == 1 && sidesOf(n.Groups[0]) >= 0 && n.Stages == nil && n.Tallies == nil && !e.draws(n.Groups[0].Count)
	case *core.Show:
		return e.findPlainDice(&n.X, cmp.Or(n.Tag, tag), onlySums, terms)
	case *core.Prim:
		if onlySums && n.Op == value.Subtract {
			return e.findPlainDice(&n.Args[0], tag, onlySums, terms) && !e.draws(n.Args[1])
		}
		if n.Op == value.Add || !onlySums && (n.Op <= value.Min || n.Op == value.Sum) {
			plain := true
			core.Children(n, func(child *core.Node) { plain = e.findPlainDice(child, tag, onlySums, terms) && plain })
			return plain
		}
	}
	return !e.draws(*at)
}
