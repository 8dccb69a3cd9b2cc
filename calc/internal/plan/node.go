package plan

import (
	"encoding/binary"
	"slices"

	"saikoro/calc/internal/chain"
	"saikoro/calc/internal/core"
	"saikoro/calc/internal/pool"
	"saikoro/calc/internal/value"
	"saikoro/dicelang/ast"
)

// Kind is what a node does.
type Kind uint8

// The kinds of node, with what they use.
const (
	Const       Kind = iota // Value
	Ref                     // Slots[0]
	Answer                  // Slots[0], set by an Unpack; Args are evaluated only for their errors
	Let                     // Args[0] into Slots[0], then Args[1]
	Unpack                  // the answers of the Joint Args[0] into Slots, then Args[1]
	Check                   // Args[0] only for its errors, then Args[1]
	If                      // Args
	Tentative               // Args[0], or none if that fails, or unknown if it is open
	Same                    // whether both Args are the very same value
	IsNumber                // whether Args[0] is a number, and not a truth
	Prim                    // Op, Test and Args
	Call                    // Function and Args
	Chance                  // Args
	Uniform                 // Args
	Fail                    // Err
	Void                    // has no outcomes
	Both                    // the outcomes of both Args, which are parts of one distribution
	Guess                   // Args[1] in full, for each value that Args[0] can take into Slots[0]
	Score                   // Terms[0]
	Ask                     // Queries[0] of Terms
	Joint                   // Queries of Terms
	ForEach                 // a decision's alternative Args[1], for each item of Args[0] into Slots[0]
	Occurrences             // each item's chance of being in the list Args[0]

	unfinished // a draft, which no plan holds
)

// Node is an expression. Equal nodes are one node, and each evaluation of it is independent of any other.
type Node struct {
	Kind     Kind
	Op, Test value.Op
	Value    value.Value
	Slots    []int
	Args     []*Node
	Function *Function
	Guard    *Guard       // of a Let in a staged call
	Classes  core.Classes // of a Let whose body only compares its whole numbers with constants
	// Scores are, for a Call that takes accumulators out, what each is given. With Carries, that is beside what the caller's
	// own were given. The sum round the call evaluates them, and only advice reads them here.
	Scores  []*Node
	Carries bool
	Err     error
	Span    ast.Span

	// With Terms, Args are the operands of each in turn, and then those of the Queries.
	// The last Optional of them may fail unnoticed: an Answer that needs one evaluates it again.
	Terms    []*Term
	Queries  []*pool.Query
	Mappings []*Mapping // of the Queries, which are pure
	Optional int
	// Symmetric, when above 0, is one more than the place in Args of a pool whose faces may be renamed. See symmetry.go.
	Symmetric int

	ID    int
	Free  []int // the slots that it reads, ascending
	Pure  bool  // it has no chance and no call
	Calls bool
	// Decides marks a node that may lead to a decision.
	Decides bool
	// Linear marks dice that are only added, kept and compared for the larger. Their rare outcomes lie just past their common ones.
	Linear bool
	// Safe marks a node that is plainly never refused.
	Safe bool

	size  int
	draft *draft
}

// Term is a dice term, or some other source of a pool.
type Term struct {
	*core.Dice
	Source Source
	After  []int // for a hand, the terms of the same node whose cards are gone from its deck
	// Mappings are what then becomes of each die, in turn. The term has no stages.
	Mappings []*Mapping
	Operands []*Node   // in the order of core.Dice.Operands
	Faces    [][]*Node // by group and face; nil for a range
}

// Source is where the dice of a term come from.
type Source uint8

// The sources. All but Rolled have a core.Dice with nothing in it.
const (
	Rolled Source = iota
	Drawn         // a hand: the operands are its size and its deck
	Given         // the one operand is the pool
)

// Mapping is a function of one die, which is the first of the slots of its frame.
type Mapping struct {
	Body  *Node
	Slots int
}

// Function is what a Call calls.
type Function struct {
	ID      int
	Params  []int // the slots of its arguments
	Slots   int
	Bodies  []*Node // one, or a decision's alternatives
	Goal    chain.Goal
	Partial bool
	Guards  []*Guard // by argument; nil for one that has none

	Decides bool // it may lead to a decision
	// Deterministic marks one that meets no chance and no decision.
	Deterministic bool
	// Classes are, for a decision, those of each argument. Arguments that are alike make one state, and so one choice.
	Classes []core.Classes
	// Source is what it was planned from. It is nil for a part of another function.
	Source *core.Function
	// Known gives, for each parameter of Source, its argument here. For the i-th accumulator it is -1-i.
	Known []int

	planned bool
}

