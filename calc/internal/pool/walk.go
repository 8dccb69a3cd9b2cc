package pool

import (
	"encoding/binary"
	"math/big"
	"slices"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/value"
)

// walk answers queries about plain pools, as Joint does. It goes through the faces from the
// highest down, branching on how many dice show each, and carries only what the queries ask.
func walk(w *dist.Work, pools []plain, queries []*Query, operands []value.Value, failed Deferrer) *dist.Dist {
	if failed == nil {
		failed = func(err error) value.Value {
			check(err)
			return value.Value{}
		}
	}
	l := newLayout(w, pools, true)
	m := newMachine(w, l, pools, queries, operands)
	if m == nil && len(l.faces) > 0 && l.faces[len(l.faces)-1].IsOpen() {
		l = newLayout(w, pools, false)
		m = newMachine(w, l, pools, queries, operands)
	}
	if m != nil {
		return newWalker(w, l, m).run(len(queries), failed)
	}
	// Odd faces or operands: list the pools themselves, and leave the rest to the rules of the language.
	sources := make([]*Query, len(pools))
	for i := range sources {
		sources[i] = &Query{Source: i}
	}
	listed := newWalker(w, l, newMachine(w, l, pools, sources, nil)).run(len(sources), failed)
	return w.Map(listed, func(dice value.Value) value.Value {
		answers := make([]value.Value, len(queries))
		for i, q := range queries {
			var err error
			if answers[i], err = q.apply(w, dice.Items(), operands); err != nil {
				answers[i] = failed(err)
			}
		}
		return value.NewList(answers)
	})
}

// row is a state of the machine, with its weight for each way that dice are still left.
type row struct {
	state []int64
	cells []cell
}

type cell struct {
	left   uint64 // how many dice of each kind, as the digits of one number
	weight big.Int
}

// sheet is the rows after some faces.
type sheet struct {
	rows  []row
	ids   map[string]int32
	cells map[[2]uint64]int32
	key   []byte
}

func newSheet() *sheet { return &sheet{ids: map[string]int32{}, cells: map[[2]uint64]int32{}} }

func (s *sheet) row(state []int64) int32 {
	s.key = s.key[:0]
	for _, slot := range state {
		s.key = binary.AppendVarint(s.key, slot)
	}
	id, seen := s.ids[string(s.key)]
	if !seen {
		id = int32(len(s.rows))
		s.ids[string(s.key)], s.rows = id, append(s.rows, row{state: slices.Clone(state)})
	}
	return id
}

func (s *sheet) at(id int32, left uint64) *big.Int {
	r, key := &s.rows[id], [2]uint64{uint64(id), left}
	i, seen := s.cells[key]
	if !seen {
		i = int32(len(r.cells))
		s.cells[key], r.cells = i, append(r.cells, cell{left: left})
	}
	return &r.cells[i].weight
}

type walker struct {
	*dist.Work
	layout
	machine  *machine
	places   []uint64   // the value of each kind's digit
	unwalked []*big.Int // the weight of each kind's faces that are still to come
	den      *big.Int
	steps    float64 // of one branch

	current, settled *sheet
	state            []int64
	scratch, other   big.Int
}

func newWalker(w *dist.Work, l layout, m *machine) *walker {
	if !m.seesFaces {
		l.merge(m)
	}
	r := &walker{Work: w, layout: l, machine: m, den: big.NewInt(1), current: newSheet(), settled: newSheet()}
	var all, place uint64 = 0, 1
	for _, k := range l.kinds {
		if float64(place)*float64(k.n+1) > 1<<63 {
			check(budget.ErrSpent)
		}
		r.places, r.unwalked = append(r.places, place), append(r.unwalked, k.die.Mass().Num)
		all, place = all+place*uint64(k.n), place*uint64(k.n+1)
		r.den.Mul(r.den, dist.Pow(k.die.Den, k.n))
	}
	r.steps = 60 + budget.MulSteps(r.den.BitLen()/2, r.den.BitLen()/2)
	r.state = make([]int64, m.slots)
	r.current.at(r.current.row(r.state), all).SetInt64(1)
	return r
}

func (r *walker) left(c *cell, kind int) int {
	return int(c.left / r.places[kind] % uint64(r.kinds[kind].n+1))
}

