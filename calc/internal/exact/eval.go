package exact

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/plan"
	"saikoro/calc/internal/pool"
	"saikoro/calc/internal/value"
)

// eval is the distribution of a node, with its calls solved.
func (p *pass) eval(n *plan.Node, f frame) *dist.Dist {
	switch {
	case n.Pure:
		return dist.Point(p.fixed(n, f))
	case n.Kind == plan.Score || n.Kind == plan.Ask || n.Kind == plan.Joint:
		if !slices.ContainsFunc(n.Args, isRandom) {
			return p.terms(n, f)
		}
		return p.memoize(n, nil, n.Free, f, func() *dist.Dist { return p.terms(n, f) })
	case n.Kind == plan.Chance || n.Kind == plan.Uniform:
		return p.over(n.Args, f, func(args []value.Value) *dist.Dist { return p.draw(n, args) })
	case n.Kind == plan.Occurrences:
		return pool.Occurrences(p.Work, p.eval(n.Args[0], f))
	}
	return p.memoize(n, nil, n.Free, f, func() *dist.Dist {
		if n.Calls && n.Kind != plan.Call {
			if d := p.byRevealing(n, f); d != nil {
				return d
			}
		}
		if n.Kind == plan.Prim {
			return p.prim(n, f)
		}
		out := sink{values: p.NewMixer()}
		p.branch(n, f, dist.Certain, out)
		return out.values.Dist()
	})
}

func isRandom(n *plan.Node) bool { return !n.Pure }

// combinations calls visit with each way in which independent arguments can come out. It must not keep them.
// guards may be nil.
func (p *pass) combinations(args []*plan.Node, guards []*plan.Guard, f frame, visit func([]value.Value, dist.Weight)) {
	values := make([]value.Value, len(args))
	var places []int
	var dists []*dist.Dist
	ways := 1.0
	for i, arg := range args {
		var guard *plan.Guard
		if guards != nil {
			guard = guards[i]
		}
		if arg.Pure {
			values[i] = guarded(p.fixed(arg, f), guard)
		} else {
			d := p.withGuard(p.AsIntervals(p.eval(arg, f)), guard)
			places = append(places, i)
			dists = append(dists, d)
			ways *= float64(d.Len())
		}
	}
	p.Require(ways*branchSteps, 0)
	var next func(k int, chance dist.Weight)
	next = func(k int, chance dist.Weight) {
		if k == len(dists) {
			p.Spend(branchSteps)
			visit(values, chance)
			return
		}
		for i, v := range dists[k].Values {
			values[places[k]] = v
			next(k+1, chance.Times(dists[k].Chance(i)))
		}
	}
	next(0, dist.Certain)
}

// withGuard is guarded for each outcome. guard may be nil.
func (p *pass) withGuard(d *dist.Dist, guard *plan.Guard) *dist.Dist {
	if guard == nil || d.Len() < 2 {
		return d
	}
	return p.Map(d, func(v value.Value) value.Value { return guarded(v, guard) }).Reduced()
}

// guarded lets one value represent all those that a function will not tell apart.
func guarded(v value.Value, guard *plan.Guard) value.Value {
	if guard != nil {
		if v.Kind == value.Whole && !guard.Test.Holds(cmp.Compare(v.N, guard.Bound.N)) {
			return v
		}
		met, _ := value.Meets(v, guard.Test, guard.Bound)
		if met { // The function refuses what is no number.
			return guard.Representative
		}
	}
	return v
}

// over mixes the distributions that follow from the arguments.
func (p *pass) over(args []*plan.Node, f frame, follow func([]value.Value) *dist.Dist) *dist.Dist {
	m := p.NewMixer()
	p.combinations(args, nil, f, func(values []value.Value, chance dist.Weight) { m.Add(follow(values), chance) })
	return m.Dist()
}

