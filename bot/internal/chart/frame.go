// Package chart draws distributions and tables as PNG pictures for a phone's screen.
//
// A picture brings its own dark ground, so it looks the same in light and dark themes.
// Its colours are those of Okabe and Ito, and never need red told from green. Its font
// has only digits and Latin letters: see Printable.
package chart

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// Sizes are in pixels. A phone shows a picture at about two fifths of its size.
const (
	pictureWidth  = 800
	pictureHeight = 480
	margin        = 22
	textSize      = 26
	keyHeight     = 42
)

var (
	ground   = rgb(0x1e2129)
	gridGrey = rgb(0x363b48)
	softInk  = rgb(0xb9c0cd)
	ink      = rgb(0xf4f6fa)
	slate    = rgb(0x667085) // outcomes that do not succeed

	blue, orange  = rgb(0x56b4e9), rgb(0xe69f00)
	seriesColours = []color.NRGBA{blue, orange, rgb(0xf4f6fa), rgb(0xcc79a7), rgb(0x009e73), rgb(0xf0e442)}
	seriesShapes  = []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, diamond{}, draw.RingGlyph{}, draw.SquareGlyph{},
	}
)

// MaxSeries is how many series one chart can tell apart.
const MaxSeries = 6

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16 & 0xff), G: uint8(hex >> 8 & 0xff), B: uint8(hex & 0xff), A: 0xff}
}

// Printable reports whether a name is short, and made of what a chart may hold.
func Printable(name string) bool {
	return strings.TrimSpace(name) != "" && len(name) <= 12 &&
		!strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' })
}

// Picture is a chart that is ready to be drawn.
type Picture struct{ frame *frame }

// PNG draws the picture, with a note beneath it unless that is "".
func (p *Picture) PNG(note string) []byte {
	f := *p.frame
	if note != "" {
		f.captions = append(slices.Clip(f.captions), note)
	}
	return f.encode()
}

// frame is a chart in the making: axes and what is plotted on them, with keys above and captions below.
type frame struct {
	*plot.Plot
	height   vg.Length
	keys     []key
	captions []string
}

// key is one entry of the legend. With no shape it is text alone.
type key struct {
	text   string
	colour color.Color
	shape  draw.GlyphDrawer
}

func newFrame() *frame {
	p := plot.New()
	p.BackgroundColor = nil
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Padding, axis.Width = 0, 0
		axis.Color, axis.Tick.Color = color.Transparent, color.Transparent
		axis.Tick.Length = 8
		axis.Tick.Label.Font, axis.Tick.Label.Color = lettering(textSize, softInk).Font, softInk
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = lettering(textSize, ink).Font, ink
	}
	return &frame{Plot: p, height: pictureHeight}
}

func lettering(size vg.Length, colour color.Color) text.Style {
	return text.Style{
		Color: colour, Handler: plot.DefaultTextHandler, XAlign: text.XCenter, YAlign: text.YCenter,
		Font: font.Font{Typeface: "Liberation", Variant: "Sans", Weight: xfont.WeightNormal, Size: size},
	}
}

// surface is the area inside the axes, with the way from values to pixels.
type surface struct {
	draw.Canvas
	x, y func(float64) vg.Length
}

func (s surface) at(x, y float64) vg.Point { return vg.Point{X: s.x(x), Y: s.y(y)} }

func (s surface) box(colour color.Color, from, to vg.Point) {
	s.FillPolygon(colour, []vg.Point{from, {X: to.X, Y: from.Y}, to, {X: from.X, Y: to.Y}})
}

// layer is something plotted. Layers are drawn in the order added.
type layer func(surface)

func (l layer) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	l(surface{c, x, y})
}

func (f *frame) encode() []byte {
	const captionHeight = textSize + 6
	height := f.height + captionHeight*vg.Length(len(f.captions))
	canvas := vgimg.NewWith(vgimg.UseWH(pictureWidth, height), vgimg.UseDPI(72), vgimg.UseBackgroundColor(ground))
	area := draw.Crop(draw.New(canvas), margin, -margin, margin/2, -margin)
	area.Max.Y -= f.drawKeys(area)
	for _, caption := range slices.Backward(f.captions) {
		style := lettering(textSize-4, softInk)
		area.FillText(style, vg.Point{X: area.Center().X, Y: area.Min.Y + style.Font.Size/2}, caption)
		area.Min.Y += captionHeight
	}
	f.Draw(area)
	pixels := canvas.Image().(*image.RGBA) // as vgimg makes it
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, indexed(pixels)); err != nil {
		panic(err) // only an empty picture or a failing writer can cause it
	}
	return file.Bytes()
}

// drawKeys sets the legend in rows along the top, and returns the height that it took.
func (f *frame) drawKeys(area draw.Canvas) vg.Length {
	if len(f.keys) == 0 {
		return 0
	}
	const swatch, gap = 30, 30
	style := lettering(textSize+2, ink)
	style.XAlign = text.XLeft
	at, height := vg.Point{X: area.Min.X, Y: area.Max.Y - 12}, vg.Length(keyHeight)
	for _, key := range f.keys {
		width := style.Width(key.text)
		if at.X+swatch+width > area.Max.X {
			at, height = vg.Point{X: area.Min.X, Y: at.Y - keyHeight}, height+keyHeight
		}
		if key.shape != nil {
			area.DrawGlyphNoClip(draw.GlyphStyle{Color: key.colour, Radius: 11, Shape: key.shape}, at.Add(vg.Point{X: 10}))
			at.X += swatch
		}
		area.FillText(style, at.Add(vg.Point{Y: 3}), key.text)
		at.X += width + gap
	}
	return height
}

// diamond is a mark that gonum lacks.
type diamond struct{}

func (diamond) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := style.Radius * 1.2
	c.FillPolygon(style.Color, []vg.Point{{X: at.X - r, Y: at.Y}, {X: at.X, Y: at.Y + r}, {X: at.X + r, Y: at.Y}, {X: at.X, Y: at.Y - r}})
}
