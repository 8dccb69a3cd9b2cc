package reply

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"saikoro/bot/internal/chat"
	"saikoro/calc"
)

const arrow = " → "

// Roll shows a roll, or its repeats. With odds, which may be nil, it adds the chance that the roll had.
// If even the totals are too long for a message, they are attached as a file.
func (s Style) Roll(p *calc.Program, results []calc.Result, odds *Outlook) chat.Reply {
	colour := colourOf(&results[0])
	if slices.ContainsFunc(results, func(r calc.Result) bool { return colourOf(&r) != colour }) {
		colour = ColourNeutral
	}
	facts := joined(dot, s.edition(p), s.chanceOfRoll(odds, results))
	for _, level := range detailLevels {
		if len(results) > 1 && level.dice*len(results) > 2*bodyRoom {
			level.dice = 2 * bodyRoom / len(results) // more could never fit
		}
		teller := stepTeller{Style: s, detail: level, program: p}
		if head, body := teller.tell(results); length(head)+length(body) <= bodyRoom {
			footer := ""
			if teller.shortened || clipped(p) {
				footer = s.say("roll_shortened")
			}
			if !teller.showedInput {
				body = lines(input(p), body)
			}
			return card(colour, lines(head, comment(p), body, s.notes(p, false)), facts, footer)
		}
	}
	var totals strings.Builder
	for i := range results {
		totals.WriteString("#" + strconv.Itoa(i+1) + " " + s.total(p, &results[i], plain) + "\n")
	}
	reply := card(colour, lines(s.tally(results), comment(p), input(p), s.notes(p, false)), facts, s.say("roll_attached"))
	reply.Files = []chat.File{{Name: "rolls.txt", Data: []byte(totals.String())}}
	return reply
}

// tell gives the large first line of a reply, and the detail.
func (t *stepTeller) tell(results []calc.Result) (head, body string) {
	const headingRoom = 80
	if len(results) == 1 {
		r := &results[0]
		if head = t.total(t.program, r, escaped); length(head) <= headingRoom {
			head = "# " + head
		}
		return head, lines(t.steps(r), t.attempts(r))
	}
	rows := make([]string, len(results))
	for i := range results {
		r := &results[i]
		rows[i] = joined(dot, "`#"+strconv.Itoa(i+1)+"` "+bold(t.total(t.program, r, escaped)), t.brief(r))
	}
	return t.tally(results), lines(rows...)
}

func plain(text string) string   { return Flatten(text) }
func escaped(text string) string { return Escape(text, math.MaxInt) }

// total is all that a roll came to, with users' text passed through quote.
func (s Style) total(p *calc.Program, r *calc.Result, quote func(string) string) string {
	switch {
	case len(r.Sides) > 0:
		return strings.Join(numbers(r.Sides), " vs ") + dot + s.winner(p, r, quote)
	case len(r.Possible) > 0:
		return s.say("roll_possible", "totals", strings.Join(numbers(r.Possible), ", "))
	case r.Value != nil:
		return joined(dot, r.Value.String(), quote(s.outcome(r)))
	}
	return cmp.Or(quote(s.outcome(r)), s.say("roll_nothing"))
}

func numbers(values []calc.Number) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = value.String()
	}
	return texts
}

// winner names the side with the highest total, by its place and as it was written.
func (s Style) winner(p *calc.Program, r *calc.Result, quote func(string) string) string {
	top := 0
	for i, side := range r.Sides {
		if side.Float() > r.Sides[top].Float() {
			top = i
		}
	}
	var leaders []string
	for i, side := range r.Sides {
		if side.String() == r.Sides[top].String() {
			leaders = append(leaders, letter(i))
		}
	}
	switch {
	case len(leaders) == len(r.Sides):
		return s.say("vs_tie")
	case len(leaders) > 1:
		return s.say("vs_shared", "sides", strings.Join(leaders, ", "))
	}
	return s.say("vs_wins", "side", letter(top))
}

// tally heads repeats with how many succeeded, or with the totals if they are few.
func (s Style) tally(results []calc.Result) string {
	const fewTotals = 40 // code points
	var judged, succeeded int
	var values []string
	for _, r := range results {
		if r.Success {
			succeeded++
		}
		if r.Success || r.Failure {
			judged++
		}
		if r.Value != nil {
			values = append(values, r.Value.String())
		}
	}
	count, totals := whole(len(results)), strings.Join(values, ", ")
	switch {
	case len(results) == 1:
		return ""
	case judged == len(results):
		return "## " + s.say("roll_tally", "succeeded", whole(succeeded), "count", count)
	case len(values) == len(results) && len(totals) <= fewTotals:
		return "## " + totals
	}
	return "## " + s.say("roll_repeats", "count", count)
}

func (s Style) attempts(r *calc.Result) string {
	if r.Attempts < 2 {
		return ""
	}
	return small(s.say("roll_attempts", "count", whole(r.Attempts)))
}
