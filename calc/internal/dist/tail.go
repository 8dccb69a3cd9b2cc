package dist

import (
	"math/big"
	"slices"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/value"
)

// tail is the form of an unbounded distribution of whole numbers: from start on, the chance of
// x + q·period or more is a sum of terms c·root^q. Only the roots are kept, since with them a
// long enough list of outcomes settles any sum over all the others.
type tail struct {
	start, period int64
	roots         []*big.Rat
}

// Past these, the list that a tail needs is not worth its cost.
const (
	maxRoots = 128
	maxReach = 6000
)

func newTail(start, period int64, roots []*big.Rat) *tail {
	slices.SortFunc(roots, (*big.Rat).Cmp)
	roots = slices.CompactFunc(roots, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
	if len(roots) > maxRoots {
		return nil
	}
	return &tail{start, period, roots}
}

// Ratio tells how the chances of one exploding die fall: by a ratio in each period. The period is 0 for anything else.
func (d *Dist) Ratio() (period int, ratio *big.Rat) {
	if d.tail == nil || len(d.tail.roots) > 1 {
		return 0, nil
	}
	return int(d.tail.period), d.tail.roots[0]
}

func (t *tail) from(start int64) *tail { return &tail{max(t.start, start), t.period, t.roots} }

func (t *tail) shifted(by int64) *tail { return &tail{t.start + by, t.period, t.roots} }

func powRat(r *big.Rat, n int) *big.Rat { return Weight{Pow(r.Num(), n), Pow(r.Denom(), n)}.Rat() }

// aligned returns the roots of both over a common period, which is 0 if it would be too long.
func (t *tail) aligned(other *tail) (period int64, own, others []*big.Rat) {
	period = t.period / value.GCD(t.period, other.period) * other.period
	if period > maxReach && period > max(t.period, other.period) {
		return 0, nil, nil
	}
	return period, t.rootsOver(period), other.rootsOver(period)
}

func (t *tail) rootsOver(period int64) []*big.Rat {
	if period == t.period {
		return t.roots
	}
	roots := make([]*big.Rat, len(t.roots))
	for i, root := range t.roots {
		roots[i] = powRat(root, int(period/t.period))
	}
	return roots
}

// products lists the products of one root from each, with few repeats.
func products(own, others []*big.Rat) (roots []*big.Rat) {
	seen := map[[2]string]bool{}
	for _, a := range own {
		for _, b := range others {
			root := WeightOf(a).Times(WeightOf(b))
			if key := [2]string{string(root.Num.Bytes()), string(root.Den.Bytes())}; !seen[key] {
				seen[key], roots = true, append(roots, root.Rat())
			}
		}
	}
	return roots
}

// mixed is the form of a mixture, or nil.
func (t *tail) mixed(other *tail) *tail {
	period, own, others := t.aligned(other)
	if period == 0 {
		return nil
	}
	return newTail(max(t.start, other.start), period, slices.Concat(own, others))
}

// higherTail is the form of the higher of two whole distributions, or nil.
func higherTail(a, b *Dist) *tail {
	if !a.Open() {
		a, b = b, a
	}
	switch {
	case a.tail == nil || b.Open() && b.tail == nil:
		return nil
	case !b.Open():
		return a.tail.from(b.Values[b.Len()-1].N + 1)
	}
	period, own, others := a.tail.aligned(b.tail)
	if period == 0 {
		return nil
	}
	return newTail(max(a.tail.start, b.tail.start), period, slices.Concat(own, others, products(own, others)))
}

// highestOf is the form of the highest of n, or nil.
func (t *tail) highestOf(n int) *tail {
	if n > maxRoots || len(t.roots) > 1 {
		return nil
	}
	roots := make([]*big.Rat, n)
	for i := range roots {
		roots[i] = powRat(t.roots[0], i+1)
	}
	return newTail(t.start, t.period, roots)
}

// atLeast returns the weights of x or more, for so many x from start on. It returns nil if d is not listed that far.
func (w *Work) atLeast(d *Dist, start, count int64) Poly {
	least, ok := d.UpperTail()
	if !ok {
		return nil
	}
	if missing := start + count - 1 - least; missing > 0 {
		if count <= maxReach {
			w.Shortfall = max(w.Shortfall, float64(missing))
		}
		return nil
	}
	weights := NewPoly(int(count), d.Den.BitLen())
	sum, i := new(big.Int).Set(&d.Weights[d.Len()-1]), d.Len()-2
	for x := count - 1; x >= 0; x-- {
		for ; i >= 0 && d.Values[i].N >= start+x; i-- {
			sum.Add(sum, &d.Weights[i])
		}
		weights[x].Set(sum)
	}
	return weights
}

// seriesSum adds up a whole sequence of terms c·root^q, given as many of the first as there
// are roots. Times the product of every 1-root·z, its generating function is a polynomial.
func (w *Work) seriesSum(terms Poly, roots []*big.Rat, den *big.Int) *big.Rat {
	annihilator := make(Poly, len(roots)+1)
	annihilator[0].SetInt64(1)
	var scratch, partial, sum big.Int
	for i, root := range roots {
		w.Spend(2 * i * int(budget.MulSteps(annihilator[0].BitLen(), root.Denom().BitLen())))
		for j := i + 1; j >= 0; j-- {
			if annihilator[j].Set(scratch.Mul(&annihilator[j], root.Denom())); j > 0 {
				annihilator[j].Sub(&annihilator[j], scratch.Mul(&annihilator[j-1], root.Num()))
			}
		}
	}
	for j := range annihilator {
		if partial.Add(&partial, &annihilator[j]); j < len(roots) {
			mulAdd(&sum, &terms[len(roots)-1-j], &partial, &scratch)
		}
	}
	return Weight{&sum, product(&partial, den)}.Rat()
}

// below is the part of d under x.
func (d *Dist) below(x int64) *Dist {
	n, _ := slices.BinarySearchFunc(d.Values[:d.Numbers()], x, func(v value.Value, x int64) int { return sign(v, value.Int(x)) })
	return d.Slice(0, n)
}

// tailMoments sums by parts: the mean adds up the chances of x or more, and the second moment
// weighs them by 2x-1, which doubles each root.
func (w *Work) tailMoments(d *Dist) *Moments {
	t := d.tail
	doubled := slices.Concat(t.roots, t.roots)
	weights := w.atLeast(d, t.start, t.period*int64(len(doubled)))
	if weights == nil {
		return nil
	}
	plain, weighted := make(Poly, len(doubled)), make(Poly, len(doubled))
	var factor, scratch big.Int
	for i := range weights {
		q := int64(i) / t.period
		plain[q].Add(&plain[q], &weights[i])
		mulAdd(&weighted[q], &weights[i], factor.SetInt64(2*(t.start+int64(i))-1), &scratch)
	}
	beyond := &Moments{w.seriesSum(plain, t.roots, d.Den), w.seriesSum(weighted, doubled, d.Den)}
	base := valueMoments(value.Int(t.start - 1)).scaled(Weight{&weights[0], d.Den}.Rat())
	return w.listedMoments(d.below(t.start)).plus(base).plus(beyond)
}

// compareTails compares two distributions whose tails have a form.
func (w *Work) compareTails(a, b *Dist) (c Comparison, ok bool) {
	period, own, others := a.tail.aligned(b.tail)
	if period == 0 {
		return c, false
	}
	both := newTail(max(a.tail.start, b.tail.start), period, products(own, others))
	if both == nil {
		return c, false
	}
	count, shortfall := period*int64(len(both.roots)), w.Shortfall
	fromA, fromB := w.atLeast(a, both.start, count+1), w.atLeast(b, both.start, count+1)
	if fromA == nil || fromB == nil {
		w.Reachable = w.Reachable || w.Shortfall > shortfall
		return c, false
	}
	above, same := make(Poly, len(both.roots)), make(Poly, len(both.roots))
	var atA, atB, scratch big.Int
	for x := range count {
		w.Spend(2 * int(budget.MulSteps(a.Den.BitLen(), b.Den.BitLen())))
		atA.Sub(&fromA[x], &fromA[x+1])
		atB.Sub(&fromB[x], &fromB[x+1])
		mulAdd(&above[x/period], &fromA[x+1], &atB, &scratch)
		mulAdd(&same[x/period], &atA, &atB, &scratch)
	}
	den, lowB := product(a.Den, b.Den), b.below(both.start)
	early := w.compareNumbers(a.below(both.start), lowB)
	mulAdd(early[2], &fromA[0], lowB.Mass().Num, &scratch)
	wins := add(Weight{early[2], den}.Rat(), w.seriesSum(above, both.roots, den))
	ties := add(Weight{early[1], den}.Rat(), w.seriesSum(same, both.roots, den))
	m := w.NewMixer()
	m.AddValue(value.Int(int64(less)), WeightOf(sub(a.Mass().Times(b.Mass()).Rat(), add(wins, ties))))
	m.AddValue(value.Int(int64(equal)), WeightOf(ties))
	m.AddValue(value.Int(int64(greater)), WeightOf(wins))
	return Comparison{m.Dist()}, true
}
