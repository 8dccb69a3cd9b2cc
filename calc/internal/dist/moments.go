package dist

import (
	"math"
	"math/big"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/value"
)

// Moments are the sums of chance times value, and of chance times its square. They are immutable.
type Moments struct{ First, Second *big.Rat }

func add(terms ...*big.Rat) *big.Rat {
	sum := new(big.Rat)
	for _, term := range terms {
		sum.Add(sum, term)
	}
	return sum
}

func sub(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, b) }
func mul(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
func quo(a, b *big.Rat) *big.Rat { return new(big.Rat).Quo(a, b) }
func rat(n int64) *big.Rat       { return new(big.Rat).SetInt64(n) }

func (m *Moments) scaled(by *big.Rat) *Moments { return &Moments{mul(m.First, by), mul(m.Second, by)} }

// plus takes nil for zero.
func (m *Moments) plus(other *Moments) *Moments {
	if other == nil {
		return m
	}
	return &Moments{add(m.First, other.First), add(m.Second, other.Second)}
}

// Variance is that of a whole distribution, not a part.
func (m *Moments) Variance() *big.Rat { return sub(m.Second, mul(m.First, m.First)) }

// copies gives the moments of the sum of n independent copies.
func (m *Moments) copies(n int) *Moments {
	if m == nil {
		return nil
	}
	mean := mul(m.First, rat(int64(n)))
	return &Moments{mean, add(mul(m.Variance(), rat(int64(n))), mul(mean, mean))}
}

// WithMoments is d with moments that were found by other means.
func (d *Dist) WithMoments(m *Moments) *Dist {
	known := *d
	known.moments = m
	return &known
}

// Moments returns the exact moments, or nil if they are not known or some outcome is no number.
func (w *Work) Moments(d *Dist) *Moments {
	switch {
	case d.moments != nil || !d.Numeric():
	case !d.Open():
		d.moments = w.listedMoments(d)
	case d.tail != nil:
		d.moments = w.tailMoments(d)
	}
	return d.moments
}

// listedMoments leaves out the open outcomes.
func (w *Work) listedMoments(d *Dist) *Moments {
	var first, second, x, term, square big.Int
	var others *Moments
	for i, v := range d.Values[:d.Definite()] {
		if n, whole := v.Integer(); whole {
			w.Spend(4 * int(budget.AddSteps(d.Den.BitLen())))
			first.Add(&first, term.Mul(&d.Weights[i], x.SetInt64(n)))
			second.Add(&second, square.Mul(&term, &x))
		} else {
			w.Spend(2000 + 4*d.Den.BitLen())
			others = valueMoments(v).scaled(new(big.Rat).SetInt(&d.Weights[i])).plus(others)
		}
	}
	sums := &Moments{new(big.Rat).SetInt(&first), new(big.Rat).SetInt(&second)}
	return sums.plus(others).scaled(new(big.Rat).SetFrac(one, d.Den))
}

func valueMoments(v value.Value) *Moments {
	mean, widths := v.SpreadTerms()
	variance := new(big.Rat)
	for _, width := range widths {
		mean = add(mean, quo(width, rat(2)))
		variance.Add(variance, quo(mul(width, width), rat(12)))
	}
	return &Moments{mean, add(variance, mul(mean, mean))}
}

// Tolerance is the most probability that a bounded figure leaves unexplored.
const Tolerance = 1e-12

// NearMoments approximates the moments of a distribution that is nearly all listed. One is nil
// when outcomes as far out as those listed, with the unlisted chance, could visibly move it.
func (w *Work) NearMoments(d *Dist) (m Moments) {
	open := d.OpenMass().Float()
	if !d.Numeric() || d.Definite() == 0 || open > Tolerance {
		return m
	}
	listed := w.listedMoments(d)
	farthest := 0.0
	for _, v := range append(d.Values[d.Numbers():d.Len():d.Len()], d.Values[0], d.Values[max(0, d.Numbers()-1)]) {
		for _, end := range []float64{v.Bounds().Low, v.Bounds().High} {
			if !math.IsInf(end, 0) {
				farthest = max(farthest, math.Abs(end))
			}
		}
	}
	const visible = 1e-9
	second, _ := listed.Second.Float64()
	if open*farthest <= visible*max(1, math.Sqrt(second)) {
		m.First = listed.First
		if open*farthest*farthest <= visible*max(1, second) {
			m.Second = listed.Second
		}
	}
	return m
}

// combinedMoments gives those of the sum or product of two independent parts, or nil.
func (w *Work) combinedMoments(op value.Op, a, b *Dist) *Moments {
	if op != value.Add && op != value.Multiply {
		return nil
	}
	if !a.Open() { // An open one is the likelier to have none.
		a, b = b, a
	}
	x := w.Moments(a)
	if x == nil {
		return nil
	}
	y := w.Moments(b)
	switch {
	case y == nil:
		return nil
	case op == value.Multiply:
		return &Moments{mul(x.First, y.First), mul(x.Second, y.Second)}
	}
	sum := x.scaled(b.Mass().Rat()).plus(y.scaled(a.Mass().Rat()))
	return &Moments{sum.First, add(sum.Second, mul(rat(2), mul(x.First, y.First)))}
}
