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
	body := txt.Lines(s.extremes(g), s.say("table_attached", "count", whole(len(a.Cells))))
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

// extremes gives the lowest and the highest cell of a table that has one figure in each.
func (s Style) extremes(g *grid) string {
	if g.named() {
		return ""
	}
	one, low, high := g.series[0], -1, -1
	for i, figure := range one.figures {
		if figure != nil && (low < 0 || figure.Value < one.figures[low].Value) {
			low = i
		}
		if figure != nil && (high < 0 || figure.Value > one.figures[high].Value) {
			high = i
		}
	}
	if low < 0 {
		return ""
	}
	cell := func(i int) string {
		settings := make([]string, len(g.Axes))
		for k, axis := range g.Axes {
			settings[k] = axis.Name + "=" + g.Cells[i].Settings[k].Text
		}
		return bold(g.text(one, i)) + " " + Code(strings.Join(settings, ", "), labelRoom)
	}
	return txt.Lines(s.say("table_lowest", "cell", cell(low)), s.say("table_highest", "cell", cell(high)))
}
