package exact

import (
	"slices"

	"saikoro/calc/internal/chain"
	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/plan"
	"saikoro/calc/internal/value"
)

// branchSteps is the least that following one outcome costs.
const branchSteps = 250

// sink collects the outcomes of an expression's branches. With a builder, calls are left unsolved.
type sink struct {
	values *dist.Mixer
	calls  *chain.Builder
}

// equation is a node's distribution in terms of the calls whose results it only adds, subtracts or returns.
func (p *pass) equation(n *plan.Node, f frame) chain.Equation {
	if !n.Calls {
		return chain.Known(p.eval(n, f))
	}
	b := chain.NewBuilder(p.Work)
	p.emit(n, f, dist.Certain, sink{b.Values, b})
	return b.Equation()
}

// emit adds the outcomes of a node that is reached with a chance.
func (p *pass) emit(n *plan.Node, f frame, chance dist.Weight, out sink) {
	p.Spend(80)
	symbolic := n.Calls && out.calls != nil
	switch {
	case n.Pure:
		out.values.AddValue(p.fixed(n, f), chance)
	case n.Kind == plan.If || n.Kind == plan.Check || n.Kind == plan.Void || n.Kind == plan.Both || n.Kind == plan.Let && n.Args[0].Pure,
		symbolic && (n.Kind == plan.Let || n.Kind == plan.Unpack || n.Kind == plan.Guess || n.Kind == plan.Call):
		p.branch(n, f, chance, out)
	case symbolic && n.Kind == plan.Prim && (n.Op == value.Add || n.Op == value.Subtract):
		left := p.equation(n.Args[0], f)
		right := p.equation(n.Args[1], f)
		p.at(n.Span)
		out.calls.Sum(n.Op, left, right, chance)
	default:
		out.values.Add(p.eval(n, f), chance)
	}
}

// branch is emit for the nodes that branch.
func (p *pass) branch(n *plan.Node, f frame, chance dist.Weight, out sink) {
	switch n.Kind {
	case plan.Check:
		if p.mayOftenFail(n.Args[0], f) {
			out.values.AddValue(dist.Unknown, chance)
			return
		}
		p.emit(n.Args[1], f, chance, out)
	case plan.Both:
		if out.calls == nil {
			out.values.Add(p.Union(p.eval(n.Args[0], f), p.eval(n.Args[1], f)).WithoutExcess(), chance)
			return
		}
		p.emit(n.Args[0], f, chance, out)
		p.emit(n.Args[1], f, chance, out)
	case plan.Guess:
		for _, candidate := range p.eval(n.Args[0], f).Values {
			f[n.Slots[0]] = candidate
			p.emit(n.Args[1], f, chance, out)
		}
	case plan.If:
		if n.Args[0].Pure {
			p.follow(p.arm(n, p.fixed(n.Args[0], f)), f, chance, out)
			return
		}
		cond := p.eval(n.Args[0], f)
		p.inBranches(cond.Len() > 1, func() {
			for i, v := range cond.Values {
				p.follow(p.arm(n, v), f, chance.Times(cond.Chance(i)), out)
			}
		})
	case plan.Let, plan.Unpack:
		if n.Args[0].Pure {
			f[n.Slots[0]] = p.fixed(n.Args[0], f)
			p.emit(n.Args[1], f, chance, out)
			return
		}
		p.bind(n, f, chance, out)
	case plan.Call:
		if d := p.callWhole(n, f, out); d != nil {
			out.values.Add(d, chance)
			return
		}
		p.combinations(n.Args, n.Function.Guards, f, func(args []value.Value, these dist.Weight) {
			p.at(n.Span)
			p.inBranches(!these.IsCertain(), func() { p.call(n.Function, args, chance.Times(these), out) })
		})
	}
}

// callWhole is the distribution of a call by a method that needs no equations, or nil if none fits.
func (p *pass) callWhole(n *plan.Node, f frame, out sink) (d *dist.Dist) {
	if p.setting.depth > 0 {
		return nil
	}
	d = p.byRevealing(n, f)
	if d == nil && n.Function.Deterministic {
		d = p.callTabled(n, f)
	}
	if d == nil && out.calls == nil && p.caller == nil {
		d = p.callByFlow(n, f)
	}
	return d
}

