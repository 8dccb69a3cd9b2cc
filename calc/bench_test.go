package calc_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"saikoro/calc"
)

func benchmarkOdds(b *testing.B, text string) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := calc.Odds(b.Context(), compile(b, text), calc.OddsOptions{NoSampling: true}); err != nil {
			b.Fatal(err)
		}
	}
}

func duel(life int) string {
	return fmt.Sprintf(`
		def fight(a, b) = let left = if d20 >= 11 then b - (1d8+2) else b; if left <= 0 then true else answer(a, left);
		def answer(a, b) = let left = if d20 >= 11 then a - (1d8+2) else a; if left <= 0 then false else fight(left, b);
		fight(%d, %[1]d)`, life)
}

func ruin(goal int) string {
	return fmt.Sprintf(`
		def play(n) = if n = 0 then false else if n = %d then true else play(n + (if chance(18, 37) then 1 else -1));
		play(%d)`, goal, goal/2)
}

// BenchmarkOdds times parsing and the exact engine together.
func BenchmarkOdds(b *testing.B) {
	for _, text := range []string{
		"3d6>=11", "5DM<=9", "100d100>=5050", "100d10kh50>=400", "{d4,d6,d8,d10,d12,d4,d6,d8,d10,d12}kh3>=25",
		"10d10!!kh5>=50", "3of12d10=15", "max(sets(30d10))>=6", "K30@8$+1r5", "30DX7>=50",
		"(a)d6!!kh1 > (b)d6!!kh1 for a in 1..12, b in 1..12", "rorschach(25%, 25%)", "werewolf(20, 4)", "doubles(6)",
	} {
		b.Run(text, func(b *testing.B) { benchmarkOdds(b, text) })
	}
	b.Run("duel", func(b *testing.B) { benchmarkOdds(b, duel(30)) })
}

// BenchmarkEveryday times questions as players word them.
func BenchmarkEveryday(b *testing.B) {
	files, _ := filepath.Glob("testdata/everyday/*.dice") // The pattern is well formed.
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(strings.TrimSuffix(filepath.Base(file), ".dice"), func(b *testing.B) { benchmarkOdds(b, string(text)) })
	}
}

const (
	yahtzee = `def turn(p, r) = if r = 0 then max(sets(p)) = 5 else best(turn(join(k, (5-len(k))d6), r-1) for k in subsets(p)); turn(5d6, 2)`
	pig     = `def me(a, b, t) = let x = d6; if x = 1 then 1 - me(b, a, 0) else if a+t+x >= 20 then 1
		else best(me(a, b, t+x), 1 - me(b, a+t+x, 0)); me(0, 0, 0)`
)

// BenchmarkQuestions times hands at real sizes, a long search, and decisions among many.
func BenchmarkQuestions(b *testing.B) {
	for _, question := range [][2]string{
		{"lands", "count(draw(7, {1: 24, 0: 36}), =1)"},
		{"combo", `let h = draw(12, {"a": 4, "b": 4, "c": 8, "x": 44}); count(h, ="a") > 0 and count(h, ="b") > 0 and count(h, ="c") > 1`},
		{"straight", "straight(draw(13, {1..13: 4}))"},
		{"pattern", "list(sets(draw(13, {1..13: 4})))"},
		{"partners", "let deck = {0: 36, 1..4: 4}; let a = draw(13, deck); a >= 15 and draw(13, without(deck, a)) >= 10"},
		{"until", "(n)d1000cs<=3 >= 1 for n in 1..5000 until 99%"},
		{"yahtzee", yahtzee},
		{"pig", pig},
	} {
		b.Run(question[0], func(b *testing.B) { benchmarkOdds(b, question[1]) })
	}
}

func fight(a, b int) string {
	return fmt.Sprintf(`
		def hit(b, ac, n, s, m) = let r = d20; if r = 20 then (2*n)d(s) + m else if r > 1 and r + b >= ac then (n)d(s) + m else 0;
		def fight(a, b) = let b2 = b - hit(7,15,2,6,4) - hit(7,15,2,6,4); if b2 <= 0 then true else
		  let a2 = a - hit(7,18,2,8,4) - hit(7,18,2,8,4); if a2 <= 0 then false else fight(a2, b2);
		fight(%d, %d)`, a, b)
}

