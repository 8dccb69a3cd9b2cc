package split

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// walk deals the hits one at a time over every board.
func walk(hits int, lives []int) *Result {
	type state struct {
		lives  []int
		chance *big.Rat
	}
	boards := map[string]state{"": {lives, big.NewRat(1, 1)}}
	for range hits {
		next := map[string]state{}
		reach := func(lives []int, chance *big.Rat) {
			key := fmt.Sprint(lives)
			if known, ok := next[key]; ok {
				chance = new(big.Rat).Add(chance, known.chance)
			}
			next[key] = state{lives, chance}
		}
		for _, b := range boards {
			alive := len(b.lives) - countDead(b.lives)
			if alive == 0 {
				reach(b.lives, b.chance)
			}
			for i, life := range b.lives {
				if life > 0 {
					after := slices.Clone(b.lives)
					after[i]--
					reach(after, new(big.Rat).Mul(b.chance, big.NewRat(1, int64(alive))))
				}
			}
		}
		boards = next
	}
	result := &Result{Kills: zeros(len(lives)), Deaths: zeros(len(lives) + 1)}
	for _, b := range boards {
		deaths := result.Deaths[countDead(b.lives)]
		deaths.Add(deaths, b.chance)
		for i, life := range b.lives {
			if life == 0 {
				result.Kills[i].Add(result.Kills[i], b.chance)
			}
		}
	}
	return result
}

func countDead(lives []int) (dead int) {
	for _, life := range lives {
		if life == 0 {
			dead++
		}
	}
	return dead
}

func solve(tb testing.TB, hits int, lives []int) *Result {
	tb.Helper()
	result, err := Solve(tb.Context(), hits, lives)
	if err != nil {
		tb.Fatalf("%d hits on %v: %v", hits, lives, err)
	}
	return result
}

func ramp(from, to int) (lives []int) {
	for life := from; life <= to; life++ {
		lives = append(lives, life)
	}
	return lives
}

type question struct {
	hits  int
	lives []int
}

var boards = map[string]question{
	"8 on 8":           {8, append(ramp(1, 7), 30)},
	"20 on 8":          {20, append(ramp(1, 7), 30)},
	"30 on 8":          {30, append(ramp(2, 8), 30)},
	"60 on 20 equal":   {60, slices.Repeat([]int{5}, 20)},
	"60 on 20 unequal": {60, ramp(1, 20)},
	"50 on 60 weak":    {50, slices.Repeat([]int{1, 2}, 30)},
	"150 on 3":         {150, []int{40, 60, 80}},
	"1000 on 2":        {1000, []int{3, 2000}},
}

func TestTwoHitsOnFourTargets(t *testing.T) {
	if got := fmt.Sprint(solve(t, 2, []int{1, 1, 2, 2}).Kills); got != "[11/24 11/24 1/16 1/16]" {
		t.Errorf("kills are %s", got)
	}
}

func TestSolveAgreesWithWalkingEveryBoard(t *testing.T) {
	// The first few need cells, or binomials, of more than one word.
	questions := []question{{90, []int{45, 50}}, {70, []int{2, 5, 100}}, {42, []int{12, 15, 18}}, {3, nil}}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		lives := make([]int, 1+rng.IntN(5))
		for i := range lives {
			lives[i] = 1 + rng.IntN(1+rng.IntN(7))
		}
		questions = append(questions, question{rng.IntN(12), lives})
	}
	for _, q := range questions {
		if got, want := fmt.Sprint(solve(t, q.hits, q.lives)), fmt.Sprint(walk(q.hits, q.lives)); got != want {
			t.Errorf("%d hits on %v:\n got %s\nwant %s", q.hits, q.lives, got, want)
		}
	}
}

// The two lists come by different integrals, so on boards too large to walk each checks the other.
func TestLargeBoardsAreConsistent(t *testing.T) {
	for name, q := range boards {
		result := solve(t, q.hits, q.lives)
		total, mean := new(big.Rat), new(big.Rat)
		for k, chance := range result.Deaths {
			total.Add(total, chance)
			mean.Add(mean, new(big.Rat).Mul(chance, big.NewRat(int64(k), 1)))
		}
		for _, chance := range result.Kills {
			mean.Sub(mean, chance)
		}
		if total.Cmp(big.NewRat(1, 1)) != 0 || mean.Sign() != 0 {
			t.Errorf("%s: the chances total %s and the means differ by %s", name, total.FloatString(9), mean.FloatString(9))
		}
	}
}

func TestPlayAgreesWithSolve(t *testing.T) {
	const hits, trials = 9, 40_000
	lives := []int{1, 2, 3, 4, 30}
	rng, dead, kills := rand.New(rand.NewPCG(3, 4)), make([]bool, len(lives)), make([]float64, len(lives))
	for range trials {
		Play(rng, hits, lives, dead)
		for i := range dead {
			if dead[i] {
				kills[i]++
			}
		}
	}
	for i, exact := range solve(t, hits, lives).Kills {
		p, _ := exact.Float64()
		if got := kills[i] / trials; math.Abs(got-p) > 4*math.Sqrt(p*(1-p)/trials) {
			t.Errorf("life %d died %.4f of the time, want %.4f", lives[i], got, p)
		}
	}
}

func TestSolveRefusesAndStops(t *testing.T) {
	for _, q := range []question{{-1, []int{1}}, {1, []int{2, 0}}} {
		if _, err := Solve(t.Context(), q.hits, q.lives); err == nil {
			t.Errorf("%d hits on %v were solved", q.hits, q.lives)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Solve(ctx, 60, ramp(1, 20)); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled solve gave %v", err)
	}
}

func TestCostTellsEasyFromHopeless(t *testing.T) {
	const second = 1e9
	for _, q := range []question{boards["30 on 8"], boards["60 on 20 unequal"], {math.MaxInt, ramp(1, 50)}, {1e6, []int{2e6, 3e6}}} {
		if steps, bytes := Cost(q.hits, q.lives); steps > 5*second || bytes > 256<<20 {
			t.Errorf("%d hits on %d targets cost %g steps and %g bytes", q.hits, len(q.lives), steps, bytes)
		}
	}
	for _, q := range []question{{5000, ramp(100, 200)}, {1e9, []int{1, math.MaxInt}}, {5e4, slices.Repeat([]int{1}, 1e5)}} {
		if steps, _ := Cost(q.hits, q.lives); steps < 60*second {
			t.Errorf("%d hits on %d targets cost only %g steps", q.hits, len(q.lives), steps)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for name, q := range boards {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				solve(b, q.hits, q.lives)
			}
			steps, bytes := Cost(q.hits, q.lives)
			b.ReportMetric(steps, "estimated-ns")
			b.ReportMetric(bytes, "estimated-B")
		})
	}
}
