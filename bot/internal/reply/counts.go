package reply

import (
	"strconv"
	"strings"

	"saikoro/bot/internal/chart"
	"saikoro/bot/internal/chat"
	"saikoro/calc"
)

// Split shows the odds of hits split among targets.
func (s Style) Split(hits int, lives []int, a *calc.SplitAnswer) chat.Reply {
	const mostBars = 20
	// Targets of equal life have equal chances, and share a line.
	var targets []bar
	alike := map[int]int{}
	for _, life := range lives {
		alike[life]++
	}
	for i, life := range lives {
		if count, first := alike[life]; first {
			name := s.say("split_target", "life", whole(life))
			if count > 1 {
				name += " ×" + whole(count)
			}
			targets = append(targets, bar{name, chanceOf(&a.Kills[i])})
			delete(alike, life)
		}
	}
	var kills []bar
	for i := range a.Outcomes {
		kills = append(kills, bar{s.say("split_kills", "count", a.Outcomes[i].Value.String()), chanceOf(&a.Outcomes[i].Chance)})
	}
	description := lines(
		"# "+s.say("split_mean", "mean", amount(a.Mean)), joined(dot, equals(fraction(a.Mean)), s.meanInterval(a.Mean)),
		s.say("split_question", "hits", whole(hits), "lives", Code(listOf(lives), inputRoom/2)),
		bold(s.say("split_deaths")), drawBars(targets[:min(mostBars, len(targets))]))
	if len(kills) <= mostBars {
		description = lines(description, bold(s.say("split_distribution")), drawBars(kills))
	} else {
		description = lines(description, s.statistics(&a.Answer))
	}
	var chances []*calc.Figure
	for i := range a.Kills {
		chances = append(chances, &a.Kills[i])
	}
	description = lines(description, s.margin(append(chances, chancesOf(a.Outcomes)...), true))
	reply := card(colourSuccess, description, s.method(&a.Answer))
	if !s.Terminal || len(kills) > mostBars {
		s.illustrate(&reply, &a.Answer, nil)
	}
	if len(targets) > mostBars {
		reply.Embeds[0].Footer = lines(reply.Embeds[0].Footer, s.say("split_attached"))
		reply.Files = append(reply.Files, targetsFile(lives, a.Kills))
	}
	return reply
}

func targetsFile(lives []int, kills []calc.Figure) chat.File {
	file := newSheet(append([]string{"target", "life", "chance"}, figureTitles...)...)
	for i, life := range lives {
		file.add(append([]string{strconv.Itoa(i + 1), strconv.Itoa(life)}, figureFields(&kills[i], true)...)...)
	}
	return chat.File{Name: "targets.csv", Data: file.data.Bytes()}
}

func listOf[T int | int64](numbers []T) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.FormatInt(int64(n), 10)
	}
	return strings.Join(texts, " ")
}

// Fair shows the test of a die.
func (s Style) Fair(counts []int64, f *calc.Fairness) chat.Reply {
	const mostFaces = 200 // in a chart
	verdict, colour := "fair_even", colourSuccess
	switch {
	case f.PValue < 0.01:
		verdict, colour = "fair_biased", colourFumble
	case f.PValue < 0.05:
		verdict, colour = "fair_doubtful", colourFailure
	}
	warning := ""
	if f.FewRolls {
		warning, colour = s.say("fair_few_rolls", "count", whole(5*len(counts))), ColourNeutral
	}
	likelihood := chance{value: f.PValue, flat: f.ChiSquare == 0}
	reply := card(colour,
		lines("## "+s.say(verdict), s.say("fair_meaning", "chance", bold(likelihood.String())), warning, Code(listOf(counts), inputRoom)),
		s.say("fair_test", "rolls", grouped(strconv.FormatInt(f.Rolls, 10)), "chi", decimal(f.ChiSquare),
			"degrees", whole(f.Degrees), "p", strconv.FormatFloat(f.PValue, 'g', 3, 64)))
	if !s.Terminal && len(counts) <= mostFaces {
		attachPicture(&reply, chart.Counts(counts).PNG(""))
	}
	return reply
}
