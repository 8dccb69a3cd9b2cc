package input

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"saikoro/bot/internal/label"
	"saikoro/bot/internal/sheet"
	"saikoro/bot/internal/txt"
	"saikoro/dicelang"
)

// replaceLabels writes out the labels that stand in longer input.
func (r *resolver) replaceLabels(ctx context.Context, text string, loosest sheet.Match) (string, error) {
	if txt.Len(text) > r.Options.Limits.InputLength {
		return text, nil
	}
	r.in.Terms = label.Terms(text, r.Palette.Known(loosest))
	terms := r.in.Terms
	if added := r.addedLabels(text); added != nil { // Once written out, they are a modifier like any other.
		var err error
		if text, err = r.replaceTerms(ctx, text, added, loosest); err != nil {
			return "", err
		}
		terms = label.Terms(text, r.Palette.Known(loosest))
	}
	return r.replaceTerms(ctx, text, terms, loosest)
}

// addedLabels lists the terms that are joined to the term before them by arithmetic, as in Attack+Bless, but for variables.
func (r *resolver) addedLabels(text string) (added []label.Term) {
	narrow := label.Narrow(text)
	for i := 1; i < len(r.in.Terms); i++ {
		term := r.in.Terms[i]
		between := strings.TrimSpace(string(narrow[r.in.Terms[i-1].End:term.Start]))
		if _, variable := r.variables.Number(term.Name); !variable && len(between) == 1 && strings.ContainsAny(between, "+-*/") {
			added = append(added, term)
		}
	}
	return added
}

func (r *resolver) replaceTerms(ctx context.Context, text string, terms []label.Term, loosest sheet.Match) (string, error) {
	const most = 50 // Each is compiled.
	if len(terms) > most {
		return "", &sheet.Error{Reason: sheet.TooLong, Detail: terms[most].Name}
	}
	typed, done, declared := []rune(text), 0, label.Declared(text)
	var out strings.Builder
	for _, term := range terms {
		r.in.FromSheet = true
		operand, err := r.operand(ctx, term, loosest, declared)
		if err != nil {
			return "", err
		}
		out.WriteString(string(typed[done:term.Start]) + operand)
		done = term.End
	}
	r.in.Unmodified = ""
	return out.String() + string(typed[done:]), nil
}

// operand is what a label stands for in longer input. Where a number is wanted, as in 1d100<=目星 and
// RESB(STR-10), that is the value of its variable or its skill. Anywhere else it is a roll of its line.
func (r *resolver) operand(ctx context.Context, term label.Term, loosest sheet.Match, declared []string) (string, error) {
	own, builtIn := r.functionKind(term.Within, declared)
	role := term.Role
	switch {
	case term.Within != "" && !own && !builtIn:
		role = label.Target
	case r.isAmount && !own && !term.IsCondition:
		role = max(role, label.Amount)
	}
	number := func(text string) string { return "(" + text + inPoints(term.Modifier) + ")" }
	value, variable := r.variables.Number(term.Name)
	if variable && (role != label.Free || term.InArithmetic) {
		return number(sheet.FormatNumber(value)), nil
	}
	line, err := r.pick(term.Name, loosest)
	if err != nil {
		return "", err
	}
	if role != label.Free || strings.HasPrefix(term.Modifier, "*") {
		line = line.WithoutFactor(term.Name)
	}
	dice, err := r.lineDice(ctx, line, "")
	if err != nil {
		return "", err
	}
	skill, percentile := sheet.Target(dice), r.in.Program.Percentile
	compared := term.Comparison != "" && (sheet.RollsUnder(dice) || percentile && !takesTarget(dice, term.Comparison))
	switch {
	case skill != "" && (role == label.Target || role == label.Amount && percentile):
		r.in.Secret = r.in.Secret || r.in.Program.Secret
		if term.Modifier != "" && !isDigits().MatchString(skill) {
			skill = "(" + skill + ")"
		}
		return number(skill), nil
	case variable && (compared || builtIn && sheet.RollsUnder(dice)):
		return number(sheet.FormatNumber(value)), nil
	case percentile && (role != label.Free || term.InArithmetic || builtIn || compared):
		return "", &sheet.Error{Reason: sheet.NoNumber, Detail: term.Name}
	case percentile:
		r.d100Label = term.Name
	}
	return r.rolledOperand(ctx, term, line)
}

func (r *resolver) rolledOperand(ctx context.Context, term label.Term, line sheet.Line) (string, error) {
	dice, err := r.lineDice(ctx, line, term.Modifier)
	if err != nil {
		return "", err
	}
	if r.in.Program.Secret { // The S cannot stand in brackets.
		r.in.Secret, dice = true, string([]rune(dice)[1:])
	}
	// A game's check takes the comparison after it as its target, and can fumble. In brackets it would be only a total.
	if term.Comparison != "" && !sheet.RollsUnder(dice) && label.IsOneOperand(dice) && r.compile(ctx, dice+term.Comparison+"1") == nil {
		return dice, nil
	}
	return "(" + dice + ")", nil
}

// functionKind says whether a word before a bracket is a function that may take a check, or one of the language's
// that take numbers. A word that is neither is dice, a game's command, or a function of the library.
func (r *resolver) functionKind(word string, declared []string) (own, builtIn bool) {
	name, reserved := dicelang.ParseName(word)
	_, macro := r.Options.Macros[name]
	own = macro || word == "passes" || word == "verdict" || slices.Contains(declared, word)
	return own, reserved != nil && functionName().MatchString(word)
}

// takesTarget reports whether a comparison gives its target to a check on a d100 that has none yet.
func takesTarget(dice, comparison string) bool {
	return !sheet.RollsUnder(dice) && sheet.RollsUnder(comparison)
}

// inPoints reads a modifier of a skill, to which 20% more is 20 points.
func inPoints(modifier string) string { return addedPercent().ReplaceAllString(modifier, "$1") }

func isNumber(text string) bool { return !strings.ContainsFunc(text, unicode.IsLetter) }

var (
	addedPercent = txt.Pattern(`([-+]\s*[\d.]+)%`)
	isDigits     = txt.Pattern(`^\d+$`)
	functionName = txt.Pattern(`^[a-z]{3,}$|^at$`) // among the reserved words, the others of which are dice and commands
)
