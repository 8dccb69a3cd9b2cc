package reply

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"saikoro/bot/internal/chart"
	"saikoro/bot/internal/txt"
	"saikoro/calc"
)

// bar is one line of a list of chances. Its name is markdown.
type bar struct {
	name   string
	chance chance
}

// drawBars puts the name last, so that the bars line up whatever its script.
func drawBars(bars []bar) string {
	const cells = 10
	width := 0
	for _, b := range bars {
		width = max(width, txt.Len(b.chance.String()))
	}
	rows := make([]string, len(bars))
	for i, b := range bars {
		filled, text := int(math.Round(cells*min(1, b.chance.value))), b.chance.String()
		rows[i] = "`" + strings.Repeat("▰", filled) + strings.Repeat("▱", cells-filled) +
			strings.Repeat(" ", 1+width-txt.Len(text)) + text + "` " + b.name
	}
	return txt.Lines(rows...)
}

// listed is the verdicts that a reply and its chart show: all of a few, or the likeliest of many.
func listed(a *calc.Answer) []calc.Verdict {
	if len(a.Verdicts) <= chart.MaxRows {
		return a.Verdicts
	}
	sorted := slices.SortedStableFunc(slices.Values(a.Verdicts), func(a, b calc.Verdict) int {
		return cmp.Compare(b.Chance.Value, a.Chance.Value)
	})
	return sorted[:chart.MaxRows]
}

// verdictName is a verdict of an answer in plain text.
func (s Style) verdictName(a *calc.Answer, label string) string {
	if len(a.Sides) == 0 {
		return s.verdict(label, a.Ruled)
	}
	switch {
	case label == "tie":
		return s.say("vs_tie")
	case label == "win":
		return s.say("vs_wins", "side", letter(0))
	case len(a.Sides) == 2:
		return s.say("vs_wins", "side", letter(1))
	}
	return s.say("vs_loses", "side", letter(0))
}

func (s Style) verdictBars(a *calc.Answer) string {
	var bars []bar
	verdicts, lettered := listed(a), !s.Terminal && lettersInChart(a)
	for i, verdict := range verdicts {
		name := Escape(s.verdictName(a, verdict.Label), labelRoom)
		if lettered {
			name = bold(letter(i)) + " " + name
		}
		bars = append(bars, bar{name, chanceOf(&verdict.Chance)})
	}
	if share, mixed := numberShare(a); mixed {
		bars = append(bars, bar{s.say("odds_a_number"), share})
	}
	if more := len(a.Verdicts) - len(verdicts); more > 0 {
		return txt.Lines(drawBars(bars), small(s.say("odds_more_labels", "count", whole(more))))
	}
	return drawBars(bars)
}
