package reveal_test

import (
	"errors"
	"flag"
	"maps"
	"math/big"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/plan"
	"saikoro/calc/internal/pool"
	"saikoro/calc/internal/reveal"
	"saikoro/calc/internal/value"
)

// TestMain makes the property test repeat exactly. Pass -rapid.seed=0 to search afresh.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "400"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// The slots of the generated function: two pools, a number, the calls that it may still make, and a let.
const (
	slotA = iota
	slotB
	slotNumber
	slotCalls
	slotLet
	slots
)

func node(kind plan.Kind, args ...*plan.Node) *plan.Node {
	calls := kind == plan.Call || slices.ContainsFunc(args, func(n *plan.Node) bool { return n.Calls })
	return &plan.Node{Kind: kind, Args: args, Calls: calls}
}

func apply(op value.Op, args ...*plan.Node) *plan.Node { return applyTest(op, 0, args...) }

func applyTest(op, test value.Op, args ...*plan.Node) *plan.Node {
	n := node(plan.Prim, args...)
	n.Op, n.Test = op, test
	return n
}

func constant(v value.Value) *plan.Node { return &plan.Node{Kind: plan.Const, Value: v} }

func whole(n int64) *plan.Node { return constant(value.Int(n)) }

func ref(slot int) *plan.Node { return &plan.Node{Kind: plan.Ref, Slots: []int{slot}} }

func call(f *plan.Function, args ...*plan.Node) *plan.Node {
	n := node(plan.Call, args...)
	n.Function = f
	return n
}

func let(slot int, bound, body *plan.Node) *plan.Node {
	n := node(plan.Let, bound, body)
	n.Slots = []int{slot}
	return n
}

// generator writes functions that always end.
type generator struct {
	*rapid.T
	function     *plan.Function
	pools        []int // the slots that hold one
	number       *plan.Node
	returnsPools bool
}

func (g generator) below(n int) int { return rapid.IntRange(0, n-1).Draw(g.T, "") }

func (g generator) op(ops ...value.Op) value.Op { return ops[g.below(len(ops))] }

func (g generator) comparison() value.Op { return value.Equal + value.Op(g.below(6)) }

func (g generator) pool(depth int) *plan.Node {
	if depth <= 0 {
		return ref(g.pools[g.below(len(g.pools))])
	}
	p := g.pool(depth - 1 - g.below(2))
	switch g.below(8) {
	case 0, 1, 2:
		return apply(value.Without, p, apply(g.op(value.Highest, value.Lowest), p, whole(1)))
	case 3:
		return apply(g.op(value.Highest, value.Lowest), p, g.amount(depth-2))
	case 4:
		return applyTest(value.Only, g.comparison(), p, g.amount(depth-1))
	case 5:
		return apply(g.op(value.Without, value.Except, value.Union), p, constant(value.NewPool([]value.Value{value.Int(2), value.Int(3)})))
	case 6:
		return apply(g.op(value.Without, value.Except, value.Union), p, g.pool(depth-1))
	}
	return apply(g.op(value.Matched, value.Sets), p)
}

func (g generator) amount(depth int) *plan.Node {
	if depth < 0 {
		return []*plan.Node{whole(int64(g.below(5))), g.number}[g.below(2)]
	}
	switch g.below(9) {
	case 0, 1, 2:
		return apply(g.op(value.MaxOf, value.MinOf), g.pool(depth))
	case 3:
		return apply(g.op(value.Len, value.Sum, value.Total, value.Straight), g.pool(depth))
	case 4:
		return applyTest(value.Count, g.comparison(), g.pool(depth), g.amount(depth-1))
	case 5:
		return apply(g.op(value.Max, value.Min, value.Add), g.amount(depth-1), g.amount(depth-1))
	case 6:
		return apply(value.Beats, g.pool(depth), g.pool(depth))
	case 7:
		p, place := g.pool(depth), whole(int64(1+g.below(2)))
		return node(plan.If, apply(value.Less, apply(value.Len, p), place), whole(0), apply(value.At, p, place))
	}
	return g.amount(-1)
}

func (g generator) condition() *plan.Node {
	return apply(g.comparison(), g.amount(0), g.amount(g.below(3)-1))
}

func (g generator) result() *plan.Node {
	switch {
	case g.returnsPools:
		return g.pool(g.below(2))
	case g.below(4) == 0:
		return g.condition()
	}
	return g.amount(g.below(2))
}

