package lower

import (
	"cmp"
	"slices"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/value"
	"saikoro/dicelang/ast"
)

// pool lowers braces. They are a dice term, which a roll shows and which may have modifiers. But a deck,
// which has ranges or copies, is only a value: just those of its items that must be rolled are dice.
func (e *env) pool(x *ast.Pool) core.Node {
	faces := e.faces(x.Items)
	isDeck := x.Modifiers == nil && slices.ContainsFunc(faces, func(f core.Face) bool { return f.To != nil || f.Copies != nil })
	dice := e.term(x)
	var fixed []core.Node
	for i, face := range faces {
		copies := cmp.Or(face.Copies, core.Int(1))
		e.walks(face.Value)
		switch {
		case isShare(face):
			e.refuse(x.Items[i], fault.Shares)
		case e.isDeck(face.Value):
			e.refuse(x.Items[i], fault.DeckInBraces, "text", e.text(x.Items[i]))
		case face.To != nil && !isDeck:
			e.refuse(x.Items[i], fault.ModifierOnRange)
		case face.To != nil:
			fixed = append(fixed, e.apply(e.span(x.Items[i]), value.Run, 0, face.Value, face.To, copies))
		case isDeck && !core.MayDraw(face.Value):
			fixed = append(fixed, e.apply(e.span(x.Items[i]), value.Repeat, 0, face.Value, copies))
		default:
			dice.Groups = append(dice.Groups, core.Group{Count: copies, Faces: []core.Face{{Value: face.Value}}})
		}
	}
	for _, m := range x.Modifiers {
		if stageKinds[m.Name] >= core.RerollOnce {
			e.refuse(m, fault.ModifierOnBraces, "modifier", m.Name)
		}
	}
	e.modify(dice, x.Modifiers, false)
	e.checkFixed(x, dice)
	switch {
	case fixed == nil:
		return e.asDiceTotal(dice)
	case dice.Groups != nil:
		fixed = append(fixed, dice)
	}
	deck := e.apply(e.span(x), value.Union, 0, fixed...)
	e.traits[deck] = trait{deck: true}
	e.namesOf(x, deck)
	return deck
}

// symbolBlank is the total of no dice with some faces: a list of zeros if they are lists of numbers, and else 0.
func symbolBlank(faces []core.Face) value.Value {
	hasLabel := func(n core.Node) bool {
		v, _ := core.Constant(n)
		return value.HasLabel(v)
	}
	if slices.ContainsFunc(faces, func(f core.Face) bool { return core.Contains(f.Value, hasLabel) }) {
		return value.Int(0)
	}
	for _, face := range faces {
		if length, isList := lengthOf(face.Value); isList {
			return value.NewList(make([]value.Value, length))
		}
	}
	return value.Int(0)
}

// lengthOf is that of a list that is written out.
func lengthOf(n core.Node) (length int, isList bool) {
	if v, fixed := core.Constant(n); fixed && v.Kind == value.List {
		return len(v.Items()), true
	}
	if list, ok := n.(*core.Prim); ok && list.Op == value.MakeList {
		return len(list.Args), true
	}
	return 0, false
}

// counting lowers count and only. A range is two conditions.
func (e *env) counting(x *ast.Call, op value.Op) core.Node {
	span, pool := e.span(x), e.expr(x.Args[0])
	run, isRange := x.Args[1].(*ast.Range)
	if !isRange {
		test, bound := e.test(x.Args[1])
		e.checkPercent(x.Args[1], pool, bound)
		e.seek(x.Args[1])
		return e.apply(span, op, test, pool, e.asVerdict(x.Args[1], bound, e.items(pool)...))
	}
	from, to := e.expr(run.From), e.expr(run.To)
	e.checkPercent(run, pool, from)
	e.checkPercent(run, pool, to)
	low, fixedLow := core.Constant(from)
	high, fixedHigh := core.Constant(to)
	if reversed, _ := value.Meets(low, value.Greater, high); reversed && fixedLow && fixedHigh && !e.dead {
		e.refuse(run, fault.EmptyRange, "from", low.String(), "to", high.String())
	}
	return e.apply(span, op, value.LessEqual, e.apply(span, value.Only, value.GreaterEqual, pool, from), to)
}

func (e *env) hand(x *ast.Call) core.Node {
	e.checkArguments(x, 2, 2)
	count, cards := e.expr(x.Args[0]), x.Args[1]
	if run, isRange := cards.(*ast.Range); isRange {
		cards = &ast.Pool{Span: run.Span, Items: []ast.Expr{run}}
	}
	deck := e.expr(cards)
	if e.itemNames[deck] != nil {
		e.refuse(cards, fault.UnusedNames)
	}
	return &core.Hand{Count: count, Deck: deck, Text: e.text(x), Span: e.span(x)}
}

// removal lowers without and except. What they remove may be one fixed face, since {1} is no pool.
func (e *env) removal(x *ast.Call, op value.Op) core.Node {
	args := e.exprs(x.Args)
	if face, fixed := core.Constant(args[1]); fixed && !face.HasItems() {
		args[1] = e.apply(e.span(x), value.MakeList, 0, args[1])
	}
	return e.apply(e.span(x), op, 0, args...)
}

// isDeck reports whether n is braces with ranges or copies, or a name for them.
func (e *env) isDeck(n core.Node) bool {
	if ref, named := n.(*core.Ref); named {
		n = e.bound[ref.Var]
	}
	return e.traits[n].deck
}

// each lowers each(p, f) by way of a call of f, so that f may be any function of one argument.
func (e *env) each(x *ast.Call) core.Node {
	e.checkArguments(x, 2, 2)
	name, named := x.Args[1].(*ast.Name)
	if !named {
		e.refuse(x.Args[1], fault.EachFunction)
	}
	const die = "" // which no name of the user's can be
	n := &core.Each{Pool: e.expr(x.Args[0]), Var: &core.Var{}, Span: e.span(x)}
	call := &ast.Call{Span: name.Span, Name: name, Args: []ast.Expr{&ast.Name{Span: name.Span, Text: die}}}
	n.Body = e.with(die, &core.Ref{Var: n.Var}).expr(call)
	return n
}
