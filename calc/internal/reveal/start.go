package reveal

import (
	"math/big"
	"slices"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/dist"
)

// start adds the first states. From a group on, it goes through each number of dice that are not left out.
func (w *walker) start(group int, weight *big.Int) {
	if group == len(w.groups) {
		w.startCall(call{function: w.question.Call.Function}, weight)
		return
	}
	g := w.groups[group]
	ways := dist.Poly{*big.NewInt(1)} // by the dice that are left out
	if g.MayBeLeftOut() {
		ways = g.binomialRow(w.evaluator, g.N, new(big.Int).Sub(g.Die.Den, g.rest))
	}
	for out := range ways {
		w.spend(500 + int(budget.MulSteps(weight.BitLen(), ways[out].BitLen())))
		w.left[group] = g.N - out
		w.start(group+1, new(big.Int).Mul(weight, &ways[out]))
	}
}

// startCall gives a call the rest of its arguments, in each way that those that are not walked can come out.
func (w *walker) startCall(c call, weight *big.Int) {
	source := len(c.args)
	if source == len(w.question.Args) {
		w.spend(1000)
		add(&w.next, w.number(c, w.left), weight)
		w.account(weight.BitLen())
		return
	}
	values := w.question.Args[source].Values
	if values == nil {
		c.args = append(c.args, w.hiddenPool(source))
		w.startCall(c, weight)
		return
	}
	for i, v := range values.Values {
		w.spend(v.Bytes())
		c.args = append(c.args[:source], knownTerm(v))
		w.startCall(c, new(big.Int).Mul(weight, &values.Weights[i]))
	}
}

func (w *walker) hiddenPool(source int) term {
	var pool []die
	for i, g := range w.groups {
		for n := 0; g.source == source && n < w.left[i]; n++ {
			pool = append(pool, die{stage: hidden, source: int32(source), rank: int32(len(pool))})
		}
	}
	w.spend(10 * stepsPerDie * len(pool))
	if w.upwards {
		slices.Reverse(pool)
	}
	arg := w.question.Args[source]
	return poolTerm(pool[min(arg.First, len(pool)):min(arg.End, len(pool))])
}
