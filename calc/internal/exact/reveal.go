package exact

import (
	"slices"

	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/plan"
	"saikoro/calc/internal/pool"
	"saikoro/calc/internal/reveal"
	"saikoro/calc/internal/value"
)

// The walk is tried first, so it must not use up the work in which the pools could have been listed.
const (
	stepsPerCall = 70   // of listing, for each way in which all the arguments come out
	stepsPerPool = 1000 // of listing, to make each pool once
	fewPools     = 200  // are listed at once
	shortWalk    = 50e6 // steps. A walk gets half of what listing would take, but past this only a tenth
	mostLost     = 0.03 // of the budget that is left. Once the walks have lost that, no more are tried
)

// revealing is a pass's record of how package reveal has fared against listing the pools, by the steps that listing is reckoned to take.
type revealing struct {
	lost    float64                // the steps by which it has been slower, in all
	failed  map[*plan.Node]float64 // the steps of listing, when it gave up on a node
	largest map[*plan.Node]float64 // the most pools that a call has had. Listing makes those only once
}

// byRevealing is the distribution of a call of a deterministic function on rolled pools, or of a question
// about the pool that it returns. It is nil if n is neither, or if package reveal gives up or is not worth trying.
func (p *pass) byRevealing(n *plan.Node, f frame) (d *dist.Dist) {
	r, call := &p.revealing, innermostCall(n)
	if call == nil || p.setting.depth > 0 || r.lost > mostLost*p.Left() || !slices.ContainsFunc(call.Args, isRolledPool) {
		return nil
	}
	if r.failed == nil {
		r.failed, r.largest = map[*plan.Node]float64{}, map[*plan.Node]float64{}
	}
	q := &reveal.Question{Whole: n, Call: call, Frame: f}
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
	if pools < fewPools || ways == 0 || listing/4 <= r.failed[n] {
		return nil
	}
	p.at(call.Span)
	start, saved := p.Spent(), 0.0
	d = reveal.Odds(p.Work, q, min(listing/2, shortWalk+listing/10, p.Left()/4))
	switch {
	case d == nil:
		r.noteFailure(n, listing)
	case pools > r.largest[call]:
		saved, r.largest[call] = listing, pools
	default:
		saved = stepsPerCall * ways
	}
	r.lost = max(0, r.lost+float64(p.Spent()-start)-saved)
	return d
}

// noteFailure marks a node, and the pools within it that it looks at, since to give those whole is harder still.
func (r *revealing) noteFailure(n *plan.Node, listing float64) {
	r.failed[n] = listing
	if n.Kind == plan.Prim {
		r.noteFailure(n.Args[0], listing)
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
		start := p.Spent()
		selection, ok := p.selection(n, f)
		p.revealing.lost += float64(p.Spent() - start) // Listing would remember the dice.
		if ok {
			return reveal.Argument{Selection: selection}
		}
	}
	return reveal.Argument{Values: p.eval(n, f)}
}

func (p *pass) selection(n *plan.Node, f frame) (pool.Selection, bool) {
	t, operands := n.Terms[0], make([]value.Value, len(n.Args))
	for i, operand := range n.Args {
		operands[i] = p.fixed(operand, f)
	}
	if slices.ContainsFunc(operands, value.Value.IsOpen) {
		return pool.Selection{}, false
	}
	own := len(t.Operands)
	return pool.Select(p.Work, p.mapped(t, p.term(t, operands[:own], f)), n.Queries[0], operands[own:])
}
