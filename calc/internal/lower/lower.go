// Package lower gives a syntax tree its meaning: it resolves names, macros, library functions
// and game systems, and leaves a program of the core.
package lower

import (
	"errors"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/core"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/systems"
	"saikoro/calc/internal/value"
	"saikoro/dicelang"
	"saikoro/dicelang/ast"
)

// Options is the setting in which a tree is lowered.
type Options struct {
	System *systems.System
	// Find looks up the system that a prefix has named.
	Find       func(id string) (*systems.System, bool)
	Macros     map[string]string
	Status     map[string]int64
	Parsing    dicelang.Options // for the macros
	Limits     core.TermLimits
	TableCells int
	Budget     *budget.Budget
	// MarkedComment is set if the input's comment stands after a #.
	MarkedComment bool
}

// Result is a lowered program, with what was learned on the way.
type Result struct {
	Program  *core.Program
	Macros   []string // those used
	Library  []string // the library's functions that are used
	Notes    []Note
	Rules    []*systems.Rule   // those used
	Main     *systems.Rule     // of the main expression
	Words    []core.Word       // that verdict(…) may give
	Statuses []string          // those read
	Prefixed []*systems.System // those that a prefix has named
	// Repeat, Secret and Comment are the input's, or else those of the macro that is the whole input.
	Repeat  int
	Secret  bool
	Comment string
	// OpenTest is the sign before a ? that stands as the target of the main comparison or command.
	OpenTest ast.Op
	// Advantage tells apart the inputs whose comment has changed the dice of a macro.
	Advantage string
}

type lowerer struct {
	Options
	Result
	macros      map[string]*macro
	library     map[string]*unit
	rules       map[*systems.System]*unit
	labels      map[string]int
	labelUses   map[string]int // how often each has been lowered
	sought      []string       // a label for each time that the input compares something with it
	traits      map[core.Node]trait
	definitions map[*core.Function]*definition
	bound       map[*core.Var]core.Node // what each binding rolls
	// meetsDice holds the variables that are added to dice or compared with them.
	meetsDice map[*core.Var]bool
	itemNames map[core.Node][]string // of the lists that have any
	texts     map[ast.Node]string
	trees     map[string]*ast.Program // of the macros, by their source
	// asChecks holds the lets whose names are used as checks, and not only for their values.
	asChecks map[*ast.Binding]bool
	learned  map[defCopy]verdicts // that defs give
	nodes    int

	advantage *advantage // that a comment asks for, or nil
}

// Program lowers one input. It refuses with a *dicelang.Error.
func Program(tree *ast.Program, options Options) (*Result, error) {
	return run(options, func(l *lowerer) {
		top := &env{lowerer: l, unit: &unit{system: l.systemOf(tree), seesMacros: true, typed: true}}
		top.define(tree.Defs)
		top.underComment(tree, func() { top.question(tree) })
		if p := l.Program; p.Parts == nil {
			p.PartNames = top.namesOf(p.Span, p.Value)
		}
		l.noteUnmatchedLabel()
		l.Program.Settle(l.Budget)
	})
}

// errAgain aborts a lowering that has learned something that it needed earlier.
var errAgain = errors.New("lower: start again")

func run(options Options, work func(*lowerer)) (*Result, error) {
	asChecks := map[*ast.Binding]bool{}
	learned := map[defCopy]verdicts{}
	trees := map[string]*ast.Program{}
	for {
		l := &lowerer{
			Options:     options,
			Result:      Result{Program: &core.Program{Limits: options.Limits}},
			macros:      map[string]*macro{},
			library:     map[string]*unit{},
			rules:       map[*systems.System]*unit{},
			labels:      map[string]int{},
			labelUses:   map[string]int{},
			traits:      map[core.Node]trait{},
			meetsDice:   map[*core.Var]bool{},
			itemNames:   map[core.Node][]string{},
			texts:       map[ast.Node]string{},
			definitions: map[*core.Function]*definition{},
			bound:       map[*core.Var]core.Node{},
			asChecks:    asChecks,
			learned:     learned,
			trees:       trees,
		}
		err := fault.Catch(func() { work(l) })
		switch {
		case err == nil:
			return &l.Result, nil
		case errors.Is(err, budget.ErrSpent):
			return nil, fault.New(fault.CompileLimit)
		case !errors.Is(err, errAgain):
			return nil, err
		}
	}
}

// systemOf is the system under which a text is read: the one that its prefix names, or else the channel's.
func (l *lowerer) systemOf(tree *ast.Program) *systems.System {
	if tree.System == "" {
		return l.System
	}
	system, _ := l.Find(tree.System) // The parser has found it.
	l.Prefixed = append(l.Prefixed, system)
	return system
}

// unit is one text with its own defs: the input, a macro, a library file or a game system's rules.
type unit struct {
	system     *systems.System // whose commands and settings hold in it
	functions  map[string]*core.Function
	seesMacros bool
	typed      bool            // it is the input, so its places can be shown
	macro      string          // the macro that it is
	rulesOf    *systems.System // the system whose rules it is
}

