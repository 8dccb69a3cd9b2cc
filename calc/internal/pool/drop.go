package pool

import (
	"math/big"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/dist"
)

// byDropping is total for a pool that keeps nearly all its dice. Take the dice that are no worse
// than a face, when j are worse and so n-k-j more are dropped. Charging those at that face, and
// refunding them at the next worse one, telescopes to the dice that are really dropped.
func (r keeper) byDropping(all *big.Int) dist.Poly {
	dropped, bits := r.n-r.k, r.n*r.bits
	total := dist.NewPoly(int(r.limit-r.least), bits+r.n)
	worse := all
	var coefficient, weight big.Int
	for i, face := range r.faces {
		worse = new(big.Int).Sub(worse, face.weight)
		lowest, highest := r.scoreRange(r.faces[:i+1])
		die := r.poly(r.faces[:i+1], lowest, int(highest-lowest)+1)
		factor, p := dist.NewFactor(die, r.bits), r.PolyPower(die, r.k, bits)
		for j := dropped - 1; j >= 0; j-- {
			p = factor.Times(r.Work, p, bits, len(p)+len(die))
			coefficient.Mul(coefficient.Binomial(int64(r.n), int64(j)), dist.Pow(worse, j))
			first, more := int64(r.n-j)*lowest-r.least, int64(dropped-j)
			r.Spend(len(p) * int(budget.MulSteps(bits, coefficient.BitLen())+2*budget.AddSteps(bits)))
			for x := range p {
				weight.Mul(&p[x], &coefficient)
				// What falls outside the totals would cancel.
				if at := first + int64(x) - more*face.score; at >= 0 && at < int64(len(total)) {
					total[at].Add(&total[at], &weight)
				}
				if i+1 == len(r.faces) {
					continue
				}
				if at := first + int64(x) - more*r.faces[i+1].score; at >= 0 && at < int64(len(total)) {
					total[at].Sub(&total[at], &weight)
				}
			}
		}
	}
	return total
}

// droppingSteps estimates byDropping.
func (r keeper) droppingSteps() float64 {
	dropped, bits := r.n-r.k, r.n*r.bits
	length := float64(r.limit-r.least) * float64(r.n) / float64(r.k) / 2
	each := r.termsPerProduct()*r.termSteps() + budget.MulSteps(bits, dropped*r.bits)
	return float64(len(r.faces)) * float64(dropped+3) * length * each
}
