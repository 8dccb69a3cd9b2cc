package calc

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/lower"
	"saikoro/calc/internal/spelling"
	"saikoro/dicelang"
	"saikoro/dicelang/ast"
)

// An offer is a whole input that the player may have meant. Package spelling proposes them, and each is
// compiled here in the player's own setting before it is shown. These limits bound that search.
const (
	longestOffered = 400 // code points of input
	mostOffers     = 5
	mostTrials     = 25
	mostRepairs    = 3 // of one input, one after another
	trialWork      = compileWork / mostTrials
)

// offerer finds the offers for one input.
type offerer struct {
	options Options
	trials  int
	seen    map[string]bool // the inputs that were tried, and the meanings that were offered
}

func newOfferer(options Options) *offerer {
	options.trial = true
	return &offerer{options: options, seen: map[string]bool{}}
}

// try compiles a proposal, and reports whether it is worth offering: it runs, and means something new.
func (o *offerer) try(ctx context.Context, input string) (worth bool, refusal *dicelang.Error) {
	if o.seen[input] || o.trials >= mostTrials {
		return false, nil
	}
	o.seen[input] = true
	rolls, _ := splitRolls(ctx, input, o.options, trialWork)
	if len(rolls) < 2 {
		rolls = []string{input}
	}
	var meaning string
	for _, roll := range rolls {
		p, err := o.check(ctx, roll)
		if err != nil && len(rolls) == 1 {
			refusal, _ = errors.AsType[*dicelang.Error](err)
		}
		if err != nil {
			return false, refusal
		}
		meaning += p.meaning()
	}
	worth = !o.seen[meaning]
	o.seen[meaning] = true
	return worth, nil
}

// check compiles one roll as if it had been typed, on the budget of a trial.
func (o *offerer) check(ctx context.Context, input string) (*Program, error) {
	o.trials++
	p, err := compile(ctx, input, o.options, trialWork)
	if err != nil {
		return nil, err
	}
	return p, o.misread(ctx, input, p, otherReadings(input, p))
}

func (p *Program) meaning() string {
	if p.Secret {
		return p.key + "\x00secret"
	}
	return p.key
}

// readings keeps the readings that are worth offering.
func (o *offerer) readings(ctx context.Context, readings []spelling.Reading) (inputs []string) {
	for _, reading := range readings {
		if worth, _ := o.try(ctx, reading.Input); worth {
			inputs = append(inputs, reading.Input)
		}
	}
	return inputs
}

// repairs mends a refusal, and then any other that the input turns out to have.
func (o *offerer) repairs(ctx context.Context, input string, refusal *dicelang.Error, left int) (inputs []string) {
	for _, repaired := range spelling.Repairs(input, refusal) {
		worth, next := o.try(ctx, repaired)
		switch {
		case worth:
			inputs = append(inputs, repaired)
		case next != nil && left > 1:
			further, _ := o.offers(ctx, repaired, next, left-1)
			inputs = append(inputs, further...)
		}
	}
	return inputs
}

// offers gives what other tools would mean by refused input, if any would, and then its repairs.
func (o *offerer) offers(ctx context.Context, input string, refusal *dicelang.Error, repairs int) (inputs []string, foreign bool) {
	inputs = o.readings(ctx, spelling.Readings(input))
	return append(inputs, o.repairs(ctx, input, refusal, repairs)...), inputs != nil
}

// withOffers gives a refusal its suggestions.
func withOffers(ctx context.Context, input string, options Options, err error) error {
	refusal, refused := errors.AsType[*dicelang.Error](err)
	if !refused || refusal.Span.Start.Line == 0 || refusal.Args["macro"] != "" || utf8.RuneCountInString(input) > longestOffered {
		return err
	}
	offers, foreign := newOfferer(options).offers(ctx, input, refusal, mostRepairs)
	offered := &dicelang.Error{Kind: refusal.Kind, Span: refusal.Span, Args: maps.Clone(refusal.Args)}
	offered.Suggestions = offers[:min(len(offers), mostOffers)]
	if foreign && slices.Contains(vagueKinds, refusal.Kind) {
		offered.Kind, offered.Args = fault.OtherSpelling, map[string]string{}
	}
	return offered
}

// offersForSeveral refuses a line of several rolls as a whole if one of them is refused and an offer mends the line.
// Otherwise it returns nil. An offer for that roll alone would lose the others.
func offersForSeveral(ctx context.Context, input string, rolls []string, options Options) error {
	o, done := newOfferer(options), 0
	for _, roll := range rolls {
		start := strings.Index(input[done:], roll)
		if start < 0 || utf8.RuneCountInString(input) > longestOffered {
			return nil
		}
		_, err := o.check(ctx, roll)
		refusal, refused := errors.AsType[*dicelang.Error](err)
		if !refused {
			done += start + len(roll)
			continue
		}
		shifted, before := *refusal, utf8.RuneCountInString(input[:done+start])
		shifted.Span.Start.Column += before
		shifted.Span.End.Column += before
		offered, _ := errors.AsType[*dicelang.Error](withOffers(ctx, input, options, &shifted))
		if len(offered.Suggestions) == 0 {
			return nil
		}
		return offered
	}
	return nil
}

