package input

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/commands/command"
	"saikoro/bot/internal/commands/work"
	"saikoro/bot/internal/label"
	"saikoro/bot/internal/sheet"
	"saikoro/bot/internal/txt"
	"saikoro/calc"
	"saikoro/dicelang"
)

// Resolve reads what a player typed. It is the first of these that fits:
//
//  1. a line of the character's palette, a status change, or a line's whole label;
//  2. the dice language, once the character's variables and whole labels have been replaced;
//  3. part of a label;
//  4. a table's name.
//
// So a shortened label never takes a word from a macro, and nobody's table takes one from anyone else.
//
// With an error the Input is incomplete, and serves only to Stop. For *Blanks it is what the input would be with 1 in each.
func (s Scope) Resolve(ctx context.Context, c command.Call, text string) (Input, error) {
	answers, err := answersIn(c)
	if err != nil {
		return Input{Call: c}, err
	}
	var blanks []string
	for {
		r := &resolver{Scope: s, in: Input{Call: c, Character: s.Character, degraded: s.Err != nil}, answers: answers}
		err := r.resolve(ctx, text)
		switch {
		case isRefusal(err) && len(r.missing) > 0 && len(blanks)+len(r.missing) <= maxBlanks:
			for _, name := range r.missing {
				answers[name], blanks = "1", append(blanks, name)
			}
		case err == nil && len(blanks) > 0:
			return r.in, &Blanks{blanks}
		default:
			return r.in, err
		}
	}
}

// refusalOf is the dice language's refusal in an error, or one with no Kind.
func refusalOf(err error) *dicelang.Error {
	refusal, _ := errors.AsType[*dicelang.Error](err)
	return cmp.Or(refusal, &dicelang.Error{})
}

func isRefusal(err error) bool { return refusalOf(err).Kind != "" }

// resolver is one attempt at reading some input.
type resolver struct {
	Scope
	in        Input
	answers   map[string]string // for blanks
	missing   []string          // names in braces that nothing defines
	d100Label string            // a label in the expression that is rolled, and whose value is a d100
	isAmount  bool              // the expression is that of a status change
}

func (r *resolver) resolve(ctx context.Context, text string) error {
	if r.Character == nil && sheet.IsChange(text) {
		return ErrNoCharacter
	}
	if r.Character == nil {
		return r.orTable(ctx, text, r.expression(ctx, text, sheet.Whole))
	}
	line, written := r.Palette.Written(text)
	switch {
	case written:
		return r.line(ctx, line, label.Use{})
	case sheet.IsChange(text):
		return r.changes(ctx, text, false)
	}
	found, err := r.named(ctx, text, sheet.Whole)
	if found {
		return err
	}
	fresh := *r
	err = r.expression(ctx, text, sheet.Whole)
	if err == nil && r.in.Program.Random && !RunsIntoComment(r.in.Program) || err != nil && !isRefusal(err) {
		return err
	}
	loosest := sheet.Part
	if r.in.Kind == chat.Message { // where a part of a label is as likely to be talk
		loosest = sheet.Short
	}
	found, looseErr := fresh.named(ctx, text, loosest)
	if !found && err != nil {
		looseErr = fresh.expression(ctx, text, loosest)
		found = len(fresh.in.Terms) > len(r.in.Terms)
	}
	if found {
		*r = fresh
		return looseErr
	}
	return r.orTable(ctx, text, err)
}

// RunsIntoComment reports whether no blank parts a program from its comment, as in 1d3点回復.
func RunsIntoComment(p work.Program) bool {
	dice, commented := strings.CutSuffix(strings.TrimSpace(p.Text), strings.TrimSpace(p.Comment))
	last, _ := utf8.DecodeLastRuneInString(dice)
	return p.Comment != "" && commented && !unicode.IsSpace(last) && last != '#' && last != '＃'
}

// named reads input that is all one label, and reports whether it is.
func (r *resolver) named(ctx context.Context, text string, loosest sheet.Match) (bool, error) {
	use, found := label.Whole(text, r.Palette.Known(loosest))
	if !found || use.Comment != "" && r.in.Kind == chat.Message {
		return false, nil
	}
	r.in.Named = true
	line, err := r.pick(use.Name, loosest)
	if err != nil {
		return true, err
	}
	return true, r.line(ctx, line, use)
}

// pick is the line that a name matches, or the one that the player has picked among several.
func (r *resolver) pick(name string, loosest sheet.Match) (sheet.Line, error) {
	lines := r.Palette.Find(name, loosest)
	for _, line := range lines {
		if len(lines) == 1 || strings.Contains(r.in.Values[pickedValue], line.ID()) {
			return line, nil
		}
	}
	return sheet.Line{}, &ambiguous{name, lines}
}

