package plan

import (
	"cmp"
	"math"
	"slices"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/core"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/value"
)

// Planner plans the views of one program, which share their nodes. It serves one goroutine,
// and is of no further use once its budget has aborted.
type Planner struct {
	source   *core.Program
	budget   *budget.Budget
	bytes    int // of the nodes
	inliner  *inliner
	bindings []core.Binding // Shared and then Steps, with their calls inlined
	given    core.Node
	needed   map[*core.Var]bool // by some view

	top          *compiler
	nodes        map[string]*Node
	whole        *core.Prim
	views        map[core.Node]*Node
	functions    map[variant]*Function
	accumulators map[*core.Function]*accumulator
	listed       map[*core.Let]bool // the named pools that are quicker to list
	staged       map[[2]int]*Node
	onlyLoops    map[*Function]bool
	drafts       int
	draftKeys    map[string]int
	constants    map[value.Value]*Node
	functionIDs  int

	// Scale is the size of the largest number written in what has been planned.
	Scale float64
}

// New starts planning a program.
func New(source *core.Program, b *budget.Budget) *Planner {
	p := &Planner{
		source: source, budget: b, inliner: newInliner(source, b), needed: map[*core.Var]bool{},
		nodes: map[string]*Node{}, views: map[core.Node]*Node{},
		functions: map[variant]*Function{}, accumulators: map[*core.Function]*accumulator{}, listed: map[*core.Let]bool{},
		onlyLoops: map[*Function]bool{}, staged: map[[2]int]*Node{}, draftKeys: map[string]int{}, constants: map[value.Value]*Node{},
	}
	p.top = p.newCompiler()
	for _, axis := range source.Axes {
		p.top.declare(axis.Var)
	}
	for _, b := range slices.Concat(source.Shared, source.Steps) {
		p.bindings = append(p.bindings, core.Binding{Var: b.Var, Value: p.inliner.expand(b.Value)})
	}
	if source.Given != nil {
		p.given = p.inliner.expand(source.Given)
	}
	var roots []core.Node
	source.Roots(func(root *core.Node) { roots = append(roots, p.inliner.expand(*root)) })
	p.needed = p.live(roots...)
	return p
}

// hold accounts for a part of the plan. It outlives the passes, whose memory the budget counts, so it has a share of its own.
func (p *Planner) hold(bytes int) {
	const share, least = 0.25, 1 << 20
	p.bytes += bytes
	if float64(p.bytes) > max(share*p.budget.Memory(), least) {
		fault.Abort(budget.ErrSpent)
	}
}

// Slots is the size of the frame that the views planned so far need. The table's variables come first.
func (p *Planner) Slots() int { return p.top.slots }

// Nodes is more than the ID of any node planned so far.
func (p *Planner) Nodes() int { return len(p.nodes) }

// live finds the bindings that the nodes need.
func (p *Planner) live(nodes ...core.Node) map[*core.Var]bool {
	live := map[*core.Var]bool{}
	note := func(n core.Node) {
		core.Contains(n, func(n core.Node) bool {
			ref, ok := n.(*core.Ref)
			if ok {
				live[ref.Var] = true
			}
			return false
		})
	}
	for _, n := range nodes {
		note(n)
	}
	for _, b := range slices.Backward(p.bindings) {
		if live[b.Var] {
			note(b.Value)
		}
	}
	return live
}

// View plans one of the program's roots, or any expression over its bindings that draws nothing.
// Where the program's condition fails, the view has no outcomes.
func (p *Planner) View(root core.Node) *Node {
	planned := p.views[root]
	if planned != nil {
		return planned
	}
	body := p.inliner.expand(root)
	roots := []core.Node{body}
	if p.given != nil {
		roots = append(roots, p.given)
	}
	// A binding that no view needs can still fail. The first view finds out.
	var unused []core.Node
	for _, b := range p.bindings {
		if len(p.views) == 0 && !p.needed[b.Var] {
			unused = append(unused, &core.Ref{Var: b.Var})
		}
	}
	live := p.live(append(roots, unused...)...)
	within := func(bindings []core.Binding, body core.Node) core.Node {
		bindings = slices.DeleteFunc(slices.Clone(bindings), func(b core.Binding) bool { return !live[b.Var] })
		if p.source.Sides != nil {
			bindings = p.nested(bindings, body)
		}
		for _, b := range slices.Backward(bindings) {
			body = &core.Let{Binding: b, Body: body}
		}
		return body
	}
	shared := len(p.source.Shared)
	body = within(p.bindings[shared:], body)
	if p.given != nil {
		body = &core.If{Cond: p.given, Then: body, Else: nothing, Span: p.source.GivenSpan}
	}
	p.views[root] = p.top.node(within(p.bindings[:shared], body))
	return p.views[root]
}

// Whole plans all that a roll does, as one list that is not meant to be evaluated.
func (p *Planner) Whole() *Node {
	if p.whole == nil {
		p.whole = &core.Prim{Op: value.MakeList}
		if source := p.source; source.Parts == nil && source.Value != nil {
			p.whole.Args = append(p.whole.Args, source.Value)
		}
		if p.source.Possible != nil {
			p.whole.Args = append(p.whole.Args, p.source.Possible.Args...)
		}
		// Each binding is listed once if no other reads it, so that it can move to its place in the list.
		read := map[*core.Var]bool{}
		for _, v := range core.Free(append([]core.Node{p.whole, cmp.Or(p.given, nothing)}, valuesOf(p.bindings)...)...) {
			read[v] = true
		}
		for _, b := range p.bindings {
			if !read[b.Var] {
				p.whole.Args = append(p.whole.Args, &core.Ref{Var: b.Var})
			}
		}
	}
	return p.View(p.whole)
}

func valuesOf(bindings []core.Binding) (values []core.Node) {
	for _, b := range bindings {
		values = append(values, b.Value)
	}
	return values
}

// nothing stands for Void in a core tree.
var nothing core.Node = &core.Fail{}

// Decision plans the function of a decision, and returns it with the arguments that it still takes.
func (p *Planner) Decision(f *core.Function, args []value.Value) (*Function, []value.Value) {
	s := p.accumulatorOf(f)
	if s == nil || slices.ContainsFunc(s.places(f), func(i int) bool { return !args[i].IsAmount() }) {
		return p.function(variant{source: f}), args
	}
	var state []value.Value
	for _, i := range s.state(f) {
		state = append(state, args[i])
	}
	return p.function(variant{f, s, false}), state
}

// Magnitude is the size of the largest number in a value, or its number of items if that is larger.
func Magnitude(v value.Value) float64 {
	switch {
	case v.IsNumber():
		return math.Abs(v.Float())
	case v.Kind == value.Interval:
		low := math.Abs(v.Bounds().Low)
		high := math.Abs(v.Bounds().High)
		least := min(low, high)
		if !math.IsInf(least, 0) {
			return least
		}
	case v.Kind == value.Pool || v.Kind == value.List:
		largest := float64(v.Size())
		for _, item := range v.Items() {
			largest = max(largest, Magnitude(item))
		}
		return largest
	}
	return 0
}
