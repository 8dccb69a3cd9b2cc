package pool

import (
	"math/big"
	"slices"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/intern"
	"saikoro/calc/internal/value"
)

// walk answers queries about ranked pools, as Joint does. It goes through the faces from the
// highest down, branching on how many dice show each, and carries only what the queries ask.
func walk(w *dist.Work, pools []rankedPool, q question) *dist.Dist {
	if die := onlyDie(pools); die != nil && !slices.ContainsFunc(q.queries, (*Query).searches) {
		return w.Map(die, func(face value.Value) value.Value { return q.apply(w, value.NewPool([]value.Value{face})) })
	}
	if all, known, ok := withKnownPools(w, pools, q); ok {
		l := newLayout(w, all, true)
		m := newMachine(w, l, all, q, known)
		if m == nil && len(l.faces) > 0 && l.faces[len(l.faces)-1].IsOpen() {
			l = newLayout(w, all, false)
			m = newMachine(w, l, all, q, known)
		}
		if m != nil {
			return newWalker(w, l, m).run(q)
		}
	}
	// Odd faces or operands: list the pools themselves, and leave the rest to the rules of the language.
	var sources question
	for i := range pools {
		sources.queries = append(sources.queries, &Query{Source: i})
	}
	l := newLayout(w, pools, false)
	return w.Map(newWalker(w, l, newMachine(w, l, pools, sources, nil)).run(sources), func(dice value.Value) value.Value {
		return q.apply(w, dice.Items()...)
	})
}

// onlyDie is the one small die or card that some pools hold, or else nil. To try each of its faces is quicker than to set up a walk.
func onlyDie(pools []rankedPool) *dist.Dist {
	const mostFaces = 64
	if len(pools) != 1 || len(pools[0].groups) != 1 || pools[0].groups[0].N != 1 || pools[0].end-pools[0].first != 1 {
		return nil
	}
	die := pools[0].groups[0].Die
	unfit := func(face value.Value) bool { return face.Kind == value.Truth || face.Kind >= value.UniformSum } // for an item of a pool
	if die.Len() > mostFaces || slices.ContainsFunc(die.Values, unfit) || !die.Mass().IsCertain() {
		return nil
	}
	return die
}

// withKnownPools adds a source for each pool that is an operand. It is not ok if one of those is no pool.
func withKnownPools(w *dist.Work, pools []rankedPool, q question) (all []rankedPool, sources map[*Query]int, ok bool) {
	all, ok = slices.Clip(pools), true
	var visit func(queries []*Query)
	visit = func(queries []*Query) {
		for _, query := range queries {
			visit(query.Pools)
			if _, seen := sources[query]; seen || query.Leaf != KnownPool {
				continue
			}
			pool, err := w.Apply(value.Union, 0, q.operands[query.Operands[0]])
			if err != nil || pool.IsOpen() {
				ok = false
				return
			}
			if sources == nil {
				sources = map[*Query]int{}
			}
			sources[query] = len(all)
			groups := []Group{{N: len(pool.Items()), Die: Deck(w, pool.Items())}}
			all = append(all, rankedPool{groups: merged(groups), end: groups[0].N, known: true})
		}
	}
	visit(q.queries)
	return all, sources, ok
}

type walker struct {
	*dist.Work
	layout
	machine  *machine
	places   []uint64   // the value of each kind's digit
	unwalked []*big.Int // the weight of each kind's faces that are still to come
	den      *big.Int
	steps    float64 // of one branch
	// byKind is set if the machine allows any order. Each kind is then finished before the next
	// is begun, so that the ways in which their dice can be left do not multiply.
	byKind bool

	states               *intern.Lists
	current, next, ended *stateTable
	state                []int64
	targets              []int32
	ways                 ways
	dist.Multiplier
}

func newWalker(w *dist.Work, l layout, m *machine) *walker {
	if !m.seesFaces {
		l.merge(m)
	}
	r := &walker{Work: w, layout: l, machine: m, den: big.NewInt(1), states: intern.NewLists(), state: make([]int64, m.slots)}
	r.byKind = len(r.kinds) > 1 && m.additive && !m.descends && !m.seesFaces
	var all, place, mostDice uint64 = 0, 1, 0
	for i := range l.kinds {
		k := &l.kinds[i]
		if k.known {
			k.n = 0
		}
		if float64(place)*float64(k.n+1) > 1<<leftBits {
			check(budget.ErrSpent)
		}
		r.places, r.unwalked = append(r.places, place), append(r.unwalked, k.die.Mass().Num)
		all, place, mostDice = all+place*uint64(k.n), place*uint64(k.n+1), max(mostDice, uint64(k.n))
		r.den.Mul(r.den, r.waysToFall(i, all, k.die.Den))
	}
	bits, width := r.den.BitLen(), len(r.den.Bits())
	r.steps = budget.MulSteps(bits/2, bits/2)
	if r.byKind {
		place = mostDice + 1
	}
	if place > denseWays {
		r.steps += 30
	}
	r.current, r.next, r.ended = newStateTable(place, width), newStateTable(place, width), newStateTable(1, width)
	r.current.at(r.current.row(r.states.ID(r.state)), 0, all)[0] = 1
	return r
}

// left reads how many dice of a kind are left.
func (r *walker) left(digits uint64, kind int) int {
	if len(r.kinds) == 1 {
		return int(digits)
	}
	return int(digits / r.places[kind] % uint64(r.kinds[kind].n+1))
}

// move is the choice of how many dice of one kind show one face.
type move struct{ face, kind int }

