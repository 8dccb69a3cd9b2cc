package pool

import (
	"math"
	"math/big"
	"slices"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/value"
)

// ranked is a face, or several neighbours that score alike.
type ranked struct {
	score  int64
	weight *big.Int
}

// keeper adds up the k best of n like dice.
type keeper struct {
	*dist.Work
	n, k  int
	faces []ranked // the best first
	bits  int      // of the die's denominator
	// A total under limit is exact. It is the most only when the die has no tail.
	least, limit int64
}

// keep scores the k highest or lowest of a group. It returns nil if the scores are not whole numbers.
func (s scorer) keep(g Group, k int, highest bool) *dist.Dist {
	die := g.Die
	tail, tailed := die.UpperTail()
	if tailed && die.Whole() {
		die = die.Capped(tail)
	} else if die.Open() {
		return nil
	}
	r := keeper{Work: s.Work, n: g.N, k: k, bits: die.Den.BitLen()}
	tailed = false
	worse := new(big.Int).Set(die.Den)
	for i, v := range die.Values {
		switch score := s.points(v); {
		case score.Kind == value.Vague:
			if tailed = true; highest {
				worse.Sub(worse, &die.Weights[i])
			}
		case score.Kind != value.Whole:
			return nil
		case i > 0 && r.faces[len(r.faces)-1].score == score.N:
			last := &r.faces[len(r.faces)-1]
			last.weight = new(big.Int).Add(last.weight, &die.Weights[i])
		default:
			r.faces = append(r.faces, ranked{score.N, &die.Weights[i]})
		}
	}
	if len(r.faces) == 0 {
		return nil
	}
	if highest {
		slices.Reverse(r.faces)
	}
	lowest, top := r.scoreRange(r.faces)
	if float64(k)*math.Max(math.Abs(float64(lowest)), math.Abs(float64(top))) > value.Limit || top-lowest > 64*int64(len(r.faces)) {
		return nil
	}
	if r.least, r.limit = int64(k)*lowest, int64(k)*top+1; tailed {
		r.limit = tail + int64(k-1)*lowest
	}
	total, steps := r.byThreshold, r.thresholdSteps(highest && tailed)
	if dropping := r.droppingSteps(); !tailed && dropping < steps {
		total, steps = r.byDropping, dropping
	}
	if s.Sketch || !s.Affords(steps, 3*float64(r.limit-r.least)*budget.Bytes(r.n*r.bits)) {
		bounds := value.Bounds{Low: float64(r.least), High: float64(r.limit), Whole: true}
		if tailed {
			bounds.High = math.Inf(1)
		}
		return dist.Opaque(bounds, dist.Certain, nil)
	}
	return total(worse).Dist(r.least, 1, dist.Pow(die.Den, r.n)).WithRest(value.AtLeast(r.limit), dist.Certain)
}

func (keeper) scoreRange(faces []ranked) (lowest, highest int64) {
	lowest, highest = faces[0].score, faces[0].score
	for _, face := range faces {
		lowest, highest = min(lowest, face.score), max(highest, face.score)
	}
	return lowest, highest
}

// termsPerProduct estimates the work on each coefficient when a polynomial is multiplied by some of the faces.
func (r keeper) termsPerProduct() float64 {
	changes := 3
	for i := 1; i < len(r.faces); i++ {
		if step := r.faces[i].score - r.faces[i-1].score; step*step != 1 || r.faces[i].weight.Cmp(r.faces[i-1].weight) != 0 {
			changes += 2
		}
	}
	return float64(min(changes, len(r.faces)/2+1))
}

func (r keeper) termSteps() float64 {
	return budget.MulSteps(r.n*r.bits, r.bits) + budget.AddSteps(r.n*r.bits)
}

// thresholdSteps estimates byThreshold.
func (r keeper) thresholdSteps(truncated bool) float64 {
	thresholds, width := float64(len(r.faces)), float64(r.limit-r.least)/4
	if truncated {
		thresholds, width = thresholds/float64(r.k), 2*width
	}
	return thresholds * float64(r.k) * (width*r.termsPerProduct()*r.termSteps() + budget.MulSteps(r.n*r.bits, r.n*r.bits))
}

