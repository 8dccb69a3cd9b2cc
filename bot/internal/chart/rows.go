package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Row is one named bar.
type Row struct {
	Name  string // Printable
	Value float64
	Text  string // the value in writing
	Muted bool   // drawn in grey, as a failure is
}

// MaxRows is how many rows stay readable.
const MaxRows = 16

// Rows draws named values as bars lying one under another.
func Rows(rows []Row) *Picture {
	f := newFrame()
	f.height = vg.Length(60 + len(rows)*min(72, 640/len(rows)))
	names, longest := make([]string, len(rows)), 1e-200
	for i, row := range rows {
		names[len(rows)-1-i], longest = row.Name, max(longest, row.Value)
	}
	f.X.Min, f.X.Max, f.X.Tick.Marker = 0, 1, plot.ConstantTicks{}
	f.Y.Min, f.Y.Max, f.Y.Tick.Marker = -0.5, float64(len(rows))-0.5, namedTicks(names, 0, 1)
	f.Y.Tick.Label.Color, f.Y.Tick.Label.Font.Size = ink, textSize+4
	f.Add(layer(func(s surface) {
		style := lettering(textSize+4, ink)
		style.XAlign = text.XLeft
		var room vg.Length
		for _, row := range rows {
			room = max(room, style.Width(row.Text)+20)
		}
		for i, row := range rows {
			y, colour := float64(len(rows)-1-i), blue
			if row.Muted {
				colour = slate
			}
			start := s.Min.X + 6
			end := start + (s.Max.X-start-room)*vg.Length(row.Value/longest)
			if row.Value > 0 {
				s.box(colour, vg.Point{X: start, Y: s.y(y - 0.36)}, vg.Point{X: max(end, start+2), Y: s.y(y + 0.36)})
			}
			s.FillText(style, vg.Point{X: end + 14, Y: s.y(y) + 3}, row.Text)
		}
	}))
	return &Picture{f}
}