func (r *walker) run(answers int, failed Deferrer) *dist.Dist {
	var moves [][2]int
	for face := len(r.faces) - 1; face >= 0; face-- {
		for i, k := range r.kinds {
			if k.weights[face] != nil {
				moves = append(moves, [2]int{face, i})
			}
		}
	}
	for i, move := range moves {
		if len(r.current.rows) == 0 {
			break
		}
		r.estimate(move[1], len(moves)-i)
		r.branch(move[0], move[1], i+1 == len(moves) || moves[i+1][0] != move[0])
	}
	r.settle(func([]int64) bool { return true })
	m, reached := r.NewMixer(), new(big.Int)
	for _, done := range r.settled.rows {
		r.Spend(500)
		reached.Add(reached, &done.cells[0].weight)
		m.AddValue(r.machine.answers(done.state, failed), dist.Weight{Num: &done.cells[0].weight, Den: r.den})
	}
	m.AddValue(unknownAnswers(answers), dist.Weight{Num: reached.Sub(r.den, reached), Den: r.den})
	return m.Dist()
}

// estimate gives up at once if the moves that are left would take too long, even were the sheet to stop growing.
func (r *walker) estimate(kind, moves int) {
	branches := 0.0
	for _, row := range r.current.rows {
		for i := range row.cells {
			branches += float64(r.left(&row.cells[i], kind) + 1)
		}
	}
	if moves == 1 {
		branches = float64(len(r.current.cells))
	}
	r.Require(branches*r.steps*float64(moves+1)/2, 0)
}

// branch chooses how many dice of a kind show a face.
func (r *walker) branch(face, kind int, endsFace bool) {
	weight := r.kinds[kind].weights[face]
	r.unwalked[kind] = new(big.Int).Sub(r.unwalked[kind], weight)
	lastFace := r.unwalked[kind].Sign() == 0
	ways := map[int]dist.Poly{}
	next := newSheet()
	var targets []int32
	for _, from := range r.current.rows {
		targets = targets[:0]
		for i := range from.cells {
			c := &from.cells[i]
			left := r.left(c, kind)
			for len(targets) <= left {
				targets = append(targets, -1)
			}
			if ways[left] == nil {
				ways[left] = r.choices(left, weight)
			}
			for shown := left; shown >= 0 && (shown == left || !lastFace); shown-- {
				if targets[shown] < 0 {
					r.Spend(300)
					copy(r.state, from.state)
					r.machine.advance(r.state, face, r.kinds[kind].source, int64(shown), endsFace)
					targets[shown] = next.row(r.state)
				}
				r.Spend(int(r.steps))
				sum := next.at(targets[shown], c.left-uint64(shown)*r.places[kind])
				sum.Add(sum, r.scratch.Mul(&c.weight, &ways[left][shown]))
			}
		}
		cells, rows := len(next.cells)+len(r.current.cells), len(next.rows)+len(r.current.rows)+len(r.settled.rows)
		r.Require(0, float64(cells)*budget.Bytes(r.den.BitLen())+float64(rows*(150+16*len(r.state))+r.machine.bytes))
	}
	r.current = next
	if !endsFace {
		face++
	}
	if endsFace || r.machine.additive {
		r.settle(func(state []int64) bool { return r.machine.isSettled(state, face) })
	}
}

// choices gives the weight of each number of some dice showing a face.
func (r *walker) choices(dice int, weight *big.Int) dist.Poly {
	bits := dice * (1 + weight.BitLen())
	r.Require(float64(dice)*3*budget.MulSteps(bits, weight.BitLen()), float64(dice)*budget.Bytes(bits))
	r.Spend(dice * 3 * int(budget.MulSteps(bits, weight.BitLen())))
	ways := make(dist.Poly, dice+1)
	ways[0].SetInt64(1)
	for shown := 1; shown <= dice; shown++ {
		r.scratch.Mul(&ways[shown-1], r.other.SetInt64(int64(dice-shown+1)))
		ways[shown].Mul(r.scratch.Quo(&r.scratch, r.other.SetInt64(int64(shown))), weight)
	}
	return ways
}

// settle takes out the rows whose answers no longer depend on the dice that are left.
func (r *walker) settle(isSettled func(state []int64) bool) {
	powers := make([]map[int]*big.Int, len(r.kinds))
	r.current.rows = slices.DeleteFunc(r.current.rows, func(done row) bool {
		if !isSettled(done.state) {
			return false
		}
		var sum big.Int
		for i := range done.cells {
			weight := &done.cells[i].weight
			for kind := range r.kinds {
				if left := r.left(&done.cells[i], kind); left > 0 {
					if powers[kind] == nil {
						powers[kind] = map[int]*big.Int{}
					}
					if powers[kind][left] == nil {
						powers[kind][left] = dist.Pow(r.unwalked[kind], left)
					}
					r.Spend(int(r.steps))
					weight.Set(r.scratch.Mul(weight, powers[kind][left]))
				}
			}
			sum.Add(&sum, weight)
		}
		if sum.Sign() != 0 {
			total := r.settled.at(r.settled.row(done.state), 0)
			total.Add(total, &sum)
		}
		return true
	})
}
