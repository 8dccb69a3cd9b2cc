package reveal

import (
	"slices"

	"saikoro/calc/internal/value"
)

// apply is value.Apply on terms. An operation that only picks or compares dice is done on what is known of them.
// Any other waits for their faces.
func (e *evaluator) apply(op, test value.Op, args []term) term {
	if slices.ContainsFunc(args, func(t term) bool { return t.form != known }) {
		if result, fits := e.onDice(op, test, args); fits {
			return result
		}
	}
	values := e.operands[:0]
	for _, arg := range args {
		v, ok := e.valueOf(arg)
		if !ok {
			return term{}
		}
		values = append(values, v)
	}
	e.operands = values
	result, err := value.Apply(e.budget, op, test, values)
	if err != nil {
		giveUp()
	}
	e.takeBytes(result.OwnBytes())
	return knownTerm(result)
}

func (e *evaluator) onDice(op, test value.Op, args []term) (result term, fits bool) {
	switch {
	case op.IsComparison() || op == value.Max || op == value.Min:
		return e.onTwoNumbers(op, args)
	case op == value.Total || op == value.Sum:
		if len(args[0].dice) != 1 {
			return term{}, false
		}
		return faceTerm(args[0].dice, 0), true
	case !op.TakesPool(0):
		return term{}, false
	}
	pool, fits := e.pool(args[0])
	if !fits {
		return term{}, false
	}
	e.budget.Spend(stepsPerDie * len(pool))
	switch {
	case op.TakesPool(1):
		return e.onPools(op, pool, args[1:])
	case op == value.Len:
		return knownTerm(value.Int(int64(len(pool)))), true
	case op == value.MaxOf && len(pool) > 0:
		return faceTerm(pool, 0), true
	case op == value.MinOf && len(pool) > 0:
		return faceTerm(pool, len(pool)-1), true
	case op == value.Count || op == value.Only:
		operand, fits := args[1].number()
		if !fits {
			return term{}, false
		}
		kept := e.only(pool, meeting(test), operand)
		if op == value.Count && kept.form != stuck {
			return knownTerm(value.Int(int64(len(kept.dice)))), true
		}
		return kept, true
	case op == value.At || op == value.Highest || op == value.Lowest:
		return e.byPlace(op, pool, args[1])
	}
	return term{}, false
}

func (e *evaluator) onTwoNumbers(op value.Op, args []term) (result term, fits bool) {
	x, xFits := args[0].number()
	y, yFits := args[1].number()
	if !xFits || !yFits {
		return term{}, false
	}
	if op.IsComparison() {
		holds, known := e.decide(x, y, meeting(op))
		if !known {
			return term{}, true
		}
		return knownTerm(value.Bool(holds)), true
	}
	first, known := e.comesFirst(x, y)
	switch {
	case !known:
		return term{}, true
	case first == (op == value.Max):
		return args[0], true
	}
	return args[1], true
}

// comesFirst reports whether x may stand before y in a pool. If not, y may stand before x.
func (e *evaluator) comesFirst(x, y die) (first, known bool) {
	if e.compare(x, y)&greater == 0 {
		return false, true
	}
	return e.decide(x, y, equal|greater)
}

func (e *evaluator) only(pool []die, wanted signs, operand die) term {
	kept := e.room(len(pool))
	for _, d := range pool {
		met, known := e.decide(d, operand, wanted)
		if !known {
			return term{}
		}
		if met {
			kept = append(kept, d)
		}
	}
	return poolTerm(kept)
}

func (e *evaluator) byPlace(op value.Op, pool []die, place term) (result term, fits bool) {
	v, ok := e.valueOf(place)
	if !ok {
		return term{}, true
	}
	if v.Kind != value.Whole || v.N < 0 {
		return term{}, false
	}
	k := int(min(v.N, int64(len(pool))))
	switch {
	case op == value.Highest:
		return poolTerm(pool[:k]), true
	case op == value.Lowest:
		return poolTerm(pool[len(pool)-k:]), true
	case k == 0 || int64(k) < v.N:
		return term{}, false
	}
	return faceTerm(pool, k-1), true
}

func (e *evaluator) onPools(op value.Op, pool []die, others []term) (result term, fits bool) {
	result = poolTerm(pool)
	for _, arg := range others {
		other, fits := e.pool(arg)
		if !fits {
			return term{}, false
		}
		e.budget.Pay(stepsPerDie * float64(len(other)) * float64(len(result.dice)+1))
		switch op {
		case value.Union:
			result = e.join(result.dice, other)
		case value.Beats:
			result = e.beats(pool, other)
		case value.Without:
			result = e.without(pool, other)
		default:
			result = e.except(pool, other)
		}
		if result.form == stuck {
			break
		}
	}
	return result, true
}

func (e *evaluator) join(a, b []die) term {
	if len(a)+len(b) > mostDice {
		giveUp()
	}
	joined := e.room(len(a) + len(b))
	for len(a) > 0 && len(b) > 0 {
		first, known := e.comesFirst(a[0], b[0])
		switch {
		case !known:
			return term{}
		case first:
			joined, a = append(joined, a[0]), a[1:]
		default:
			joined, b = append(joined, b[0]), b[1:]
		}
	}
	return poolTerm(append(append(joined, a...), b...))
}

func (e *evaluator) beats(pool, rival []die) term {
	var wins int64
	for i := range min(len(pool), len(rival)) {
		won, known := e.decide(pool[i], rival[i], greater)
		if !known {
			return term{}
		}
		wins += value.Bool(won).N
	}
	return knownTerm(value.Int(wins))
}

// find gives the place of a die that is surely equal to d, or -1 if surely none is.
func (e *evaluator) find(pool []die, d die) (place int, known bool) {
	place = slices.IndexFunc(pool, func(other die) bool { return e.compare(other, d) == equal })
	return place, place >= 0 || e.only(pool, equal, d).form != stuck
}

func (e *evaluator) without(pool, removed []die) term {
	kept := append(e.room(len(pool)), pool...)
	for _, d := range removed {
		place, known := e.find(kept, d)
		if !known {
			return term{}
		}
		if place >= 0 {
			kept = slices.Delete(kept, place, place+1)
		}
	}
	return poolTerm(kept)
}

func (e *evaluator) except(pool, removed []die) term {
	kept := e.room(len(pool))
	for _, d := range pool {
		place, known := e.find(removed, d)
		if !known {
			return term{}
		}
		if place < 0 {
			kept = append(kept, d)
		}
	}
	return poolTerm(kept)
}
