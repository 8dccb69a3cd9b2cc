package pool

import (
	"math"
	"slices"

	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/value"
)

// Selection is a pool that is taken from independent dice with whole faces.
// A die whose weights fall short of its denominator is left out with the chance that is missing.
// Of the others, those ranked from First up to End are kept, as far as there are any. The highest has rank 0.
type Selection struct {
	Groups     []Group
	First, End int
}

// Select describes the answer to a query about one term as a selection, if it is one.
func Select(w *dist.Work, t Term, q *Query, operands []value.Value) (s Selection, ok bool) {
	if q.Pools == nil {
		return selectKept(w, t)
	}
	if len(q.Operands) != 1 || operands[q.Operands[0]].Kind != value.Whole {
		return s, false
	}
	s, ok = Select(w, t, q.Pools[0], operands)
	operand := operands[q.Operands[0]]
	kept := int(min(operand.N, int64(s.End-s.First)))
	switch {
	case !ok:
	case q.Op == value.Highest && kept >= 0:
		s.End = s.First + kept
	case q.Op == value.Lowest && kept >= 0 && !slices.ContainsFunc(s.Groups, Group.MayBeLeftOut):
		s.First = s.End - kept
	case q.Op == value.Only && s.End-s.First == size(s.Groups):
		for i, g := range s.Groups {
			s.Groups[i].Die, _ = w.Partition(g.Die, q.Test, operand)
			ok = ok && s.Groups[i].Die.Len() > 0
		}
	default:
		ok = false
	}
	return s, ok
}

// selectKept takes a term whose stages change each die by itself, and then only keep or drop.
func selectKept(w *dist.Work, t Term) (s Selection, ok bool) {
	stages := t.Stages
	for len(stages) > 0 && stages[len(stages)-1].selects() {
		stages = stages[:len(stages)-1]
	}
	if t.Tallies != nil || slices.ContainsFunc(stages, func(s Stage) bool { return s.selects() || s.adds() }) {
		return s, false
	}
	applyStages(w, t.Groups, t.Stages, dist.Certain, visitor{pool: func(_ dist.Weight, p rankedPool) { s = Selection{p.groups, p.first, p.end} }})
	return s, !slices.ContainsFunc(s.Groups, func(g Group) bool {
		return g.Hand != nil || g.Die.Open() || !g.Die.Whole() || g.Die.HasTruth() || g.MayBeLeftOut()
	})
}

// MayBeLeftOut reports whether a die of a selection may be missing from it.
func (g Group) MayBeLeftOut() bool { return !g.Die.Mass().IsCertain() }

// Dice is how many are rolled.
func (s Selection) Dice() int { return size(s.Groups) }

// Pools estimates the number of different pools that it can be.
func (s Selection) Pools() float64 {
	apart, mostSides := 1.0, 1.0
	for _, g := range s.Groups {
		sides := float64(g.Die.Len())
		if g.MayBeLeftOut() {
			sides++
		}
		apart, mostSides = apart*Multisets(float64(g.N), sides), max(mostSides, sides)
	}
	return min(apart, Multisets(float64(s.End-s.First), mostSides))
}

// Multisets is the number of different pools of so many like dice: C(dice+sides-1, dice).
func Multisets(dice, sides float64) float64 {
	logFactorial := func(n float64) float64 {
		x, _ := math.Lgamma(n + 1)
		return x
	}
	return math.Exp(logFactorial(dice+sides-1) - logFactorial(dice) - logFactorial(sides-1))
}
