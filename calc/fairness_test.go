package calc_test

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"saikoro/calc"
)

// rollFaces draws 200,000 dice, each from 0. The seeds are fixed, so these tests cannot flake.
func rollFaces(t *testing.T, sides int) []int {
	t.Helper()
	program := rollCompile(t, fmt.Sprintf("x10 10000d(%d)", sides), calc.Options{})
	var faces []int
	for seed := range uint64(2) {
		results, err := calc.Roll(t.Context(), program, calc.RollOptions{Seed: &seed})
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range results {
			for _, draw := range r.Draws {
				if draw.Face < 1 || draw.Face > sides {
					t.Fatalf("a d%d shows %d", sides, draw.Face)
				}
				faces = append(faces, draw.Face-1)
			}
		}
	}
	return faces
}

// rollCheckEven is Pearson's test at both tails: counts that are too even are not random either.
func rollCheckEven(t *testing.T, what string, counts []int) {
	t.Helper()
	total := 0
	for _, count := range counts {
		total += count
	}
	expected, chiSquare := float64(total)/float64(len(counts)), 0.0
	for _, count := range counts {
		chiSquare += (float64(count) - expected) * (float64(count) - expected) / expected
	}
	if p := (distuv.ChiSquared{K: float64(len(counts) - 1)}).Survival(chiSquare); !(p > 1e-4 && p < 1-1e-4) {
		t.Errorf("%s: chi-square is %.1f over %d cells, p = %g", what, chiSquare, len(counts), p)
	}
}

func TestFairFaces(t *testing.T) {
	// 1,024 and 1,025 lie on either side of the roller's change of method.
	for _, sides := range []int{2, 3, 4, 6, 7, 8, 10, 12, 20, 66, 100, 1000, 1024, 1025} {
		counts := make([]int, sides)
		for _, face := range rollFaces(t, sides) {
			counts[face]++
		}
		rollCheckEven(t, fmt.Sprint("d", sides), counts)
	}
}

func TestFairLargestDie(t *testing.T) {
	high, low := make([]int, 1000), make([]int, 1000)
	for _, face := range rollFaces(t, 1_000_000) {
		high[face/1000]++
		low[face%1000]++
	}
	rollCheckEven(t, "the high digits", high)
	rollCheckEven(t, "the low digits", low)
}

// Four dice share one random word, so a die must tell nothing of the four after it.
func TestFairSuccession(t *testing.T) {
	for _, sides := range []int{6, 20} {
		faces := rollFaces(t, sides)
		for gap := 1; gap <= 4; gap++ {
			pairs := make([]int, sides*sides)
			for i := 0; i+gap < len(faces); i += gap + 1 {
				pairs[faces[i]*sides+faces[i+gap]]++
			}
			rollCheckEven(t, fmt.Sprintf("d%d, %d apart", sides, gap), pairs)
		}
	}
}

func TestFairFirstDieOfEachSeed(t *testing.T) {
	program, counts := rollCompile(t, "d20", calc.Options{}), make([]int, 20)
	for seed := range uint64(5000) {
		results, err := calc.Roll(t.Context(), program, calc.RollOptions{Seed: &seed})
		if err != nil {
			t.Fatal(err)
		}
		counts[results[0].Draws[0].Face-1]++
	}
	rollCheckEven(t, "d20", counts)
}
