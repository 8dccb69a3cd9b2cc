// Package chain solves recursion. Each call with its arguments is a state, whose result is a
// Form in the results of other states. The states are solved in order of their strongly
// connected components, so that there is linear algebra only inside a loop.
package chain

import (
	"errors"

	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/fault"
)

var (
	// ErrTangled aborts when a state's result is needed whole, to work out that same state.
	ErrTangled = errors.New("chain: a result is not linear in itself")
	// ErrUndecided aborts when the means that a decision compares cannot be told.
	ErrUndecided = errors.New("chain: a decision has no exact means")
)

// Goal is what a state chooses for.
type Goal int8

// The goals. Each is the sign of an improvement.
const (
	NoChoice Goal = 0
	Best     Goal = 1
	Worst    Goal = -1
)

// State is one call.
type State struct {
	// Expand gives the form, or for a decision one for each alternative. It may solve other states.
	Expand func() []Form
	Goal   Goal
	// Partial marks a result that is only a part of a distribution. No decision may lie beneath it.
	Partial bool

	id        int
	options   []Form
	expanding bool
	choice    int
	worth     *worth // once a decision has needed it
	result    *dist.Dist
	readers   int // links to it from the states that wait to be solved

	stamp, index, low, member int
}

func (s *State) form() Form { return s.options[s.choice] }

// Graph holds the states of one pass. It is of no further use once it has aborted.
type Graph struct {
	*dist.Work
	// Rounding keeps weights short, at the price of results that are only bounded.
	Rounding bool
	// Shallowest expands each state at the least depth at which it is called. Otherwise the
	// search goes deep first, which soon shows up a recursion that has no end of states.
	Shallowest bool

	states, stamp int
}

// Add enters a state.
func (g *Graph) Add(s *State) *State {
	const stateBytes = 400
	g.Hold(stateBytes)
	g.states++
	s.id, s.member = g.states, -1
	return s
}

// Solve returns a state's result.
func (g *Graph) Solve(root *State) *dist.Dist {
	if root.result == nil {
		g.decide(g.explore(root))
		g.solve(root)
	}
	return root.result
}

// Choice returns the alternative that a decision takes.
func (g *Graph) Choice(s *State) int {
	if s.worth == nil {
		g.decide(g.explore(s))
	}
	if s.worth.endless {
		fault.Abort(fault.New(fault.NeverEnds))
	}
	return s.choice
}

// explore expands all that a state can reach, and returns the decisions that are still to be made.
func (g *Graph) explore(root *State) (decisions []*State) {
	g.stamp++
	stamp := g.stamp
	for waiting := []*State{root}; len(waiting) > 0; {
		var s *State
		if g.Shallowest {
			s, waiting = waiting[0], waiting[1:]
		} else {
			s, waiting = waiting[len(waiting)-1], waiting[:len(waiting)-1]
		}
		switch {
		case s.expanding:
			fault.Abort(ErrTangled)
		case s.stamp == stamp || s.result != nil || s.worth != nil:
			continue
		case s.options == nil:
			s.expanding = true
			s.options, s.Expand = s.Expand(), nil
			s.expanding = false
			for _, form := range s.options {
				g.Hold(form.bytes())
			}
		}
		if s.stamp = stamp; s.Goal != NoChoice {
			decisions = append(decisions, s)
		}
		waiting = appendLinked(waiting, s.options...)
	}
	return decisions
}

func appendLinked(states []*State, forms ...Form) []*State {
	for _, form := range forms {
		for _, t := range form {
			for _, l := range t.links {
				states = append(states, l.State)
			}
		}
	}
	return states
}

