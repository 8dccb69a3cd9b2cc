package calc_test

import (
	"errors"
	"math"
	"math/big"
	"reflect"
	"testing"
	"time"

	"saikoro/calc"
	"saikoro/dicelang"
)

func sampleOf(t *testing.T, text string, options calc.SampleOptions) *calc.Answer {
	t.Helper()
	a, err := calc.Sample(t.Context(), compile(t, text), options)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return a
}

func TestASeedGivesTheSameSampleOnAnyNumberOfCores(t *testing.T) {
	for _, text := range []string{"6d6!>=30", "rorschach(25%, 25%)", "uniform(0, 1)*d6", "let x = d6; best(x, d8)", "(n)d6 for n in 1..3"} {
		options := calc.SampleOptions{Samples: 20_000, Seed: new(uint64(7)), Workers: 1}
		alone := sampleOf(t, text, options)
		if options.Workers = 5; !reflect.DeepEqual(alone, sampleOf(t, text, options)) {
			t.Errorf("%s differs on five workers", text)
		}
		if options.Seed = new(uint64(8)); reflect.DeepEqual(alone.Outcomes, sampleOf(t, text, options).Outcomes) && alone.Outcomes != nil {
			t.Errorf("%s is the same with another seed", text)
		}
	}
}

func TestIntervalsCoverTheTruthNineteenTimesInTwenty(t *testing.T) {
	const runs = 400
	var chances, means int
	for seed := range uint64(runs) {
		a := sampleOf(t, "2d6>=10", calc.SampleOptions{Samples: 500, Seed: &seed})
		if a.Success.Low <= 1.0/6 && 1.0/6 <= a.Success.High {
			chances++
		}
		if a.Mean.Low <= 7 && 7 <= a.Mean.High {
			means++
		}
	}
	for _, covered := range []int{chances, means} {
		if covered < 0.91*runs || covered > 0.985*runs {
			t.Errorf("%d and %d of %d intervals hold the truth", chances, means, runs)
		}
	}
}

func TestASampleThatNeverSucceedsIsNotSureOfIt(t *testing.T) {
	a := sampleOf(t, "10d20=200", calc.SampleOptions{Samples: 1000, Seed: new(uint64(1))})
	if f := a.Success; f.Method != calc.Sampled || f.Exact() != nil || f.Low != 0 || f.High < 0.003 {
		t.Errorf("got %+v", f)
	}
}

func TestSamplingStopsShortAndSaysSo(t *testing.T) {
	p, err := calc.Compile("(a)d100 > (b)d100 for a in 1..5, b in 1..4", calc.Options{Limits: calc.Limits{SampleTime: 2 * time.Second}})
	if err != nil {
		t.Fatal(err)
	}
	a, err := calc.Sample(t.Context(), p, calc.SampleOptions{Samples: calc.DefaultLimits().MaxSamples})
	if err != nil || !a.CutShort || a.Samples < 2 || len(a.Cells) != 20 {
		t.Errorf("got %+v, %v", a, err)
	}
}

func refusalKind(err error) dicelang.Kind {
	if refusal, ok := errors.AsType[*dicelang.Error](err); ok {
		return refusal.Kind
	}
	return ""
}

func TestSplit(t *testing.T) {
	a, err := calc.Split(t.Context(), 2, []int{1, 1, 2, 2}, calc.Limits{})
	if err != nil || a.Kills[0].Exact().Cmp(big.NewRat(11, 24)) != 0 || a.Mean.Exact().Cmp(big.NewRat(25, 24)) != 0 {
		t.Fatalf("got %+v, %v", a, err)
	}
	sampled, err := calc.Split(t.Context(), 2, []int{1, 1, 2, 2}, calc.Limits{Memory: 1, Samples: 200_000, SampleTime: time.Minute})
	if err != nil || sampled.Method != calc.Sampled || math.Abs(sampled.Kills[3].Value-1.0/16) > 0.01 || math.Abs(sampled.Mean.Value-25.0/24) > 0.02 {
		t.Errorf("with no memory, got %+v, %v", sampled, err)
	}
	for _, lives := range [][]int{nil, {3, 0}} {
		if _, err := calc.Split(t.Context(), 2, lives, calc.Limits{}); refusalKind(err) != "split-input" {
			t.Errorf("lives %v: got %v", lives, err)
		}
	}
}

func TestFair(t *testing.T) {
	coin, err := calc.Fair([]int64{60, 40})
	if err != nil || coin.ChiSquare != 4 || coin.Degrees != 1 || math.Abs(coin.PValue-math.Erfc(math.Sqrt2)) > 1e-12 || coin.FewRolls {
		t.Errorf("got %+v, %v", coin, err)
	}
	if few, err := calc.Fair([]int64{3, 1, 0, 2, 4}); err != nil || !few.FewRolls {
		t.Errorf("got %+v, %v", few, err)
	}
	for _, counts := range [][]int64{{5}, {0, 0}, {3, -1}} {
		if _, err := calc.Fair(counts); refusalKind(err) != "fair-input" {
			t.Errorf("%v: got %v", counts, err)
		}
	}
}
