package sheet

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"saikoro/bot/internal/label"
	"saikoro/bot/internal/txt"
)

// Match is how much of a line's label a name must be.
type Match int

// The kinds of match, each looser than the last. The examples are of 〈白兵〉判定／素手.
const (
	Whole Match = iota // 白兵判定／素手
	Short              // 白兵: what is in ornamental brackets, or the label without a bracketed ending or a word such as 判定
	Part               // 素手: any piece between brackets, slashes and blanks
)

// Palette is a chat palette, sorted by the look of its lines. It is never changed, and may be shared.
type Palette struct {
	Lines       []Line // each once
	Definitions []Param
	Prose       int // how many lines are headings, notes or speech
	Bytes       int // of its text

	byName    [Part + 1]map[string][]int
	byText    map[string]int
	spellings func() []string
}

var definition = txt.Pattern(`^[/／]{2}([^-=＝{}][^=＝{}]*)[=＝](.*)$`)

// ReadPalette sorts the lines of a palette.
func ReadPalette(text string) *Palette {
	p := &Palette{Bytes: len(text), byText: map[string]int{}, byName: [...]map[string][]int{{}, {}, {}}}
	for i, raw := range txt.SplitLines(text) {
		raw = trim(raw)
		_, repeated := p.byText[raw]
		if raw == "" || repeated {
			continue
		}
		parts := definition().FindStringSubmatch(raw)
		if parts != nil {
			p.Definitions = append(p.Definitions, Param{trim(parts[1]), trim(parts[2])})
			continue
		}
		line, ok := readLine(raw)
		if !ok {
			p.Prose++
			continue
		}
		line.Number = i + 1
		p.add(line)
	}
	p.spellings = sync.OnceValue(func() (all []string) {
		for _, line := range p.Lines {
			all = append(all, p.spelling(line))
		}
		return all
	})
	return p
}

var (
	ornamented = txt.Pattern(`^[【〈《<]([^】〉》>]+)`)
	ending     = txt.Pattern(`[(（][^(（]*[)）]$`)
	// diceLike is a label that must not take over what it says: 1d100 【1d100】, or 1d100<={SAN} 1/1d6.
	diceLike = txt.Pattern(`^[-+*/()\d.]*(?:d\d[-+*/()\dd]*)?$|^\d+d$`)
)

func (p *Palette) add(line Line) {
	at := len(p.Lines)
	p.Lines, p.byText[line.Text] = append(p.Lines, line), at
	index := func(match Match, key string) {
		found := p.byName[match][key]
		if key != "" && (key[0] > unicode.MaxASCII || !diceLike().MatchString(key)) && (len(found) == 0 || found[len(found)-1] != at) {
			p.byName[match][key] = append(found, at)
		}
	}
	whole := label.Key(line.Label)
	index(Whole, whole)
	index(Short, shortKey(whole))
	if name, _, times := strings.Cut(whole, "*"); times { // DEX of DEX×5
		index(Part, shortKey(name))
	}
	if !strings.ContainsFunc(line.Name(), separatesParts) && !strings.Contains(line.Label, "<") { // Most labels are one word.
		return
	}
	name := line.Label
	inner := ornamented().FindStringSubmatch(name)
	if inner != nil {
		name = inner[1]
		index(Short, shortKey(label.Key(name)))
	}
	index(Short, shortKey(label.Key(ending().ReplaceAllString(name, ""))))
	for _, part := range strings.FieldsFunc(line.Label, separatesParts) {
		index(Part, shortKey(label.Key(part)))
	}
}

func separatesParts(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("/／()（）【】〈〉《》:：", r)
}

// shortKey takes off a label's key the word that only says that it is a roll.
func shortKey(key string) string {
	for _, word := range []string{"判定", "ロール", "チェック"} {
		key = cmp.Or(strings.TrimSuffix(key, word), key)
	}
	return commonKey(key)
}

// Find lists the lines that a name matches best, and no more loosely than loosest. Lines with the same dice count as one.
func (p *Palette) Find(name string, loosest Match) []Line {
	key := label.Key(name)
	for match := Whole; match <= loosest; match++ {
		if match == Short { // and Part has the same keys
			key = shortKey(key)
		}
		var lines []Line
		for _, at := range p.byName[match][key] {
			lines = append(lines, p.Lines[at])
		}
		if len(lines) > 0 {
			return distinct(lines)
		}
	}
	return nil
}

func distinct(lines []Line) []Line {
	seen := map[string]bool{}
	return slices.DeleteFunc(lines, func(l Line) bool {
		twin := seen[l.Dice]
		seen[l.Dice] = true
		return twin
	})
}

// Known is Find as package label needs it.
func (p *Palette) Known(loosest Match) label.Known {
	return func(name string) bool { return len(p.Find(name, loosest)) > 0 }
}

// Written finds a line by its whole text.
func (p *Palette) Written(text string) (Line, bool) {
	at, ok := p.byText[trim(text)]
	if !ok {
		return Line{}, false
	}
	return p.Lines[at], true
}

// Under is the roll that is written directly under a line, or else the zero Line.
func (p *Palette) Under(line Line) Line {
	next := p.byText[line.Text] + 1
	if next == len(p.Lines) || p.Lines[next].Number != line.Number+1 {
		return Line{}
	}
	return p.Lines[next]
}

// Spellings gives the shortest input that surely rolls each line: its label if no other line has that, and else its whole text.
func (p *Palette) Spellings() []string { return p.spellings() }

func (p *Palette) spelling(line Line) string {
	if len(p.byName[Whole][label.Key(line.Label)]) == 1 && txt.Len(line.Label) <= label.MaxLength {
		name := line.Name()
		use, ok := label.Whole(name, p.Known(Whole))
		if ok && use.Name == name {
			return name
		}
	}
	return line.Text
}
