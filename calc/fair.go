package calc

import (
	"slices"

	"gonum.org/v1/gonum/mathext"

	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/value"
)

// Fair tests a die from how often each face came up.
func Fair(counts []int64) (*Fairness, error) {
	if len(counts) < 2 || slices.Min(counts) < 0 || slices.Max(counts) == 0 {
		return nil, fault.New(fault.FairInput)
	}
	f := &Fairness{Degrees: len(counts) - 1}
	for _, count := range counts {
		if count > value.Limit-f.Rolls {
			return nil, fault.New(fault.Overflow)
		}
		f.Rolls += count
	}
	expected := float64(f.Rolls) / float64(len(counts))
	for _, count := range counts {
		f.ChiSquare += (float64(count) - expected) * (float64(count) - expected) / expected
	}
	f.PValue, f.FewRolls = mathext.GammaIncRegComp(float64(f.Degrees)/2, f.ChiSquare/2), expected < 5
	return f, nil
}
