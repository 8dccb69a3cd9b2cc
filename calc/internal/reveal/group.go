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

	rows  [][2][]big.Int // by the dice that are hidden: see ways
	bytes int
}

func groupsOf(q *Question) (groups []*group) {
	for source, arg := range q.Args {
		for _, g := range arg.Groups {
			groups = append(groups, &group{Group: g, source: source, rest: new(big.Int).Set(g.Die.Mass().Num), rows: make([][2][]big.Int, g.N+1)})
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
	if row[0] == nil {
		bits := n * (g.Die.Den.BitLen() + 1)
		e.spend(int(float64(n+1) * 4 * (50 + budget.MulSteps(bits/2, bits/2))))
		g.bytes += 2 * (n + 1) * int(budget.Bytes(bits))
		row[0], row[1] = make([]big.Int, n+1), make([]big.Int, n+1)
		var factor big.Int
		row[0][0].SetInt64(1)
		for j := range n {
			next := row[0][j+1].Mul(&row[0][j], g.weight)
			next.Mul(next, factor.SetInt64(int64(n-j)))
			next.Quo(next, factor.SetInt64(int64(j+1)))
		}
		for j := range row[1] {
			row[1][j].Mul(&row[0][j], dist.Pow(g.rest, n-j))
		}
	}
	return &row[value.Bool(finished).N][k]
}
