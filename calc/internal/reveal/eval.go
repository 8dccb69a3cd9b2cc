package reveal

import (
	"errors"
	"slices"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/plan"
	"saikoro/calc/internal/value"
)

const (
	stepsPerNode = 30
	stepsPerDie  = 8
	maxDepth     = 400
	mostDice     = 1000 // in one pool
	// mostAdded keeps sums so far from the limit on numbers that the order of adding cannot matter.
	mostAdded = value.Limit / 10
)

var errGaveUp = errors.New("reveal: gave up")

func giveUp() { fault.Abort(errGaveUp) }

// call is a call that is still to be made, and what will be added to its result.
type call struct {
	function *plan.Function
	args     []term
	adds     bool // adding 0 makes a truth a number
	offset   int64
}

// evaluator runs plans on terms, at one position of the walk.
type evaluator struct {
	position
	budget    *budget.Budget
	lastStep  int64       // of the budget, at which it gives up
	precision []precision // by source

	// While the expression round the call is evaluated, the node of the call stands for its result.
	hole   *plan.Node
	result term

	depth int
	// Dice and terms are taken from these, and last until the next reset.
	spareDice  []die
	spareTerms []term
	operands   []value.Value
	taken      int // bytes, since the last reset
}

func (e *evaluator) reset() {
	e.spareDice, e.spareTerms, e.taken, e.depth, e.hole = e.spareDice[:0], e.spareTerms[:0], 0, 0, nil
}

// take returns an empty list that has room for so many items. What was taken before stays where it is.
func take[T die | term](spare *[]T, size int) []T {
	const mostKept = 1 << 14
	used := len(*spare)
	if used+size > cap(*spare) {
		*spare, used = make([]T, 0, size+min(2*used+32, mostKept)), 0
	}
	*spare = (*spare)[:used+size]
	return (*spare)[used : used : used+size]
}

func (e *evaluator) room(size int) []die {
	e.takeBytes(size * dieBytes)
	return take(&e.spareDice, size)
}

func (e *evaluator) terms(size int) []term {
	e.takeBytes(size * termBytes)
	return take(&e.spareTerms, size)
}

// takeBytes keeps what one move makes to a small part of the memory, so that it need not be held.
func (e *evaluator) takeBytes(bytes int) {
	if e.taken += bytes; float64(e.taken) > e.budget.Memory()/16 {
		giveUp()
	}
}

func (e *evaluator) spend(steps int) {
	e.budget.Spend(steps)
	if e.budget.Spent() > e.lastStep {
		giveUp()
	}
}

// run makes a call, and then each that it ends with. If it is stuck, c is the last one that it reached.
func (e *evaluator) run(c *call) term {
	for {
		if !c.function.Deterministic {
			giveUp()
		}
		e.spend(stepsPerNode + 5*c.function.Slots)
		frame := e.terms(c.function.Slots)[:c.function.Slots]
		for i, slot := range c.function.Params {
			frame[slot] = c.args[i]
		}
		next := call{adds: c.adds, offset: c.offset}
		result := e.tail(c.function.Bodies[0], frame, &next)
		if next.function == nil {
			return e.added(result, next)
		}
		*c = next
	}
}

func (e *evaluator) added(result term, c call) term {
	if !c.adds {
		return result
	}
	n, ok := e.addend(result)
	if !ok {
		return term{}
	}
	return knownTerm(value.Int(c.offset + n))
}

func (e *evaluator) addend(t term) (int64, bool) {
	v, ok := e.valueOf(t)
	if ok && (v.Kind > value.Truth || max(v.N, -v.N) > mostAdded) {
		giveUp()
	}
	return v.N, ok
}

