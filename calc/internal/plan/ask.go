package plan

import (
	"slices"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/pool"
	"saikoro/calc/internal/value"
)

// ask makes a draft of an operation on pools, or returns nil if they must be listed.
// It may replace an argument by one that is equal to it.
//
// The dice of one group, or of none, are walked. Any other pool among the arguments is an operand, known by then.
func (c *compiler) ask(n *core.Prim, args []*Node) *Node {
	if !n.Op.TakesPool(0) && n.Op != value.Total {
		return nil
	}
	isPool := func(i int) bool { return i == 0 || n.Op.TakesPool(i) }
	var drafts []*draft
	for i, arg := range args {
		if isPool(i) && arg.draft != nil && arg.draft.IsPool() {
			drafts = append(drafts, arg.draft)
		}
	}
	if drafts == nil {
		return nil
	}
	if apart := c.countApart(n, args); apart != nil {
		return apart
	}
	g := c.walkedGroup(drafts)
	d := draft{Query: &pool.Query{Op: n.Op, Test: n.Test}, group: g, late: g != nil, span: n.Span}
	for i, arg := range args {
		from := arg.draft
		if isPool(i) && from != nil && from.IsPool() && (from.group == g || from.group == nil) {
			if from.group != g {
				from = from.in(g)
			}
			d.pools = append(d.pools, from)
			continue
		}
		args[i] = c.finish(arg)
		switch {
		case isPool(i) && c.canUse(g, args[i]):
			d.pools = append(d.pools, c.leaf(pool.KnownPool, args[i], g))
		case isPool(i) || !c.addOperand(&d, &args[i]):
			return nil
		}
	}
	asked := c.newDraft(d)
	if asked.draft.length < longestDraft && asked.draft.Streams() {
		return asked
	}
	return nil
}

// countApart counts the known parts of a join by themselves, so that its dice are walked once and not for
// each value of those. It returns nil unless n is such a count, or a length.
func (c *compiler) countApart(n *core.Prim, args []*Node) *Node {
	d := args[0].draft
	if n.Op != value.Count && n.Op != value.Len || d == nil || d.Op != value.Union || n.Op == value.Count && args[1].Kind != Const {
		return nil
	}
	var known []*Node
	rolled := *d
	rolled.pools = nil
	for _, p := range d.pools {
		if p.Leaf == pool.KnownPool && p.operands[0].Pure {
			known = append(known, p.operands[0])
		} else {
			rolled.pools = append(rolled.pools, p)
		}
	}
	if known == nil {
		return nil
	}
	part := rolled.pools[0].node()
	if len(rolled.pools) > 1 {
		part = c.newDraft(rolled)
	}
	total := c.ask(n, append([]*Node{part}, args[1:]...))
	if total == nil {
		return nil
	}
	total = c.finish(total)
	for _, p := range known {
		count := c.once(d.group, c.apply(n.Op, n.Test, n.Span, append([]*Node{c.once(d.group, p)}, args[1:]...)...))
		total = c.apply(value.Add, 0, n.Span, total, count)
	}
	return total
}

// once has a pure node worked out ahead of a group's dice, and not for each of their answers, if it is sure to be reached.
func (c *compiler) once(g *group, n *Node) *Node {
	if g == nil || c.place != g.place || n.Kind == Const || n.Kind == Ref {
		return n
	}
	if i := slices.IndexFunc(g.before, func(b binding) bool { return b.value == n }); i >= 0 {
		return c.ref(g.before[i].slot)
	}
	return c.rollBefore(g, n)
}

func (c *compiler) leaf(leaf pool.Leaf, operand *Node, g *group) *draft {
	return c.newDraft(draft{Query: &pool.Query{Leaf: leaf}, operands: []*Node{operand}, group: g, late: g != nil}).draft
}

// walkedGroup chooses whose dice an operation on some pools walks: those of the innermost group, if any
// fresh dice can join it and that is worth while. Otherwise it is the fresh ones, and the named pools are listed.
func (c *compiler) walkedGroup(pools []*draft) (g *group) {
	const fewPools = 300
	for _, d := range pools {
		if d.group != nil && (g == nil || d.group.depth > g.depth) {
			g = d.group
		}
	}
	if g != nil && slices.ContainsFunc(pools, func(d *draft) bool {
		return d.group == nil && (c.faces != g.faces || d.term == nil || !c.isSafe(d.term) || g.size().ways <= fewPools)
	}) {
		return nil
	}
	return g
}

// isSafe reports whether a term is unmodified numbered dice that cannot be refused.
func (c *compiler) isSafe(t *Term) bool {
	if t.Source != Rolled || t.Mappings != nil || t.Stages != nil || len(t.Groups) != 1 || t.Groups[0].Faces != nil {
		return false
	}
	count, sides := t.Operands[0], t.Operands[1]
	_, wrongCount := c.source.Limits.Count(count.Value, 0)
	_, wrongSides := c.source.Limits.Numbered(sides.Value)
	return count.Kind == Const && sides.Kind == Const && wrongCount == nil && wrongSides == nil
}

// cannotFail reports whether a draft is plainly never refused, given that its group's dice have been rolled.
func (c *compiler) cannotFail(d *draft) bool {
	switch {
	case d.term != nil:
		return c.isSafe(d.term)
	case d.pools == nil || slices.ContainsFunc(d.pools, func(p *draft) bool { return !c.cannotFail(p) }):
		return false
	case d.Op == value.Count || d.Op == value.Only:
		return d.guessed == nil && d.operands[0].Kind == Const && d.operands[0].Value.IsNumber()
	}
	return slices.Contains([]value.Op{value.Len, value.MaxOf, value.MinOf, value.Sets, value.Matched, value.Straight}, d.Op)
}

// combine makes a draft of arithmetic on a group's answers and whole constants, or returns nil.
// The walk then carries the result, which has far fewer values than the answers together.
func (c *compiler) combine(n *core.Prim, args []*Node) *Node {
	d := draft{Query: &pool.Query{Op: n.Op}, late: true, span: n.Span}
	constants := 0
	for _, arg := range args {
		switch from := arg.draft; {
		case arg.Kind == Const && arg.Value.Kind == value.Whole:
			constants++
		case from == nil || from.group == nil || !from.isSum() || d.group != nil && from.group != d.group:
			return nil
		default:
			d.group = from.group
		}
	}
	switch {
	case d.group == nil:
		return nil
	case n.Op == value.Add || n.Op == value.Subtract:
	case n.Op == value.Multiply && constants == 1:
	case (n.Op == value.Max || n.Op == value.Min) && constants == 0:
	default:
		return nil
	}
	for _, arg := range args {
		if arg.draft == nil {
			d.pools = append(d.pools, c.leaf(pool.Number, arg, d.group))
		} else {
			d.pools = append(d.pools, arg.draft)
		}
	}
	if combined := c.newDraft(d); combined.draft.length < longestDraft {
		return combined
	}
	return nil
}

func (d *draft) isArithmetic() bool { return d.pools != nil && d.Op.IsBinary() }

// isSum reports whether a draft is a number that the walk may be able to add up die by die.
func (d *draft) isSum() bool {
	return d.isArithmetic() || d.against == nil && slices.Contains([]value.Op{
		value.Count, value.Len, value.Sum, value.Total, value.MaxOf, value.MinOf, value.At,
	}, d.Op)
}

// questions counts those that some arithmetic is made of.
func (d *draft) questions() int {
	switch {
	case d.isArithmetic():
		return d.pools[0].questions() + d.pools[1].questions()
	case d.Leaf == pool.Number:
		return 0
	}
	return 1
}
