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
	missing, ways := new(big.Int).Sub(g.Die.Den, g.rest), big.NewInt(1)
	for out := 0; out <= g.N && (out == 0 || missing.Sign() > 0); out++ {
		bits := weight.BitLen() + g.N*(g.Die.Den.BitLen()+1)
		w.spend(500 + 4*int(budget.MulSteps(bits, bits)))
		w.left[group] = g.N - out
		these := dist.Pow(missing, out)
		w.start(group+1, these.Mul(these, ways).Mul(these, weight))
		ways.Mul(ways, big.NewInt(int64(g.N-out))).Quo(ways, big.NewInt(int64(out+1)))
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