// components lists the strongly connected components beneath the roots, each after those that it
// needs, by Tarjan's method. forms gives what a state leads to, and is nil for one that is done.
func (g *Graph) components(roots []*State, forms func(*State) []Form) (all [][]*State) {
	type visit struct {
		*State
		rest int // where its successors start
	}
	const finished = -1
	g.stamp++
	var path []visit
	var open []*State
	count := 0
	for waiting := roots; len(waiting) > 0 || len(path) > 0; {
		g.Spend(30)
		var s *State
		if top := len(path) - 1; top >= 0 && len(waiting) == path[top].rest {
			s, path = path[top].State, path[:top]
			if s.low == s.index {
				first := len(open) - 1
				for open[first] != s {
					first--
				}
				all, open = append(all, append([]*State(nil), open[first:]...)), open[:first]
				for _, member := range all[len(all)-1] {
					member.index = finished
				}
			}
		} else if s, waiting = waiting[len(waiting)-1], waiting[:len(waiting)-1]; s.stamp != g.stamp {
			if next := forms(s); next != nil {
				count++
				s.stamp, s.index, s.low = g.stamp, count, count
				path, open = append(path, visit{s, len(waiting)}), append(open, s)
				waiting = appendLinked(waiting, next...)
			}
			continue
		}
		if len(path) > 0 && s.index != finished {
			parent := path[len(path)-1]
			parent.low = min(parent.low, s.low)
		}
	}
	return all
}

// solve works out the results beneath a state whose decisions have been made.
func (g *Graph) solve(root *State) {
	components := g.components([]*State{root}, func(s *State) []Form {
		if s.result != nil {
			return nil
		}
		if s.worth != nil && s.worth.endless {
			fault.Abort(fault.New(fault.NeverEnds))
		}
		return s.options[s.choice : s.choice+1]
	})
	var linked []*State
	for _, members := range components {
		for _, s := range members {
			linked = appendLinked(linked[:0], s.form())
			for _, needed := range linked {
				needed.readers++
			}
		}
	}
	root.readers++
	for _, members := range components {
		for i, d := range g.solveComponent(members) {
			if g.Rounding || d.Open() && g.Pressed() {
				d = g.Rounded(d)
			}
			g.Hold(d.Bytes())
			members[i].result = d
		}
		for _, s := range members {
			linked = appendLinked(linked[:0], s.form())
			for _, needed := range linked {
				g.release(needed)
			}
		}
	}
	root.readers--
}

// release lets go of a large result once the last state that needs it is solved, if memory is getting short.
func (g *Graph) release(s *State) {
	const large, plenty = 4 << 10, 32 << 20
	if s.readers--; s.readers == 0 && g.Held() > plenty && s.result.Bytes() > large {
		g.Release(s.result.Bytes())
		s.result = nil
	}
}

// enter numbers the members of a component, until the function that it returns is called.
func enter(members []*State) (leave func()) {
	for i, s := range members {
		s.member = i
	}
	return func() {
		for _, s := range members {
			s.member = -1
		}
	}
}

func (s *State) isMember() bool { return s.member >= 0 }

func (g *Graph) solveComponent(members []*State) []*dist.Dist {
	defer enter(members)()
	l := loop{Work: g.Work, members: members}
	looped := false
	for _, s := range members {
		exits, terms := g.substitute(s.form())
		l.exits, l.terms, looped = append(l.exits, exits), append(l.terms, terms), looped || terms != nil
	}
	if !looped {
		return l.exits
	}
	return l.solve()
}

// substitute puts in the results that are known. It returns the outcomes that need no member, and the terms that do.
func (g *Graph) substitute(form Form) (exits *dist.Dist, inside Form) {
	m := g.NewMixer()
	for _, t := range form {
		if t.isTailCall() {
			if t.links[0].isMember() {
				inside = append(inside, t)
			} else {
				m.Add(t.links[0].result, t.chance)
			}
			continue
		}
		rest := term{added: t.added}
		for _, l := range t.links {
			if l.isMember() {
				rest.links = append(rest.links, l)
			} else {
				rest.added = g.Binary(l.op(), rest.added, l.result)
			}
		}
		if rest.links == nil {
			m.Add(rest.added, dist.Certain)
		} else if rest.added.Len() > 0 {
			inside = append(inside, rest)
		}
	}
	return m.Dist(), inside
}
