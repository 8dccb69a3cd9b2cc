package calc

// Result is one roll of a program.
type Result struct {
	// Value is the number rolled, or the left side of the main comparison. It is nil when there is none.
	Value *Number
	// Verdict is a label, a game system's word in Japanese, or for vs "win", "tie" or "lose".
	Verdict string
	// Ruled is set when Verdict is a game system's word, and so has a translation.
	Ruled bool

	Success, Failure, Critical, Fumble bool

	Sides    []Number // for vs, each side's total
	Possible []Number // for 2of5d6 with no comparison, the totals that can be made
	Attempts int      // for given, how many rolls it took; Steps are those of the last

	Draws []Draw // every die, in the order drawn
	Steps []Step // what happened, in order
	// StepsCut counts the steps after Steps that were not recorded, in a very long roll.
	StepsCut int
}

// Draw is one die as it fell. A listed face is given by its position.
type Draw struct{ Face, Sides int }

// StepKind is the sort of thing that a Step records.
type StepKind int

// The kinds of step.
const (
	StepDice     StepKind = iota // Text is the term; each round of a game system's command is one step
	StepLet                      // Text is the name, for a let whose value is not simply the dice before it
	StepCall                     // Text is the call with its arguments' values; there is no Value
	StepChance                   // Text is a chance or a uniform, with its arguments' values
	StepDecision                 // Text is "best" or "worst"; Value is the alternative taken, as written
	StepDetail                   // Text is a game system's term: "sum", "reading", "rating" or "target"
)

// Step is one event of a roll.
type Step struct {
	Kind  StepKind
	Depth int    // how many calls deep
	Text  string // see StepKind
	Tag   string // the user's [tag]
	Value string // what it came to; may be a label, which is the user's text
	Dice  []Die  // for StepDice, in the order drawn
}

// Die is one die of a Step.
type Die struct {
	Value string   // what it counts as; may be a label
	Parts []string // the faces that were added into it by !!, or the face that min or max changed
	Round int      // 0 for the first throw; 1 and up for the dice that a command such as 3R6 adds

	Dropped  bool // by a keep or a drop
	Rerolled bool // replaced by the next die
	Exploded bool // it brought another roll
	Hit      bool // counted as a success, or one of the dice that make a KofP
	Miss     bool // counted against
	Highest  bool // on its die's highest face
	Lowest   bool // on its die's lowest face
}
