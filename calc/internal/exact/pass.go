package exact

import (
	"cmp"

	"saikoro/calc/internal/chain"
	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/plan"
	"saikoro/calc/internal/tabled"
	"saikoro/calc/internal/value"
	"saikoro/dicelang"
	"saikoro/dicelang/ast"
)

// frame holds the values of a function's slots.
type frame []value.Value

// bind sets the slots of a Let, a Guess or an Unpack.
func (f frame) bind(n *plan.Node, v value.Value) {
	for i, slot := range n.Slots {
		f[slot] = v
		if n.Kind == plan.Unpack && !v.IsOpen() {
			f[slot] = v.Items()[i]
		}
	}
}

// setting is how a pass trades exactness for an answer.
type setting struct {
	dist.Truncation
	momentsOnly bool
	// ignoresGrowth goes on past the point at which the states seem to have no end.
	ignoresGrowth bool
	// depth, when above 0, is how many calls deep recursion is followed.
	depth int
	// unrolled makes a call at each depth a state of its own, so that there are no loops to solve.
	unrolled    bool
	assumesTies bool
	// iterates solves a large loop of tail calls by iteration, which is only bounded.
	iterates bool
}

// isPlain reports whether the setting gives nothing up but what lies past its truncation.
func (s setting) isPlain() bool {
	return s == setting{Truncation: s.Truncation, assumesTies: s.assumesTies}
}

// pass is what has been worked out under one setting. It is of no further use once it has aborted.
type pass struct {
	*Engine
	*dist.Work
	setting   setting
	graph     chain.Graph
	states    map[string]*chain.State
	tables    *tabled.Evaluator // once needed
	revealing revealing
	markov    *markovChain // once needed
	caller    *caller      // the state being expanded
	nesting   int          // of solves inside expansions
	// byChance is set while the expansion is at a place that the call does not surely reach.
	byChance bool

	memos    []memo
	results  map[operation]*dist.Dist
	memoized float64  // bytes
	pending  []string // the memo entries being worked out
	key      []byte
	dice     map[[2]int64]*dist.Dist

	span      ast.Span // the last place that the user typed
	firstCall ast.Span // the last call that was made from outside any function
	loops     []loop
	deferred  []error
	scratch   []value.Value
}

func (e *Engine) newPass(s setting) *pass {
	w := &dist.Work{Budget: e.budget, Truncation: s.Truncation, MomentsOnly: s.momentsOnly}
	return &pass{
		Engine: e, Work: w, setting: s, graph: chain.Graph{Work: w, RoundsWeights: s.depth > 0, BreadthFirst: s.depth > 0, AssumesTies: s.assumesTies},
		states: map[string]*chain.State{}, dice: map[[2]int64]*dist.Dist{},
	}
}

// catch runs work, and reports whether it was refused for a reason of that kind. The pass can then go on.
func (p *pass) catch(kind dicelang.Kind, work func()) (caught bool) {
	pending := len(p.pending)
	loops := p.loops
	scratch := len(p.scratch)
	caller := p.caller
	nesting := p.nesting
	byChance := p.byChance
	err := fault.Catch(work)
	if err == nil || !fault.Is(err, kind) {
		check(err)
		return false
	}
	p.pending, p.loops, p.scratch, p.caller, p.nesting = p.pending[:pending], loops, p.scratch[:scratch], caller, nesting
	p.byChance = byChance
	return true
}

// placeInHand is the call that is being solved, if there is one, and else the latest place.
func (p *pass) placeInHand() ast.Span {
	if p.caller != nil || len(p.states) > manyStates {
		return cmp.Or(p.firstCall, p.span)
	}
	return p.span
}

// at notes where an error would be.
func (p *pass) at(span ast.Span) {
	if span != (ast.Span{}) {
		p.span = span
	}
}

func check(err error) {
	if err != nil {
		fault.Abort(err)
	}
}
