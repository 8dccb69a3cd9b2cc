package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Cell is one cell of a heat map. One whose Value is NaN is left empty.
type Cell struct {
	Value float64
	Text  string // the value in very few digits
}

// ramp runs from dark blue to light yellow, so that brightness alone gives the order.
var ramp = []color.NRGBA{rgb(0x14305e), rgb(0x1f5f96), rgb(0x56a0c8), rgb(0xc3cfa5), rgb(0xfde76b)}

// HeatMap draws a table of two variables, whose cells come row by row from the top.
func HeatMap(title string, rows, columns Axis, cells []Cell) *Picture {
	across, down := len(columns.Values), len(rows.Values)
	low, high := Cell{Value: math.Inf(1)}, Cell{Value: math.Inf(-1)}
	for _, cell := range cells {
		if cell.Value < low.Value {
			low = cell
		}
		if cell.Value > high.Value {
			high = cell
		}
	}
	f := newFrame()
	f.height = vg.Length(150 + min(600, 76*down))
	f.keys = []key{{text: title}, {low.Text, shade(0), draw.BoxGlyph{}}, {high.Text, shade(1), draw.BoxGlyph{}}}
	f.X.Label.Text, f.Y.Label.Text = columns.Name, rows.Name
	if len(rows.Name) <= 2 {
		f.Y.Label.TextStyle.Rotation = -math.Pi / 2 // a letter reads better upright
		f.Y.Label.Padding = 14
	}
	f.X.Min, f.X.Max = -0.5, float64(across)-0.5
	f.X.Tick.Marker = namedTicks(columns.Values, 0, stride(columns.Values))
	f.Y.Min, f.Y.Max, f.Y.Scale = -0.5, float64(down)-0.5, plot.InvertedScale{Normalizer: plot.LinearScale{}}
	f.Y.Tick.Marker = namedTicks(rows.Values, 0, (down+19)/20)
	f.Add(layer(func(s surface) {
		size, legible := cellLettering(cells, s.x(1)-s.x(0), s.y(0)-s.y(1))
		for i, cell := range cells {
			if math.IsNaN(cell.Value) {
				continue
			}
			x, y := float64(i%across), float64(i/across)
			share := (cell.Value - low.Value) / max(high.Value-low.Value, 1e-300)
			s.box(shade(share), s.at(x-0.48, y-0.48), s.at(x+0.48, y+0.48))
			if style := lettering(size, ink); legible {
				if share > 0.4 {
					style.Color = color.Black
				}
				s.FillText(style, s.at(x, y).Add(vg.Point{Y: size / 10}), cell.Text)
			}
		}
	}))
	return &Picture{f}
}

// cellLettering finds the size at which every cell's text fits, and whether that can be read.
func cellLettering(cells []Cell, width, height vg.Length) (size vg.Length, legible bool) {
	const smallest = 17
	size = min(textSize+4, height*0.7)
	for _, cell := range cells {
		if needed := lettering(size, ink).Width(cell.Text); needed > width*0.9 {
			size *= width * 0.9 / needed
		}
	}
	return size, size >= smallest
}

// shade is the colour at a share of the way along the ramp.
func shade(share float64) color.NRGBA {
	position := min(share, 1) * float64(len(ramp)-1)
	i := min(int(position), len(ramp)-2)
	from, to := ramp[i], ramp[i+1]
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*(position-float64(i))) }
	return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 0xff}
}
