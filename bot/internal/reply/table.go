package reply

import (
	"slices"
	"strings"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/txt"
	"saikoro/calc"
)

// table shows a table as text if that fits a phone, and else as a CSV file. With exact, a is a sample.
func (s Style) table(p *calc.Program, a, exact *calc.Answer) chat.Reply {
	const textRoom = bodyRoom - 1100 // the rest is for the heading and the chart's key
	g, width := newGrid(a), 44
	if s.Terminal {
		width = 120
	}
	var calculated *grid
	if exact != nil {
		calculated = newGrid(exact)
	}
	text := s.tableText(g, calculated)
	fits := text != "" && txt.Len(Block(text, textRoom+2)) <= textRoom &&
		!slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return cells.StringWidth(line) > width })
	body := s.say("table_attached", "count", whole(len(a.Cells)))
	if fits {
		body = Block(text, textRoom)
	}
	body = txt.Lines(body, s.margin(g.figures(), g.subject != ofMeans))
	if g.subject == ofTotals {
		body = txt.Lines(body, small(s.say("odds_possible")))
	}
	if !s.Terminal {
		body = txt.Lines(body, s.chartKey(g))
	}
	if exact != nil {
		body = txt.Lines(body, s.agreement(g.pairs(calculated), a.Samples, exact))
	}
	reply := s.answerCard(p, a, "## "+s.say("table_"+string(g.subject)), body)
	if !s.Terminal {
		attachPicture(&reply, Chart(a))
	}
	if !fits {
		reply.Files = append(reply.Files, s.tableFile(g, calculated))
	}
	return reply
}
