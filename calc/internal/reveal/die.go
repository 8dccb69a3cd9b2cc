package reveal

import (
	"cmp"
	"math"

	"saikoro/calc/internal/value"
)

// stage says how much of a die has been seen. The last three are in the order of the walk.
type stage uint8

const (
	constant stage = iota // no rolled die, but a whole number
	passed
	current
	hidden
)

// die is what is known of one die.
//
// Passed dice are put in order by band, and then by rank. Those of different bands differ, those of one rank are
// equal, and those of one band and different ranks may be either. A hidden die has its rank among the hidden dice of its source.
type die struct {
	stage      stage
	source     int32 // the pool in which it was rolled
	band, rank int32
	low, high  int64 // bounds of a constant or a passed die
}

func constantDie(n int64) die { return die{low: n, high: n} }

// signs is a set of the signs that a difference may have.
type signs uint8

const (
	less signs = 1 << iota
	equal
	greater
	anySign = less | equal | greater
)

func signOf(order int) signs { return equal << 1 >> (1 - order) }

func (s signs) reversed() signs { return s&equal | s&less<<2 | s&greater>>2 }

// meeting is the signs for which a comparison holds.
func meeting(test value.Op) (s signs) {
	for order := -1; order <= 1; order++ {
		if test.Holds(order) {
			s |= signOf(order)
		}
	}
	return s
}

func compareBounds(xLow, xHigh, yLow, yHigh int64) (s signs) {
	if xLow < yHigh {
		s |= less
	}
	if xLow <= yHigh && yLow <= xHigh {
		s |= equal
	}
	if xHigh > yLow {
		s |= greater
	}
	return s
}

// position is the face that the walk has reached.
type position struct {
	upwards bool // from the lowest face
	face    int64
	// faceRead says that something has depended on the face, and so holds at no other.
	faceRead bool
}

// bounds are the least and the most that a die can show.
func (p *position) bounds(d die) (low, high int64) {
	if d.stage == constant || d.stage == passed && d.low == d.high {
		return d.low, d.high
	}
	p.faceRead = true
	if d.stage == current {
		return p.face, p.face
	}
	if d.stage == hidden {
		d.low, d.high = math.MinInt64, math.MaxInt64
	}
	if (d.stage == passed) == p.upwards {
		return d.low, min(d.high, p.face-1)
	}
	return max(d.low, p.face+1), d.high
}

// compare gives the signs that x - y may have.
func (p *position) compare(x, y die) signs {
	if x.stage == constant || y.stage == constant {
		xLow, xHigh := p.bounds(x)
		yLow, yHigh := p.bounds(y)
		return compareBounds(xLow, xHigh, yLow, yHigh)
	}
	s := byOrder(x, y)
	if p.upwards {
		s = s.reversed()
	}
	if x.stage == passed && y.stage == passed {
		s &= compareBounds(x.low, x.high, y.low, y.high)
	}
	return s
}

// byOrder compares two rolled dice as if the walk went downwards.
func byOrder(x, y die) signs {
	switch {
	case x.stage != y.stage:
		return signOf(cmp.Compare(y.stage, x.stage))
	case x.stage == hidden && x.source != y.source:
		return anySign
	case x.band != y.band:
		return signOf(cmp.Compare(y.band, x.band))
	}
	return equal | signOf(cmp.Compare(y.rank, x.rank))
}