// poly lays out the weights of some faces by their score above lowest, as far as a length.
func (keeper) poly(faces []ranked, lowest int64, length int) dist.Poly {
	p := make(dist.Poly, length)
	for _, face := range faces {
		if i := int(face.score - lowest); i < length {
			p[i].Add(&p[i], face.weight)
		}
	}
	return p
}

// byThreshold returns the weights from least up to limit. It conditions on the face of the k-th best
// and on how many dice are better, which are then plain independent dice. rest is the weight of all
// the faces, and of a tail that ranks below them.
func (r keeper) byThreshold(rest *big.Int) dist.Poly {
	total := dist.NewPoly(int(r.limit-r.least), r.n*r.bits)
	for i, face := range r.faces {
		rest = new(big.Int).Sub(rest, face.weight)
		lowest, _ := r.scoreRange(r.faces[:i+1])
		first := int64(r.k) * lowest
		if first >= r.limit {
			continue
		}
		p, at := r.horner(i, lowest, r.coefficients(face.weight, rest))
		for j := range min(int64(len(p)), r.limit-at) {
			sum := &total[at+j-r.least]
			sum.Add(sum, &p[j])
		}
	}
	return total
}

// coefficients gives, for each number a of better dice, the ways to choose them, times the weight
// of the other n-a being no better than the face with at most n-k of them worse.
func (r keeper) coefficients(face, worse *big.Int) []*big.Int {
	dropped, either := r.n-r.k, new(big.Int).Add(face, worse)
	coefficients := make([]*big.Int, r.k)
	enough := dist.Pow(either, dropped)
	oneTooMany := dist.Pow(worse, dropped+1) // C(m-1, dropped)·face^(m-1-dropped)·worse^(dropped+1)
	ways := new(big.Int).Binomial(int64(r.n), int64(r.k))
	var small big.Int
	for m := dropped + 1; m <= r.n; m++ {
		r.Spend(int(budget.MulSteps(r.n*r.bits, r.n)))
		enough.Sub(enough.Mul(enough, either), oneTooMany)
		ways.Quo(ways.Mul(ways, small.SetInt64(int64(r.n-m+1))), small.SetInt64(int64(m)))
		coefficients[r.n-m] = new(big.Int).Mul(ways, enough)
		oneTooMany.Mul(oneTooMany.Mul(oneTooMany, face), small.SetInt64(int64(m)))
		oneTooMany.Quo(oneTooMany, small.SetInt64(int64(m-dropped)))
	}
	return coefficients
}

// horner sums coefficient[a]·(the better faces)^a·(the threshold face)^(k-a), and returns it with its first total.
// Scores are counted from lowest, so that no power is negative.
func (r keeper) horner(threshold int, lowest int64, coefficients []*big.Int) (p dist.Poly, at int64) {
	score := r.faces[threshold].score
	if threshold == 0 {
		return dist.Poly{*coefficients[0]}, int64(r.k) * score
	}
	at = int64(r.k-1)*lowest + score
	if at >= r.limit {
		return nil, at
	}
	room := int(r.limit - at)
	_, highest := r.scoreRange(r.faces[:threshold+1])
	factor := dist.NewFactor(r.poly(r.faces[:threshold], lowest, min(int(highest-lowest)+1, room)), r.bits)
	p = dist.Poly{*coefficients[r.k-1]}
	for a := r.k - 2; a >= 0; a-- {
		// With a dice still to come, there are up to 2^n ways and n-a dice.
		p = factor.Times(r.Work, p, r.n+r.k+(r.n-a-1)*r.bits, room)
		if i := (r.k - 1 - a) * int(score-lowest); i < len(p) {
			p[i] = *new(big.Int).Add(&p[i], coefficients[a])
		}
	}
	return p, at
}
