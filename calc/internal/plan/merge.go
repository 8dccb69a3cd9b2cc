package plan

import (
	"slices"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/core"
	"saikoro/calc/internal/value"
)

// A program often cannot tell some faces of a pool apart. In
//
//	def hits(p) = count(p, >=6) + count(p, =10); let p = 6d10; best(hits(p), hits(join(highest(p, 3), 3d10)))
//
// a die matters only as 1–5, 6–9 or 10. With one face for each of those classes, p falls in 28 ways and not 5,005.
//
// To find the classes, follow where faces go. Some operations pass faces on, and give like results for pools whose
// dice are alike class by class: join, only, highest, lowest, max, min, at, and taking out of a pool a part of that very pool.
// Places between which faces pass are put in one set. Comparing a face with a constant cuts the set's classes at that
// constant. Any other use, such as a sum, sees every face, and the set is then left alone.
//
// Every use in a set that is left gives the same result for any two values that are alike. So a value may be swapped for
// one that is like it, anywhere in the set, and the odds do not change.

// faceSet is places between which faces pass. It is a node of a union-find forest. The nil set has none.
type faceSet struct {
	parent  *faceSet
	cuts    []int64
	seen    bool // some use tells all faces apart
	hasDice bool
}

func (s *faceSet) root() *faceSet {
	for s != nil && s.parent != nil {
		if s.parent.parent != nil {
			s.parent = s.parent.parent
		}
		s = s.parent
	}
	return s
}

func (s *faceSet) join(other *faceSet) *faceSet {
	s, other = s.root(), other.root()
	switch {
	case s == nil:
		return other
	case other != nil && other != s:
		other.parent, s.cuts = s, append(s.cuts, other.cuts...)
		s.seen, s.hasDice = s.seen || other.seen, s.hasDice || other.hasDice
	}
	return s
}

func (s *faceSet) see() {
	if s != nil {
		s.root().seen = true
	}
}

func (s *faceSet) classes() core.Classes {
	s = s.root()
	if s == nil || s.seen || !s.hasDice {
		return nil
	}
	slices.Sort(s.cuts)
	s.cuts = slices.Compact(s.cuts)
	return append(core.Classes{}, s.cuts...)
}

// merger finds the classes of a program's pools.
type merger struct {
	budget  *budget.Budget
	vars    map[*core.Var]*faceSet
	results map[*core.Function]*faceSet
	pools   map[core.Node]*faceSet    // the dice and the hands that may be merged
	given   map[*core.Var][]core.Node // all that a variable is bound to; for one of a ForEach, its Values
	isLocal map[*core.Var]bool        // it is no parameter, so what it is bound to belongs to the same call
}

func newMerger(source *core.Program, b *budget.Budget) *merger {
	m := &merger{budget: b}
	if !source.Contains(isPoolSource) {
		return m
	}
	m.vars, m.results, m.pools = map[*core.Var]*faceSet{}, map[*core.Function]*faceSet{}, map[core.Node]*faceSet{}
	m.noteBindings(source)
	for _, binding := range slices.Concat(source.Shared, source.Steps) {
		setOf(m.vars, binding.Var).join(m.visit(binding.Value))
	}
	source.Roots(func(root *core.Node) { m.visit(*root).see() })
	for _, f := range source.Functions {
		setOf(m.results, f).join(m.visit(f.Body))
	}
	return m
}

func isPoolSource(n core.Node) bool {
	dice, rolled := n.(*core.Dice)
	_, drawn := n.(*core.Hand)
	return drawn || rolled && !dice.Total && dice.Tallies == nil && !slices.ContainsFunc(dice.Stages, func(s core.Stage) bool { return !s.Kind.Selects() })
}

func setOf[K comparable](sets map[K]*faceSet, key K) *faceSet {
	if sets[key] == nil {
		sets[key] = &faceSet{}
	}
	return sets[key]
}

func (m *merger) noteBindings(source *core.Program) {
	m.given, m.isLocal = map[*core.Var][]core.Node{}, map[*core.Var]bool{}
	note := func(v *core.Var, n core.Node) { m.given[v] = append(m.given[v], n) }
	for _, axis := range source.Axes {
		for _, v := range axis.Values {
			note(axis.Var, &core.Const{Value: v})
		}
	}
	for _, binding := range slices.Concat(source.Shared, source.Steps) {
		note(binding.Var, binding.Value)
		m.isLocal[binding.Var] = true
	}
	source.Contains(func(n core.Node) bool {
		m.budget.Spend(30)
		switch n := n.(type) {
		case *core.Let:
			note(n.Var, n.Value)
			m.isLocal[n.Var] = true
		case *core.ForEach:
			note(n.Var, n.Values)
			m.isLocal[n.Var] = true
		case *core.Call:
			for i, arg := range n.Args {
				note(n.Function.Params[i], arg)
			}
		}
		return false
	})
}

