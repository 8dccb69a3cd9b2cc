package plan

import (
	"saikoro/calc/internal/core"
	"saikoro/calc/internal/value"
	"saikoro/dicelang/ast"
)

// compiler plans the expressions of one frame.
type compiler struct {
	*Planner
	scope  map[*core.Var]*Node
	places map[*core.Var]int // so that a variable has the same slot in every view
	slots  int
	groups []*group    // the named pools that are in scope, the innermost last
	depths map[int]int // by slot, how many were when it was bound
	lets   map[int]*movable
	parts  []*Function // which share the layout of its frame
	place
}

func (p *Planner) newCompiler() *compiler {
	return &compiler{Planner: p, scope: map[*core.Var]*Node{}, places: map[*core.Var]int{}, depths: map[int]int{}, lets: map[int]*movable{}}
}

func (c *compiler) newSlot() int {
	c.slots++
	return c.slots - 1
}

func (c *compiler) declare(v *core.Var) []int {
	_, placed := c.places[v]
	if !placed {
		c.places[v] = c.newSlot()
	}
	slots := []int{c.places[v]}
	c.scope[v] = c.add(&Node{Kind: Ref, Slots: slots})
	c.depths[slots[0]] = len(c.groups)
	return slots
}

func (c *compiler) constant(v value.Value) *Node {
	c.budget.Spend(50)
	if known := c.constants[v]; known != nil {
		return known
	}
	if v.IsNumber() {
		c.Scale = max(c.Scale, Magnitude(v))
	}
	n := c.add(&Node{Kind: Const, Value: v})
	if v.Flat() {
		c.constants[v] = n
	}
	return n
}

func (c *compiler) void() *Node { return c.add(&Node{Kind: Void}) }

func (c *compiler) node(n core.Node) *Node { return c.finish(c.expr(n)) }

func (c *compiler) each(nodes ...core.Node) []*Node {
	planned := make([]*Node, len(nodes))
	for i, n := range nodes {
		planned[i] = c.node(n)
	}
	return planned
}

// expr may return a draft.
func (c *compiler) expr(n core.Node) *Node {
	switch n := n.(type) {
	case *core.Const:
		return c.constant(n.Value)
	case *core.Ref:
		return c.scope[n.Var]
	case *core.Let:
		return c.let(n, c.expr)
	case *core.If:
		return c.branch(n, c.expr)
	case *core.Prim:
		return c.prim(n)
	case *core.Call:
		return c.call(n)
	case *core.Dice:
		return c.dice(n)
	case *core.Hand:
		return c.hand(n)
	case *core.Each:
		return c.eachDie(n)
	case *core.Chance:
		return c.add(&Node{Kind: Chance, Args: c.each(n.Args...), Span: n.Span})
	case *core.Uniform:
		return c.add(&Node{Kind: Uniform, Args: c.each(n.Low, n.High), Span: n.Span})
	}
	if n == nothing {
		return c.void()
	}
	return c.add(&Node{Kind: Fail, Err: n.(*core.Fail).Err})
}

func (c *compiler) branch(n *core.If, arm func(core.Node) *Node) *Node {
	cond := c.node(n.Cond)
	switch cond.Value {
	case value.Bool(true):
		return arm(n.Then)
	case value.Bool(false):
		return arm(n.Else)
	}
	c.branches++
	then := c.finish(arm(n.Then))
	otherwise := c.finish(arm(n.Else))
	c.branches--
	return c.add(&Node{Kind: If, Args: []*Node{cond, then, otherwise}, Span: n.Span})
}

func (c *compiler) prim(n *core.Prim) *Node {
	args := make([]*Node, len(n.Args))
	for i, arg := range n.Args {
		args[i] = c.expr(arg)
	}
	if asked := c.ask(n, args); asked != nil {
		return asked
	}
	if combined := c.combine(n, args); combined != nil {
		return combined
	}
	capped := n.Op == value.Min
	if capped || n.Op.IsComparison() {
		args[0], args[1] = c.against(args[0], args[1], capped), c.against(args[1], args[0], capped)
	}
	for i, arg := range args {
		args[i] = c.finish(arg)
	}
	return c.apply(n.Op, n.Test, n.Span, args...)
}

func (c *compiler) apply(op, test value.Op, span ast.Span, args ...*Node) *Node {
	var fixed []value.Value
	for _, arg := range args {
		if arg.Kind == Const {
			fixed = append(fixed, arg.Value)
		}
	}
	if len(fixed) == len(args) && op != value.Possible {
		result, works := value.Fold(c.budget, op, test, fixed)
		if works {
			return c.constant(result)
		}
	}
	n := &Node{Kind: Prim, Op: op, Test: test, Args: args, Span: span}
	if op == value.Possible {
		n = &Node{Kind: Occurrences, Args: []*Node{c.add(n)}}
	}
	return c.add(n)
}

func (c *compiler) dice(n *core.Dice) *Node {
	t := &Term{Dice: n}
	n.Operands(func(operand *core.Node) { t.Operands = append(t.Operands, c.node(*operand)) })
	c.faces++
	for _, g := range n.Groups {
		faces := make([]*Node, len(g.Faces))
		for i, face := range g.Faces {
			if face.To == nil {
				faces[i] = c.node(face.Value)
			}
		}
		t.Faces = append(t.Faces, faces)
	}
	c.faces--
	if n.Total || n.Tallies != nil {
		return c.add(&Node{Kind: Score, Terms: []*Term{t}, Args: t.Operands, Span: n.Span})
	}
	if cards, fixed := t.fixedCards(); fixed && len(cards) <= c.source.Limits.Dice {
		return c.apply(value.MakePool, 0, n.Span, cards...)
	}
	return c.newDraft(draft{term: t, span: n.Span})
}

// fixedCards returns the items of braces that hold only constants.
func (t *Term) fixedCards() (cards []*Node, fixed bool) {
	for i, g := range t.Groups {
		count, _ := core.Constant(g.Count)
		if count != value.Int(1) || len(g.Faces) != 1 || g.Faces[0].To != nil || g.Faces[0].Copies != nil {
			return nil, false
		}
		card := t.Faces[i][0]
		if card.Kind != Const || card.Value.Kind == value.None {
			return nil, false
		}
		cards = append(cards, card)
	}
	return cards, len(cards) > 1 && t.Stages == nil
}
