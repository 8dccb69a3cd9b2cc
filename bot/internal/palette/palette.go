// Package palette reads a chat palette pasted from CCFOLIA: //name=value lines, which become
// macros, and roll lines, which may use them as {name}.
package palette

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"saikoro/calc"
	"saikoro/dicelang"
)

// Palette accounts for every line of a paste that is not blank.
type Palette struct {
	Macros  []Macro
	Rolls   []string // as written, in order
	Skipped []Skipped
}

// Macro is a checked //name=value line.
type Macro struct {
	Name     string // folded
	Spelling string // the name as written
	Source   string
	Function bool
}

// Skipped is a line that could not be used.
type Skipped struct {
	Line   int // from 1
	Text   string
	Reason Reason
	Err    error // for Refused
}

// Reason says why a line was skipped.
type Reason string

// The reasons.
const (
	Heading  Reason = "heading"  // a title, a rule or a note
	Status   Reason = "status"   // changes a piece on CCFOLIA's board, as :HP-1 does
	NoValue  Reason = "no-value" // //name= and nothing more
	Replaced Reason = "replaced" // a later line defines the same name
	Repeated Reason = "repeated" // the same roll is on an earlier line
	NoRoll   Reason = "no-roll"  // readable, but there is nothing to roll
	Refused  Reason = "refused"  // the dice language refuses it
)

// Read sorts the lines of a paste. options.Macros are those already saved: the paste may use
// them, and its own take their place. The only error is the context's.
func Read(ctx context.Context, text string, options calc.Options) (Palette, error) {
	var p Palette
	var definitions, rolls []line
	for _, l := range split(text) {
		switch {
		case l.reason != "":
			p.skip(l, l.reason, nil)
		case l.defines:
			definitions = append(definitions, l)
		default:
			rolls = append(rolls, l)
		}
	}
	options, err := p.define(ctx, p.named(definitions), options)
	if err != nil {
		return Palette{}, err
	}
	for _, l := range rolls {
		if err := ctx.Err(); err != nil {
			return Palette{}, err
		}
		p.addRoll(l, options)
	}
	slices.SortFunc(p.Skipped, func(a, b Skipped) int { return cmp.Compare(a.Line, b.Line) })
	return p, nil
}

func (p *Palette) skip(l line, reason Reason, err error) {
	p.Skipped = append(p.Skipped, Skipped{Line: l.number, Text: l.text, Reason: reason, Err: err})
}

// named folds the names of definitions, and keeps the last of each.
func (p *Palette) named(definitions []line) []line {
	var kept []line
	for _, l := range definitions {
		name, err := dicelang.ParseName(l.spelling)
		if err != nil {
			p.skip(l, Refused, err)
			continue
		}
		l.name = name
		if at := slices.IndexFunc(kept, func(earlier line) bool { return earlier.name == name }); at >= 0 {
			p.skip(kept[at], Replaced, nil)
			kept = slices.Delete(kept, at, at+1)
		}
		kept = append(kept, l)
	}
	return kept
}

// define keeps the definitions that hold together, in whatever order they were written, and returns
// the options with them added. Dropping one can break another, so it checks until none is dropped.
func (p *Palette) define(ctx context.Context, definitions []line, saved calc.Options) (calc.Options, error) {
	for {
		options := saved
		options.Macros = map[string]string{}
		maps.Copy(options.Macros, saved.Macros)
		for _, l := range definitions {
			options.Macros[l.name] = l.value
		}
		var sound []line
		p.Macros = nil
		for _, l := range definitions {
			if err := ctx.Err(); err != nil {
				return options, err
			}
			if _, function, err := calc.CheckMacro(l.name, l.value, options); err != nil {
				p.skip(l, Refused, err)
			} else {
				sound = append(sound, l)
				p.Macros = append(p.Macros, Macro{Name: l.name, Spelling: l.spelling, Source: l.value, Function: function})
			}
		}
		if len(sound) == len(definitions) {
			return options, nil
		}
		definitions = sound
	}
}

func (p *Palette) addRoll(l line, options calc.Options) {
	program, err := calc.Compile(l.text, options)
	switch {
	case err != nil:
		p.skip(l, Refused, err)
	case !program.Rollable || !program.Random && !strings.HasPrefix(strings.ToUpper(program.ReadAs), "C("):
		p.skip(l, NoRoll, nil)
	case slices.Contains(p.Rolls, l.text):
		p.skip(l, Repeated, nil)
	default:
		p.Rolls = append(p.Rolls, l.text)
	}
}