// add finishes a node, or returns its equal.
func (p *Planner) add(n *Node) *Node {
	n.Pure, n.Calls, n.size = n.Kind <= Prim || n.Kind == Fail, n.Kind == Call, 1
	n.Linear = n.Kind == Const || n.Kind == Ref || n.Kind == Score || n.Kind == Ask || n.Kind == Prim && isLinear(n.Op) ||
		n.Kind == Call && n.Function.isLinear()
	n.Decides = n.Kind == Call && n.Function.Decides
	n.Safe = n.Kind == Const || n.Kind == Ref || isPlainDice(n)
	key := append(make([]byte, 0, 64), byte(n.Kind), byte(n.Op), byte(n.Test))
	key = appendInts(n.Value.AppendKey(key), n.Slots...)
	include := func(child *Node) {
		key = appendInts(key, child.ID)
		n.Linear = n.Linear && child.Linear
		n.Pure = n.Pure && child.Pure
		n.Calls = n.Calls || child.Calls
		n.Decides = n.Decides || child.Decides
		n.size = min(n.size+child.size, 1<<20)
	}
	key = appendInts(key, len(n.Args), n.Optional, bit(n.Guard != nil))
	for _, arg := range n.Args {
		include(arg)
		n.Free = append(n.Free, arg.Free...)
	}
	for _, t := range n.Terms {
		key = t.appendShape(key)
		for _, face := range slices.Concat(t.Faces...) {
			if face != nil {
				include(face)
				n.Free = append(n.Free, face.Free...)
			}
		}
		for _, mapping := range t.Mappings {
			include(mapping.Body)
			n.Linear = false
		}
	}
	for _, mapping := range n.Mappings {
		include(mapping.Body)
		n.Linear = false
	}
	for _, q := range n.Queries {
		key = appendQuery(key, q)
	}
	switch n.Kind {
	case Ref, Answer:
		n.Free = append(n.Free, n.Slots[0])
	case Let, Unpack, Guess, ForEach:
		n.Free = slices.DeleteFunc(n.Free, func(slot int) bool { return slices.Contains(n.Slots, slot) })
	case Call:
		key = appendInts(key, n.Function.ID, bit(n.Carries))
		for _, score := range n.Scores {
			key = appendInts(key, score.ID)
		}
	case Fail:
		key = appendInts(key, len(p.nodes))
	}
	p.budget.Spend(400 + 5*len(key) + 30*len(n.Free))
	equal := p.nodes[string(key)]
	if equal != nil {
		return equal
	}
	slices.Sort(n.Free)
	n.ID, n.Free = len(p.nodes), slices.Compact(n.Free)
	p.nodes[string(key)] = n
	p.hold(400 + len(key) + 8*len(n.Free))
	return n
}

// Representatives replaces each argument of a decision by the one that stands for its class.
func (f *Function) Representatives(args []value.Value) []value.Value {
	if !slices.ContainsFunc(f.Classes, func(c core.Classes) bool { return c != nil }) {
		return args
	}
	merged := make([]value.Value, len(args))
	for i, arg := range args {
		merged[i] = f.Classes[i].Representative(arg)
	}
	return merged
}

// isLinear is false of a function that recurs, which is not yet planned when it calls itself.
func (f *Function) isLinear() bool {
	return f.planned && !slices.ContainsFunc(f.Bodies, func(body *Node) bool { return !body.Linear })
}

func isLinear(op value.Op) bool {
	return op == value.Add || op == value.Subtract || op == value.Max || op == value.Min || op == value.Total || op == value.Sum
}

// appendInts marks where the numbers end.
func appendInts(key []byte, numbers ...int) []byte {
	key = binary.AppendUvarint(key, uint64(len(numbers)))
	for _, n := range numbers {
		key = binary.AppendVarint(key, int64(n))
	}
	return key
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (t *Term) appendShape(key []byte) []byte {
	key = appendInts(appendInts(key, int(t.Source), len(t.Mappings), len(t.Groups), len(t.Stages), len(t.Tallies)), t.After...)
	key = appendInts(t.Blank.AppendKey(key), bit(t.Classes != nil), len(t.Classes))
	for _, cut := range t.Classes {
		key = binary.AppendVarint(key, cut)
	}
	for _, g := range t.Groups {
		key = appendInts(key, len(g.Faces))
		for _, face := range g.Faces {
			key = append(key, byte(bit(face.To != nil)+2*bit(face.Copies != nil)))
		}
	}
	for _, s := range t.Stages {
		key = appendInts(key, int(s.Kind), int(s.Test), bit(s.Arg != nil), bit(s.Bare))
	}
	for _, tally := range t.Tallies {
		key = appendInts(key, int(tally.Test), int(tally.Points))
	}
	return key
}

func appendQuery(key []byte, q *pool.Query) []byte {
	key = appendInts(appendInts(key, int(q.Op), int(q.Test), int(q.Leaf), q.Source, q.Against, bit(q.Capped), bit(q.Pattern), len(q.Pools)), q.Operands...)
	for _, p := range q.Pools {
		key = appendQuery(key, p)
	}
	return key
}
