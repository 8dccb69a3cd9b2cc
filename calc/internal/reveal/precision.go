package reveal

import (
	"errors"
	"math"
	"slices"

	"saikoro/calc/internal/fault"
)

// errForgotten ends a walk that has asked for something that it did not remember. The next one will.
var errForgotten = errors.New("reveal: asked for what was forgotten")

// precision is what the passed dice of one source remember, besides their order.
type precision struct {
	faces int     // so many of them, the first in the walk, keep their faces
	cuts  []int64 // the others know which of these they reach; ascending
}

// remember bounds a die that is leaving the current face, when some of its source are ahead of it.
func (r *precision) remember(d *die, ahead int, at *position) {
	d.low, d.high = math.MinInt64, math.MaxInt64
	if ahead < r.faces {
		d.low, d.high = at.bounds(*d)
		return
	}
	for _, cut := range r.cuts {
		if face, _ := at.bounds(*d); face < cut {
			d.high = cut - 1
			return
		}
		d.low = cut
	}
}

// needFaces starts again, with more faces kept for the sources of some passed dice.
func (e *evaluator) needFaces(dice ...die) {
	for _, d := range dice {
		if r := &e.precision[d.source]; d.low != d.high {
			r.faces = max(1, 2*r.faces)
		}
	}
	fault.Abort(errForgotten)
}

// needSide starts again, so as to know whether a passed die less a number has one of some signs.
func (e *evaluator) needSide(d die, number int64, wanted signs) {
	r := &e.precision[d.source]
	if (wanted&less == 0) != (wanted&equal == 0) {
		r.cuts = append(r.cuts, number)
	}
	if (wanted&equal == 0) != (wanted&greater == 0) {
		r.cuts = append(r.cuts, number+1)
	}
	slices.Sort(r.cuts)
	r.cuts = slices.Compact(r.cuts)
	fault.Abort(errForgotten)
}

// decide reports whether x - y has one of some signs. It has no answer while a hidden die leaves that open.
func (e *evaluator) decide(x, y die, wanted signs) (holds, known bool) {
	possible := e.compare(x, y)
	switch {
	case possible&wanted == 0:
		return false, true
	case possible&^wanted == 0:
		return true, true
	case x.stage == hidden || y.stage == hidden:
	case y.stage == constant:
		e.needSide(x, y.low, wanted)
	case x.stage == constant:
		e.needSide(y, x.low, wanted.reversed())
	default:
		e.needFaces(x, y)
	}
	return false, false
}
