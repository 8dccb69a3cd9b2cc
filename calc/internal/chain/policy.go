package chain

import (
	"math"
	"math/big"
	"slices"

	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/fault"
)

// play is policy iteration: from a way of choosing that surely ends, switch to what is strictly better until nothing is.
func (m *game) play() {
	policy := m.surePolicy()
	means, ends := m.evaluate(policy)
	if !ends {
		clear(policy)
	}
	for m.improve(policy, means) {
		if means, ends = m.evaluate(policy); !ends {
			fault.Abort(fault.New(fault.EndlessGain))
		}
	}
	m.preferFirst(policy, means)
	if slices.ContainsFunc(policy, func(o *move) bool { return o != nil && o.ways != nil }) {
		m.doubt *= 100 // A loop meets it again and again.
	}
	for i, s := range m.members {
		if s.worth = (&worth{mass: certain, doubt: m.doubt, endless: policy[i] == nil}); policy[i] != nil {
			s.choice, s.worth.mean = policy[i].index, means[i]
		}
	}
}

// surePolicy leaves only the moves after which the end can be made sure, and picks for each member one that brings it nearer.
func (m *game) surePolicy() []*move {
	for {
		policy, dropped := m.progressing(m.moves), false
		for i, moves := range m.moves {
			m.moves[i] = slices.DeleteFunc(moves, func(o *move) bool {
				return slices.ContainsFunc(o.ways, func(w way) bool { return !w.within(policy) })
			})
			dropped = dropped || len(m.moves[i]) < len(moves)
		}
		if !dropped {
			return policy
		}
	}
}

func (w way) within(policy []*move) bool {
	return !slices.ContainsFunc(w.links, func(l link) bool { return policy[l.member] == nil })
}

// progressing picks for each member a move that has some chance of leading to the end, or nil.
func (m *game) progressing(moves [][]*move) []*move {
	policy := make([]*move, len(moves))
	for grew := true; grew; {
		grew = false
		for i := range slices.Backward(moves) {
			m.Spend(50)
			if policy[i] != nil {
				continue
			}
			var safest *move
			for _, o := range moves[i] {
				leads := o.exits || slices.ContainsFunc(o.ways, func(w way) bool { return w.within(policy) })
				if leads && (safest == nil || o.calls < safest.calls) {
					safest = o
				}
			}
			policy[i], grew = safest, grew || safest != nil
		}
	}
	return policy
}

// evaluate returns the members' means under a policy, if the expected number of calls is finite.
func (m *game) evaluate(policy []*move) (means []*big.Rat, ends bool) {
	gains := make([]*big.Rat, len(policy))
	l := loop{Work: m.Work, members: m.members, terms: make([]Form, len(policy))}
	looped := false
	for i, o := range policy {
		if gains[i] = new(big.Rat); o != nil {
			gains[i], looped = o.gain, looped || o.ways != nil
			for _, w := range o.ways {
				l.terms[i] = append(l.terms[i], term{links: w.links, chance: dist.WeightOf(w.chance)})
			}
		}
	}
	if !looped {
		return gains, true
	}
	s, ends := l.calls(false)
	if ends && l.anyTerm(subtracts) {
		if s, _ = l.calls(true); m.goal != NoChoice { // a subtracted result makes its chooser an opponent
			fault.Abort(fault.New(fault.MixedDecisions))
		}
	}
	if !ends {
		return nil, false
	}
	return s.numbers(gains), true
}

// compare is positive if a is the better mean.
func (m *game) compare(a, b *big.Rat) int {
	order := a.Cmp(b)
	if m.doubt > 10*dist.Tolerance {
		fault.Abort(ErrUndecided)
	}
	if m.doubt > 0 && order != 0 {
		x, _ := a.Float64()
		if y, _ := b.Float64(); math.Abs(x-y) < 1e-7*max(1, math.Abs(x)) {
			fault.Abort(ErrUndecided)
		}
	}
	return order * int(m.goal)
}

func (m *game) improve(policy []*move, means []*big.Rat) (changed bool) {
	for i, moves := range m.moves {
		if policy[i] == nil || len(moves) == 1 {
			continue
		}
		best := means[i]
		for _, o := range moves {
			m.Spend((1 + len(o.ways)) * ratSteps(best))
			if mean := m.mean(o, means); m.compare(mean, best) > 0 {
				policy[i], best, changed = o, mean, true
			}
		}
	}
	return changed
}

// preferFirst breaks each tie for the first alternative that does not put the end at risk.
func (m *game) preferFirst(policy []*move, means []*big.Rat) {
	for i, moves := range m.moves {
		for _, o := range moves {
			if policy[i] == nil || o == policy[i] {
				break
			}
			if m.mean(o, means).Cmp(means[i]) != 0 {
				continue
			}
			before := policy[i]
			if policy[i] = o; m.ends(policy, o) {
				break
			}
			policy[i] = before
		}
	}
}

// ends reports whether a policy that surely ended still does, with one move changed.
func (m *game) ends(policy []*move, changed *move) bool {
	if changed.ways == nil {
		return true
	}
	if slices.ContainsFunc(policy, func(o *move) bool { return o != nil && o.calls > 1 }) { // Calls may multiply.
		_, ends := m.evaluate(policy)
		return ends
	}
	only := make([][]*move, len(policy))
	for i, o := range policy {
		if o != nil {
			only[i] = []*move{o}
		}
	}
	return slices.Equal(m.progressing(only), policy)
}
