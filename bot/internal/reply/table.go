package reply

import (
	"slices"
	"strings"

	"saikoro/bot/internal/chart"
	"saikoro/bot/internal/chat"
	"saikoro/calc"
)

// subject is what the cells of a table hold.
type subject string

const (
	ofSuccess subject = "success"
	ofWins    subject = "win"
	ofMeans   subject = "mean"
	ofLabels  subject = "label"
	ofTotals  subject = "total" // of 2of5d6 with no comparison
)

// grid is a table's answer as series of figures, each with one figure for each cell.
type grid struct {
	*calc.Answer
	subject subject
	ruled   bool
	series  []series
}

// series is one figure across the cells. It is nil in a cell where it does not apply or cannot happen.
type series struct {
	label   string // for ofLabels and ofTotals
	figures []*calc.Figure
}

// newGrid takes chances if there is a success or a win, else means, else each label.
func newGrid(a *calc.Answer) *grid {
	g := &grid{Answer: a, subject: ofLabels}
	some := func(has func(*calc.Answer) bool) bool {
		return slices.ContainsFunc(a.Cells, func(cell calc.Cell) bool { return has(&cell.Answer) })
	}
	g.ruled = some(func(a *calc.Answer) bool { return a.Ruled })
	switch {
	case some(func(a *calc.Answer) bool { return len(a.Sides) > 0 }):
		g.subject = ofWins
	case some(func(a *calc.Answer) bool { return a.Success != nil }):
		g.subject = ofSuccess
	case some(func(a *calc.Answer) bool { return len(a.Possible) > 0 }):
		g.subject = ofTotals
	case !some(func(a *calc.Answer) bool { return a.Mean == nil && len(a.Verdicts) > 0 }):
		g.subject = ofMeans
	}
	g.gather()
	return g
}

func (g *grid) gather() {
	index := map[string]int{}
	put := func(label string, cell int, figure *calc.Figure) {
		if _, known := index[label]; !known {
			index[label] = len(g.series)
			g.series = append(g.series, series{label, make([]*calc.Figure, len(g.Cells))})
		}
		g.series[index[label]].figures[cell] = figure
	}
	for i := range g.Cells {
		switch cell := &g.Cells[i].Answer; g.subject {
		case ofSuccess, ofWins:
			put("", i, headline(cell))
		case ofMeans:
			put("", i, cell.Mean)
		case ofLabels:
			for k := range cell.Verdicts {
				put(cell.Verdicts[k].Label, i, &cell.Verdicts[k].Chance)
			}
		case ofTotals:
			for k := range cell.Possible {
				put(cell.Possible[k].Value.String(), i, &cell.Possible[k].Chance)
			}
		}
	}
}

func (g *grid) figures() (all []*calc.Figure) {
	for _, one := range g.series {
		all = append(all, one.figures...)
	}
	return all
}

func (g *grid) named() bool { return g.subject == ofLabels || g.subject == ofTotals }

// text writes one figure of a series.
func (g *grid) text(one series, cell int) string {
	switch figure := one.figures[cell]; {
	case figure == nil && g.named() && g.Cells[cell].Method == calc.Exact:
		return "0%"
	case figure == nil:
		return "-"
	case g.subject == ofMeans:
		return amount(figure)
	default:
		return chanceOf(figure).String()
	}
}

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
	fits := text != "" && length(Block(text, textRoom+2)) <= textRoom &&
		!slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return cells.StringWidth(line) > width })
	body := s.say("table_attached", "count", whole(len(a.Cells)))
	if fits {
		body = Block(text, textRoom)
	}
	body = lines(body, s.margin(g.figures(), g.subject != ofMeans))
	if g.subject == ofTotals {
		body = lines(body, small(s.say("odds_possible")))
	}
	if !s.Terminal {
		body = lines(body, s.chartKey(g))
	}
	if exact != nil {
		body = lines(body, s.agreement(g.pairs(calculated), a.Samples, exact))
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

// tableText has a row for each value of the first variable. It is "" if the table is surely too large.
func (s Style) tableText(g, exact *grid) string {
	const nameRoom, mostRows = 20, 40
	if len(g.series) > chart.MaxRows || len(g.Axes[0].Values) > mostRows && !s.Terminal {
		return ""
	}
	name := func(text string) string { return Clip(Flatten(text), nameRoom) }
	side := []string{name(g.Axes[0].Name)}
	for _, setting := range g.Axes[0].Values {
		side = append(side, name(setting.Text))
	}
	across := len(g.Cells) / len(g.Axes[0].Values)
	column := func(title string, from *grid, one series, offset int) []string {
		texts := []string{title}
		for cell := offset; cell < len(g.Cells); cell += across {
			texts = append(texts, " "+from.text(one, cell))
		}
		return texts
	}
	columns, blocks := [][]string{side}, []string(nil)
	right := func(int) bool { return true }
	for _, shown := range s.tableSeries(g, exact) {
		if len(g.Axes) == 1 {
			columns = append(columns, column(" "+name(shown.title), shown.grid, shown.series, 0))
			continue
		}
		side[0] = name(g.Axes[0].Name) + `\` + name(g.Axes[1].Name)
		columns = columns[:1]
		for offset, setting := range g.Axes[1].Values {
			columns = append(columns, column(name(setting.Text), shown.grid, shown.series, offset))
		}
		blocks = append(blocks, lines(name(shown.title), aligned(columns, right)))
	}
	if len(g.Axes) == 1 {
		return aligned(columns, right)
	}
	return strings.Join(blocks, "\n\n")
}

// titled is a series as the text of a table shows it.
type titled struct {
	title  string
	grid   *grid
	series series
}

func (s Style) tableSeries(g, exact *grid) (shown []titled) {
	for _, one := range g.series {
		title, match := "", exact.find(one.label)
		switch {
		case g.named():
			title = s.verdict(one.label, g.ruled)
		case match != nil:
			title = s.say("sim_sample")
		case len(g.Axes) == 1:
			title = s.say("table_column_" + string(g.subject))
		}
		if shown = append(shown, titled{title, g, one}); match != nil {
			shown = append(shown, titled{s.exactTitle(exact.Answer), exact, *match})
		}
	}
	return shown
}

// find returns the series of a label, or nil if there is none or the grid is nil.
func (g *grid) find(label string) *series {
	if g == nil {
		return nil
	}
	if i := slices.IndexFunc(g.series, func(one series) bool { return one.label == label }); i >= 0 {
		return &g.series[i]
	}
	return nil
}
