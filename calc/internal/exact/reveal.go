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

// isRolledPool reports whether a node is some of the dice of one term whose operands are known.
func isRolledPool(n *plan.Node) bool {
	if n.Kind != plan.Ask || len(n.Terms) != 1 || n.Terms[0].Source != plan.Rolled || n.Optional > 0 || slices.ContainsFunc(n.Args, isRandom) {
		return false
	}
	q := n.Queries[0]
	for q.Op == value.Only || q.Op == value.Highest || q.Op == value.Lowest {
		q = q.Pools[0]
	}
	return q.Pools == nil && q.Leaf == pool.Dice
}

func (p *pass) argument(n *plan.Node, f frame) reveal.Argument {
	if isRolledPool(n) {
		t, operands := n.Terms[0], make([]value.Value, len(n.Args))
		for i, operand := range n.Args {
			operands[i] = p.fixed(operand, f)
		}
		if !slices.ContainsFunc(operands, value.Value.IsOpen) {
			term := p.mapped(t, p.term(t, operands[:len(t.Operands)], f))
			if selection, ok := pool.Select(p.Work, term, n.Queries[0], operands[len(t.Operands):]); ok {
				return reveal.Argument{Selection: selection}
			}
		}
	}
	return reveal.Argument{Values: p.eval(n, f)}
}
