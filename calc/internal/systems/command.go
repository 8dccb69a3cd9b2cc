package systems

import (
	"slices"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/value"
	"saikoro/dicelang"
	"saikoro/dicelang/ast"
)

// Writer collects a rule's steps. Besides its own names, a rule's text may use `none` for no
// value and `show("name", x)` to put x in the reply.
type Writer interface {
	// Let rolls a node once and names it. A constant is visible inside the rule's defs too.
	Let(name string, n core.Node)
	// Run lowers dice-language text. Its defs and leading lets stay visible.
	Run(source string) core.Node
	// Require refuses with err unless the condition holds.
	Require(condition string, err error)
}

// Command is a command whose numbers have been rolled: each node is a constant or a variable.
type Command struct {
	Writer
	Head, Text string
	Span       ast.Span

	Count, Arg core.Node // nil when left out
	Bracketed  bool      // Arg was in brackets
	Args       []core.Node
	Joined     []core.Group
	Options    []*Option // before the target and after it
	Target     *Target   // nil when there is none, or it is ?
}

// Option is one option of a command.
type Option struct {
	Key, Text string
	Span      ast.Span
	Value     core.Node // nil when no number follows
	Signed    bool
	Test      *value.Op // a trigger's own sign
	Trailing  bool
	taken     bool
}

// Target is a command's own comparison.
type Target struct {
	Sign  ast.Op
	Test  value.Op
	Value core.Node
}

func (c *Command) refusal(span ast.Span, kind dicelang.Kind, args ...string) error {
	return fault.At(span, kind, append(args, "command", c.Head)...)
}

func (c *Command) refuseOption(o *Option, kind dicelang.Kind, args ...string) {
	fault.Abort(c.refusal(o.Span, kind, append(args, "option", o.Text)...))
}

// form refuses a command that is not written as the pattern shows.
func (c *Command) form(fits bool, pattern string) {
	if !fits {
		fault.Abort(c.refusal(c.Span, fault.CommandForm, "form", pattern))
	}
}

// check refuses a number that the rule cannot use. allowed is in figures, to read in any language.
func (c *Command) check(condition, option, allowed string) {
	c.Require(condition, c.refusal(c.Span, fault.ImpossibleOption, "option", option, "allowed", allowed))
}

func (c *Command) refuseLeftovers() {
	for _, o := range c.Options {
		if !o.taken {
			c.refuseOption(o, fault.UnknownOption)
		}
	}
}

// one takes the only option that has any of the keys, or returns nil.
func (c *Command) one(keys ...string) *Option {
	var found *Option
	for _, o := range c.Options {
		switch {
		case o.taken || !slices.Contains(keys, o.Key):
		case found == nil:
			found, o.taken = o, true
		case found.Key == o.Key:
			c.refuseOption(o, fault.RepeatedOption)
		default:
			c.refuseOption(o, fault.OptionsConflict, "other", found.Text)
		}
	}
	return found
}

// numbered is one, for an option that takes a plain number.
func (c *Command) numbered(keys ...string) *Option {
	o := c.one(keys...)
	if o != nil && (o.Value == nil || o.Test != nil) {
		c.refuseOption(o, fault.OptionNumber)
	}
	return o
}

// flag is one, for an option that takes no number.
func (c *Command) flag(keys ...string) *Option {
	o := c.one(keys...)
	if o != nil && o.Value != nil {
		c.refuseOption(o, fault.OptionNoNumber)
	}
	return o
}

// number returns an option's number, or the fallback.
func (c *Command) number(fallback int64, keys ...string) core.Node {
	if o := c.numbered(keys...); o != nil {
		return o.Value
	}
	return core.Int(fallback)
}

// following lists the options straight after o that have one of the signs for a key.
func (c *Command) following(o *Option, signs ...string) []*Option {
	rest := c.Options[slices.Index(c.Options, o)+1:]
	end := slices.IndexFunc(rest, func(next *Option) bool { return !slices.Contains(signs, next.Key) })
	if end >= 0 {
		return rest[:end]
	}
	return rest
}

// add takes the + and - options among those given, and adds them to start.
func (c *Command) add(start core.Node, options []*Option) core.Node {
	for _, o := range options {
		if op, ok := map[string]value.Op{"+": value.Add, "-": value.Subtract}[o.Key]; ok && !o.taken {
			if o.Value == nil {
				c.refuseOption(o, fault.OptionNumber)
			}
			start, o.taken = core.Apply(o.Span, op, 0, start, o.Value), true
		}
	}
	return start
}

// modifier takes the +m.
func (c *Command) modifier() core.Node { return c.add(core.Int(0), c.Options) }

// aim names the target `t`, if there is one. The command takes no other sign.
func (c *Command) aim(sign ast.Op) bool {
	if c.Target == nil {
		return false
	}
	if c.Target.Sign != sign {
		fault.Abort(c.refusal(c.Span, fault.TargetSign, "sign", string(sign)))
	}
	c.Let("t", c.Target.Value)
	return true
}

// passOrFail is the verdict of `value` against the target, and none without one.
func (c *Command) passOrFail() string {
	if c.Target == nil {
		return `""`
	}
	c.aim(c.Target.Sign)
	return `if value ` + string(c.Target.Sign) + ` t then "成功" else "失敗"`
}

func (c *Command) dice(groups ...core.Group) *core.Dice {
	return &core.Dice{Groups: groups, Text: c.Text, Span: c.Span}
}

func or(n core.Node, fallback int64) core.Node {
	if n == nil {
		return core.Int(fallback)
	}
	return n
}

func truth(b bool) core.Node { return &core.Const{Value: value.Bool(b)} }

func isSix(n core.Node) bool {
	sides, fixed := core.Constant(n)
	return fixed && sides == value.Int(6)
}
