package reply

import (
	"cmp"
	"slices"

	"saikoro/bot/internal/chart"
	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/txt"
	"saikoro/calc"
)

// Odds shows the odds of a program.
func (s Style) Odds(p *calc.Program, a *calc.Answer) chat.Reply {
	if len(a.Cells) > 0 {
		return s.table(p, a, nil)
	}
	chances := chancesOf(a.Possible)
	for i := range a.Verdicts {
		chances = append(chances, &a.Verdicts[i].Chance)
	}
	body := txt.Lines(s.verdictBars(a), s.possible(a), s.margin(chances, true), s.sides(a))
	if p.Edition == "" || !a.Ruled { // Call of Cthulhu's d100 matters only for its verdict
		body = txt.Lines(body, s.statistics(a), s.normal(a))
	}
	reply := s.answerCard(p, a, s.heading(a), body)
	s.illustrate(&reply, a, nil)
	if len(a.Verdicts) > chart.MaxRows {
		reply.Files = append(reply.Files, s.verdictsFile(a))
	}
	return reply
}

// answerCard puts the answer first, then the question, the detail and how it was obtained.
func (s Style) answerCard(p *calc.Program, a *calc.Answer, head, body string) chat.Reply {
	shortened := ""
	if clipped(p) {
		shortened = s.say("odds_input_shortened")
	}
	return card(colourSuccess, txt.Lines(head, comment(p), input(p), body, s.notes(p, true)),
		txt.Join(dot, s.edition(p), s.method(a)), shortened)
}

// heading is the one figure that answers the question, large, with other ways to say it beneath.
func (s Style) heading(a *calc.Answer) string {
	switch success := headline(a); {
	case success != nil && len(a.Sides) > 0:
		return s.chanceHeading(s.say("vs_wins", "side", letter(0))+" ", success)
	case success != nil:
		return s.chanceHeading(s.say("odds_success")+" ", success)
	case a.Mean != nil:
		return txt.Lines("# "+s.say("odds_mean", "mean", amount(a.Mean)), txt.Join(dot, equals(fraction(a.Mean)), s.meanInterval(a.Mean)))
	case len(a.Verdicts) > 0:
		top := slices.MaxFunc(a.Verdicts, func(a, b calc.Verdict) int { return cmp.Compare(a.Chance.Value, b.Chance.Value) })
		if evenly(a.Verdicts) {
			return "# " + s.say("odds_each", "chance", chanceOf(&top.Chance).String())
		}
		return s.chanceHeading(Escape(s.verdict(top.Label, a.Ruled), labelRoom)+" ", &top.Chance)
	case len(a.Possible) > 0:
		top := slices.MaxFunc(a.Possible, func(a, b calc.Outcome) int { return cmp.Compare(a.Chance.Value, b.Chance.Value) })
		return "## " + s.say("odds_likeliest_total", "total", top.Value.String(), "chance", chanceOf(&top.Chance).String())
	}
	return "## " + s.say("odds_distribution")
}

// evenly reports whether there are several verdicts and no other results, all equally likely.
func evenly(verdicts []calc.Verdict) bool {
	return len(verdicts) > 1 && !slices.ContainsFunc(verdicts, func(v calc.Verdict) bool {
		return v.Chance.Method != calc.Exact || v.Chance.Value != 1/float64(len(verdicts))
	})
}

func equals(text string) string {
	if text == "" {
		return ""
	}
	return "= " + text
}

func (s Style) chanceHeading(of string, f *calc.Figure) string {
	c, interval := chanceOf(f), ""
	if f.Method == calc.Sampled {
		interval = s.say("odds_interval", "interval", c.interval())
	}
	return txt.Lines("# "+of+c.String(), txt.Join(dot, s.oneIn(f), fraction(f), interval))
}

func (s Style) meanInterval(mean *calc.Figure) string {
	if mean.Method != calc.Sampled {
		return ""
	}
	return s.say("odds_interval", "interval", meanRange(mean))
}

// sides names the sides of vs as the chart does.
func (s Style) sides(a *calc.Answer) string {
	rows := make([]string, len(a.Sides))
	for i, side := range a.Sides {
		rows[i] = txt.Join(dot, bold(letter(i))+" "+Code(side.Text, labelRoom), s.meanAndSpread(&side.Answer, true))
	}
	return txt.Lines(rows...)
}

// possible lists each total's chance of being possible; the chart has those that there is no room for.
func (s Style) possible(a *calc.Answer) string {
	const mostTotals = 24
	if len(a.Possible) == 0 {
		return ""
	}
	var bars []bar
	every := (len(a.Possible) + mostTotals - 1) / mostTotals
	for i := 0; i < len(a.Possible); i += every {
		bars = append(bars, bar{a.Possible[i].Value.String(), chanceOf(&a.Possible[i].Chance)})
	}
	note := s.say("odds_possible")
	if every > 1 {
		note += " " + s.say("odds_some_totals", "shown", whole(len(bars)), "count", whole(len(a.Possible)))
	}
	return txt.Lines(drawBars(bars), small(note))
}

func (s Style) normal(a *calc.Answer) string {
	if a.Normal == nil {
		return ""
	}
	return small(s.say("odds_normal", "chance", percent(*a.Normal)))
}
