package chain

import (
	"math/big"
	"slices"

	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/fault"
)

// worth is what a decision needs to know of a result.
type worth struct {
	mass, mean *big.Rat // the mean is not divided by the mass
	rough      bool     // the mean is only bounded
	endless    bool     // every way of choosing may go on for ever
}

var certain = big.NewRat(1, 1)

// decide makes the decisions, and all those beneath them, from the means alone.
func (g *Graph) decide(decisions []*State) {
	components := g.components(decisions, func(s *State) []Form {
		if s.worth != nil || s.result != nil {
			return nil
		}
		return s.options
	})
	for _, members := range components {
		if slices.ContainsFunc(members, func(s *State) bool { return s.Partial }) {
			g.solve(members[0])
			continue
		}
		leave := enter(members)
		newGame(g, members).play()
		leave()
		g.Hold(float64(200 * len(members)))
	}
}

func (g *Graph) worthOf(s *State) *worth {
	if s.worth == nil {
		if s.result == nil {
			g.solve(s)
		}
		s.worth = g.appraise(s.result)
	}
	return s.worth
}

func (g *Graph) appraise(d *dist.Dist) *worth {
	if !d.Numeric() {
		fault.Abort(fault.New(fault.LabelDecision))
	}
	w := &worth{mass: d.Mass().Rat()}
	if m := g.Moments(d); m != nil {
		w.mean = m.First
	} else if w.mean, w.rough = g.NearMoments(d).First, true; w.mean == nil {
		fault.Abort(ErrUndecided)
	}
	return w
}

// move is an alternative, with all that lies outside its component put in.
type move struct {
	index int
	gain  *big.Rat
	ways  []way
	exits bool // it may end with no member called
	rough bool
}

type way struct {
	chance *big.Rat
	links  []link
}

// game is one component and the moves of its members.
type game struct {
	*Graph
	members []*State
	moves   [][]*move
	goal    Goal
	rough   bool
}

func newGame(g *Graph, members []*State) *game {
	m := &game{Graph: g, members: members, moves: make([][]*move, len(members))}
	for i, s := range members {
		if len(s.options) > 1 {
			if m.goal == -s.Goal {
				fault.Abort(fault.New(fault.MixedDecisions))
			}
			m.goal = s.Goal
		}
		for index, form := range s.options {
			if option := m.move(form); option != nil {
				option.index, m.moves[i], m.rough = index, append(m.moves[i], option), m.rough || option.rough
			}
		}
	}
	return m
}

// move returns nil for an alternative that may never end.
func (m *game) move(form Form) *move {
	option := &move{gain: new(big.Rat)}
	for _, t := range form {
		own := &worth{mean: new(big.Rat)}
		if t.isTailCall() {
			own.mass = t.chance.Rat()
		} else {
			own = m.appraise(t.added)
		}
		var inside []link
		for _, l := range t.links {
			if l.isMember() {
				inside = append(inside, l)
				continue
			}
			other := m.worthOf(l.State)
			if other.endless {
				return nil
			}
			own.join(other, l.negated)
		}
		m.Spend(3 * ratSteps(option.gain.Add(option.gain, own.mean)))
		if option.rough = option.rough || own.rough; inside == nil {
			option.exits = true
		} else {
			option.ways = append(option.ways, way{own.mass, inside})
		}
	}
	return option
}

// join adds an independent result, or subtracts it.
func (w *worth) join(other *worth, negated bool) {
	mean := product(w.mass, other.mean)
	if negated {
		mean.Neg(mean)
	}
	if other.mass != certain {
		w.mass, w.mean = product(w.mass, other.mass), product(w.mean, other.mass)
	}
	if w.mean.Sign() != 0 {
		mean.Add(mean, w.mean)
	}
	w.mean, w.rough = mean, w.rough || other.rough
}

func (o *move) mean(means []*big.Rat) *big.Rat {
	mean := o.gain
	for _, w := range o.ways {
		for _, l := range w.links {
			if l.negated {
				mean = new(big.Rat).Sub(mean, product(w.chance, means[l.member]))
			} else {
				mean = sum(mean, product(w.chance, means[l.member]))
			}
		}
	}
	return mean
}
