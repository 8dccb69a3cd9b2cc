package pool

import (
	"slices"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/value"
)

// Deferrer returns a placeholder for a query's error, which counts only if the answer is looked at.
type Deferrer func(error) value.Value

// question is some queries with all that they need but the dice.
type question struct {
	queries  []*Query
	operands []value.Value
	failed   Deferrer // nil if any error is a refusal
	single   bool     // there is one query, and an outcome is its answer, not a list
}

// outcome gathers the answers.
func (q question) outcome(answer func(i int) (value.Value, error)) value.Value {
	settled := func(i int) value.Value {
		v, err := answer(i)
		if err != nil && q.failed != nil {
			return q.failed(err)
		}
		check(err)
		return v
	}
	if q.single {
		return settled(0)
	}
	answers := make([]value.Value, len(q.queries))
	for i := range answers {
		answers[i] = settled(i)
	}
	return value.NewList(answers)
}

// apply gives the outcome for known dice: a pool for each source.
func (q question) apply(w *dist.Work, sources ...value.Value) value.Value {
	return q.outcome(func(i int) (value.Value, error) { return q.queries[i].apply(w, sources, q.operands) })
}

func (q question) unknown() value.Value {
	return q.outcome(func(int) (value.Value, error) { return dist.Unknown, nil })
}

// Joint answers several queries about the same dice. Each outcome is the list of the answers.
func Joint(w *dist.Work, terms []Term, queries []*Query, operands []value.Value, failed Deferrer) *dist.Dist {
	return joint(w, terms, question{queries: queries, operands: operands, failed: failed})
}

func joint(w *dist.Work, terms []Term, q question) *dist.Dist {
	m := w.NewMixer()
	var next func(pools []rankedPool, chance dist.Weight)
	next = func(pools []rankedPool, chance dist.Weight) {
		if len(pools) == len(terms) {
			m.Add(walk(w, pools, q), chance)
			return
		}
		t := terms[len(pools)]
		applyStages(w, t.Groups, t.Stages, chance, visitor{
			pool: func(chance dist.Weight, p rankedPool) { next(append(slices.Clip(pools), p), chance) },
			rest: func(chance dist.Weight, _ value.Bounds) { m.AddValue(q.unknown(), chance) },
		})
	}
	next(nil, dist.Certain)
	return m.Dist()
}

// Answer answers one query. For Possible, each outcome is a total, with its chance of being possible.
func Answer(w *dist.Work, terms []Term, q *Query, operands []value.Value) *dist.Dist {
	t, ok := asScore(terms, q, operands)
	if ok {
		return Score(w, t)
	}
	if q.Op == value.Possible && q.Pools != nil {
		return possible(w, terms, q, operands)
	}
	return walkFor(w, terms, q, operands)
}

func walkFor(w *dist.Work, terms []Term, q *Query, operands []value.Value) *dist.Dist {
	return joint(w, terms, question{queries: []*Query{q}, operands: operands, single: true})
}

// asScore rewrites a query as modifiers of its term, which have quicker methods.
func asScore(terms []Term, q *Query, operands []value.Value) (t Term, ok bool) {
	if q.IsPool() || len(q.Pools) > 1 {
		return t, false
	}
	var later []Stage
	p := q.Pools[0]
	for ; p.Pools != nil; p = p.Pools[0] {
		if p.Op != value.Highest && p.Op != value.Lowest {
			return t, false
		}
		k, err := value.Natural(operands[p.Operands[0]])
		if err != nil {
			return t, false
		}
		later = slices.Insert(later, 0, keeping(p.Op == value.Highest, k))
	}
	t = terms[p.Source]
	// Stages take only numbers, and a sum, unlike a total, refuses labels.
	needsNumbers := later != nil || q.Op != value.Total && q.Op != value.Count
	if slices.ContainsFunc(t.Groups, func(g Group) bool {
		return g.Hand != nil || g.Die.HasTruth() || needsNumbers && !g.Die.Numeric()
	}) {
		return t, false
	}
	switch q.Op {
	case value.Total, value.Sum:
	case value.MaxOf, value.MinOf:
		later = append(later, keeping(q.Op == value.MaxOf, 1))
	case value.Count:
		t.Tallies = []Tally{{Test: q.Test, Operand: operands[q.Operands[0]], Points: 1}}
	case value.Len:
		t.Tallies = []Tally{{Test: value.NotEqual, Operand: value.Value{Kind: value.None}, Points: 1}}
	default:
		return t, false
	}
	t.Stages = slices.Concat(t.Stages, later)
	return t, true
}

func keeping(highest bool, k int64) Stage {
	s := Stage{Kind: core.KeepLowest, Operand: value.Int(min(k, 1<<30))}
	if highest {
		s.Kind = core.KeepHighest
	}
	return s
}

// possible asks of each total in turn whether it can be made, which takes far fewer states than all of them at once.
func possible(w *dist.Work, terms []Term, q *Query, operands []value.Value) *dist.Dist {
	k, err := value.Natural(operands[q.Operands[0]])
	var faces []value.Bounds
	for _, t := range terms {
		for _, g := range t.Groups {
			if g.N > 0 && g.Die.Numeric() && !slices.ContainsFunc(t.Stages, func(s Stage) bool { return !s.selects() }) {
				faces = append(faces, g.Die.Bounds())
			} else if g.N > 0 {
				faces = append(faces, dist.AnyNumber)
			}
		}
	}
	all := dist.AnyNumber
	if !q.IsOfFaces() {
		faces = nil
	}
	for i, bounds := range faces {
		all = all.Hull(bounds)
		if i == 0 {
			all = bounds
		}
	}
	const mostTotals = 2000
	if err != nil || !all.Whole || !(float64(k)*(all.High-all.Low) <= mostTotals) || float64(k)*max(all.High, -all.Low) > value.Limit {
		return Occurrences(w, walkFor(w, terms, q, operands))
	}
	m := w.NewMixer()
	makes := &Query{Op: value.Of, Test: value.Equal, Pools: q.Pools, Operands: []int{q.Operands[0], len(operands)}}
	for total := k * int64(all.Low); total <= k*int64(all.High); total++ {
		d := Answer(w, terms, makes, append(slices.Clip(operands), value.Int(total)))
		for i, made := range d.Values {
			if made.IsOpen() {
				m.AddValue(made, d.Chance(i))
			} else if made.N == 1 {
				m.AddValue(value.Int(total), d.Chance(i))
			}
		}
	}
	return m.Dist()
}

// Occurrences gives each item of some lists its chance of being in the list.
func Occurrences(w *dist.Work, lists *dist.Dist) *dist.Dist {
	m := w.NewMixer()
	for i, list := range lists.Values {
		if list.IsOpen() {
			m.AddValue(dist.Unknown, lists.Chance(i))
			continue
		}
		for _, item := range list.Items() {
			m.AddValue(item, lists.Chance(i))
		}
	}
	return m.Dist()
}
