// Package calc rolls programs of the dice language and gives their odds.
//
// Input is refused with a *dicelang.Error. When the context ends, its error is returned.
package calc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/core"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/lower"
	"saikoro/calc/internal/roller"
	"saikoro/calc/internal/systems"
	"saikoro/dicelang"
	"saikoro/dicelang/ast"
)

// Options is the setting in which a program is read.
type Options struct {
	System string // an ID from Systems, or that of Custom, in any letter case; "" is none
	// Custom is a system from LoadSystem, which System or a prefix such as House: may name.
	// It comes before a built-in system of the same ID.
	Custom *System
	// Status is a character's present values by their names, for a command that reads one, as SC does SAN.
	Status map[string]int64
	// Macros are saved sources by folded name: an expression or program, rolled afresh at
	// each use, or defs alone, one of which has the macro's name.
	Macros map[string]string
	Limits Limits

	trial bool // the input is only a proposal, so no time is spent on explaining its refusal
}

// Program is checked input, ready to be rolled or asked about any number of times, concurrently.
type Program struct {
	ReadAs     string // the input as read, without its prefixes and comment
	Comment    string
	Secret     bool
	Repeat     int      // 0 without a repeat prefix
	Edition    string   // "6" or "7" when a Call of Cthulhu command is in it
	Editions   []Text   // the titles of the games in it whose commands another edition reads differently
	System     string   // the ID of the system whose check is the main expression, if one is
	Lowers     string   // the status from which that check's value is to be taken, if there is one
	Percentile bool     // that check's value is a d100, which matters only for its verdict
	Words      []Word   // the verdicts that its checks can give
	Sides      []string // for vs, each side as read
	Macros     []string // the macros that it uses, directly or not
	Library    []string // the library's functions that it uses, directly or not
	Notes      []Note
	View       View // how the odds are asked for, as by 3d6>=?
	Rollable   bool // false for a table
	Random     bool // false when no dice or other chance are in it, as in 2024
	Decides    bool // has best or worst, so that even a roll may take as long as odds do

	core              *core.Program
	limits            Limits
	key               string
	declares          bool    // it begins with a let or a def
	commented         bool    // something follows its expression
	text              string  // as typed
	end               ast.Pos // of the expression in the input
	rules             []*systems.Rule
	recorded, sampled func() *roller.Program
}

// Note says that another bot, or another table, would read the input differently.
type Note struct {
	// Kind, with its Args:
	//   "explode-target": a target that fits on one die after !; "other" explodes on it
	//   "count-target": a one-die target after several dice; "other" counts the dice
	//   "strict-modifier": a strict < or > in a modifier; "other" takes the bound in
	//   "zero-division": written numbers divide to 0; "other" divides exactly
	//   "open-ended": a bare Nd6!, worth telling only with odds; "highest" and "doubles" are the other readings
	//   "other-tool": "tool" would mean "other", which is a whole input
	//   "other-reading": likewise, of no one tool
	//   "modifier-in-comment": the comment ends with the arithmetic "text"; the whole input "other" applies it
	//   "unread-comment": the comment begins with "text", which is a modifier elsewhere
	//   "unmatched-label": something is compared with the label "text", which nothing in the input gives
	Kind string
	Args map[string]string

	offers func() []string
}

// Key is equal for two programs only if they have the same odds under the same limits.
func (p *Program) Key() string { return p.key }

// Compile reads and checks input. One that is several rolls, such as "1d20+5 hit; 2d6+3 damage", is refused
// with the kind "several-rolls", whose argument "rolls" has them, one a line.
func Compile(text string, options Options) (*Program, error) {
	return CompileContext(context.Background(), text, options)
}