func (g generator) body(depth int) *plan.Node {
	switch kind := g.below(7); {
	case depth > 0 && kind < 2:
		return node(plan.If, g.condition(), g.body(depth-1), []*plan.Node{g.body(depth - 1), g.result()}[g.below(2)])
	case depth > 0 && kind == 2 && len(g.pools) == 2:
		bound := g.pool(1)
		g.pools = []int{slotA, slotB, slotLet}
		return let(slotLet, bound, g.body(depth-1))
	case depth > 0 && kind < 5 && !g.returnsPools:
		args := []*plan.Node{g.result(), g.body(depth - 1)}
		first := g.below(2)
		return apply(g.op(value.Add, value.Add, value.Max), args[first], args[1-first])
	}
	return call(g.function, g.pool(g.below(3)), g.pool(g.below(2)), g.amount(g.below(2)-1), apply(value.Subtract, ref(slotCalls), whole(1)))
}

func (g generator) dice(w *dist.Work, groups ...pool.Group) reveal.Argument {
	weighted := func(den int64, weights ...int64) *dist.Dist {
		m := w.NewMixer()
		for face, weight := range weights {
			m.AddValue(value.Int(int64(face)), dist.Weight{Num: big.NewInt(weight), Den: big.NewInt(den)})
		}
		return m.Dist()
	}
	kinds := []*dist.Dist{dist.Range(1, 4), dist.Range(1, 3), dist.Range(2, 4), weighted(7, 1, 2, 0, 3, 1), weighted(6, 0, 0, 1, 2, 1)}
	for _, n := range [][]int{{3}, {2}, {4}, {2, 1}, {1}, {}}[g.below(6)] {
		groups = append(groups, pool.Group{N: n, Die: kinds[g.below(len(kinds))]})
	}
	arg := allOf(groups...)
	if g.below(4) == 0 {
		arg.First = g.below(2)
		arg.End = arg.First + g.below(4)
	}
	return arg
}

func allOf(groups ...pool.Group) (arg reveal.Argument) {
	arg.Groups = groups
	arg.End = arg.Dice()
	return arg
}

func generate(t *rapid.T, w *dist.Work) *reveal.Question {
	f := &plan.Function{ID: 1, Params: []int{slotA, slotB, slotNumber, slotCalls}, Slots: slots, Deterministic: true}
	g := generator{T: t, function: f, pools: []int{slotA, slotB}, number: ref(slotNumber)}
	g.returnsPools = g.below(3) == 0
	f.Bodies = []*plan.Node{node(plan.If, apply(value.Equal, ref(slotCalls), whole(0)), g.result(), g.body(2))}
	q := &reveal.Question{Call: call(f), Frame: make([]value.Value, 1), Args: []reveal.Argument{
		g.dice(w, pool.Group{N: 1, Die: dist.Range(1, 4)}), g.dice(w),
		{Values: dist.Range(1, 1+g.below(2))}, {Values: dist.Range(int64(g.below(4)), 1)},
	}}
	q.Whole = q.Call
	if g.returnsPools && g.below(3) > 0 {
		g.pools, g.number = []int{0}, whole(2)
		q.Whole = let(0, q.Call, g.amount(1))
	}
	return q
}

// naive runs a question on known arguments.
type naive struct {
	*dist.Work
	question *reveal.Question
	args     []value.Value
}

func (e naive) eval(n *plan.Node, frame []value.Value) value.Value {
	switch n.Kind {
	case plan.Const:
		return n.Value
	case plan.Ref:
		return frame[n.Slots[0]]
	case plan.Let:
		frame[n.Slots[0]] = e.eval(n.Args[0], frame)
		return e.eval(n.Args[1], frame)
	case plan.If:
		return e.eval(n.Args[2-e.eval(n.Args[0], frame).N], frame)
	}
	args := make([]value.Value, 0, slots)
	if n == e.question.Call {
		args = append(args, e.args...)
	}
	for _, arg := range n.Args {
		args = append(args, e.eval(arg, frame))
	}
	if n.Kind == plan.Call {
		return e.eval(n.Function.Bodies[0], args[:slots])
	}
	v, err := value.Apply(e.Budget, n.Op, n.Test, args)
	if err != nil {
		panic(err)
	}
	return v
}

