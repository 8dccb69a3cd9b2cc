package lower

import (
	"math/big"
	"slices"
	"strings"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/value"
	"saikoro/dicelang"
	"saikoro/dicelang/ast"
)

// Note says that the input may not mean what was intended, as when another bot would read it differently.
type Note struct {
	Kind   string
	Args   map[string]string // those of the first place
	Places []Place
}

// Place is one part of the input that a note is about. Each of its Args could stand there.
type Place struct {
	Span ast.Span
	Args map[string]string
}

// nearlyAlways is the chance of failing below which a total was probably meant as a count.
const nearlyAlways = 0.05

// note keeps one note of each kind, for what the user typed.
func (e *env) note(kind string, x ast.Node, args map[string]string) {
	if !e.unit.typed {
		return
	}
	at := slices.IndexFunc(e.Notes, func(n Note) bool { return n.Kind == kind })
	if at < 0 {
		at, e.Notes = len(e.Notes), append(e.Notes, Note{Kind: kind, Args: args})
	}
	e.Notes[at].Places = append(e.Notes[at].Places, Place{x.Place(), args})
}

func (e *env) noteOther(kind string, x, other ast.Node) {
	e.note(kind, x, map[string]string{"other": dicelang.Format(other)})
}

// written returns a whole number that was typed as one, or the fallback for one left out.
func written(x ast.Expr, fallback int64) (int64, bool) {
	if x == nil {
		return fallback, true
	}
	number, ok := x.(*ast.Number)
	if !ok || number.Decimal || !number.Value.Num().IsInt64() {
		return 0, false
	}
	return number.Value.Num().Int64(), true
}

func literal(n int64) *ast.Number { return &ast.Number{Value: big.NewRat(n, 1)} }

func withModifiers(x *ast.Dice, kept int, more ...*ast.Modifier) *ast.Dice {
	other := *x
	other.Modifiers = slices.Concat(x.Modifiers[:kept], more)
	return &other
}

func (e *env) noteTarget(x *ast.Comparison) {
	dice, ok := x.X.(*ast.Dice)
	if !ok || dice.Die != ast.Numbered || x.Condition.Op != ast.GreaterEqual && x.Condition.Op != ast.Greater {
		return
	}
	count, knownCount := written(dice.Count, 1)
	sides, knownSides := written(dice.Sides, 6)
	least, knownTarget := written(x.Condition.Value, 0)
	if x.Condition.Op == ast.Greater {
		least++
	}
	if !knownSides || !knownTarget || least < 2 || least > sides {
		return
	}
	last := len(dice.Modifiers) - 1
	switch {
	case last >= 0:
		if m := dice.Modifiers[last]; m.Name[0] == '!' && m.Condition == nil {
			e.noteOther("explode-target", x, withModifiers(dice, last, &ast.Modifier{Name: m.Name, Condition: &ast.Condition{Value: literal(least)}}))
		}
	case knownCount && count > 1:
		fails := 1.0 // a total below `least` is a choice of count numbers out of least-1
		for i := int64(0); i < count && fails > 0; i++ {
			fails *= float64(least-1-i) / float64(i+1) / float64(sides)
		}
		if fails < nearlyAlways {
			e.noteOther("count-target", x, withModifiers(dice, 0, &ast.Modifier{Name: "cs", Condition: x.Condition}))
		}
	}
}

func (e *env) noteStrict(m *ast.Modifier) {
	if op := m.Condition.Op; op == ast.Less || op == ast.Greater {
		e.noteOther("strict-modifier", m, &ast.Modifier{Name: m.Name, Condition: &ast.Condition{Op: op + "=", Value: m.Condition.Value}})
	}
}

func (e *env) noteZeroDivision(x *ast.Binary, result core.Node) {
	quotient, fixed := core.Constant(result)
	if x.Op != ast.Divide || x.Rounding != "" || !fixed || quotient != value.Int(0) {
		return
	}
	dividend, first := written(x.X, 0)
	if _, second := written(x.Y, 0); first && second && dividend != 0 {
		e.note("zero-division", x, map[string]string{"other": dicelang.Format(x.X) + ".0/" + dicelang.Format(x.Y)})
	}
}

func (e *env) noteOpenEnded(x *ast.Dice) {
	count, known := written(x.Count, 1)
	sides, _ := written(x.Sides, 0)
	if known && count > 1 && sides == 6 && len(x.Modifiers) == 1 && x.Modifiers[0].Name == "!" && x.Modifiers[0].Condition == nil {
		n := dicelang.Format(x.Count)
		e.note("open-ended", x, map[string]string{"highest": n + "d6!!kh1", "doubles": "doubles(" + n + ")"})
	}
}

// seek records a label that the user has written as what something is compared with.
func (e *env) seek(x ast.Expr) {
	if condition, ok := x.(*ast.Condition); ok {
		x = condition.Value
	}
	if label, ok := x.(*ast.Label); ok && e.unit.typed {
		e.sought = append(e.sought, label.Text)
	}
}

// noteUnmatchedLabel tells of a label that is sought and that nothing gives, such as a mistyped card. Its chance is 0, with no other sign.
func (l *lowerer) noteUnmatchedLabel() {
	if l.hasVerdicts() { // which have a refusal for this
		return
	}
	for _, text := range l.sought {
		l.labelUses[text]--
	}
	// A choice of several items joins them with commas.
	if i := slices.IndexFunc(l.sought, func(text string) bool { return l.labelUses[text] == 0 && !strings.Contains(text, ",") }); i >= 0 {
		l.Notes = append(l.Notes, Note{Kind: "unmatched-label", Args: map[string]string{"text": l.sought[i]}})
	}
}