// tail is eval for the end of a function. A call there is not made but left in next, with what is added to it.
func (e *evaluator) tail(n *plan.Node, frame []term, next *call) term {
	n = e.branch(n, frame)
	switch {
	case n == nil:
		return term{}
	case n.Kind == plan.Call:
		if args, ok := e.each(n.Args, frame); ok {
			next.function, next.args = n.Function, args
		}
		return term{}
	case n.Kind != plan.Prim || n.Op != value.Add || !n.Calls:
		return e.eval(n, frame)
	}
	first, last := n.Args[0], n.Args[1]
	if !last.Calls {
		first, last = last, first
	}
	amount, ok := e.addend(e.eval(first, frame))
	if !ok {
		return term{}
	}
	next.adds, next.offset = true, next.offset+amount
	if max(next.offset, -next.offset) > mostAdded {
		giveUp()
	}
	return e.tail(last, frame, next)
}

// branch follows lets and ifs to the node that gives their value, or to nil if it is stuck.
func (e *evaluator) branch(n *plan.Node, frame []term) *plan.Node {
	for n.Kind == plan.Let || n.Kind == plan.Check || n.Kind == plan.If {
		first := e.eval(n.Args[0], frame)
		switch {
		case first.form == stuck:
			return nil
		case n.Kind == plan.Let:
			frame[n.Slots[0]] = first
			n = n.Args[1]
		case n.Kind == plan.Check:
			n = n.Args[1]
		case first.form != known || first.value.Kind != value.Truth:
			giveUp()
		default:
			n = n.Args[2-first.value.N]
		}
	}
	return n
}

func (e *evaluator) eval(n *plan.Node, frame []term) term {
	e.spend(stepsPerNode)
	switch n.Kind {
	case plan.Const:
		return knownTerm(n.Value)
	case plan.Ref:
		return frame[n.Slots[0]]
	case plan.Let, plan.Check, plan.If:
		if n = e.branch(n, frame); n == nil {
			return term{}
		}
		return e.eval(n, frame)
	case plan.Prim, plan.Call, plan.IsNumber:
	default:
		giveUp()
	}
	if n == e.hole {
		return e.result
	}
	args, ok := e.each(n.Args, frame)
	switch {
	case !ok:
		return term{}
	case n.Kind == plan.Prim:
		return e.apply(n.Op, n.Test, args)
	case n.Kind == plan.IsNumber:
		return knownTerm(value.Bool(args[0].form == face || args[0].form == known && args[0].value.IsAmount()))
	}
	if e.depth++; e.depth > maxDepth {
		giveUp()
	}
	result := e.run(&call{function: n.Function, args: args})
	e.depth--
	return result
}

func (e *evaluator) each(nodes []*plan.Node, frame []term) (terms []term, ok bool) {
	terms = e.terms(len(nodes))
	for _, n := range nodes {
		t := e.eval(n, frame)
		if t.form == stuck {
			return nil, false
		}
		terms = append(terms, t)
	}
	return terms, true
}

// answer gives the value of the question, if the call and what is round it can be finished. Otherwise c is where it is stuck.
func (e *evaluator) answer(q *Question, outer []term, c *call) (value.Value, bool) {
	result := e.run(c)
	if result.form != stuck && q.Whole != q.Call {
		e.hole, e.result = q.Call, result
		e.spend(5 * len(outer))
		result = e.eval(q.Whole, append(e.terms(len(outer)), outer...))
	}
	return e.valueOf(result)
}

// directions lists the ways of walking that suit a function: upwards if it takes from the bottom of a pool.
func directions(b *budget.Budget, f *plan.Function) (upwards []bool) {
	var top, bottom bool
	seen := map[*plan.Node]bool{}
	var visit func(*plan.Node)
	visit = func(n *plan.Node) {
		if seen[n] {
			return
		}
		b.Spend(100)
		seen[n] = true
		top = top || n.Kind == plan.Prim && (n.Op == value.MaxOf || n.Op == value.Highest || n.Op == value.At)
		bottom = bottom || n.Kind == plan.Prim && (n.Op == value.MinOf || n.Op == value.Lowest)
		next := n.Args
		if n.Kind == plan.Call {
			next = slices.Concat(next, n.Function.Bodies)
		}
		for _, arg := range next {
			visit(arg)
		}
	}
	visit(f.Bodies[0])
	if top && bottom {
		return []bool{false, true}
	}
	return []bool{bottom}
}
