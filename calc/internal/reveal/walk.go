package reveal

import (
	"math/big"
	"slices"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/intern"
)

// move is what follows from a state when some dice show a face.
type move struct {
	to      int32 // a state, or less than 0 for a result
	anyFace bool  // it did not depend on which face that is, so it need not be worked out again
}

// walker goes through the faces once, under one precision.
type walker struct {
	*evaluator
	states
	forgetter
	question *Question
	outer    []term
	groups   []*group
	held     int

	weights, next, results []big.Int // by the number of a state or a value

	// These are for the state that is being moved.
	counts   []int   // by group, the dice that show the face
	shown    []int32 // the same by source
	left     []int
	products [2]big.Int
}

func newWalker(e *evaluator, q *Question) *walker {
	w := &walker{evaluator: e, question: q, groups: groupsOf(q), outer: make([]term, len(q.Frame))}
	w.keys, w.ahead, w.used = intern.NewLists(), make([]int, len(q.Args)), make([]bool, len(q.Args))
	w.counts, w.left, w.shown = make([]int, len(w.groups)), make([]int, len(w.groups)), make([]int32, len(q.Args))
	for _, slot := range q.Whole.Free {
		w.outer[slot] = knownTerm(q.Frame[slot])
	}
	return w
}

func (w *walker) walk(work *dist.Work) *dist.Dist {
	den := big.NewInt(1)
	var faces []int64
	for _, g := range w.groups {
		w.spend(100 * g.Die.Len())
		for _, face := range g.Die.Values {
			faces = append(faces, face.N)
		}
		den.Mul(den, dist.Pow(g.Die.Den, g.N))
	}
	for _, arg := range w.question.Args {
		if arg.Values != nil {
			den.Mul(den, arg.Values.Den)
		}
	}
	slices.Sort(faces)
	if faces = slices.Compact(faces); !w.upwards {
		slices.Reverse(faces)
	}
	bits := den.BitLen()
	w.start(0, big.NewInt(1))
	for _, w.face = range faces {
		for _, g := range w.groups {
			w.spend(200 + 10*g.N)
			g.reach(w.face)
		}
		w.weights, w.next = w.next, w.weights
		w.spend(2 * len(w.weights))
		for id := range w.weights {
			if weight := &w.weights[id]; weight.Sign() > 0 {
				w.advance(w.all[id-1], weight, bits)
				weight.SetInt64(0)
			}
		}
	}
	m := work.NewMixer()
	for id := range w.results {
		if w.results[id].Sign() > 0 {
			m.AddValue(w.values.At(int32(id)), dist.Weight{Num: &w.results[id], Den: den})
		}
	}
	return m.Dist()
}

// advance takes a state's weight through each count of dice that can show the current face.
func (w *walker) advance(s *state, weight *big.Int, bits int) {
	if s.moves == nil {
		moves := 1.0
		for _, n := range s.hidden {
			moves *= float64(n + 1)
		}
		if moves*moveBytes > w.budget.Memory()/16 {
			giveUp()
		}
		s.moves, w.bytes = make([]move, int(moves)), w.bytes+moveBytes*int(moves)
	}
	w.account(bits)
	steps := len(w.groups) * int(20+budget.MulSteps(bits/2, bits/2))
	for i := range s.moves {
		w.spend(10 * len(w.groups))
		if !w.count(s, i) {
			continue
		}
		if !s.moves[i].anyFace {
			s.moves[i] = w.move(s)
			w.account(bits)
		}
		w.spend(steps)
		to, product := s.moves[i].to, weight
		for j, g := range w.groups {
			finished := to < 0 || w.all[to-1].hidden[j] == 0
			product = w.products[j%2].Mul(product, g.ways(w.evaluator, s.hidden[j], w.counts[j], finished))
		}
		if to < 0 {
			add(&w.results, -to, product)
		} else {
			add(&w.next, to, product)
		}
	}
}

const moveBytes = 8

// count sets the counts for the move of a number, and reports whether they can happen at this face.
func (w *walker) count(s *state, number int) bool {
	for i, g := range w.groups {
		n := s.hidden[i]
		w.counts[i], number = number%(n+1), number/(n+1)
		if w.counts[i] > 0 && g.weight.Sign() == 0 || w.counts[i] < n && g.rest.Sign() == 0 {
			return false
		}
	}
	return true
}

func (w *walker) move(s *state) move {
	w.reset()
	w.faceRead = false
	clear(w.shown)
	for i, g := range w.groups {
		w.shown[g.source] += int32(w.counts[i])
	}
	c := w.revealed(s.call, w.shown)
	result, finished := w.answer(w.question, w.outer, &c)
	if finished {
		w.spend(60 + result.Bytes())
		return move{to: -w.values.ID(result), anyFace: !w.faceRead}
	}
	c = w.pass(w.evaluator, c)
	if !slices.Contains(w.used, true) { // Only a hidden die can hold it up.
		giveUp()
	}
	for i, g := range w.groups {
		w.left[i] = 0
		if w.used[g.source] {
			w.left[i] = s.hidden[i] - w.counts[i]
		}
	}
	for _, arg := range c.args {
		w.spend(60 + arg.value.Bytes() + 3*stepsPerDie*len(arg.dice))
	}
	return move{to: w.number(c, w.left), anyFace: !w.faceRead}
}

func add(weights *[]big.Int, id int32, weight *big.Int) {
	if more := int(id) + 1 - len(*weights); more > 0 {
		*weights = append(*weights, make([]big.Int, more)...)
	}
	(*weights)[id].Add(&(*weights)[id], weight)
}

// account holds the memory that the walk has taken since it was last called. Its weights have up to so many bits.
func (w *walker) account(bits int) {
	bytes := w.bytes + w.keys.Bytes() + w.values.Bytes() + (2*len(w.all)+len(w.results))*int(budget.Bytes(bits))
	for _, g := range w.groups {
		bytes += g.bytes
	}
	if float64(bytes) > w.budget.Memory()/4 {
		giveUp()
	}
	w.budget.Hold(float64(bytes - w.held))
	w.held = bytes
}
