package reveal

import (
	"cmp"
	"math/big"
	"slices"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/pool"
	"saikoro/calc/internal/value"
)

// group is some like dice of one argument, at one face of the walk.
type group struct {
	pool.Group
	source       int
	weight, rest *big.Int // of one die showing this face, and any later one

	rows  []row // by the dice that are hidden
	bytes int
}

// row has the results of ways, by the dice that show the face.
type row struct{ going, finished dist.Poly }

func groupsOf(q *Question) (groups []*group) {
	for source, arg := range q.Args {
		for _, g := range arg.Groups {
			groups = append(groups, &group{Group: g, source: source, rest: new(big.Int).Set(g.Die.Mass().Num), rows: make([]row, g.N+1)})
		}
	}
	return groups
}

// reach moves to the next face.
func (g *group) reach(face int64) {
	g.weight, g.bytes = new(big.Int), 0
	if i, found := slices.BinarySearchFunc(g.Die.Values, face, func(v value.Value, n int64) int { return cmp.Compare(v.N, n) }); found {
		g.weight = &g.Die.Weights[i]
	}
	g.rest.Sub(g.rest, g.weight)
	clear(g.rows)
}

// ways is the weight of k of n hidden dice showing the face: C(n, k)·weight^k. If nothing will
// look at the others, they are finished, and it is also multiplied by all that they can show: rest^(n-k).
func (g *group) ways(e *evaluator, n, k int, finished bool) *big.Int {
	row := &g.rows[n]
	if row.going == nil {
		row.going = g.binomialRow(e, n, g.weight)
		row.finished = make(dist.Poly, n+1)
		for j := range row.finished {
			row.finished[j].Mul(&row.going[j], dist.Pow(g.rest, n-j))
		}
		g.bytes += 2 * (n + 1) * int(budget.Bytes(g.bits(n)))
	}
	if finished {
		return &row.finished[k]
	}
	return &row.going[k]
}

// binomialRow is C(n, k)·weight^k for each k, within the walk's steps.
func (g *group) binomialRow(e *evaluator, n int, weight *big.Int) dist.Poly {
	bits := g.bits(n)
	e.spend(int(float64(n+1) * 4 * (50 + budget.MulSteps(bits/2, bits/2))))
	return dist.BinomialRow(n, n, weight, bits)
}

// bits bounds the length of a weight of so many dice.
func (g *group) bits(dice int) int { return dice * (g.Die.Den.BitLen() + 1) }