// CompileContext is Compile, stopping when the context ends.
func CompileContext(ctx context.Context, text string, options Options) (*Program, error) {
	rolls, tree := splitRolls(ctx, text, options, compileWork)
	if len(rolls) > 1 {
		if err := offersForSeveral(ctx, text, rolls, options); err != nil {
			return nil, err
		}
		return nil, fault.New(fault.SeveralRolls, "count", strconv.Itoa(len(rolls)), "rolls", strings.Join(rolls, "\n"))
	}
	return compileTyped(ctx, text, tree, options)
}

func compile(ctx context.Context, text string, options Options, work time.Duration) (*Program, error) {
	return compileParsed(ctx, text, nil, options, work)
}

// compileParsed takes over the text's tree, or parses it if that is nil.
func compileParsed(ctx context.Context, text string, tree *ast.Program, options Options, work time.Duration) (*Program, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	limits := options.Limits.filled()
	setting, err := options.setting(ctx)
	if err != nil {
		return nil, err
	}
	setting.Budget = budget.New(ctx, work, compileMemory)
	defer reportWork(setting, text)
	if tree == nil {
		tree, err = dicelang.Parse(text, setting.Parsing)
	}
	var lowered *lower.Result
	commented := err == nil && tree.Comment != ""
	if err == nil {
		setting.MarkedComment = isMarked(text, tree.Comment)
		lowered, err = lower.Program(tree, setting)
	}
	if err = options.elsewhere(ctx, text, tree, setting.System, err); err != nil {
		return nil, err
	}
	if lowered.Repeat > limits.Repeats {
		return nil, fault.At(tree.Span, fault.RepeatLimit, "limit", strconv.Itoa(limits.Repeats))
	}
	tree.Repeat, tree.Secret = 0, false
	source := lowered.Program
	p := &Program{
		ReadAs: dicelang.Format(tree), Comment: lowered.Comment, Secret: lowered.Secret, Repeat: lowered.Repeat,
		Sides: source.SideTexts, Macros: lowered.Macros, Library: lowered.Library,
		Rollable: source.Axes == nil, Random: source.Contains(core.Draws), Decides: source.Decides(),
		View: askedViews[lowered.OpenTest], core: source, limits: limits, text: text, declares: tree.Defs != nil || tree.Lets != nil, end: tree.End,
		commented: commented,
		recorded:  sync.OnceValue(func() *roller.Program { return roller.Compile(source, true) }),
		sampled:   sync.OnceValue(func() *roller.Program { return roller.Compile(source, false) }),
	}
	for _, note := range lowered.Notes {
		p.Notes = append(p.Notes, noteOf(note, text, options))
	}
	p.noteRules(lowered)
	key := []string{setting.System.Key, strconv.Itoa(p.Repeat), p.ReadAs, lowered.Advantage}
	for _, system := range lowered.Prefixed { // The same ID may be another file on another server.
		key = append(key, system.Key)
	}
	for _, name := range lowered.Statuses {
		key = append(key, fmt.Sprintf("%q%d", name, options.Status[name]))
	}
	for _, name := range p.Macros {
		key = append(key, fmt.Sprintf("%q%q", name, options.Macros[name]))
	}
	p.key = strings.Join(key, "\x00")
	return p, nil
}

// askedViews are those that a comparison with ? asks for.
var askedViews = map[ast.Op]View{ast.GreaterEqual: AtLeast, ast.LessEqual: AtMost}

// noteRules tells which games a program uses.
func (p *Program) noteRules(lowered *lower.Result) {
	p.rules = lowered.Rules
	if main := lowered.Main; main != nil {
		p.System, p.Lowers, p.Percentile = main.System.ID, main.Lowers, main.Percentile
	}
	words := slices.Concat(p.core.Ruling.Words, lowered.Words)
	for _, rule := range lowered.Rules {
		if title := Text(rule.System.Title); rule.System.Edition != "" && !slices.Contains(p.Editions, title) {
			p.Edition, p.Editions = cmp.Or(p.Edition, rule.System.Edition), append(p.Editions, title)
		}
	}
	for _, word := range words {
		if p.Word(word.Name.Ja) == nil {
			p.Words = append(p.Words, wordOf(word))
		}
	}
}

