package reply

import (
	"math"

	"saikoro/bot/internal/txt"
	"saikoro/calc"
)

// statistics describes the number: its mean unless that is the heading, spread, median and middle 90%.
func (s Style) statistics(a *calc.Answer) string {
	if _, mixed := numberShare(a); mixed || len(a.Sides) > 0 {
		return ""
	}
	first := s.meanAndSpread(a, a.Success != nil)
	if len(a.Outcomes) < 2 && len(a.Density) < 2 {
		return first
	}
	median, middle := quantiles(a)
	text := txt.Lines(first, s.say("odds_median", "median", bold(median))+dot+s.say("odds_middle", "range", bold(middle)))
	if a.Success != nil && a.Target == nil && !a.Ruled && !marksSuccess(a) {
		return txt.Lines(text, small(s.say("odds_left_side")))
	}
	return text
}

func (s Style) meanAndSpread(a *calc.Answer, withMean bool) string {
	var mean, spread string
	if withMean && a.Mean != nil {
		mean = s.say("odds_mean", "mean", bold(amount(a.Mean)))
		if a.Mean.Method == calc.Sampled {
			mean += " (" + meanRange(a.Mean) + ")"
		}
	}
	if v := a.Variance; v != nil {
		deviation := math.Sqrt(max(0, v.Value))
		if v.Method == calc.Sampled && deviation >= 100 {
			deviation = math.Round(deviation)
		}
		spread = s.say("odds_spread", "spread", bold(estimated(v.Method, decimal(deviation))))
	}
	return txt.Join(dot, mean, spread)
}

// quantiles gives the median, and the range that leaves out at most 5% at each end.
// When exactly half lies on each side of a gap, the median is both of its edges.
func quantiles(a *calc.Answer) (median, middle string) {
	const slack = 1e-9 // the sums are floats
	if len(a.Outcomes) == 0 {
		at := func(share float64) string { return densityQuantile(a.Density, share) }
		return about + at(0.5), about + between(at(0.05), at(0.95))
	}
	at := func(share float64) string {
		i, sum := 0, a.Outcomes[0].Chance.Value
		for ; sum < share && i+1 < len(a.Outcomes); i++ {
			sum += a.Outcomes[i+1].Chance.Value
		}
		return outcomeValue(a.Outcomes[i].Value)
	}
	middle = between(at(0.05+slack), at(0.95-slack))
	if a.Outcomes[0].Chance.Method == calc.Sampled {
		return about + at(0.5), about + middle
	}
	return between(at(0.5-slack), at(0.5+slack)), middle
}

// outcomeValue rounds a value of many decimals, such as a third.
func outcomeValue(n calc.Number) string {
	const longest = 8
	if text := n.String(); len(text) <= longest {
		return grouped(text)
	}
	return decimal(n.Float())
}

// densityQuantile reads a quantile off the curve, which is good to about a hundredth of its width.
func densityQuantile(curve []calc.Point, share float64) string {
	areas := make([]float64, len(curve))
	for i := 1; i < len(curve); i++ {
		areas[i] = areas[i-1] + (curve[i].X-curve[i-1].X)*(curve[i].Y+curve[i-1].Y)/2
	}
	wanted, i := share*areas[len(areas)-1], 1
	for i+1 < len(areas) && areas[i] < wanted {
		i++
	}
	x := curve[i-1].X + (curve[i].X-curve[i-1].X)*(wanted-areas[i-1])/max(areas[i]-areas[i-1], 1e-300)
	width := max(curve[len(curve)-1].X-curve[0].X, 1e-9)
	return asFineAs(x, width, 3)
}

// numberShare is the chance of a number, for a result that is a label on other rolls.
func numberShare(a *calc.Answer) (share chance, mixed bool) {
	if a.Ruled || len(a.Sides) > 0 || len(a.Verdicts) == 0 || len(a.Outcomes)+len(a.Density) == 0 {
		return chance{}, false
	}
	for _, outcome := range a.Outcomes {
		share.value, share.method = share.value+outcome.Chance.Value, max(share.method, outcome.Chance.Method)
	}
	if len(a.Outcomes) == 0 {
		share.value = 1
		for _, verdict := range a.Verdicts {
			share.value, share.method = share.value-verdict.Chance.Value, max(share.method, verdict.Chance.Method)
		}
	}
	share.low, share.high = share.value, share.value
	return share, true
}