// moves lists them in order.
func (r *walker) moves() (moves []move) {
	for face := len(r.faces) - 1; face >= 0; face-- {
		for i, k := range r.kinds {
			if k.weights[face] != nil {
				moves = append(moves, move{face, i})
			}
		}
	}
	if r.byKind {
		slices.SortStableFunc(moves, func(a, b move) int { return a.kind - b.kind })
	}
	return moves
}

func (r *walker) run(q question) *dist.Dist {
	moves := r.moves()
	for i, m := range moves {
		if !r.estimate(m, len(moves)-i) {
			break
		}
		endsFace := i+1 == len(moves) || moves[i+1].face != m.face
		r.branch(m, endsFace)
		facesLeft := m.face
		switch {
		case r.byKind:
			facesLeft = len(r.faces)
		case !endsFace:
			facesLeft++
		}
		if endsFace || r.machine.additive {
			r.retireRows(func(state []int64) bool { return r.machine.isDecided(state, facesLeft) })
		}
	}
	r.retireRows(func([]int64) bool { return true })
	m, unreached := r.NewMixer(), new(big.Int).Set(r.den)
	m.Expect(len(r.ended.rows))
	var weight big.Int
	for _, done := range r.ended.rows {
		r.Spend(300)
		weight.SetBits(r.ended.weight(done.last))
		unreached.Sub(unreached, &weight)
		state := r.states.At(int64(done.state))
		m.AddValue(q.outcome(func(i int) (value.Value, error) { return r.machine.folds[i].answer(state) }), dist.Weight{Num: &weight, Den: r.den})
	}
	if unreached.Sign() < 0 { // Only a fault of ours can bring this about, and a sample is then better than a wrong figure.
		check(budget.ErrSpent)
	}
	if unreached.Sign() > 0 {
		m.AddValue(q.unknown(), dist.Weight{Num: unreached, Den: r.den})
	}
	return m.Dist()
}

// estimate gives up at once if the moves that are left would take too long, even were the table
// to stop growing. It reports whether there is anything left to do.
func (r *walker) estimate(m move, moves int) bool {
	k := &r.kinds[m.kind]
	most := k.n
	if k.hand != nil {
		most = int(k.weights[m.face].Int64())
	}
	var cells, branches float64
	for _, row := range r.current.rows {
		for i := row.last; i >= 0; i = r.current.cells[i].before {
			cells++
			branches += float64(min(most, r.left(r.current.cells[i].left, m.kind)) + 1)
		}
	}
	if k.weights[m.face].Cmp(r.unwalked[m.kind]) == 0 {
		branches = cells
	}
	r.Require(branches*r.steps*float64(moves+1)/2, 0)
	return cells > 0
}

// branch makes a move.
func (r *walker) branch(m move, endsFace bool) {
	k := &r.kinds[m.kind]
	r.unwalked[m.kind] = new(big.Int).Sub(r.unwalked[m.kind], k.weights[m.face])
	from, to, place := r.current, r.next, r.places[m.kind]
	const checkEvery = 64 // rows that may have been made
	work := 0
	for at, row := range from.rows {
		r.targets = r.targets[:0] // the row for each number shown, once it is needed
		for i := row.last; i >= 0; i = from.cells[i].before {
			left, weight := from.cells[i].left, significant(from.weight(i))
			dice := r.left(left, m.kind)
			least, ways := r.choices(m, dice, row.state)
			for len(r.targets) < len(ways) {
				r.targets = append(r.targets, -1)
			}
			r.Spend(int(r.steps) * max(1, len(ways)-least))
			for shown := len(ways) - 1; shown >= least; shown-- {
				if r.targets[shown] < 0 {
					r.targets[shown] = to.row(r.advanced(row.state, m, shown, endsFace))
				}
				later := left - uint64(shown)*place
				column := later
				if r.byKind { // No other kind has only some of its dice left.
					column = uint64(dice - shown)
				}
				r.AddProduct(to.at(r.targets[shown], column, later), weight, ways[shown].Bits())
			}
		}
		if work += len(r.targets); work >= checkEvery || at+1 == len(from.rows) {
			work = 0
			r.Require(0, float64(from.bytes()+to.bytes()+r.ended.bytes()+r.states.Bytes()+r.machine.lists.Bytes()))
		}
	}
	from.reset()
	r.current, r.next = to, from
}

// advanced is the state that follows another when so many dice show a face.
func (r *walker) advanced(state int32, m move, shown int, endsFace bool) int32 {
	k := &r.kinds[m.kind]
	count := int64(shown)
	if k.known {
		count = k.weights[m.face].Int64()
	}
	if count == 0 && r.machine.additive { // If dice may arrive a few at a time, none arriving is nothing.
		return state
	}
	r.Spend(80 + 10*len(r.state) + 10*len(r.machine.steps))
	copy(r.state, r.states.At(int64(state)))
	r.machine.advance(r.state, m.face, k.source, count, endsFace)
	return r.states.ID(r.state)
}

// retireRows empties the rows whose answers no longer depend on the dice that are left.
func (r *walker) retireRows(isDecided func(state []int64) bool) {
	var completions map[uint64]*big.Int
	s := r.current
	for at, row := range s.rows {
		if row.last < 0 || !isDecided(r.states.At(int64(row.state))) {
			continue
		}
		for i := row.last; i >= 0; i = s.cells[i].before {
			r.Spend(int(r.steps))
			left, factor := s.cells[i].left, oneWord
			if left != 0 {
				if completions == nil {
					completions = map[uint64]*big.Int{}
				}
				if completions[left] == nil {
					completions[left] = r.completions(left)
				}
				factor = completions[left].Bits()
			}
			if len(factor) > 0 {
				r.AddProduct(r.ended.at(r.ended.row(row.state), 0, 0), significant(s.weight(i)), factor)
			}
		}
		s.rows[at].last = -1
	}
}