// Word returns the verdict that has a label, or nil if none of the program's has.
func (p *Program) Word(label string) *Word {
	i := slices.IndexFunc(p.Words, func(w Word) bool { return w.Name.Ja == label })
	if i < 0 {
		return nil
	}
	return &p.Words[i]
}

// CheckMacro checks a source before it is saved under a name. It returns the folded name and
// whether the source defines a function, and refuses one that refers to itself or to nothing.
func CheckMacro(name, source string, options Options) (folded string, function bool, err error) {
	return CheckMacroContext(context.Background(), name, source, options)
}

// CheckMacroContext is CheckMacro, stopping when the context ends.
func CheckMacroContext(ctx context.Context, name, source string, options Options) (folded string, function bool, err error) {
	if err := ctx.Err(); err != nil {
		return "", false, err
	}
	if folded, err = dicelang.ParseName(name); err != nil {
		return "", false, err
	}
	macros := map[string]string{}
	maps.Copy(macros, options.Macros)
	macros[folded], options.Macros = source, macros
	setting, err := options.setting(ctx)
	if err == nil {
		function, err = lower.Macro(folded, setting)
		reportWork(setting, source)
	}
	// A fault within other macros, or an unknown name, is no matter of spelling, and the search for offers is costly there.
	refusal, refused := errors.AsType[*dicelang.Error](err)
	misspelt := refused && cmp.Or(refusal.Args["macro"], folded) == folded &&
		refusal.Kind != fault.UnknownName && refusal.Kind != fault.MistypedName
	if misspelt || err == nil && !function {
		// A macro is read more leniently than typed input, for the sake of those that are saved already.
		_, typed := compileTyped(ctx, source, nil, options)
		if fault.Is(typed, fault.OtherSpelling) || fault.Is(typed, fault.BareNumber) {
			err = typed
		}
	}
	return folded, function, err
}

// Compiling has a small budget of its own, since it is done before anyone knows that the input is heavy.
// Typed input alone never comes near it. Only macros that are both many and long can.
const (
	compileWork   = 250 * time.Millisecond
	compileMemory = 24 << 20
)

// reportWork counts towards a WithWorkLimit what compiling a text has spent, and the parsing, which no budget covers.
func reportWork(setting lower.Options, text string) {
	const stepsToBegin = 100_000
	setting.Budget.Report(stepsToBegin + lower.ParseSteps(text))
}

func (o Options) setting(ctx context.Context) (lower.Options, error) {
	system, known := o.find(o.System)
	if !known {
		return lower.Options{}, fault.New(fault.UnknownSystem, "name", o.System, "known", strings.Join(Systems(), ", "))
	}
	limits := o.Limits.filled()
	return lower.Options{
		System: system, Find: o.find, Macros: o.Macros, Status: o.Status, TableCells: limits.TableCells,
		Budget:  budget.New(ctx, compileWork, compileMemory),
		Limits:  core.TermLimits{Dice: limits.TermDice, Sides: limits.Sides},
		Parsing: o.parsing(system),
	}, nil
}

func (o Options) find(id string) (*systems.System, bool) {
	if o.Custom != nil && strings.EqualFold(o.Custom.system.ID, id) {
		return o.Custom.system, true
	}
	return systems.Find(id)
}

func (o Options) parsing(system *systems.System) dicelang.Options {
	limits := o.Limits.filled()
	return dicelang.Options{
		MaxLength: limits.InputLength, MaxDepth: limits.Nesting, Commands: system.AllSyntax(),
		Defined: func(name string) bool {
			_, saved := o.Macros[name]
			return saved
		},
		System: func(name string) (string, []ast.CommandSyntax, bool) {
			named, found := o.find(name)
			if !found {
				return "", nil, false
			}
			return named.ID, named.AllSyntax(), true
		},
	}
}
