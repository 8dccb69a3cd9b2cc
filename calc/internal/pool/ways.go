package pool

import (
	"math/big"
	"slices"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/dist"
)

// ways keeps the rows of weights that a walk has needed.
type ways struct {
	dice      []dist.Poly // by the dice left, for a face of this weight
	weight    *big.Int
	binomials map[int]dist.Poly // by the copies of a card, as far as any hand can take
}

var oneWay = dist.Poly{*big.NewInt(1)}

// choices gives the weight of each number of a kind's dice showing a face, when so many are left. No fewer than least can.
//
// Of r dice, j show a face of weight w with the weight C(r, j)·w^j. Of the c copies of a card, j are in a hand in C(c, j) ways.
func (r *walker) choices(m move, left int, state int32) (least int, weights dist.Poly) {
	k, later := &r.kinds[m.kind], r.unwalked[m.kind]
	switch {
	case k.known:
		return 0, oneWay
	case k.hand == nil && later.Sign() == 0:
		return left, r.diceWays(left, k.weights[m.face])
	case k.hand == nil:
		return 0, r.diceWays(left, k.weights[m.face])
	}
	copies := int(k.weights[m.face].Int64())
	if r.machine.pending != nil {
		for _, source := range k.hand.After {
			copies -= int(r.states.At(int64(state))[r.machine.pending[source]])
		}
	}
	if r.ways.binomials == nil {
		r.ways.binomials = map[int]dist.Poly{}
	}
	most := min(left, copies)
	if len(r.ways.binomials[copies]) <= most {
		r.ways.binomials[copies] = r.binomialRow(copies, min(k.n, copies), big.NewInt(1))
	}
	return max(0, left-int(later.Int64())), r.ways.binomials[copies][:most+1]
}

func (r *walker) diceWays(dice int, weight *big.Int) dist.Poly {
	w := &r.ways
	if w.weight != weight {
		if w.weight == nil || w.weight.Cmp(weight) != 0 {
			clear(w.dice)
		}
		w.weight = weight
	}
	for len(w.dice) <= dice {
		w.dice = append(w.dice, nil)
	}
	if w.dice[dice] == nil {
		w.dice[dice] = r.binomialRow(dice, dice, weight)
	}
	return w.dice[dice]
}

// binomialRow is dist.BinomialRow, within the budget.
func (r *walker) binomialRow(n, most int, weight *big.Int) dist.Poly {
	bits := min(n, 20*most) + most*weight.BitLen()
	steps := float64(most) * 3 * budget.MulSteps(bits, weight.BitLen())
	r.Require(steps, float64(most)*budget.Bytes(bits)*min(float64(most), float64(len(r.current.cells)))/2)
	r.Spend(int(steps))
	return dist.BinomialRow(n, most, weight, bits)
}

// waysToFall is the weight of all the ways in which the dice that are left of a kind can fall, on faces of some
// weight in all. A hand cannot have the cards that are still to go to the hands before it.
func (r *walker) waysToFall(kind int, left uint64, weight *big.Int) *big.Int {
	k, n := &r.kinds[kind], r.left(left, kind)
	if k.hand == nil {
		return dist.Pow(weight, n)
	}
	cards := weight.Int64()
	for i, other := range r.kinds[:kind] {
		if slices.Contains(k.hand.After, other.source) {
			cards -= int64(r.left(left, i))
		}
	}
	if cards < int64(n) {
		return new(big.Int)
	}
	fewer := int(min(int64(n), cards-int64(n)))
	r.Pay(float64(fewer) * 3 * budget.MulSteps(20*fewer, 20))
	return new(big.Int).Binomial(cards, int64(n))
}

// completions is waysToFall for all the kinds, on the faces that are still to come.
func (r *walker) completions(left uint64) *big.Int {
	all := big.NewInt(1)
	for kind := range r.kinds {
		r.Spend(100 + int(r.steps))
		all.Mul(all, r.waysToFall(kind, left, r.unwalked[kind]))
	}
	return all
}
