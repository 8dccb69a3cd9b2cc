// Package calc rolls programs of the dice language and gives their odds.
//
// Input is refused with a *dicelang.Error. When the context ends, its error is returned.
package calc

import (
	"context"
	"errors"
	"math/big"
)

// Options is the setting in which a program is read.
type Options struct {
	System string // an ID from Systems, in any letter case; "" is none
	// Macros are saved sources by folded name: an expression or program, rolled afresh at
	// each use, or defs alone, one of which has the macro's name.
	Macros map[string]string
	Limits Limits
}

// Program is checked input, ready to be rolled or asked about any number of times, concurrently.
type Program struct {
	ReadAs   string // the input as read, without its prefixes and comment
	Comment  string
	Secret   bool
	Repeat   int      // 0 without a repeat prefix
	Edition  string   // "6" or "7" when a Call of Cthulhu command is in it
	Macros   []string // the macros that it uses, directly or not
	Notes    []Note
	Rollable bool // false for a table
	Random   bool // false when no dice or other chance are in it, as in 2024
	Decides  bool // has best or worst, so that even a roll may take as long as odds do
}

// Note says that another bot, or another table, would read the input differently.
type Note struct {
	// Kind, with its Args:
	//   "explode-target": a target that fits on one die after !; "other" explodes on it
	//   "count-target": a one-die target after several dice; "other" counts the dice
	//   "strict-modifier": a strict < or > in a modifier; "other" takes the bound in
	//   "zero-division": written numbers divide to 0; "other" divides exactly
	//   "open-ended": a bare Nd6!, worth telling only with odds; "highest" and "doubles" are the other readings
	Kind string
	Args map[string]string
}

// Key is equal for two programs only if they have the same odds under the same limits.
func (p *Program) Key() string { panic("unwritten") }

// Compile reads and checks input.
func Compile(text string, options Options) (*Program, error) { panic("unwritten") }

// CheckMacro checks a source before it is saved under a name. It returns the folded name and
// whether the source defines a function, and refuses one that refers to itself or to nothing.
func CheckMacro(name, source string, options Options) (folded string, function bool, err error) {
	panic("unwritten")
}

// RollOptions chooses where a roll's dice come from. The zero value draws them at random.
type RollOptions struct {
	Seed *uint64
	Dice []int // when not nil, the faces to use in order
}

// Roll rolls a program, once for each repeat.
func Roll(ctx context.Context, p *Program, options RollOptions) ([]Result, error) { panic("unwritten") }

// ErrNeedsSampling is what Odds returns, when it may not sample, for a question that needs it.
var ErrNeedsSampling = errors.New("calc: no exact answer within the budget")

// OddsOptions adjusts Odds.
type OddsOptions struct {
	NoSampling bool
	Sampling   SampleOptions // for the figures that cannot be exact
}

// Odds gives each figure exactly where it can, else bounded, else sampled.
func Odds(ctx context.Context, p *Program, options OddsOptions) (*Answer, error) { panic("unwritten") }

// SampleOptions adjusts sampling.
type SampleOptions struct {
	Samples int     // Limits.Samples when 0
	Seed    *uint64 // a fresh one, below 2^53, when nil
	Finish  bool    // take all the samples, however long that takes
	Workers int     // goroutines; one for each core when 0. The result does not depend on it
	// Progress, if set, is called now and then, from one goroutine at a time.
	Progress func(done, total int)
}

// Sample estimates the odds by rolling many times.
func Sample(ctx context.Context, p *Program, options SampleOptions) (*Answer, error) {
	panic("unwritten")
}

// Split gives the odds of one-point hits that each pick evenly among the targets still alive.
func Split(ctx context.Context, hits int, lives []int, limits Limits) (*SplitAnswer, error) {
	panic("unwritten")
}

// Fair tests a die from how often each face came up.
func Fair(counts []int64) (*Fairness, error) { panic("unwritten") }

// Systems lists the IDs of the game systems, "DiceBot" (none) first.
func Systems() []string { panic("unwritten") }

// Function is a function of the built-in library.
type Function struct {
	Name    string
	Params  []string
	About   map[string]string // a description by language: "en" and "ja"
	Example string
	Source  string // its defs with their comments, which run when pasted before Example
}

// Library lists the built-in library.
func Library() []Function { panic("unwritten") }

// Method is how a figure was obtained. A later one is weaker.
type Method int

// The methods.
const (
	Exact   Method = iota // a fraction, with no rounding and no cut-off
	Bounded               // at most 1e-12 of the probability is unexplored
	Sampled               // Monte Carlo, with a 95% interval
)

// String returns "exact", "bounded" or "sampled".
func (m Method) String() string { return [...]string{"exact", "bounded", "sampled"}[m] }

// Figure is a chance, a mean or a variance.
type Figure struct {
	Method Method
	// Value is the nearest float. An exact chance too near 0 or 1 for a float reads 0 or 1 here: ask Exact.
	Value float64
	// Low and High enclose the figure. Both equal Value when it is exact, or a bounded mean or variance.
	Low, High float64

	num, den *big.Int
}

// Exact returns the figure in lowest terms, or nil unless its method is Exact.
func (f Figure) Exact() *big.Rat { panic("unwritten") }

// Short is Exact if the denominator has at most so many digits, and else nil.
// It is much quicker than Exact on a long fraction.
func (f Figure) Short(digits int) *big.Rat { panic("unwritten") }

// Number is a whole number or a decimal.
type Number struct{ n int64 }

// Float returns the nearest float.
func (n Number) Float() float64 { panic("unwritten") }

// String writes the number in decimals, exactly if that takes at most 17 significant digits. It is valid JSON.
func (n Number) String() string { panic("unwritten") }
