package reply

import (
	"strconv"

	"saikoro/bot/internal/chart"
	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/txt"
	"saikoro/calc"
)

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
		txt.Lines("## "+s.say(verdict), s.say("fair_meaning", "chance", bold(likelihood.String())), warning, Code(listOf(counts), inputRoom)),
		s.say("fair_test", "rolls", grouped(strconv.FormatInt(f.Rolls, 10)), "chi", decimal(f.ChiSquare),
			"degrees", whole(f.Degrees), "p", strconv.FormatFloat(f.PValue, 'g', 3, 64)))
	if !s.Terminal && len(counts) <= mostFaces {
		attachPicture(&reply, chart.Counts(counts).PNG(""))
	}
	return reply
}
