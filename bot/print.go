package bot

import (
	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/messages"
	"saikoro/bot/internal/reply"
	"saikoro/bot/internal/terminal"
	"saikoro/calc"
	"saikoro/dicelang"
)

// Printer draws the bot's replies as plain text, for results calculated outside a chat.
// Each text ends with a line end.
type Printer struct {
	Lang string // "ja" for Japanese; anything else is English
}

// Roll draws a roll, or its repeats.
func (p Printer) Roll(program *calc.Program, results []calc.Result) string {
	return terminal.Render(p.style().Roll(program, results, nil))
}

// Odds draws the odds of a program.
func (p Printer) Odds(program *calc.Program, answer *calc.Answer) string {
	return terminal.Render(p.style().Odds(program, answer))
}

// Sim draws a sample, beside the exact answer unless that is nil.
func (p Printer) Sim(program *calc.Program, sample, exact *calc.Answer) string {
	return terminal.Render(p.style().Sim(program, sample, exact))
}

// Split draws the odds of hits split among targets.
func (p Printer) Split(hits int, lives []int, answer *calc.SplitAnswer) string {
	return terminal.Render(p.style().Split(hits, lives, answer))
}

// Fair draws the test of a die.
func (p Printer) Fair(counts []int64, fairness *calc.Fairness) string {
	return terminal.Render(p.style().Fair(counts, fairness))
}

// Refusal draws why input was refused, with the place marked. The input may be "".
func (p Printer) Refusal(input string, refusal *dicelang.Error) string {
	return terminal.Render(p.style().Refusal(input, refusal))
}

// Reason words a refusal alone, with no line end. It may hold the user's own text, as typed.
func (p Printer) Reason(refusal *dicelang.Error) string {
	return messages.Refusal(p.style().Lang, refusal)
}

func (p Printer) style() reply.Style {
	if chat.Lang(p.Lang) == chat.Japanese {
		return reply.Style{Lang: chat.Japanese, Terminal: true}
	}
	return reply.Style{Lang: chat.English, Terminal: true}
}

// Chart draws the PNG that the bot would post with an answer, or returns nil if it would post none.
func Chart(answer *calc.Answer) []byte { return reply.Chart(answer) }