// BenchmarkGrowth times each kind of question at one size and at ten times that.
func BenchmarkGrowth(b *testing.B) {
	for _, size := range []int{1, 10} {
		for _, question := range [][2]string{
			{"sum", fmt.Sprintf("%dd6", 100*size)},
			{"keep", fmt.Sprintf("%dd10kh%d", 20*size, 10*size)},
			{"explosion", fmt.Sprintf("%dd6!", 50*size)},
			{"chain", ruin(100 * size)},
			{"hand", fmt.Sprintf("draw(%d, {1..13: %d})", 13*size, 4*size)},
			{"symbols", fmt.Sprintf("%dd{[0, 0], [1, 0]: 2, [2, 0], [0, 1]: 2, [1, 1], [0, 2]}", 5*size)},
			{"counts", fmt.Sprintf(`let a = %dd8; let b = %[1]dd12; count(a, =2) + 2*count(a, =4) - count(b, <4) - 2*count(b, =5) > 0 and count(a, =8) > count(b, =12)`, 3*size)},
			{"merged", fmt.Sprintf("let p = %dd10; best(count(p, >=6) + count(p, =10), count(join(without(p, lowest(p, 3)), 3d10), >=6))", 6*size)},
			{"revealed", fmt.Sprintf(cancel+"len(cancel(%dd6, %[1]dd6))", 2*size)},
			{"tabled", fmt.Sprintf(`def raises(p) = if sum(p) < 10 then 0 else fill(without(p, highest(p)), max(p));
				def fill(p, t) = if t >= 10 then 1 + raises(p) else fill(without(p, lowest(p)), t + min(p)); raises(%dd4)`, 3*size)},
			{"fight", fight(12*size, 15*size)},
		} {
			b.Run(fmt.Sprintf("%s/x%d", question[0], size), func(b *testing.B) { benchmarkOdds(b, question[1]) })
		}
	}
}

// BenchmarkTooLarge times finding out that a question must be sampled.
func BenchmarkTooLarge(b *testing.B) {
	for _, text := range []string{"1000d1000", "100d100*100d100", "1000d1000kh500", "straight(1000d1000)"} {
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				p, err := calc.Compile(text, calc.Options{})
				if err == nil {
					_, err = calc.Odds(b.Context(), p, calc.OddsOptions{NoSampling: true})
				}
				if !errors.Is(err, calc.ErrNeedsSampling) {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkSample times one sample, beside a hand-written loop for the same roll and generator.
func BenchmarkSample(b *testing.B) {
	for _, roll := range []struct {
		text   string
		byHand func(*rand.Rand) int
	}{
		{"2d6+3", func(r *rand.Rand) int { return r.IntN(6) + r.IntN(6) + 5 }},
		{"5DM<=9", func(r *rand.Rand) int { return emokloreByHand(r, 5) + 5 }},
		{"4d6kh3", keepByHand},
		{"rorschach(25%, 25%)", rorschachByHand},
	} {
		b.Run(roll.text+"/hand", func(b *testing.B) {
			r, counts := rand.New(rand.NewChaCha8([32]byte{})), [32]int{}
			for b.Loop() {
				counts[roll.byHand(r)]++
			}
		})
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/workers=%d", roll.text, workers), func(b *testing.B) {
				p, err := calc.Compile(roll.text, calc.Options{Limits: calc.Limits{MaxSamples: b.N}})
				if b.ReportAllocs(); err == nil {
					b.ResetTimer()
					_, err = calc.Sample(b.Context(), p, calc.SampleOptions{Samples: b.N, Workers: workers, Finish: true})
				}
				if err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}

func emokloreByHand(r *rand.Rand, dice int) (score int) {
	points := [10]int{2, 1, 1, 1, 1, 1, 1, 1, 1, -1}
	for range dice {
		score += points[r.IntN(10)]
	}
	return score
}

func keepByHand(r *rand.Rand) int {
	total, lowest := 0, 6
	for range 4 {
		face := r.IntN(6) + 1
		total, lowest = total+face, min(lowest, face)
	}
	return total - lowest
}

func rorschachByHand(r *rand.Rand) int {
	const unharmed, wounded, lost = 0, 1, 2
	k, safety := 1, 1
	for range 4 {
		if emokloreByHand(r, k) >= 1 {
			k++
		}
	}
	for {
		score := emokloreByHand(r, k)
		if score >= 1 {
			k++
		}
		if score >= 3 {
			safety = min(5, safety+1)
		}
		switch a, b := r.IntN(8)+1, r.IntN(8)+1; {
		case a <= safety && b <= safety:
			return unharmed
		case k < 10:
		case a >= 6 && r.IntN(4) == 0 || b >= 6 && r.IntN(4) == 0:
			return lost
		default:
			return wounded
		}
	}
}
