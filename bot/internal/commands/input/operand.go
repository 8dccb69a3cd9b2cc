package input

import (
	"context"
	"slices"
	"strings"

	"saikoro/bot/internal/label"
	"saikoro/bot/internal/sheet"
	"saikoro/bot/internal/txt"
	"saikoro/dicelang"
)

// replaceLabels writes out the labels that stand in longer input.
func (r *resolver) replaceLabels(ctx context.Context, text string, loosest sheet.Match) (string, error) {
	const most = 50 // Each is compiled.
	if txt.Len(text) > r.Options.Limits.InputLength {
		return text, nil
	}
	r.in.Terms = label.Terms(text, r.Palette.Known(loosest))
	if len(r.in.Terms) > most {
		return "", &sheet.Error{Reason: sheet.TooLong, Detail: r.in.Terms[most].Name}
	}
	typed, done, declared := []rune(text), 0, label.Declared(text)
	var out strings.Builder
	for _, term := range r.in.Terms {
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
	value, variable := r.variables.Number(term.Name)
	own, builtIn := r.functionKind(term.Within, declared)
	isNumber := term.IsTarget || term.Within != "" && !own && !builtIn
	number := "(" + sheet.FormatNumber(value) + addedPercent().ReplaceAllString(term.Modifier, "$1") + ")"
	if isNumber && variable {
		return number, nil
	}
	line, err := r.pick(term.Name, loosest)
	if err != nil {
		return "", err
	}
	if isNumber || strings.HasPrefix(term.Modifier, "*") {
		line = line.WithoutFactor(term.Name)
	}
	dice, err := r.lineDice(ctx, line, term.Modifier)
	if err != nil {
		return "", err
	}
	if r.in.Program.Secret { // The S cannot stand in brackets.
		r.in.Secret, dice = true, string([]rune(dice)[1:])
	}
	target, counted := sheet.Target(dice), term.InArithmetic || builtIn
	switch {
	case target == "":
	case isNumber:
		return "(" + target + ")", nil
	case (counted || term.Comparison != "") && variable:
		return number, nil
	case (counted || term.Comparison != "") && r.in.Program.Percentile:
		return "", &sheet.Error{Reason: sheet.NoNumber, Detail: term.Name}
	}
	// A game's check takes the comparison after it as its target, and can fumble. In brackets it would be only a total.
	if term.Comparison != "" && target == "" && label.IsOneOperand(dice) && r.compile(ctx, dice+term.Comparison+"1") == nil {
		return dice, nil
	}
	return "(" + dice + ")", nil
}

// functionKind says whether a word before a bracket is a function that may take a check, or one of the language's
// that take numbers. A word that is neither is a game's command, or a function of the library.
func (r *resolver) functionKind(word string, declared []string) (own, builtIn bool) {
	name, reserved := dicelang.ParseName(word)
	_, macro := r.Options.Macros[name]
	own = macro || word == "passes" || word == "verdict" || slices.Contains(declared, word)
	return own, word != "" && reserved != nil
}
