package reply

import (
	"saikoro/bot/internal/chat"
	"saikoro/calc"
	"saikoro/dicelang"
)

// Roll shows a roll, or its repeats. With odds, which may be nil, it adds the chance that the roll had.
func (s Style) Roll(p *calc.Program, results []calc.Result, odds *calc.Answer) chat.Reply {
	panic("unwritten")
}

// Odds shows the odds of a program.
func (s Style) Odds(p *calc.Program, a *calc.Answer) chat.Reply { panic("unwritten") }

// Sim shows a sample, beside the exact answer unless that is nil.
func (s Style) Sim(p *calc.Program, sample, exact *calc.Answer) chat.Reply { panic("unwritten") }

// Split shows the odds of hits split among targets.
func (s Style) Split(hits int, lives []int, a *calc.SplitAnswer) chat.Reply { panic("unwritten") }

// Fair shows the test of a die.
func (s Style) Fair(counts []int64, f *calc.Fairness) chat.Reply { panic("unwritten") }

// Refusal says why input was refused, and marks the place. The input may be "".
func (s Style) Refusal(input string, refusal *dicelang.Error) chat.Reply { panic("unwritten") }

// Summary is the chance or the mean in plain text of at most 40 code points, or "" if there is neither.
func (s Style) Summary(a *calc.Answer) string { panic("unwritten") }
