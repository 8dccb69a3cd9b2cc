package lower

import (
	"cmp"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/systems"
	"saikoro/calc/internal/value"
	"saikoro/dicelang/ast"
)

// question lowers the input, or a macro that stands as its main expression.
func (e *env) question(tree *ast.Program) {
	p := e.Program
	e.Repeat, e.Secret, e.Comment = cmp.Or(e.Repeat, tree.Repeat), e.Secret || tree.Secret, cmp.Or(e.Comment, tree.Comment)
	for _, axis := range tree.For {
		e = e.axis(axis, tree.Until)
	}
	shared := &p.Shared
	if p.Given != nil { // a macro's own lets must not be seen as part of the condition round it
		shared = &p.Steps
	}
	e = e.lets(shared, tree.Lets...)
	if tree.Given != nil {
		if p.Given != nil {
			e.refuse(tree.Given, fault.MacroQuestion, "name", e.unit.macro)
		}
		p.Given, p.GivenSpan = e.truth(tree.Given), e.span(tree.Given)
		if holds, fixed := core.Constant(p.Given); fixed && holds.N == 0 {
			e.refuse(tree.Given, fault.NeverHolds)
		}
	}
	p.Span = e.span(tree.Sides[0])
	if len(tree.Sides) == 1 {
		e.main(e.asCompared(tree))
		return
	}
	e.contest(tree.Sides)
}

// asCompared is a tree's main expression as its system reads it. The input's tree is changed, so that the reply
// says how it was read. A macro's is not, since its other uses are arithmetic.
func (e *env) asCompared(tree *ast.Program) ast.Expr {
	x := e.unit.system.AsCompared(tree.Sides[0])
	if e.unit.typed {
		tree.Sides[0] = x
	}
	return x
}

func (e *env) main(x ast.Expr) {
	p := e.Program
	switch x := unwrapped(x).(type) {
	case *ast.Let:
		e.lets(&p.Steps, x.Binding).main(x.Body)
		return
	case *ast.Name:
		if m := e.macroNamed(x); m != nil && len(m.tree.Sides) > 0 {
			e.expand(x, m, func(inside *env) { inside.question(m.tree) })
		} else {
			p.Value = e.expr(x) // A let has named a value, whatever gave it.
		}
		return
	case *ast.List:
		e.mainList(x)
		return
	case *ast.Of:
		p.Possible = e.of(x, &p.Steps, value.Possible)
		return
	case *ast.Comparison:
		if _, searches := unwrapped(x.X).(*ast.Of); !searches {
			e.mainComparison(x)
			return
		}
	case *ast.Command:
		if x.Target != nil && x.Target.Value == nil {
			e.OpenTest = x.Target.Op
		}
	case *ast.Dice:
		e.noteOpenEnded(x)
	}
	var c *check
	if p.Value, c = e.findCheck(x, &p.Steps, false); c != nil {
		e.judge(c)
	}
}

// judge gives the program the verdict and the flags of the check that is its main expression.
func (e *env) judge(c *check) {
	e.Main = c.rule
	if c.rule.Verdict != nil && !c.onlyShown {
		e.Program.Ruling = core.Ruling{Verdict: c.verdict(), Words: c.words}
	}
	if !c.onlyShown {
		e.Program.Ruling.Critical = c.flag(func(r *systems.Rule) *systems.Code { return r.Critical })
		e.Program.Ruling.Fumble = c.flag(func(r *systems.Rule) *systems.Code { return r.Fumble })
	}
}

func (e *env) mainComparison(x *ast.Comparison) {
	p := e.Program
	if x.Condition.Value == nil {
		e.OpenTest = x.Condition.Op
		if list, ok := unwrapped(x.X).(*ast.List); ok {
			e.mainList(list)
			return
		}
	}
	left, target, c := e.compared(x, &p.Steps)
	if c != nil {
		p.Value = c.value()
		e.judge(c)
		return
	}
	p.Value = e.bind(&p.Steps, "", left)
	if target != nil {
		target = e.bind(&p.Steps, "", target)
		p.Comparison = &core.Comparison{Test: operations[x.Condition.Op], Target: target}
		p.Ruling.Success = e.apply(p.Span, p.Comparison.Test, 0, core.Copy(p.Value, nil), core.Copy(target, nil))
	}
}