// visit returns the set of a node's value.
func (m *merger) visit(n core.Node) *faceSet {
	m.budget.Spend(100)
	switch n := n.(type) {
	case *core.Ref:
		return setOf(m.vars, n.Var)
	case *core.Show:
		return m.visit(n.X)
	case *core.Let:
		setOf(m.vars, n.Var).join(m.visit(n.Value))
		return m.visit(n.Body)
	case *core.ForEach:
		setOf(m.vars, n.Var).join(m.visit(n.Values))
		return m.visit(n.Body)
	case *core.If:
		m.visit(n.Cond).see()
		return m.visit(n.Then).join(m.visit(n.Else))
	case *core.Call:
		for i, arg := range n.Args {
			setOf(m.vars, n.Function.Params[i]).join(m.visit(arg))
		}
		return setOf(m.results, n.Function)
	case *core.Prim:
		return m.prim(n)
	case *core.Hand:
		m.visit(n.Count).see()
		m.pools[n] = (&faceSet{hasDice: true}).join(m.visit(n.Deck))
		return m.pools[n]
	}
	core.Children(n, func(child *core.Node) { m.visit(*child).see() })
	if isPoolSource(n) {
		m.pools[n] = &faceSet{hasDice: true}
	}
	return m.pools[n]
}

func (m *merger) prim(n *core.Prim) *faceSet {
	args := make([]*faceSet, len(n.Args))
	for i, arg := range n.Args {
		args[i] = m.visit(arg)
	}
	passed, rest := (*faceSet)(nil), args
	switch {
	case n.Op == value.Len:
		return nil
	case n.Op == value.Count && m.cut(args[0], n.Test, n.Args[1]), n.Op.IsComparison() && m.cut(args[0], n.Op, n.Args[1]):
		rest = args[1:]
	case n.Op.IsComparison() && m.cut(args[1], n.Op.Mirrored(), n.Args[0]):
		rest = args[:1]
	case n.Op == value.Only && m.cut(args[0], n.Test, n.Args[1]),
		slices.Contains([]value.Op{value.Highest, value.Lowest, value.MaxOf, value.MinOf, value.Subsets}, n.Op),
		n.Op == value.At && m.holdsNumbers(n.Args[0]):
		passed, rest = args[0], args[1:]
	case n.Op == value.Union || n.Op == value.Max || n.Op == value.Min, n.Op == value.Without && m.isPartOf(n.Args[1], n.Args[0]):
		for _, arg := range args {
			passed = passed.join(arg)
		}
		rest = nil
	}
	for _, arg := range rest {
		arg.see()
	}
	return passed
}

// holdsNumbers reports whether n is plainly numbered dice. at may add up the dice of any other pool.
func (m *merger) holdsNumbers(n core.Node) bool {
	if ref, named := n.(*core.Ref); named && len(m.given[ref.Var]) == 1 {
		n = m.given[ref.Var][0]
	}
	dice, rolled := n.(*core.Dice)
	return rolled && dice.Groups[0].Faces == nil
}

// cut notes that a set's faces are compared with an operand, and reports whether that is always one of some whole constants.
func (m *merger) cut(s *faceSet, test value.Op, operand core.Node) bool {
	var cuts []int64
	visited := map[*core.Var]bool{}
	var isConstant func(n core.Node) bool
	isConstant = func(n core.Node) bool {
		m.budget.Spend(50)
		if ref, named := n.(*core.Ref); named {
			before := visited[ref.Var]
			visited[ref.Var] = true
			return before || m.given[ref.Var] != nil && !slices.ContainsFunc(m.given[ref.Var], func(n core.Node) bool { return !isConstant(n) })
		}
		v, fixed := core.Constant(n)
		cuts = append(cuts, core.Cuts(test, v.N)...)
		return fixed && v.Kind == value.Whole
	}
	if !isConstant(operand) {
		return false
	}
	s.join(&faceSet{cuts: cuts})
	return true
}

// isPartOf reports whether n is plainly some of the dice of a named pool.
func (m *merger) isPartOf(n, whole core.Node) bool {
	pool, named := whole.(*core.Ref)
	if !named {
		return false
	}
	for range 10 { // steps back towards the pool
		switch part := n.(type) {
		case *core.Prim:
			if !slices.Contains([]value.Op{value.Highest, value.Lowest, value.Only, value.Without, value.Subsets}, part.Op) {
				return false
			}
			n = part.Args[0]
		case *core.Ref:
			if part.Var == pool.Var {
				return true
			}
			if !m.isLocal[part.Var] {
				return false
			}
			n = m.given[part.Var][0]
		default:
			return false
		}
	}
	return false
}

// ClassesOf returns those of a variable's values, or nil if they are not merged.
func (p *Planner) ClassesOf(v *core.Var) core.Classes { return p.inliner.merger.vars[v].classes() }