// vagueKinds are the refusals whose advice would be beside the point for another tool's spelling.
var vagueKinds = []dicelang.Kind{
	"unexpected-text", "leftover-text", "missing-operand", "comment-begins-with-operator", "comment-like-notation",
	fault.UnknownName, fault.MistypedName,
}

// misread refuses input that compiles only because a rule has been taken for its comment, as in 6d10 t7.
//
// It is no part of the parser, so that macros saved with such a comment still roll.
func (o *offerer) misread(ctx context.Context, input string, p *Program, readings []spelling.Reading) error {
	if !p.commented && readings == nil {
		return nil
	}
	comment := spelling.CommentAfter(input, p.end)
	if refusal := bareNumber(input); refusal != nil && comment.Text != "" {
		return refusal
	}
	for _, reading := range readings {
		if reading.Note != spelling.Refused || o.trials >= mostTrials {
			continue
		}
		o.trials++
		if _, err := compile(ctx, reading.Input, o.options, trialWork); err == nil {
			return fault.At(cmp.Or(comment.Span, ast.Span{Start: ast.Pos{Line: 1, Column: 1}, End: p.end}), fault.OtherSpelling)
		}
	}
	return nil
}

// bareNumber refuses a number that would swallow the roll after it, as in 6 (Stat) 4d6, or returns nil.
func bareNumber(input string) error {
	number, comment, found := spelling.BareNumber(input)
	if !found {
		return nil
	}
	return fault.At(comment.Span, fault.BareNumber, "number", number, "text", comment.Text)
}

// compileTyped compiles what a player typed, with its offers.
func compileTyped(ctx context.Context, input string, tree *ast.Program, options Options) (*Program, error) {
	p, err := compileParsed(ctx, input, tree, options, compileWork)
	if fault.Is(err, "comment-like-notation") || fault.Is(err, "comment-holds-dice") {
		if refusal := bareNumber(input); refusal != nil {
			err = refusal
		}
	}
	var readings []spelling.Reading
	if err == nil {
		readings = otherReadings(input, p)
		err = newOfferer(options).misread(ctx, input, p, readings)
	}
	if err != nil {
		return nil, withOffers(ctx, input, options, err)
	}
	p.noteReadings(ctx, input, readings, options)
	return p, nil
}

func otherReadings(input string, p *Program) []spelling.Reading {
	if p.declares || utf8.RuneCountInString(input) > longestOffered { // No other tool has let or def.
		return nil
	}
	return spelling.OtherReadings(input, p.end)
}

// noteReadings adds the notes that come of the spelling of input, and not of its meaning.
func (p *Program) noteReadings(ctx context.Context, input string, readings []spelling.Reading, options Options) {
	o := newOfferer(options)
	o.seen[p.meaning()] = true
	add := func(kind, other string, args map[string]string) {
		if worth, _ := o.try(ctx, other); worth {
			args["other"] = other
			p.Notes = append(p.Notes, Note{Kind: kind, Args: args, offers: func() []string { return []string{other} }})
		}
	}
	for _, reading := range readings {
		switch reading.Note {
		case spelling.OtherTool:
			add(reading.Note, reading.Input, map[string]string{"tool": reading.Tool.Name()})
		case spelling.OtherReading:
			add(reading.Note, reading.Input, map[string]string{})
		}
	}
	if !p.commented {
		return
	}
	comment := spelling.CommentAfter(input, p.end)
	if word, found := spelling.BeginsWithModifier(comment.Text); found {
		p.Notes = append(p.Notes, Note{Kind: "unread-comment", Args: map[string]string{"text": word}})
	}
	rest, modifier, found := spelling.TrailingModifier(input, p.end)
	if !found || !p.Random || utf8.RuneCountInString(input) > longestOffered {
		return
	}
	if modified, err := WithModifier(ctx, rest, modifier, options); err == nil {
		add("modifier-in-comment", modified, map[string]string{"text": modifier})
	}
}

// noteOf gives a note of the lowering its offers. Most are never asked for, so they are checked only then.
func noteOf(note lower.Note, input string, options Options) Note {
	return Note{Kind: note.Kind, Args: note.Args, offers: sync.OnceValue(func() (inputs []string) {
		if note.Places == nil || utf8.RuneCountInString(input) > longestOffered {
			return nil
		}
		o := newOfferer(options)
		for _, name := range slices.Backward(slices.Sorted(maps.Keys(note.Args))) {
			var edits []spelling.Edit
			for _, place := range note.Places {
				edits = append(edits, spelling.Edit{Span: place.Span, Text: place.Args[name]})
			}
			other := strings.TrimSpace(spelling.Apply(input, edits))
			if worth, _ := o.try(context.Background(), other); worth {
				inputs = append(inputs, other)
			}
		}
		return inputs
	})}
}

// Offers gives whole inputs that have the other reading. Each compiles with the options of the note's program.
func (n Note) Offers() []string {
	if n.offers == nil {
		return nil
	}
	return slices.Clone(n.offers())
}

// Concerns reports whether a note is worth telling with odds, or else with a roll.
func (n Note) Concerns(odds bool) bool { return odds || n.Kind != "open-ended" }
