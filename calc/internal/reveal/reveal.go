package reveal

import (
	"errors"

	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/plan"
	"saikoro/calc/internal/pool"
	"saikoro/calc/internal/value"
)

// Question is an expression whose only chance is in the arguments of one call.
type Question struct {
	// Whole is the expression, which evaluates Call exactly once. It may be Call itself.
	Whole, Call *plan.Node
	Frame       []value.Value // the variables of Whole
	Args        []Argument
}

// Argument is a pool that is walked, unless it has the Values of anything else.
type Argument struct {
	pool.Selection
	Values *dist.Dist
}

// Odds is the distribution of a question, or nil if it has no dice or is not answered in so many steps.
func Odds(w *dist.Work, q *Question, steps float64) *dist.Dist {
	largest := 0
	for _, arg := range q.Args {
		largest = max(largest, arg.Dice())
	}
	if largest == 0 || largest > mostDice {
		return nil
	}
	end, ways := w.Spent()+int64(steps), directions(w.Budget, q.Call.Function)
	for i, upwards := range ways {
		e := &evaluator{position: position{upwards: upwards}, budget: w.Budget, precision: make([]precision, len(q.Args))}
		e.lastStep = w.Spent() + (end-w.Spent())/int64(len(ways)-i)
		d, err := e.try(w, q)
		for errors.Is(err, errForgotten) {
			d, err = e.try(w, q)
		}
		if err == nil {
			return d
		}
		if !errors.Is(err, errGaveUp) {
			fault.Abort(err)
		}
	}
	return nil
}

func (e *evaluator) try(work *dist.Work, q *Question) (d *dist.Dist, err error) {
	err = fault.Catch(func() {
		e.spend(2000 + 10*len(q.Frame))
		w := newWalker(e, q)
		defer func() { e.budget.Release(float64(w.held)) }()
		d = w.walk(work)
	})
	return d, err
}