func (p *pass) draw(n *plan.Node, args []value.Value) *dist.Dist {
	p.at(n.Span)
	if slices.ContainsFunc(args, value.Value.IsOpen) {
		p.needDrawable(n, args)
		return dist.Point(dist.Unknown)
	}
	p.Spend(3 * value.BinarySteps(value.Divide, args[0], args[len(args)-1]))
	if n.Kind == plan.Uniform {
		check(core.CheckUniform(args[0], args[1]))
		sum, err := value.NewUniformSum(args[0].Rat(), []*big.Rat{new(big.Rat).Sub(args[1].Rat(), args[0].Rat())})
		check(err)
		return dist.Point(sum)
	}
	chance, err := core.Probability(args)
	check(err)
	num, den, short := chance.Fraction()
	if short {
		return dist.Truth(dist.Weight{Num: big.NewInt(num), Den: big.NewInt(den)})
	}
	return dist.Truth(dist.WeightOf(chance.Rat()))
}

// needDrawable notes whether open arguments may hide a chance or a uniform that is refused.
func (p *pass) needDrawable(n *plan.Node, args []value.Value) {
	if n.Kind == plan.Chance {
		p.Need(args[0], 0, math.Inf(1))
		args = append(slices.Clip(args), value.Int(1)) // chance(p) is chance(p, 1)
	}
	room, err := value.Counted(p.Budget, value.Subtract, args[1], args[0])
	check(err)
	p.Need(room, 0, math.Inf(1))
}

func (p *pass) prim(n *plan.Node, f frame) *dist.Dist {
	switch {
	case n.Op.IsBinary():
		a, b := p.operands(n, f)
		p.at(n.Span)
		return p.binary(n.Op, a, b)
	case n.Op.IsUnary() || n.Op == value.Sum:
		d := p.eval(n.Args[0], f)
		p.at(n.Span)
		if d.Numeric() && (n.Op == value.Total || n.Op == value.Sum && !d.HasTruth()) {
			return d
		}
		return p.Map(d, func(v value.Value) value.Value { return p.apply(n, []value.Value{v}) })
	case n.Op == value.Contest:
		return p.contest(n, f)
	}
	m := p.NewMixer()
	p.combinations(n.Args, nil, f, func(args []value.Value, chance dist.Weight) { m.AddValue(p.apply(n, args), chance) })
	return m.Dist()
}

// operands reads x - y >= z as x >= y + z when x and y explode: two tails can be compared exactly, but not subtracted.
func (p *pass) operands(n *plan.Node, f frame) (a, b *dist.Dist) {
	left := n.Args[0]
	if p.source.Search != nil && n.Op.IsComparison() && left.Kind == plan.Score && n.Args[1].Pure {
		// A search goes through many sizes of one term, and needs of each only the totals up to its target.
		if target, works := p.tentative(n.Args[1], f); works && target.Kind == value.Whole {
			return p.over(left.Args, f, func(args []value.Value) *dist.Dist { return p.roll(left, args, f, &target.N) }), dist.Point(target)
		}
	}
	if n.Op.IsComparison() && left.Kind == plan.Prim && left.Op == value.Subtract && !left.Pure {
		x := p.eval(left.Args[0], f)
		y := p.eval(left.Args[1], f)
		if x.HasGeometricTail() && y.HasGeometricTail() {
			z := p.eval(n.Args[1], f)
			if z.Whole() {
				return x, p.Add(y, z)
			}
		}
	}
	return p.eval(n.Args[0], f), p.eval(n.Args[1], f)
}

func (p *pass) contest(n *plan.Node, f frame) *dist.Dist {
	first := p.eval(n.Args[0], f)
	rival := p.eval(n.Args[1], f)
	for _, side := range n.Args[2:] {
		d := p.eval(side, f)
		p.at(n.Span)
		rival = p.Binary(value.Max, rival, d)
	}
	p.at(n.Span)
	if !first.Numeric() || !rival.Numeric() {
		return p.Binary(value.Max, first, rival) // which refuses
	}
	return p.Compare(first, rival).Decide(p.Work, func(sign int) value.Value {
		return [...]value.Value{value.Lose, value.Tie, value.Win}[sign+1]
	})
}
