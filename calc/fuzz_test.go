package calc_test

import (
	"math"
	"testing"
	"time"

	"saikoro/calc"
)

// FuzzRollAndOdds asks, under a small budget, for an answer or a refusal: never a panic or a hang.
func FuzzRollAndOdds(f *testing.F) {
	for i, seed := range []string{
		"2d6+3>=10", "4d6ro1kh3", "6d10!!9kh3cs>=8cf1", "3d6!dl1 vs {d8!!, d6!!}kh1", "2of5d6", "3of(join(2d4, 3d6))<=7",
		"(d4)d(2d3)min2", `d{"a", "b"}`, "6d{4d6kh3, 1..3, 0.5}", "D66A", "choice[a, b]", "5DM<=9", "CC(1)<=60h", "CBRB(70,30)",
		"K20+5@9$+1r5", "5DX8+3>=20", "4R6[6]>=5", "3U6[6]+2", "3BB+2%40@10#3$16&2>=9", "3SG@11>=7", "x3 S2d6 attack",
		"let p = 5d6; let s = sets(p); at(s, 1) + straight(p) + beats(p, matched(p)) given max(p) > 2",
		"(n)d6!!kh1 >= t for n in 1..3, t in [4, 8]", "uniform(0, 1)*3 + uniform(1, d4) < 2.5", "1/(d3 - 2.0)",
		"def f(n, t) = if n = 0 then t else best(f(n - 1, t + d6), f(0, t)); f(3, 0)",
		"def f(l) = if at(l, 1) = 0 then sum(l) else f(with(l, d2, max(0, at(l, 1) - 1))); f([2, 3])",
		"def f() = if chance(2, 3) then d6! else f() - 2*f(); f()", "openended(10) + lowdie() - doubles(2)", "werewolf(4, 1)",
	} {
		f.Add(seed, uint8(i))
	}
	systems := calc.Systems()
	limits := calc.Limits{
		ExactTime: 50 * time.Millisecond, SampleTime: 50 * time.Millisecond, Samples: 200, Memory: 16 << 20, RollDice: 5000, RollCalls: 5000,
	}
	f.Fuzz(func(t *testing.T, text string, system uint8) {
		answered := func(err error) bool {
			if err != nil && refusalKind(err) == "" {
				t.Fatalf("neither an answer nor a refusal: %v", err)
			}
			return err == nil
		}
		p, err := calc.Compile(text, calc.Options{System: systems[int(system)%len(systems)], Limits: limits})
		if !answered(err) {
			return
		}
		if results, err := calc.Roll(t.Context(), p, calc.RollOptions{Seed: new(uint64(1))}); answered(err) && len(results) != max(1, p.Repeat) {
			t.Fatalf("%d results", len(results))
		}
		if a, err := calc.Odds(t.Context(), p, calc.OddsOptions{Sampling: calc.SampleOptions{Workers: 1}}); answered(err) {
			checkChances(t, a)
		}
	})
}

func checkChances(t *testing.T, a *calc.Answer) {
	total := 0.0
	for _, o := range a.Outcomes {
		if total += o.Chance.Value; !(0 <= o.Chance.Low && o.Chance.Low <= o.Chance.Value && o.Chance.Value <= o.Chance.High) {
			t.Fatalf("%v has the chance %+v", o.Value, o.Chance)
		}
	}
	if total > 1+1e-6 || a.Mean != nil && a.Outcomes != nil && total < 1-1e-6 {
		t.Fatalf("the outcomes add up to %v", total)
	}
	if a.Success != nil && !(0 <= a.Success.Value && a.Success.Value <= 1) || a.Variance != nil && (a.Variance.Value < 0 || math.IsNaN(a.Variance.Value)) {
		t.Fatalf("success %+v, variance %+v", a.Success, a.Variance)
	}
	for i := range a.Cells {
		checkChances(t, &a.Cells[i].Answer)
	}
	for i := range a.Sides {
		checkChances(t, &a.Sides[i].Answer)
	}
}