func (r *resolver) line(ctx context.Context, line sheet.Line, use label.Use) error {
	if strings.HasPrefix(use.Modifier, "*") {
		line = line.WithoutFactor(use.Name)
	}
	r.in.Named, r.in.FromSheet, r.in.Secret, r.in.Label = true, true, use.Secret, line.Name()
	r.in.Following = r.Palette.Under(line)
	r.answers = withWrittenAnswers(r.answers, use.Comment)
	comment := txt.Join(" ", txt.Join("", line.Label, use.Modifier), use.Comment)
	if sheet.IsChange(line.Dice) {
		return r.changes(ctx, use.Repeat+sheet.WithComment(line.Dice+use.Modifier+use.Comparison, comment), true)
	}
	dice, err := r.lineDice(ctx, line, use.Modifier)
	if err != nil {
		return r.orTable(ctx, use.Repeat+line.Dice, err)
	}
	if use.Comparison != "" && r.in.Program.Percentile && !takesTarget(r.in.Unmodified, use.Comparison) {
		return &sheet.Error{Reason: sheet.NoNumber, Detail: use.Name}
	}
	comparison, err := r.expand(use.Comparison)
	if err != nil {
		return err
	}
	if use.Comment != "" && !use.Marked && label.Narrow(use.Comment)[0] < unicode.MaxASCII { // 目星 h is refused, as CC<=50 h is.
		if err := r.compile(ctx, dice+comparison+" "+use.Comment); refusalOf(err).Kind == "comment-like-notation" {
			return err
		}
	}
	if word := calc.AdvantageWord(use.Comment); word != "" { // It counts only as the first word, so it goes before the label.
		err = r.compile(ctx, dice+comparison+" "+word) // After a #, it would not be refused for lack of a d20.
		if refusalOf(err).Kind == "no-single-d20" {
			return err
		}
		comment = txt.Join(" ", word, line.Label+use.Modifier, strings.TrimSpace(strings.TrimPrefix(use.Comment, word)))
	}
	comment, err = r.variables.Filled(r.answers).Expand(comment, r.Options.Limits.InputLength)
	if err != nil {
		return err
	}
	return r.compile(ctx, sheet.WithComment(use.Repeat+dice+comparison, comment))
}

// lineDice gives a line's dice with its variables replaced, and then a modifier applied.
func (r *resolver) lineDice(ctx context.Context, line sheet.Line, modifier string) (string, error) {
	dice, err := r.expand(line.Dice)
	if err != nil {
		return "", err
	}
	r.in.Unmodified = dice
	if err := r.compile(ctx, dice); err != nil || modifier == "" {
		return dice, err
	}
	modifier, err = r.expand(modifier)
	if err != nil {
		return "", err
	}
	switch {
	case sheet.RollsUnder(dice):
		modifier = inPoints(modifier)
	case r.in.Program.Percentile:
		return "", &sheet.Error{Reason: sheet.NoTarget, Detail: line.Name()}
	}
	return calc.WithModifier(ctx, dice, modifier, r.in.Program.Options)
}

// expression reads the dice language, in which labels may stand as operands.
func (r *resolver) expression(ctx context.Context, text string, loosest sheet.Match) error {
	var err error
	if r.Character != nil && r.in.Kind != chat.Message {
		text, err = r.replaceLabels(ctx, text, loosest)
	}
	if err == nil {
		text, err = r.expand(text)
	}
	if err == nil {
		err = r.compile(ctx, text)
	}
	if err == nil && r.d100Label != "" && slices.ContainsFunc(r.in.Program.Sides, isNumber) { // POW vs 10
		return &sheet.Error{Reason: sheet.NoNumber, Detail: r.d100Label}
	}
	return err
}

// expand replaces the character's variables, and notes the names that are left with no meaning.
func (r *resolver) expand(text string) (string, error) {
	if r.Character == nil || !strings.ContainsAny(text, "{｛") {
		return text, nil
	}
	expanded, err := r.variables.Filled(r.answers).Expand(text, r.Options.Limits.InputLength)
	r.in.FromSheet = r.in.FromSheet || expanded != text
	dice, _, _ := strings.Cut(expanded, " #")
	declared := label.Declared(dice)
	for _, name := range sheet.Names(dice) {
		folded, _ := dicelang.ParseName(name)
		_, macro := r.Options.Macros[folded]
		if !macro && !slices.Contains(declared, txt.Fold(name)) && !slices.Contains(r.missing, name) && txt.Len(name) <= maxBlankName {
			r.missing = append(r.missing, name)
		}
	}
	return expanded, err
}

// compile makes the input's program. Where the channel has no game system, a command of the character's own still works.
func (r *resolver) compile(ctx context.Context, text string) error {
	program, err := r.compileWith(ctx, text, r.Options)
	if isRefusal(err) && r.Character != nil && r.Options.System == "" && r.Character.Sheet.System != "" {
		options := r.Options
		options.System = r.Character.Sheet.System
		own, ownErr := r.compileWith(ctx, text, options)
		if ownErr == nil || refusalOf(err).Kind == "command-of-other-system" {
			program, err = own, ownErr
		}
	}
	r.in.Program = program
	if err != nil {
		return err
	}
	r.in.personal = r.in.personal || r.usesPersonal(program.Program)
	r.in.FromSheet = r.in.FromSheet || r.Character != nil && (program.Lowers != "" || program.Options.Status != nil)
	return nil
}

// compileWith gives a command the status that it asks for, such as SAN, however the sheet spells that.
func (r *resolver) compileWith(ctx context.Context, text string, options calc.Options) (work.Program, error) {
	program, err := r.compileProgram(ctx, text, options)
	refusal := refusalOf(err)
	if refusal.Kind != "status-missing" || r.Character == nil {
		return program, err
	}
	name, numbers := refusal.Args["name"], r.Numbers()
	at := numbers.Index(name)
	if at < 0 {
		return program, err
	}
	options.Status = map[string]int64{name: int64(math.Floor(numbers[at].Value))}
	return r.compileProgram(ctx, text, options)
}