// env is a place in a unit: what is in scope there.
type env struct {
	*lowerer
	unit  *unit
	scope *entry
	site  ast.Span      // stands for every place in a unit that was not typed
	code  *systems.Code // the text of a rule that is being lowered
	dead  bool          // in a branch that can never be taken
	inDef bool          // in a def's body, which may be rolled any number of times
	def   string        // the name of that def
	uses  string        // tells apart the uses of a macro, by the names through which it was reached
}

type entry struct {
	name  string
	node  core.Node // a Const or a Ref
	outer *entry

	let   *ast.Binding // that bound it, if one did
	check *check       // if it was bound as one
	param *parameter   // if it is a rule's
}

func (e *env) span(n ast.Node) ast.Span {
	if e.unit.typed {
		return n.Place()
	}
	return e.site
}

func (e *env) refuse(n ast.Node, kind dicelang.Kind, args ...string) {
	e.check(n, fault.New(kind, args...))
}

func (e *env) check(n ast.Node, err error) {
	if err != nil {
		if e.code != nil {
			err = inRule(err, e.code.Line+max(0, n.Place().Start.Line-1))
		}
		fault.Abort(inMacro(fault.Place(err, e.span(n)), e.unit.macro))
	}
}

func (e *env) with(name string, n core.Node) *env {
	inner := *e
	inner.scope = &entry{name: name, node: n, outer: e.scope}
	return &inner
}

// bind returns what stands for n from now on: n itself if it is fixed, else a variable that is added to bindings.
func (e *env) bind(bindings *[]core.Binding, name string, n core.Node) core.Node {
	if _, fixed := n.(*core.Const); fixed {
		return n
	}
	v := &core.Var{}
	if e.unit.rulesOf == nil {
		v.Name = name
	}
	*bindings = append(*bindings, core.Binding{Var: v, Value: n})
	e.bound[v] = n
	ref := &core.Ref{Var: v}
	e.inherit(ref, n)
	return ref
}

// alias is bind for a value that needs no name of its own.
func (e *env) alias(bindings *[]core.Binding, n core.Node) core.Node {
	if _, named := n.(*core.Ref); named {
		return n
	}
	return e.bind(bindings, "", n)
}

// lets binds each let in turn, and returns the scope after them.
func (e *env) lets(bindings *[]core.Binding, lets ...*ast.Binding) *env {
	for _, let := range lets {
		var bound core.Node
		var c *check
		if e.asChecks[let] {
			bound, c = e.checked(let.Value, bindings)
		} else {
			bound = e.expr(let.Value)
		}
		e = e.with(let.Name.Text, e.bind(bindings, let.Name.Text, bound))
		e.scope.let, e.scope.check = let, c
	}
	return e
}

// define lowers the defs of e's unit, which may call one another in any order.
func (e *env) define(defs []*ast.Def) {
	if e.unit.functions == nil {
		e.unit.functions = map[string]*core.Function{}
	}
	functions := make([]*core.Function, len(defs))
	for i, def := range defs {
		functions[i] = e.declare(def)
	}
	for _, f := range functions {
		e.body(f)
	}
}

// definition is the text of a function, and the place where it stands.
type definition struct {
	*ast.Def
	at        *env
	started   bool // its body is lowered, or being lowered
	expanding bool // it is being written out at a call
	// copies are those that forVerdicts has made, by the verdicts that their parameters may be.
	copies      map[string]*core.Function
	key         string // of this one among the copies, or ""
	calledEarly bool   // before its body was lowered
}

func (e *env) declare(def *ast.Def) *core.Function {
	f := e.newFunction(def)
	e.unit.functions[def.Name.Text] = f
	return f
}

func (e *env) newFunction(def *ast.Def) *core.Function {
	f := &core.Function{}
	if e.unit.rulesOf == nil {
		f.Name = def.Name.Text
	}
	for _, param := range def.Params {
		f.Params = append(f.Params, &core.Var{Name: param.Text})
	}
	e.definitions[f] = &definition{
		Def: def, at: &env{lowerer: e.lowerer, unit: e.unit, site: e.site, code: e.code, inDef: true, def: f.Name},
		copies: map[string]*core.Function{},
	}
	e.Program.Functions = append(e.Program.Functions, f)
	return f
}

// body lowers a def's body, unless that has begun.
func (l *lowerer) body(f *core.Function) {
	def := l.definitions[f]
	if def == nil || def.started {
		return
	}
	def.started = true
	body := def.at
	for _, param := range f.Params {
		body = body.with(param.Name, &core.Ref{Var: param})
	}
	f.Body = body.expr(def.Body)
	l.learnVerdicts(f)
}

func (e *env) label(text string) core.Node {
	e.Budget.Spend(len(text) / 4)
	if _, seen := e.labels[text]; !seen {
		e.labels[text] = len(e.labels)
	}
	e.labelUses[text]++
	return &core.Const{Value: value.Text(text, e.labels[text])}
}

// unwrapped looks through brackets.
func unwrapped(x ast.Expr) ast.Expr {
	for {
		group, ok := x.(*ast.Group)
		if !ok {
			return x
		}
		x = group.X
	}
}
