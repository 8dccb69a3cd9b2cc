package pool

import (
	"math"
	"slices"

	"saikoro/calc/internal/dist"
)

// Independent gives the dice of a term after its stages, if they are still independent and have finitely many whole faces.
func Independent(w *dist.Work, t Term) (groups []Group, ok bool) {
	if t.Tallies != nil || slices.ContainsFunc(t.Stages, func(s Stage) bool { return s.selects() || s.adds() }) {
		return nil, false
	}
	applyStages(w, t.Groups, t.Stages, dist.Certain, visitor{pool: func(_ dist.Weight, p rankedPool) { groups = p.groups }})
	return groups, !slices.ContainsFunc(groups, func(g Group) bool {
		return g.Hand != nil || g.Die.Len() == 0 || g.Die.Open() || !g.Die.Whole() || g.Die.HasTruth()
	})
}

// Multisets is the number of different pools of so many like dice: C(dice+sides-1, dice).
func Multisets(dice, sides float64) float64 {
	logFactorial := func(n float64) float64 {
		x, _ := math.Lgamma(n + 1)
		return x
	}
	return math.Exp(logFactorial(dice+sides-1) - logFactorial(dice) - logFactorial(sides-1))
}
