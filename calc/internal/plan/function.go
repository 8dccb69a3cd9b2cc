package plan

import (
	"slices"

	"saikoro/calc/internal/chain"
	"saikoro/calc/internal/core"
	"saikoro/calc/internal/value"
)

// variant is a function, or with a score one of its two parts, which do not take that argument.
type variant struct {
	source *core.Function
	score  *score
	resets bool // the part that throws the score away
}

func (p *Planner) function(v variant) *Function {
	if f := p.functions[v]; f != nil {
		return f
	}
	f := &Function{ID: len(p.functions), Partial: v.score != nil && v.score.resets}
	p.functions[v] = f
	c := p.newCompiler()
	for i, param := range v.source.Params {
		if v.score != nil && slices.Contains(v.score.places(v.source), i) {
			c.scope[param] = c.constant(value.Int(0))
		} else {
			c.declare(param)
		}
	}
	params := c.slots
	bodies := []core.Node{p.inliner.body(v.source)}
	if decide, ok := bodies[0].(*core.Decide); ok {
		if bodies, f.Goal = decide.Alternatives, chain.Worst; decide.Best {
			f.Goal = chain.Best
		}
	}
	for _, body := range bodies {
		f.Bodies = append(f.Bodies, c.finish(c.result(v, body)))
	}
	if f.Slots = c.slots; f.Goal == chain.NoChoice {
		f.Guards = guards(f.Bodies[0], params)
	}
	return f
}

// result plans an expression in tail position.
func (c *compiler) result(v variant, n core.Node) *Node {
	if v.score == nil {
		return c.expr(n)
	}
	rest := func(n core.Node) *Node { return c.result(v, n) }
	switch n := n.(type) {
	case *core.Show:
		return rest(n.X)
	case *core.If:
		return c.branch(n, rest)
	case *core.Let:
		return c.let(n, rest)
	case *core.Call:
		if v.score.reads(n) {
			return c.callPart(n, v.score, v.resets)
		}
	}
	if !fails(n) && v.score.reads(n) == v.resets {
		return c.void()
	}
	return c.expr(n)
}

func (c *compiler) call(n *core.Call) *Node {
	s := c.scoreOf(n.Function)
	switch {
	case s == nil:
		return c.add(&Node{Kind: Call, Function: c.function(variant{source: n.Function}), Args: c.each(n.Args...), Span: n.Span})
	case s.resets:
		return c.add(&Node{Kind: Both, Args: []*Node{c.callPart(n, s, false), c.callPart(n, s, true)}})
	}
	return c.callPart(n, s, false)
}

func (c *compiler) callPart(n *core.Call, s *score, resets bool) *Node {
	part := &Node{Kind: Call, Function: c.function(variant{n.Function, s, resets}), Span: n.Span}
	for _, i := range s.state(n.Function) {
		part.Args = append(part.Args, c.node(n.Args[i]))
	}
	if part = c.add(part); resets {
		return part
	}
	for _, i := range s.places(n.Function) {
		if added := c.node(n.Args[i]); added.Kind != Const || added.Value != value.Int(0) {
			part = c.apply(value.Add, 0, n.Span, added, part)
		}
	}
	return part
}
