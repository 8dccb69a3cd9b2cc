package exact

import (
	"slices"

	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/plan"
	"saikoro/calc/internal/pool"
	"saikoro/calc/internal/reveal"
	"saikoro/calc/internal/value"
)

// byRevealing is the distribution of a call of a deterministic function on rolled pools, or of a question
// about the pool that it returns. It is nil if n is neither, or if package reveal does not find it sooner than listing would.
func (p *pass) byRevealing(n *plan.Node, f frame) *dist.Dist {
	call := innermostCall(n)
	if call == nil || p.setting.depth > 0 || !slices.ContainsFunc(call.Args, isRolledPool) {
		return nil
	}
	q := &reveal.Question{Whole: n, Call: call, Frame: f}
	const stepsPerCall, stepsPerPool, fewPools, surelyWorth = 70, 1000, 200, 50e6
	ways, pools := 1.0, 0.0
	for _, node := range call.Args {
		arg := p.argument(node, f)
		if arg.Values != nil {
			ways *= float64(arg.Values.Len())
		} else {
			ways, pools = ways*arg.Pools(), pools+arg.Pools()
		}
		q.Args = append(q.Args, arg)
	}
	// A failure is repeated only for a much larger question, as in a later cell of a table.
	listing := stepsPerCall*ways + stepsPerPool*pools
	if pools < fewPools || ways == 0 || listing/4 <= p.notRevealed[n] {
		return nil
	}
	p.at(call.Span)
	d := reveal.Odds(p.Work, q, min(listing/2, surelyWorth+listing/10, p.Left()/4))
	if d == nil {
		p.noteNotRevealed(n, listing)
	}
	return d
}

// noteNotRevealed marks a node, and the pools within it that it looks at, since to give those whole is harder still.
func (p *pass) noteNotRevealed(n *plan.Node, listing float64) {
	if p.notRevealed == nil {
		p.notRevealed = map[*plan.Node]float64{}
	}
	p.notRevealed[n] = listing
	if n.Kind == plan.Prim {
		p.noteNotRevealed(n.Args[0], listing)
	}
}

// innermostCall finds the call of a deterministic function that is all the chance of n, if n is that or looks at its dice.
func innermostCall(n *plan.Node) *plan.Node {
	for (n.Kind == plan.Let || n.Kind == plan.Prim && n.Op.TakesPool(0)) && !slices.ContainsFunc(n.Args[1:], isRandom) {
		n = n.Args[0]
	}
	if n.Kind != plan.Call || !n.Function.Deterministic {
		return nil
	}
	return n
}

// isRolledPool reports whether a node is just the dice of a term whose size is known.
func isRolledPool(n *plan.Node) bool {
	return n.Kind == plan.Ask && len(n.Terms) == 1 && n.Terms[0].Source == plan.Rolled && n.Queries[0].Pools == nil &&
		n.Queries[0].Leaf == pool.Dice && len(n.Args) == len(n.Terms[0].Operands) && n.Optional == 0 && !slices.ContainsFunc(n.Args, isRandom)
}

func (p *pass) argument(n *plan.Node, f frame) reveal.Argument {
	if isRolledPool(n) {
		operands := make([]value.Value, len(n.Args))
		for i, operand := range n.Args {
			operands[i] = p.fixed(operand, f)
		}
		if !slices.ContainsFunc(operands, value.Value.IsOpen) {
			if groups, ok := pool.Independent(p.Work, p.mapped(n.Terms[0], p.term(n.Terms[0], operands, f))); ok {
				return reveal.Argument{Groups: groups}
			}
		}
	}
	return reveal.Argument{Values: p.eval(n, f)}
}
