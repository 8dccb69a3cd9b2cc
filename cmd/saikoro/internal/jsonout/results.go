package jsonout

import (
	"io"
	"strconv"

	"saikoro/calc"
	"saikoro/dicelang/ast"
)

// Rolls prints each result as one line.
func Rolls(out io.Writer, program *calc.Program, results []calc.Result) error {
	w := newWriter(out)
	for i := range results {
		w.line(func() { w.roll(program, &results[i]) })
	}
	return w.finish()
}

func (w *writer) roll(program *calc.Program, result *calc.Result) {
	w.program(program)
	list(w.key("dice"), result.Draws, func(draw *calc.Draw) {
		w.raw("[" + strconv.Itoa(draw.Face) + "," + strconv.Itoa(draw.Sides) + "]")
	})
	if result.Value != nil {
		w.key("value").number(result.Value)
	}
	if result.Verdict != "" {
		w.key("verdict").text(result.Verdict)
	}
	if len(result.Sides) > 0 {
		list(w.key("sides"), result.Sides, w.number)
	}
	if len(result.Possible) > 0 {
		list(w.key("possible"), result.Possible, w.number)
	}
	w.key("success").truth(result.Success)
	w.key("failure").truth(result.Failure)
	w.key("critical").truth(result.Critical)
	w.key("fumble").truth(result.Fumble)
	w.key("secret").truth(program.Secret)
}

func (w *writer) program(program *calc.Program) {
	w.key("read_as").text(program.ReadAs)
	if program.Comment != "" {
		w.key("comment").text(program.Comment)
	}
}

func (w *writer) number(n *calc.Number) { w.raw(n.String()) }

// Fair prints the test of a die.
func Fair(out io.Writer, fairness *calc.Fairness) error {
	w := newWriter(out)
	w.line(func() {
		w.key("rolls").raw(strconv.FormatInt(fairness.Rolls, 10))
		w.key("chi_square").float(fairness.ChiSquare)
		w.key("degrees").whole(fairness.Degrees)
		w.key("p_value").float(fairness.PValue)
	})
	return w.finish()
}

// Refusal prints why input was refused, and where, unless that is the zero place.
func Refusal(out io.Writer, kind, message string, at ast.Pos) error {
	w := newWriter(out)
	w.line(func() {
		w.key("error").object(func() {
			w.key("message").text(message)
			if at.Line > 0 {
				w.key("line").whole(at.Line)
				w.key("column").whole(at.Column)
			}
			w.key("kind").text(kind)
		})
	})
	return w.finish()
}