// listed gives each way in which an argument can come out.
func listed(w *dist.Work, arg reveal.Argument) *dist.Dist {
	if arg.Values != nil {
		return arg.Values
	}
	pools := dist.Point(value.NewPool(nil))
	for _, g := range arg.Groups {
		for range g.N {
			m := w.NewMixer()
			m.Add(pools, dist.Weight{Num: new(big.Int).Sub(g.Die.Den, g.Die.Mass().Num), Den: g.Die.Den})
			for i, before := range pools.Values {
				m.Add(w.Map(g.Die, func(face value.Value) value.Value { return value.NewPool(append(slices.Clone(before.Items()), face)) }), pools.Chance(i))
			}
			pools = m.Dist()
		}
	}
	return w.Map(pools, func(all value.Value) value.Value {
		dice := all.Items()
		return value.NewPool(slices.Clone(dice[min(arg.First, len(dice)):min(arg.End, len(dice))]))
	})
}

func (e naive) odds(dists []*dist.Dist) *dist.Dist {
	if len(dists) == 0 {
		return dist.Point(e.eval(e.question.Whole, slices.Clone(e.question.Frame)))
	}
	m, done := e.NewMixer(), len(e.args)
	for i, v := range dists[0].Values {
		e.args = append(e.args[:done], v)
		m.Add(e.odds(dists[1:]), dists[0].Chance(i))
	}
	return m.Dist()
}

func chances(d *dist.Dist) map[string]string {
	all := map[string]string{}
	for i, v := range d.Values {
		all[v.String()] = d.Chance(i).Rat().RatString()
	}
	return all
}

func newWork(t *testing.T) *dist.Work {
	return &dist.Work{Budget: budget.New(t.Context(), time.Hour, 1<<34)}
}

func TestAgainstListing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		w := newWork(t)
		q := generate(r, w)
		got := reveal.Odds(w, q, 1e12)
		if got == nil {
			r.Fatal("gave up")
		}
		var dists []*dist.Dist
		for _, arg := range q.Args {
			dists = append(dists, listed(w, arg))
		}
		if got, want := chances(got), chances(naive{Work: w, question: q}.odds(dists)); !maps.Equal(got, want) {
			r.Fatalf("got %v, want %v", got, want)
		}
	})
}

// cancelling is the example of the package comment.
func cancelling(action, stress, sides int) *reveal.Question {
	f := &plan.Function{ID: 1, Params: []int{slotA, slotB}, Slots: slots, Deterministic: true}
	a, s := ref(slotA), ref(slotB)
	cancelled := apply(value.Highest, applyTest(value.Only, value.LessEqual, a, apply(value.MaxOf, s)), whole(1))
	f.Bodies = []*plan.Node{node(plan.If, apply(value.Equal, apply(value.Len, s), whole(0)), apply(value.Len, a),
		call(f, apply(value.Without, a, cancelled), apply(value.Without, s, apply(value.Highest, s, whole(1)))))}
	first, die := call(f), dist.Range(1, sides)
	return &reveal.Question{Whole: first, Call: first, Args: []reveal.Argument{
		allOf(pool.Group{N: action, Die: die}), allOf(pool.Group{N: stress, Die: die}),
	}}
}

func TestExample(t *testing.T) {
	got := chances(reveal.Odds(newWork(t), cancelling(2, 1, 3), 1e6))
	if want := map[string]string{"1": "22/27", "2": "5/27"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGivesUpWithinItsSteps(t *testing.T) {
	const steps = 1e6
	w := newWork(t)
	if d := reveal.Odds(w, cancelling(40, 40, 20), steps); d != nil || w.Spent() > 2*steps || w.Held() != 0 {
		t.Errorf("got %v after %d steps, and %v bytes are still held", d, w.Spent(), w.Held())
	}
}

func TestGivesUpWithinItsMemory(t *testing.T) {
	const memory = 4 << 20
	w := &dist.Work{Budget: budget.New(t.Context(), time.Hour, memory)}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	d := reveal.Odds(w, cancelling(150, 150, 6), 1e12)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; d != nil || allocated > 2*memory {
		t.Errorf("got %v after allocating %d bytes", d, allocated)
	}
}

func TestNoDiceIsNoQuestion(t *testing.T) {
	q := cancelling(0, 0, 6)
	q.Args = []reveal.Argument{{}, {}}
	if d := reveal.Odds(newWork(t), q, 1e6); d != nil {
		t.Errorf("got %v", chances(d))
	}
}
