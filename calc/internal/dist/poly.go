package dist

import (
	"math/big"
	"math/bits"

	"saikoro/calc/internal/value"
)

// Poly holds weights for evenly spaced values, as the coefficients of a polynomial.
type Poly []big.Int

// NewPoly is n zeros, each with room for so many bits, in one allocation.
func NewPoly(n, room int) Poly {
	p, size := make(Poly, n), room/bits.UintSize+2
	words := make([]big.Word, n*size)
	for i := range p {
		p[i].SetBits(words[i*size : i*size : (i+1)*size])
	}
	return p
}

// BinomialRow is C(n, j)·weight^j for j from 0 to most, each with room for so many bits.
func BinomialRow(n, most int, weight *big.Int, room int) Poly {
	row := NewPoly(most+1, room)
	row[0].SetInt64(1)
	var next, small big.Int
	for j := 1; j <= most; j++ {
		next.Mul(&row[j-1], small.SetInt64(int64(n-j+1)))
		row[j].Mul(next.Quo(&next, small.SetInt64(int64(j))), weight)
	}
	return row
}

// poly lays out the whole numbers of d, which lie step apart or a multiple of that, from first on.
func (d *Dist) poly(first, step int64) Poly {
	n := d.Numbers()
	p := make(Poly, (d.Values[n-1].N-first)/step+1)
	for i, v := range d.Values[:n] {
		at := &p[(v.N-first)/step]
		if at.Sign() == 0 {
			*at = d.Weights[i]
		} else { // a truth beside the number that it counts as
			*at = *new(big.Int).Add(at, &d.Weights[i])
		}
	}
	return p
}

// sharedPoly is poly from the lowest number on, for one who only reads it.
func (d *Dist) sharedPoly(step int64) Poly {
	n := d.Numbers()
	if (d.Values[n-1].N-d.Values[0].N)/step+1 == int64(n) && !d.HasTruth() {
		return d.Weights[:n:n]
	}
	return d.poly(d.Values[0].N, step)
}

// Spacing is the largest number that divides both step and every whole outcome's distance from first.
func (d *Dist) Spacing(first, step int64) int64 {
	for _, v := range d.Values[:d.Numbers()] {
		step = value.GCD(step, v.N-first)
		if step == 1 {
			break
		}
	}
	return step
}

// Dist takes over the weights, for the values from first on and step apart.
func (p Poly) Dist(first, step int64, den *big.Int) *Dist {
	d := &Dist{Values: make([]value.Value, 0, len(p)+1), Weights: p[:0], Den: den}
	for i := range p {
		d.push(value.Int(first+int64(i)*step), &p[i])
	}
	return d
}

// WithRest is a distribution of definite outcomes, made up to a mass by one open value. It takes d over.
func (d *Dist) WithRest(open value.Value, mass Weight) *Dist {
	if mass.IsCertain() {
		mass = Certain
	}
	if new(big.Int).Rem(d.Den, mass.Den).Sign() != 0 {
		for i := range d.Weights {
			d.Weights[i] = *product(&d.Weights[i], mass.Den)
		}
		d.Den = product(d.Den, mass.Den)
	}
	rest := new(big.Int).Quo(d.Den, mass.Den)
	d.push(open, rest.Sub(rest.Mul(rest, mass.Num), d.Mass().Num))
	return d
}

// monomial is one coefficient that is not zero.
type monomial struct {
	power  int
	factor *big.Int
}

func (p Poly) monomials() (terms []monomial) {
	for i := range p {
		if p[i].Sign() != 0 {
			terms = append(terms, monomial{i, &p[i]})
		}
	}
	return terms
}

// differences returns the monomials of p·(1-x). A run of equal weights, as on a fair die, leaves only two.
func (p Poly) differences() (terms []monomial) {
	var zero big.Int
	before := &zero
	for i := range len(p) + 1 {
		here := &zero
		if i < len(p) {
			here = &p[i]
		}
		if here.Cmp(before) != 0 {
			terms = append(terms, monomial{i, new(big.Int).Sub(here, before)})
		}
		before = here
	}
	return terms
}
