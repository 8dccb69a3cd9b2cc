package plan

import (
	"slices"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/pool"
	"saikoro/calc/internal/value"
	"saikoro/dicelang/ast"
)

// draft is a pool, or a question about one, that is not yet a node: more may be asked of it.
type draft struct {
	*pool.Query // its shape only; places are given out when it is finished
	term        *Term
	pools       []*draft
	after       []*draft // for a hand, those whose cards are gone from its deck
	mapping     *Mapping
	operands    []*Node
	guessed     []*Node // the operands for which a guess stands in operands
	against     *Node
	capped      bool
	group       *group // nil while nothing else can see its dice
	late        bool   // it was asked inside its group's let
	span        ast.Span
	key         int // equal for drafts that always have the same value
	length      int // of the draft written out in full
}

// longestDraft keeps a pool that is joined with itself, again and again, from doubling its draft each time.
const longestDraft = 4000

func (c *compiler) newDraft(d draft) *Node {
	shape := pool.Query{}
	if d.Query != nil {
		shape.Op, shape.Test, shape.Leaf, shape.Pattern = d.Op, d.Test, d.Leaf, d.Pattern
	}
	key := []byte{byte(shape.Op), byte(shape.Test), byte(shape.Leaf), byte(bit(shape.Pattern))}
	if d.mapping != nil {
		key = appendInts(key, -3, d.mapping.Body.ID)
	}
	d.length = 0
	for _, p := range d.pools {
		shape.Pools, key, d.length = append(shape.Pools, p.Query), appendInts(key, -4, p.key), d.length+p.length
	}
	rolled := d.term != nil
	for _, operand := range d.operands {
		key = appendInts(key, operand.ID)
		rolled = rolled || !operand.Pure
	}
	if d.against != nil {
		key = appendInts(key, -1, d.against.ID, bit(d.capped))
	}
	c.drafts++
	if rolled {
		key = appendInts(key, -2, c.drafts)
	}
	c.budget.Spend(300 + d.length)
	if c.draftKeys[string(key)] == 0 {
		c.draftKeys[string(key)] = len(c.draftKeys) + 1
		c.hold(64 + len(key))
	}
	d.Query, d.key, d.length = &shape, c.draftKeys[string(key)], d.length+len(key)
	return d.node()
}

// canUse reports whether an operand is known by the time that a group's dice are rolled.
func (c *compiler) canUse(g *group, operand *Node) bool {
	return g == nil || operand.Pure && !slices.ContainsFunc(operand.Free, func(slot int) bool { return c.depths[slot] > g.depth })
}

// against tells a question the only number with which it is compared, or to which it is lowered, if that can spare states.
func (c *compiler) against(n, other *Node, capped bool) *Node {
	d := n.draft
	if d == nil || d.IsPool() || other.draft != nil || !other.Pure || !c.canUse(d.group, other) ||
		d.pools == nil || d.group == nil && d.pools[0].term != nil {
		return n
	}
	// Sums of dice are left whole, since other questions mostly need them so. Those of hands are costly, and gain the most.
	ofHand := d.pools[0].term != nil && d.pools[0].term.Source == Drawn && (d.Op == value.Total || d.Op == value.Sum)
	if !ofHand && !slices.Contains([]value.Op{value.Count, value.Len, value.MaxOf, value.MinOf}, d.Op) {
		return n
	}
	compared := *d
	compared.against, compared.capped = other, capped
	return c.newDraft(compared)
}

func (c *compiler) sizeOf(d *draft) *Node {
	if apart := c.countApart(&core.Prim{Op: value.Len, Span: d.span}, []*Node{d.node()}); apart != nil {
		return apart
	}
	return c.newDraft(draft{Query: &pool.Query{Op: value.Len}, pools: []*draft{d}, group: d.group, late: d.group != nil, span: d.span})
}

// finish makes a node of a draft.
func (c *compiler) finish(n *Node) *Node {
	d := n.draft
	if d == nil {
		return n
	}
	switch {
	case d.Leaf != pool.Dice:
		return d.operands[0]
	case d.isArithmetic() && d.questions() == 1: // Nothing is gained, and the question may be one that is asked anyway.
		return c.apply(d.Op, 0, d.span, c.finish(d.pools[0].node()), c.finish(d.pools[1].node()))
	case d.group == nil:
		return c.asking(Ask, d)
	}
	g := d.group
	c.budget.Spend(10 * len(g.asked))
	i := slices.IndexFunc(g.asked, func(other *draft) bool { return other.key == d.key })
	if i < 0 {
		i, g.asked, g.answers = len(g.asked), append(g.asked, d), append(g.answers, c.newSlot())
		c.depths[g.answers[i]] = g.depth + 1
	}
	answer := c.add(&Node{Kind: Answer, Slots: g.answers[i : i+1 : i+1], Args: d.fallible(), Span: d.span})
	if !d.IsPool() && d.Op == value.Possible {
		return c.add(&Node{Kind: Occurrences, Args: []*Node{answer}})
	}
	return answer
}

// fallible lists the operands, from inside the let, that could fail.
func (d *draft) fallible() (operands []*Node) {
	if !d.late {
		return nil
	}
	for _, p := range d.pools {
		operands = append(operands, p.fallible()...)
	}
	return slices.DeleteFunc(slices.Concat(operands, d.operands, d.guessed), func(n *Node) bool { return n.Kind == Const || n.Kind == Ref })
}

// asking gives out the places of the terms and operands.
func (c *compiler) asking(kind Kind, drafts ...*draft) *Node {
	n := &Node{Kind: kind, Span: drafts[0].span}
	queries := map[int]*pool.Query{}
	var required, optional []*Node
	var shifted []*int // places among the optional, which come last
	place := func(at *int, operand *Node, late bool) {
		if late {
			*at += len(optional)
			optional = append(optional, operand)
			shifted = append(shifted, at)
		} else {
			*at += len(required)
			required = append(required, operand)
		}
	}
	var convert func(d *draft) *pool.Query
	convert = func(d *draft) *pool.Query {
		if queries[d.key] != nil {
			return queries[d.key]
		}
		q := &pool.Query{Op: d.Op, Test: d.Test, Leaf: d.Leaf, Pattern: d.Pattern, Operands: make([]int, len(d.operands))}
		queries[d.key] = q
		if d.term != nil {
			t := *d.term
			for _, hand := range d.after {
				t.After = append(t.After, convert(hand).Source)
			}
			q.Source = len(n.Terms)
			n.Terms = append(n.Terms, &t)
			n.Args = append(n.Args, t.Operands...)
		}
		if d.mapping != nil {
			q.Source, n.Mappings = len(n.Mappings), append(n.Mappings, d.mapping)
		}
		for _, p := range d.pools {
			q.Pools = append(q.Pools, convert(p))
		}
		for i, operand := range d.operands {
			place(&q.Operands[i], operand, d.late)
		}
		if d.against != nil {
			q.Against, q.Capped = 1, d.capped
			place(&q.Against, d.against, true)
		}
		return q
	}
	for _, d := range drafts {
		n.Queries = append(n.Queries, convert(d))
	}
	for _, at := range shifted {
		*at += len(required)
	}
	n.Args = slices.Concat(n.Args, required, optional)
	n.Optional, n.Symmetric = len(optional), n.symmetricOperand()
	return c.add(n)
}
