package dist

import (
	"math"
	"math/big"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/value"
)

// extreme is the larger or the smaller of two independent numeric distributions.
func (w *Work) extreme(op value.Op, a, b *Dist) *Dist {
	if a.Len() == 1 {
		a, b = b, a
	}
	if b.Len() == 1 && b.Numbers() == 1 && a.Open() {
		if d := w.clamped(op, a, b.Values[0]); d != nil {
			return w.Scaled(d, b.Mass())
		}
	}
	if !a.Whole() || !b.Whole() {
		return w.pairwise(op, a, b)
	}
	x, y := a.Numbers(), b.Numbers()
	steps := budget.MulSteps(a.Den.BitLen(), b.Den.BitLen())
	w.Require(steps*float64(x+y+a.Len()*b.Len()-x*y), float64(x+y)*budget.Bytes(a.Den.BitLen()+b.Den.BitLen()))
	t := table{den: product(a.Den, b.Den)}
	// Each outcome wins against all that the other side has shown so far, going from the losing end.
	var seenA, seenB big.Int
	for i, j := 0, 0; i < x || j < y; {
		w.Spend(int(steps))
		atA, atB, direction := i, j, 1
		if op == value.Min {
			atA, atB, direction = x-1-i, y-1-j, -1
		}
		if j == y || i < x && direction*sign(a.Values[atA], b.Values[atB]) <= 0 {
			if seenA.Add(&seenA, &a.Weights[atA]); j > 0 {
				t.add(w, a.Values[atA].AsNumber(), &a.Weights[atA], &seenB)
			}
			i++
		} else {
			if seenB.Add(&seenB, &b.Weights[atB]); i > 0 {
				t.add(w, b.Values[atB].AsNumber(), &b.Weights[atB], &seenA)
			}
			j++
		}
	}
	w.addPairs(&t, op, a, b, x, y)
	d := t.dist(w)
	if op == value.Max && d.Open() {
		d.tail = higherTail(a, b)
	}
	return d
}

// clamped is extreme against one number, which keeps the moments of a tail that is all on the winning side.
func (w *Work) clamped(op value.Op, d *Dist, limit value.Value) *Dist {
	test := value.GreaterEqual
	if op == value.Min {
		test = value.LessEqual
	}
	kept, replaced := w.Partition(d, test, limit)
	if replaced.Open() || !kept.Whole() || kept.HasTruth() {
		return nil
	}
	return w.Union(kept, Part(limit.AsNumber(), replaced.Mass()))
}

// Extreme is the highest (value.Max) or lowest (value.Min) of n independent dice.
func (w *Work) Extreme(op value.Op, die *Dist, n int) *Dist {
	least, tailed := die.UpperTail()
	switch {
	case n == 1:
		return die
	case tailed && die.Whole():
		die = die.Capped(least)
	case die.Numbers() < die.Len():
		return w.repeated(op, die, n)
	}
	bits := n * die.Den.BitLen()
	steps := budget.MulSteps(bits/2, bits/2)
	if !w.Affords(steps*float64(die.Len())+budget.ReduceSteps(bits), float64(die.Len())*budget.Bytes(bits)) {
		return w.roundedExtreme(op, die, n)
	}
	d := &Dist{Values: die.Values, Weights: make([]big.Int, die.Len())}
	var reached big.Int
	before := new(big.Int)
	for i := range die.Values {
		if op == value.Min {
			i = die.Len() - 1 - i
		}
		w.Spend(int(steps))
		all := Pow(reached.Add(&reached, &die.Weights[i]), n)
		d.Weights[i].Sub(all, before)
		before = all
	}
	if d.Den = before; die.tail != nil && op == value.Max {
		d.tail = die.tail.highestOf(n)
	}
	return d
}

// roundedExtreme is Extreme with weights that stay short.
func (w *Work) roundedExtreme(op value.Op, die *Dist, n int) *Dist {
	if n == 1 {
		return w.Rounded(die)
	}
	if !w.Affords(4000*float64(die.Len())*math.Log2(float64(n)), 4*die.Bytes()) {
		return Opaque(die.Bounds(), Certain, nil)
	}
	half := w.roundedExtreme(op, die, n/2)
	d := w.Rounded(w.Binary(op, half, half))
	if n%2 == 1 {
		d = w.Rounded(w.Binary(op, d, die))
	}
	return d
}

// repeated combines n copies of a die by doubling.
func (w *Work) repeated(op value.Op, die *Dist, n int) *Dist {
	if n == 1 {
		return die
	}
	half := w.repeated(op, die, n/2)
	d := w.Binary(op, half, half)
	if n%2 == 1 {
		d = w.Binary(op, d, die)
	}
	return d
}
