package reveal

import (
	"cmp"
	"slices"

	"saikoro/calc/internal/intern"
	"saikoro/calc/internal/value"
)

// state is a call that is stuck, between two faces.
type state struct {
	call
	hidden []int  // the dice that each group has yet to show
	moves  []move // by how many of each show the next face
}

// states numbers the states and the values of a walk.
type states struct {
	all    []*state // by number, less one
	keys   *intern.Lists
	values intern.Values
	key    []int64
	bytes  int
}

const stateBytes, termBytes, dieBytes = 150, 56, 32

// number finds or adds a state. It keeps nothing that it is given.
func (s *states) number(c call, hiddenDice []int) int32 {
	key := s.key[:0]
	key = append(key, int64(c.function.ID), value.Bool(c.adds).N, c.offset)
	for _, n := range hiddenDice {
		key = append(key, int64(n))
	}
	for _, arg := range c.args {
		if arg.form == known {
			key = append(key, -int64(s.values.ID(arg.value)))
			continue
		}
		key = append(key, int64(len(arg.dice))<<2|int64(arg.form))
		for _, d := range arg.dice {
			key = append(key, int64(d.source)<<2|int64(d.stage), int64(d.band)<<32|int64(d.rank))
			if d.stage != hidden {
				key = append(key, d.low, d.high)
			}
		}
	}
	s.key = key
	id := s.keys.ID(key)
	if int(id) > len(s.all) {
		c.args = slices.Clone(c.args)
		for i := range c.args {
			c.args[i].dice = slices.Clone(c.args[i].dice)
			s.bytes += termBytes + dieBytes*len(c.args[i].dice)
		}
		s.all, s.bytes = append(s.all, &state{call: c, hidden: slices.Clone(hiddenDice)}), s.bytes+stateBytes
	}
	return id
}

// copied gives a call arguments whose dice may be changed.
func (e *evaluator) copied(c call) call {
	c.args = append(e.terms(len(c.args)), c.args...)
	for i, arg := range c.args {
		e.budget.Spend(stepsPerNode + 3*stepsPerDie*len(arg.dice))
		c.args[i].dice = append(e.room(len(arg.dice)), arg.dice...)
	}
	return c
}

// revealed is a call once so many dice of each source have shown the current face.
func (e *evaluator) revealed(c call, shown []int32) call {
	c = e.copied(c)
	for _, arg := range c.args {
		for i := range arg.dice {
			switch d := &arg.dice[i]; {
			case d.stage != hidden:
			case d.rank < shown[d.source]:
				d.stage, d.rank = current, 0
			default:
				d.rank -= shown[d.source]
			}
		}
	}
	return c
}

// seenDie is a passed or current die, in one of the arguments.
type seenDie struct {
	*die
	arg int
}

// forgetter takes a call past the current face.
type forgetter struct {
	seen  []seenDie
	ahead []int  // by source
	used  []bool // by source: whether any of its hidden dice is still in an argument
}

// pass makes the current dice passed, and numbers the passed ones afresh, so that equal states have equal numbers.
// Bands that follow one another within one argument become one band, and its dice no longer know which of them are equal.
func (f *forgetter) pass(e *evaluator, c call) call {
	c = e.copied(c)
	f.collect(c, e.upwards)
	clear(f.ahead)
	const several = -1
	band, rank, lastOwner := int32(0), int32(0), several
	for rest := f.seen; len(rest) > 0; {
		size, owner := 0, rest[0].arg
		for ; size < len(rest) && rest[size].stage == rest[0].stage && rest[size].band == rest[0].band; size++ {
			if rest[size].arg != owner {
				owner = several
			}
		}
		if owner == several || owner != lastOwner {
			band, rank = band+1, 0
		}
		lastRank := int32(-1)
		for _, d := range rest[:size] {
			if owner != several || d.rank != lastRank {
				rank, lastRank = rank+1, d.rank
			}
			if d.stage == current {
				e.precision[d.source].remember(d.die, f.ahead[d.source], &e.position)
			}
			d.stage, d.band, d.rank = passed, band, rank
			f.ahead[d.source]++
		}
		rest, lastOwner = rest[size:], owner
	}
	return c
}

// collect lists the dice that have been seen, in the order of the walk.
func (f *forgetter) collect(c call, upwards bool) {
	f.seen = f.seen[:0]
	clear(f.used)
	for i, arg := range c.args {
		for j := range arg.dice {
			if upwards {
				j = len(arg.dice) - 1 - j
			}
			switch d := &arg.dice[j]; d.stage {
			case constant:
			case hidden:
				f.used[d.source] = true
			default:
				f.seen = append(f.seen, seenDie{d, i})
			}
		}
	}
	slices.SortStableFunc(f.seen, func(x, y seenDie) int {
		return cmp.Or(cmp.Compare(x.stage, y.stage), cmp.Compare(x.band, y.band), cmp.Compare(x.rank, y.rank))
	})
}
