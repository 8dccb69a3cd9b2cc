package core

import (
	"slices"
	"strconv"
	"strings"

	"saikoro/calc/internal/value"
)

// Classes cuts the whole numbers into ranges that a program cannot tell apart. It lists, ascending, the
// first number of each range but the lowest. A nil Classes tells all numbers apart.
type Classes []int64

// Cuts are the numbers at which a comparison with n comes out otherwise than for the one before.
func Cuts(test value.Op, n int64) (cuts []int64) {
	if test.Holds(-1) != test.Holds(0) {
		cuts = append(cuts, n)
	}
	if test.Holds(0) != test.Holds(1) {
		cuts = append(cuts, n+1)
	}
	return cuts
}

// Representative is the one number that stands for all in the range of v, or in a pool for each of its dice.
// Any other value is left as it is.
func (c Classes) Representative(v value.Value) value.Value {
	switch {
	case c == nil:
	case v.Kind == value.Whole:
		return value.Int(c.rangeOf(v.N))
	case v.Kind == value.Pool && slices.ContainsFunc(v.Items(), func(die value.Value) bool { return die.Kind == value.Whole && die.N != c.rangeOf(die.N) }):
		dice := slices.Clone(v.Items())
		for i, die := range dice {
			if die.Kind == value.Whole {
				dice[i] = value.Int(c.rangeOf(die.N))
			}
		}
		return value.NewPool(dice)
	}
	return v
}

func (c Classes) rangeOf(n int64) int64 {
	i, first := slices.BinarySearch(c, n)
	switch {
	case first:
		return n
	case len(c) == 0:
		return 1
	case i == 0:
		return c[0] - 1
	}
	return c[i-1]
}

// Describe writes a value for a reader, each whole number as its range.
func (c Classes) Describe(v value.Value) string {
	switch {
	case c == nil:
	case v.Kind == value.Whole:
		return c.describeRange(v.N)
	case v.Kind == value.Pool && len(v.Items()) <= mostDescribed:
		texts := make([]string, len(v.Items()))
		for i, die := range v.Items() {
			texts[i] = c.Describe(die)
		}
		return "{" + strings.Join(texts, ", ") + "}"
	}
	return value.Brief(v)
}

const mostDescribed = 100

func (c Classes) describeRange(n int64) string {
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	next, _ := slices.BinarySearch(c, n+1)
	switch {
	case len(c) == 0:
		return "*"
	case next == 0:
		return "≤" + number(c[0]-1)
	case next == len(c):
		return "≥" + number(c[next-1])
	case c[next]-1 == c[next-1]:
		return number(n)
	}
	return number(c[next-1]) + "–" + number(c[next]-1)
}
