package pool

import (
	"slices"

	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/value"
)

// Query is an operation on pools, or arithmetic on the answers of other queries. With no Pools, it is a leaf.
type Query struct {
	Op, Test value.Op
	Pools    []*Query
	Operands []int // the arguments after the pools, by their place among the operands
	Leaf     Leaf
	Source   int
	// Against, when above 0, is one more than the place of the only number with which the answer
	// is compared. The answer may then be any number that compares alike.
	Against int
	// Capped says that the answer is instead lowered to that number, so that those below it stay apart.
	Capped bool
	// Pattern, for the operation Sets, makes the answer a pool that has such sets. See WithSets.
	Pattern bool
	// Each, for the operation MakePool, is what becomes of a die of its pool. Source tells it from the others.
	Each func(die value.Value) (value.Value, error)
	// points, for a Sum of whole faces, is what each counts as.
	points func(face int64) int64
}

// Leaf is what a query with no pools stands for.
type Leaf uint8

// The leaves.
const (
	Dice      Leaf = iota // those of the term numbered Source
	KnownPool             // its one operand, a pool or list
	Number                // its one operand, a whole number
)

// IsPool reports whether the answer is a pool.
func (q *Query) IsPool() bool { return q.Pools == nil && q.Leaf != Number || q.Op.MakesPool() }

// searches reports whether the query looks for subsets, which has a lower limit on known dice than in a walk.
func (q *Query) searches() bool { return q.Op == value.Of || q.Op == value.Possible }

// Ordered reports whether the dice of a pool come up highest first as the faces are walked.
func (q *Query) Ordered() bool {
	return q.Op != value.Sets && q.Op != value.MakePool && !slices.ContainsFunc(q.Pools, func(p *Query) bool { return !p.Ordered() })
}

// Sized reports whether the size of a pool is known before its dice are.
func (q *Query) Sized() bool {
	return q.Pools == nil || (q.Op == value.Highest || q.Op == value.Lowest || q.Op == value.Union) &&
		!slices.ContainsFunc(q.Pools, func(p *Query) bool { return !p.Sized() })
}

// Streams reports whether the operation can be worked out face by face, given that its pools can.
func (q *Query) Streams() bool {
	ordered := !slices.ContainsFunc(q.Pools, func(p *Query) bool { return !p.Ordered() })
	switch q.Op {
	case value.Total, value.Sum, value.Len, value.Count, value.MaxOf, value.MinOf, value.Only, value.MakePool:
		return true
	case value.Lowest:
		return ordered && q.Pools[0].Sized()
	case value.With, value.AsList, value.Distinct, value.Subsets:
		return false
	}
	return ordered
}

// WithFunctions copies some queries, giving each MakePool the function with its number.
func WithFunctions(queries []*Query, functions []func(value.Value) (value.Value, error)) []*Query {
	copies := map[*Query]*Query{}
	var all func([]*Query) []*Query
	all = func(queries []*Query) (copied []*Query) {
		for _, q := range queries {
			if copies[q] == nil {
				own := *q
				own.Pools = all(q.Pools)
				if q.Op == value.MakePool {
					own.Each = functions[q.Source]
				}
				copies[q] = &own
			}
			copied = append(copied, copies[q])
		}
		return copied
	}
	return all(queries)
}

// apply answers the query for known dice.
func (q *Query) apply(w *dist.Work, sources, operands []value.Value) (value.Value, error) {
	switch {
	case q.Pools != nil:
	case q.Leaf == Dice:
		return sources[q.Source], nil
	default:
		return operands[q.Operands[0]], nil
	}
	var args []value.Value
	for _, p := range q.Pools {
		arg, err := p.apply(w, sources, operands)
		if err != nil {
			return arg, err
		}
		w.Spend(100)
		args = append(args, arg)
	}
	if q.Each != nil {
		return q.applyEach(w, args[0])
	}
	if q.points != nil {
		scores := make([]value.Value, args[0].Size())
		for i, face := range args[0].Items() {
			scores[i] = value.Int(q.points(face.N))
		}
		args[0] = value.NewList(scores)
	}
	for _, i := range q.Operands {
		args = append(args, operands[i])
	}
	answer, err := w.Apply(q.Op, q.Test, args...)
	if q.Pattern && err == nil && !answer.IsOpen() {
		answer = WithSets(answer.Items())
	}
	return answer, err
}

// WithSets is the standard pool whose sets have some sizes, the largest first: that many ones, then twos, and so on.
func WithSets(sizes []value.Value) value.Value {
	var dice []value.Value
	for i, size := range slices.Backward(sizes) {
		for range size.N {
			dice = append(dice, value.Int(int64(i+1)))
		}
	}
	return value.NewPool(dice)
}

func (q *Query) applyEach(w *dist.Work, pool value.Value) (value.Value, error) {
	if pool.IsOpen() {
		return pool, nil
	}
	results := make([]value.Value, len(pool.Items()))
	for i, die := range pool.Items() {
		var err error
		results[i], err = q.Each(die.AsNumber())
		if err != nil {
			return value.Value{}, err
		}
	}
	return w.Apply(value.MakePool, 0, results...)
}

// IsOfFaces reports whether every die that the query looks at shows a face of some term.
func (q *Query) IsOfFaces() bool {
	return q.Leaf == Dice && q.Ordered() && !slices.ContainsFunc(q.Pools, func(p *Query) bool { return !p.IsOfFaces() })
}
