package plan

import (
	"math"
	"slices"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/pool"
	"saikoro/calc/internal/value"
)

// diceSize is how large some dice are. Unless it is known, a count or a number of sides was not written out, and a usual one stands in.
type diceSize struct {
	dice, sides float64
	ways        float64 // for them to fall, regardless of order
	known       bool
}

func (a diceSize) with(b diceSize) diceSize {
	return diceSize{a.dice + b.dice, max(a.sides, b.sides), a.ways * b.ways, a.known && b.known}
}

var noDice = diceSize{ways: 1, known: true}

func sizeOfTerm(t *Term) diceSize {
	size := noDice
	if t.Source != Rolled {
		return sizeOfCards(t)
	}
	for _, g := range t.Groups {
		dice, knownDice := writtenOut(g.Count)
		sides, knownSides := writtenOut(g.Sides)
		if g.Faces != nil && !slices.ContainsFunc(g.Faces, func(face core.Face) bool { return face.To != nil }) {
			sides, knownSides = float64(len(g.Faces)), true
		}
		size = size.with(diceSize{dice, sides, pool.Multisets(dice, sides), knownDice && knownSides})
	}
	return size
}

// sizeOfCards takes a hand for as many dice, with a side for each different card.
func sizeOfCards(t *Term) diceSize {
	const usual = 10
	count, deck := t.Operands[0], t.Operands[len(t.Operands)-1]
	if t.Source != Drawn || count.Kind != Const || count.Value.Kind != value.Whole || deck.Kind != Const || !deck.Value.HasItems() {
		return diceSize{usual, usual, pool.Multisets(usual, usual), false}
	}
	dice, sides := float64(count.Value.N), float64(len(slices.Compact(slices.Clone(deck.Value.Items()))))
	return diceSize{dice, sides, pool.Multisets(dice, sides), true}
}

func (g *group) size() diceSize {
	size := noDice
	g.eachTerm(func(t *Term) { size = size.with(sizeOfTerm(t)) })
	return size
}

func writtenOut(n core.Node) (number float64, known bool) {
	const usual = 10
	v, fixed := core.Constant(n)
	if !fixed || v.Kind != value.Whole {
		return usual, false
	}
	return float64(v.N), true
}

// walksPay reports whether moving and guessing a group's operands is likely to be quicker than listing its pools.
// Work is reckoned in pools listed. One walk costs about one for each die and side, and three times as much with each question past two.
// A total has many more values than a count, and so counts twice.
func (g *group) walksPay() bool {
	const (
		mostListed = 500_000 // more do not fit in the default limits
		fewWalks   = 100     // which are quick even if the pool turns out to be small
	)
	if slices.ContainsFunc(g.asked, g.isWholePool) { // It is listed in any case.
		return false
	}
	size := g.size()
	walks := math.Pow(size.sides, float64(len(g.guesses)))
	for _, moved := range g.before {
		walks *= outcomesOf(moved.value)
	}
	if !size.known {
		return walks <= fewWalks
	}
	each := size.dice * size.sides / 9
	for _, asked := range g.asked {
		each *= 3
		if asked.Op == value.Sum || asked.Op == value.Total {
			each *= 3
		}
	}
	return size.ways > mostListed || walks*each < size.ways
}

func (g *group) isWholePool(asked *draft) bool {
	return slices.ContainsFunc(g.pools, func(d *draft) bool { return d.term != nil && d.key == asked.key })
}

// outcomesOf guesses how many values a node can take.
func outcomesOf(n *Node) float64 {
	const usual = 10
	switch {
	case n.Pure:
		return 1
	case n.Kind == Score:
		size := sizeOfTerm(n.Terms[0])
		return size.dice * size.sides
	}
	return usual
}
