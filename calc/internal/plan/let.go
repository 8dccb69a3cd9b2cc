package plan

import (
	"slices"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/value"
)

// smallEnough is the size of a pure value that is worked out again at each use, so that questions about a pool can take it as an operand.
const smallEnough = 16

// let plans a binding, with body for what follows it. Each case of its switch is a reason to put
// the value in place of the variable. If there is none, the engine branches on the value.
func (c *compiler) let(n *core.Let, body func(core.Node) *Node) *Node {
	bound := c.expr(n.Value)
	c.inliner.visit(n.Body)
	least, most := uses(n.Body, n.Var)
	ownPool := bound.draft != nil && bound.draft.group == nil && bound.draft.IsPool()
	if ownPool && (most > 1 || c.pairsWithNext(n, n.Var)) {
		return c.named(n, bound.draft, body)
	}
	switch {
	case bound.Kind == Const || bound.Kind == Ref || bound.Kind == Answer && least > 0:
		least = 1
	// A part of a named pool, or a question about one, means the same dice wherever it stands.
	case bound.draft != nil && bound.draft.group != nil:
	// A value that is used once moves to its use.
	case most <= 1 && (least == 1 || !bound.Pure):
	// A question about a named pool may take an operand only from outside the pool's let.
	case bound.Pure && len(c.groups) > 0 && bound.size <= smallEnough:
	default:
		bound = c.finish(bound)
		slots := c.declare(n.Var)
		own := &movable{bound: bound, place: c.place, depth: len(c.groups)}
		c.lets[slots[0]] = own
		rest := c.finish(body(n.Body))
		if own.moved {
			return rest
		}
		let := &Node{Kind: Let, Slots: slots, Args: []*Node{bound, rest}}
		if !bound.Pure {
			let.Classes = c.comparedClasses(rest, slots[0])
		}
		return c.add(let)
	}
	c.scope[n.Var] = bound
	rest := body(n.Body)
	if least > 0 || c.neverFails(bound) {
		return rest
	}
	d := bound.draft
	if d != nil && d.IsPool() {
		bound = c.sizeOf(d)
	}
	return c.add(&Node{Kind: Check, Args: []*Node{c.finish(bound), c.finish(rest)}})
}

// comparedClasses gives the ranges that body cannot tell apart, if it reads a slot only in comparisons with whole constants, and else nil.
// In `let a = d8!; if a >= 10 then … else if a >= 6 then … else …` there are then three cases, however far the die is listed.
func (c *compiler) comparedClasses(body *Node, slot int) core.Classes {
	cuts, seen := core.Classes{}, map[*Node]bool{}
	isRead := func(n *Node) bool { return n != nil && slices.Contains(n.Free, slot) }
	var tellsApart func(n *Node) bool
	tellsApart = func(n *Node) bool {
		if !isRead(n) || seen[n] {
			return false
		}
		c.budget.Spend(100)
		seen[n] = true
		if n.Kind == Prim && n.Op.IsComparison() && n.Args[0].Kind == Ref && isConst(n.Args[1]) && n.Args[1].Value.Kind == value.Whole {
			cuts = append(cuts, core.Cuts(n.Op, n.Args[1].Value.N)...)
			return false
		}
		inFace := slices.ContainsFunc(n.Terms, func(t *Term) bool { return slices.ContainsFunc(slices.Concat(t.Faces...), isRead) })
		return n.Kind == Ref || inFace || slices.ContainsFunc(n.Args, tellsApart)
	}
	if tellsApart(body) {
		return nil
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

// neverFails reports whether n is a named pool, whose own let has rolled it, or a harmless question about one.
func (c *compiler) neverFails(n *Node) bool {
	d := n.draft
	return d != nil && d.group != nil && (d.term != nil && d.after == nil || c.cannotFail(d))
}

// many stands for any number of uses above one.
const many = 2

// uses counts the fewest and the most times that rolling n reads v.
func uses(n core.Node, v *core.Var) (least, most int) {
	add := func(child *core.Node) {
		l, m := uses(*child, v)
		least, most = min(many, least+l), min(many, most+m)
	}
	switch n := n.(type) {
	case *core.Ref:
		return bit(n.Var == v), bit(n.Var == v)
	case *core.If:
		thenLeast, thenMost := uses(n.Then, v)
		elseLeast, elseMost := uses(n.Else, v)
		least = min(thenLeast, elseLeast)
		most = max(thenMost, elseMost)
		add(&n.Cond)
	case *core.Dice:
		n.Operands(add)
		for _, g := range n.Groups {
			for _, face := range g.Faces {
				switch {
				case face.To != nil:
				case len(g.Faces) == 1 && face.Copies == nil && rollsOnce(n, g):
					add(&face.Value)
				case core.Mentions(face.Value, v):
					most = many
				}
			}
		}
	default:
		core.Children(n, add)
	}
	return least, most
}

func rollsOnce(d *core.Dice, g core.Group) bool {
	for _, s := range d.Stages {
		if s.Kind >= core.RerollOnce {
			return false
		}
	}
	count, _ := core.Constant(g.Count)
	return count == value.Int(1)
}
