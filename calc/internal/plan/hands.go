package plan

import (
	"slices"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/pool"
	"saikoro/calc/internal/value"
)

// hand plans a draw. One from what other hands have left of a deck is walked together with them, so that they need not be listed.
func (c *compiler) hand(n *core.Hand) *Node {
	count, deck := c.node(n.Count), c.expr(n.Deck)
	d, classes := draft{span: n.Span}, n.Classes
	whole, after := handsTaken(deck.draft)
	if whole != nil && c.canFollow(deck.draft.group, count, whole, after) {
		deck, d.after, d.group = whole, after, deck.draft.group
		classes = nil // It must count the same cards as the hands before it, which are not merged, since without sees them.
	}
	d.term = &Term{Dice: &core.Dice{Span: n.Span, Classes: classes}, Source: Drawn, Operands: []*Node{count, c.finish(deck)}}
	return c.newDraft(d)
}

// handsTaken reads a pool as a known deck without some hands that were drawn from it one after another. Otherwise deck is nil.
func handsTaken(d *draft) (deck *Node, hands []*draft) {
	var take func(d *draft)
	take = func(d *draft) {
		if d.Op == value.Union {
			for _, p := range d.pools {
				take(p)
			}
		} else {
			hands = append(hands, d)
		}
	}
	for ; d != nil && d.Op == value.Without; d = d.pools[0] {
		take(d.pools[1])
	}
	if d == nil || d.Leaf != pool.KnownPool || !d.operands[0].Pure {
		return nil, nil
	}
	slices.SortStableFunc(hands, func(a, b *draft) int { return len(a.after) - len(b.after) })
	for i, hand := range hands {
		follows := slices.EqualFunc(hand.after, hands[:i], func(a, b *draft) bool { return a.key == b.key })
		if hand.term == nil || hand.term.Source != Drawn || hand.term.Operands[1] != d.operands[0] || !follows {
			return nil, nil
		}
	}
	return d.operands[0], hands
}

// canFollow reports whether a hand may be drawn when a group's dice are rolled, instead of at its own place.
// It must be drawn once at most, and if it might not have been drawn at all, it must not be able to fail.
func (c *compiler) canFollow(g *group, count, deck *Node, after []*draft) bool {
	if g == nil {
		return true
	}
	if c.faces != g.faces || !c.canUse(g, count) {
		return false
	}
	counts := []*Node{count}
	for _, hand := range after {
		counts = append(counts, hand.term.Operands[0])
	}
	fits, left := deck.Kind == Const && deck.Value.HasItems(), int64(0)
	if fits {
		left = int64(len(deck.Value.Items()))
	}
	for _, n := range counts {
		left -= n.Value.N
		fits = fits && n.Kind == Const && n.Value.Kind == value.Whole && n.Value.N >= 0 && left >= 0
	}
	return fits || c.branches == g.branches
}

// eachDie plans each(p, f). Independent dice that nothing else sees just become other dice. Any other pool is
// changed as its faces are walked, if f is pure, and else it is listed, and each way that it falls gives new dice.
func (c *compiler) eachDie(n *core.Each) *Node {
	inner := c.newCompiler()
	inner.declare(n.Var)
	mapping := &Mapping{Body: inner.node(n.Body)}
	mapping.Slots = inner.slots
	dice := c.expr(n.Pool)
	var t Term
	switch d := dice.draft; {
	case d != nil && d.group == nil && d.term != nil && d.term.Source != Drawn && d.term.Stages == nil:
		t = *d.term
	case d != nil && d.IsPool() && mapping.Body.Pure && d.length < longestDraft:
		return c.newDraft(draft{
			Query: &pool.Query{Op: value.MakePool}, pools: []*draft{d}, mapping: mapping, group: d.group, late: d.group != nil, span: n.Span,
		})
	default:
		t = Term{Dice: &core.Dice{Span: n.Span}, Source: Given, Operands: []*Node{c.finish(dice)}}
	}
	t.Mappings = append(slices.Clip(t.Mappings), mapping)
	return c.newDraft(draft{term: &t, span: n.Span})
}