// mayOftenFail evaluates a node whose value is not used. It reports whether more than a negligible
// part of it is unexplored and may be refused, or may never end. No figure that follows it is then even bounded.
func (p *pass) mayOftenFail(n *plan.Node, f frame) bool {
	before := p.MayFail
	p.MayFail = false
	d := p.eval(n, f)
	suspect := p.MayFail || n.Calls && p.setting.depth > 0
	p.MayFail = p.MayFail || before
	// Under an open variable, the chances here are only those within a rare case.
	rare := slices.ContainsFunc(n.Free, func(slot int) bool { return f[slot].IsOpen() })
	return suspect && !rare && d.MassOf(d.Known().Len(), d.Len()).Float() > dist.Tolerance
}

func (p *pass) follow(arm *plan.Node, f frame, chance dist.Weight, out sink) {
	if arm == nil {
		out.values.AddValue(dist.Unknown, chance)
	} else {
		p.emit(arm, f, chance, out)
	}
}

// inBranches runs work, which is reached only by chance if random is set.
func (p *pass) inBranches(random bool, work func()) {
	before := p.byChance
	p.byChance = before || random
	work()
	p.byChance = before
}

func (p *pass) call(f *plan.Function, args []value.Value, chance dist.Weight, out sink) {
	var s *chain.State
	// A decision needs means, which an open value does not have.
	if !slices.Contains(args, dist.Unknown) && (f.Goal == chain.NoChoice || !slices.ContainsFunc(args, value.Value.IsOpen)) {
		s = p.state(f, args)
	} else {
		p.MayFail = true
	}
	switch {
	case s == nil:
		out.values.AddValue(dist.Unknown, chance)
	case out.calls != nil:
		out.calls.Call(s, chance)
	default:
		out.values.Add(p.solve(s), chance)
	}
}

// loop is a let whose outcomes are being gone through.
type loop struct {
	slots    []int
	outcomes int
}

// bind goes through the outcomes of a let.
func (p *pass) bind(n *plan.Node, f frame, chance dist.Weight, out sink) {
	d := p.discrete(n, p.eval(n.Args[0], f), f)
	if n.Classes != nil && d.Len() > 2*len(n.Classes)+2 && d.Numeric() {
		d = p.Map(d, n.Classes.Representative)
	}
	body := n.Args[1]
	// The let will be gone through again for each outcome of those round it that it reads.
	branches := float64(d.Len())
	for _, outer := range p.loops {
		if slices.ContainsFunc(outer.slots, func(slot int) bool { return slices.Contains(n.Free, slot) }) {
			branches *= float64(outer.outcomes)
		}
	}
	p.Require(branches*branchSteps/4, 0)
	p.loops = append(p.loops, loop{n.Slots, d.Len()})
	byChance := p.byChance
	p.byChance = byChance || d.Len() > 1
	order := slices.All(d.Values)
	// A pool that is rolled again mostly shrinks. Its largest answers then reach the calls of all the
	// others, and one solution of them all has far shorter weights than a solution for each in turn.
	if n.Kind == plan.Unpack && body.Calls {
		order = slices.Backward(d.Values)
	}
	for i, v := range order {
		p.Spend(branchSteps)
		f.bind(n, v)
		reached := chance.Times(d.Chance(i))
		if !body.Calls && p.IsFarInTail(d, i) {
			out.values.Add(p.evalFarOut(body, f), reached)
		} else {
			p.emit(body, f, reached, out)
		}
	}
	p.loops = p.loops[:len(p.loops)-1]
	p.byChance = byChance
}

// evalFarOut is eval where only a long explosion leads, so that an overflow does not count.
func (p *pass) evalFarOut(n *plan.Node, f frame) (d *dist.Dist) {
	if p.catch(fault.Overflow, func() { d = p.eval(n, f) }) {
		return dist.Point(dist.Unknown)
	}
	return d
}
