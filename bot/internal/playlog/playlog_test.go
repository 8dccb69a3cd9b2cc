package playlog

import (
	"math"
	"math/big"
	"testing"
)

// naiveTail adds up, in fractions, every way in which the checks could have fallen.
func naiveTail(percents []int64, passed int, good bool) float64 {
	sum := new(big.Rat)
	for fell := range 1 << len(percents) {
		chance, count := big.NewRat(1, 1), 0
		for i, percent := range percents {
			if fell>>i&1 == 1 {
				count++
			} else {
				percent = 100 - percent
			}
			chance.Mul(chance, big.NewRat(percent, 100))
		}
		if good && count >= passed || !good && count <= passed {
			sum.Add(sum, chance)
		}
	}
	tail, _ := sum.Float64()
	return tail
}

func TestLuckMatchesEnumeration(t *testing.T) {
	percents := []int64{100, 72, 58, 66, 44, 5, 35, 48, 31, 0}
	for passed := 1; passed < len(percents); passed++ {
		var checks []Check
		for i, percent := range percents {
			checks = append(checks, Check{float64(percent) / 100, i < passed})
		}
		got := LuckOf(checks)
		want := naiveTail(percents, passed, passed >= 5)
		if got.Passed != passed || got.Good != (passed >= 5) || math.Abs(got.Due-4.59) > 1e-12 || math.Abs(got.Tail/want-1) > 1e-13 || got.Certain {
			t.Errorf("%d passed: got %+v, want the tail %v", passed, got, want)
		}
	}
}

func TestLuckOfAFullLog(t *testing.T) {
	const n = 20_000
	checks := make([]Check, n)
	for i := range checks {
		checks[i] = Check{0.5, i < n/2}
	}
	// By symmetry, the chance of half or more is a half, and half that of exactly half.
	middle, _ := new(big.Rat).SetFrac(new(big.Int).Binomial(n, n/2), new(big.Int).Lsh(big.NewInt(1), n)).Float64()
	if got := LuckOf(checks); math.Abs(got.Tail-(1+middle)/2) > 1e-11 {
		t.Errorf("got %+v, want the tail %v", got, (1+middle)/2)
	}
}

func TestEntriesAreSummedByCharacterAndSkill(t *testing.T) {
	passed, fumbled := Roll{Success: true, Critical: true}, Roll{Failure: true, Fumble: true}
	summaries, table := Summarise([]Entry{
		{Player: "1", Character: "a", Name: "透", Label: "ダメージ", Rolls: []Roll{{Value: "3"}}},
		{Player: "1", Character: "a", Label: "目星", Rolls: []Roll{passed, fumbled}, Chance: new(0.6), Skill: new(int64(60))},
		{Player: "1", Character: "b", Label: "目星", Rolls: []Roll{fumbled}, Chance: new(0.2), Skill: new(int64(20))},
		{Player: "1", Character: "a", Label: "【目星】", Rolls: []Roll{passed}},
	})
	first, second := summaries[0].Skills[0], summaries[1].Skills[0]
	if summaries[0].Name != "透" || first.Checks != (Tally{3, 2, 2, 1}) || *first.Value != 60 || second.Value != nil {
		t.Errorf("got %+v and %+v", first, second)
	}
	if summaries[0].Luck.Checks != 2 || table.Checks != 3 || table.Passed != 1 {
		t.Errorf("got %+v and %+v", summaries[0].Luck, table)
	}
}
