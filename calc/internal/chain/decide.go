package chain

import (
	"math"
	"math/big"
	"slices"

	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/fault"
)

// worth is what a decision needs to know of a result.
type worth struct {
	mass, mean *big.Rat // the mean is not divided by the mass
	doubt      float64  // the chance of outcomes that the mean leaves out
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
	} else if w.mean, w.doubt = g.NearMoments(d).First, max(d.OpenMass().Float(), math.SmallestNonzeroFloat64); w.mean == nil {
		w.mean, w.doubt = new(big.Rat), max(d.Mass().Float(), w.doubt)
	}
	return w
}

// move is an alternative, with all that lies outside its component put in.
type move struct {
	index int
	gain  *big.Rat
	ways  []way
	calls float64 // to members, expected
	exits bool    // it may end with no member called
	doubt float64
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
	doubt   float64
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
				option.index, m.moves[i], m.doubt = index, append(m.moves[i], option), max(m.doubt, option.doubt)
			}
		}
	}
	return m
}

// move returns nil for an alternative that may never end.
func (m *game) move(form Form) *move {
	option := &move{}
	var gain dist.Sum
	for _, t := range form {
		mass, mean := t.chance, dist.Weight{Num: new(big.Int), Den: dist.Certain.Den}
		if !t.isTailCall() {
			own := m.appraise(t.added)
			mass, mean, option.doubt = dist.WeightOf(own.mass), dist.WeightOf(own.mean), option.doubt+own.doubt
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
			share := dist.WeightOf(other.mass)
			if more := mass.Times(l.signed(other.mean)); mean.Num.Sign() == 0 {
				mean = more
			} else {
				mean = mean.Times(share).Plus(more)
			}
			if other.doubt > 0 {
				option.doubt += max(mass.Float()*other.doubt, math.SmallestNonzeroFloat64)
			}
			mass = mass.Times(share)
		}
		if gain.Add(m.Work, dist.Certain, mean); inside == nil {
			option.exits = true
		} else {
			option.ways = append(option.ways, way{mass.Rat(), inside})
			option.calls += mass.Float() * float64(len(inside))
		}
	}
	option.gain = gain.Rat()
	m.Spend(ratSteps(option.gain))
	return option
}

func (m *game) mean(o *move, means []*big.Rat) *big.Rat {
	if o.ways == nil {
		return o.gain
	}
	var sum dist.Sum
	sum.Add(m.Work, dist.Certain, dist.WeightOf(o.gain))
	for _, w := range o.ways {
		for _, l := range w.links {
			sum.Add(m.Work, dist.WeightOf(w.chance), l.signed(means[l.member]))
		}
	}
	return sum.Rat()
}
