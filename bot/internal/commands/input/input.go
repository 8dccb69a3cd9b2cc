// Package input turns what a player typed as dice into a program, in that player's scope,
// and makes the buttons that carry it to another command.
package input

import (
	"context"
	"slices"
	"strings"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/commands/cache"
	"saikoro/bot/internal/commands/command"
	"saikoro/bot/internal/commands/work"
	"saikoro/bot/internal/label"
	"saikoro/bot/internal/reply"
	"saikoro/bot/internal/sheet"
	"saikoro/bot/internal/store"
	"saikoro/bot/internal/txt"
	"saikoro/calc"
)

// The names of the options that say what is rolled, and by which character.
const (
	Option   = "dice"
	AsOption = "as"
)

// These values are in buttons and forms, and are no options.
const (
	authorValue = "by" // the player whose personal macros or character the input used
	// CharacterValue is the ID of the character that was used. It counts only for that character's player.
	CharacterValue = "char"
	pickedValue    = "line" // the IDs of the lines that were picked among several of one label
)

// Store is what reading input needs of the store, beside a call's scene.
type Store interface {
	System(ctx context.Context, server, id string) (store.System, error)
	Characters(ctx context.Context, player string) ([]store.Character, error)
	Character(ctx context.Context, player, id string) (store.Character, error)
	Table(ctx context.Context, owner store.Owner, name string) (store.Table, error)
}

// Rewriter replaces a text that stands for other input, as a picked suggestion does. It returns any other text as it is.
type Rewriter func(ctx context.Context, c command.Call, text string) (string, error)

// Takeover answers some input in place of the command that it was given to, and reports whether it has.
type Takeover func(ctx context.Context, in Input) (chat.Response, bool)

// Reader reads input.
type Reader struct {
	Store     Store
	Limits    calc.Limits
	Systems   *SystemCache
	Programs  *work.Programs
	Rewriters []Rewriter // applied in order
	Takeovers []Takeover // tried in order
	Palettes  *cache.Cache[*sheet.Palette]
}

// Input is a call whose dice have been read and checked.
//
// A button carries its input as typed, never the macros or the sheet behind it. Whoever presses gets it read in their
// own scope, so nothing of the author's leaks; and the reply says so, so nothing is swapped in silence.
type Input struct {
	command.Call
	// Program has the character's variables and labels replaced. For a status change it is that of the first.
	Program work.Program

	Character *store.Character // nil if the player has none here
	FromSheet bool             // the program holds something of the character's
	Named     bool             // all of the input is a label, a palette line, a table's name or a change of a known status
	Secret    bool             // by an S that is not in the program

	// Label and Unmodified are the name and the dice of the palette line, if the input is one.
	Label, Unmodified string
	Following         sheet.Line   // the line under that one, if there is one
	Terms             []label.Term // the labels that stand in longer input
	Changes           []Change
	Table             *Table

	personal bool // uses the player's personal macros
	swapped  bool // came from another player's button, and its names may mean something else now
	degraded bool // read without the store
}

// Typed is the input as the player wrote it.
func (in Input) Typed() string { return in.Values[Option] }

// Status finds one of the character's statuses, or a variable that can become one.
func (in Input) Status(name string) (sheet.Status, bool) {
	if in.Character == nil {
		return sheet.Status{}, false
	}
	numbers := in.Character.Sheet.Numbers(in.Character.Status)
	at := numbers.Index(name)
	if at < 0 {
		return sheet.Status{}, false
	}
	return numbers[at], true
}

// Hidden reports whether the program must be shown to nobody else.
func (in Input) Hidden() bool { return in.FromSheet && in.Character.Sheet.Hidden }

// Rewrite gives the input that a text stands for.
func (r *Reader) Rewrite(ctx context.Context, c command.Call, text string) (string, error) {
	for _, rewrite := range r.Rewriters {
		var err error
		text, err = rewrite(ctx, c, text)
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

// Next goes on with input that has been read.
type Next func(context.Context, Input) chat.Response

// Read checks the dice option and, unless it is refused or taken over, goes on with next.
func (r *Reader) Read(ctx context.Context, c command.Call, next Next) chat.Response {
	return r.read(ctx, c, false, next)
}

// ReadRolls is Read for a command that takes several rolls in one input, and goes on with next for each.
func (r *Reader) ReadRolls(ctx context.Context, c command.Call, next Next) chat.Response {
	return r.read(ctx, c, true, next)
}

func (r *Reader) read(ctx context.Context, c command.Call, several bool, next Next) chat.Response {
	text, err := r.Rewrite(ctx, c, c.Values[Option])
	if err != nil {
		return command.Respond(c.Explain("", err))
	}
	author := c.Values[authorValue]
	others := author != "" && author != c.User
	c = c.With(Option, text).With(authorValue, "")
	scope, err := r.PlayScope(ctx, c)
	if err != nil {
		return c.Refuse(err)
	}
	in, err := scope.Resolve(ctx, c, text)
	if several {
		if rolls := scope.Rolls(ctx, text, in, err); rolls != nil {
			return scope.AnswerEach(ctx, c, rolls, next)
		}
	}
	if err != nil {
		note := ""
		switch {
		case scope.Err != nil:
			note = c.Say("cmd_without_store")
		case others && c.Values[CharacterValue] != "":
			note = c.Say("play_others_character")
		case others:
			note = c.Say("cmd_others_macros")
		case refusalOf(err).Kind == "unknown-name":
			if status, found := in.Status(refusalOf(err).Args["name"]); found {
				note = c.Say("play_needs_braces", "name", reply.Code("{"+status.Label+"}", command.ShownName),
					"change", reply.Code(":"+status.Label+"-1", command.ShownName))
			}
		}
		return in.Stop(err, note)
	}
	// A character's name heads the reply, which says well enough whose values were used.
	in.swapped = !in.FromSheet && (others || c.Kind == chat.Press && in.personal && author == "")
	return r.Answer(ctx, in, next)
}

// Answer gives input to the first Takeover that wants it, or else to next.
func (r *Reader) Answer(ctx context.Context, in Input, next Next) chat.Response {
	if in.Hidden() {
		in.Call = in.With("private", "true").With("secret", "true")
	}
	for _, takeOver := range r.Takeovers {
		response, taken := takeOver(ctx, in)
		if taken {
			return response
		}
	}
	return next(ctx, in)
}

// Compile checks a text as the input of a call, with no regard to characters or tables.
func (s Scope) Compile(ctx context.Context, c command.Call, text string) (Input, error) {
	program, err := work.Compile(ctx, text, s.Options)
	if err != nil {
		return Input{}, err
	}
	return Input{Call: c, Program: program, personal: s.usesPersonal(program.Program), degraded: s.Err != nil}, nil
}

// Personal reports whether the input uses the player's personal macros.
func (in Input) Personal() bool { return in.personal }

// Heading is the name that heads a reply, as plain text, or "". A hidden character's is only in private ones.
func (in Input) Heading(private bool) string {
	if in.Character == nil || in.Character.Sheet.Hidden && !private {
		return ""
	}
	name := sheet.ShortName(in.Character.Sheet.Name)
	if len(in.Program.Sides) == 0 || len(in.Terms) == 0 {
		return name
	}
	sides := slices.Clone(in.Program.Sides)
	named := map[int]bool{}
	for _, term := range in.Terms {
		if term.Side < len(sides) && !named[term.Side] {
			sides[term.Side], named[term.Side] = name+" "+term.Name+term.Modifier, true
		}
	}
	return strings.Join(sides, " vs ")
}

// AddButtons makes a reply the answer to this input: it sets who sees it, its heading, its buttons, and the line above it.
func (in Input) AddButtons(r chat.Reply, private bool, buttons ...chat.Button) chat.Reply {
	r = reply.Headed(r, in.Heading(private))
	r.Private, r.Buttons = private, buttons
	// Discord names the player above the reply to a command, but not to a button or a form.
	if in.swapped {
		r.Content = in.Text(private, "cmd_own_macros", "player", in.Player())
	} else if !private && in.UserName != "" && (in.Kind == chat.Press || in.Kind == chat.Submit) {
		r.Content = "**" + in.Player() + "**"
	}
	if in.degraded {
		r.Content = txt.Lines(r.Content, in.Text(private, "cmd_without_store"))
	}
	return r
}

// Button offers this input to a command, with the boolean options named switched on.
func (in Input) Button(labelID string, private bool, path string, flags ...string) chat.Button {
	return chat.Button{ID: in.Again(path, flags...).RunID(private), Label: in.Text(private, labelID), Primary: path == "roll"}
}

// Again is the call that Button makes.
func (in Input) Again(path string, flags ...string) command.Call {
	again := in.Offer(path, in.Typed(), flags...)
	for name, value := range in.Values {
		if name == pickedValue || isBlankValue(name) {
			again.Values[name] = value
		}
	}
	if in.personal || in.FromSheet {
		again.Values[authorValue] = in.User
	}
	return again
}

// Offer is a call of some command on other dice, by the same character, with the boolean options named switched on.
func (in Input) Offer(path, dice string, flags ...string) command.Call {
	values := map[string]string{Option: dice}
	for _, flag := range flags {
		values[flag] = "true"
	}
	if in.Character != nil {
		values[CharacterValue] = in.Character.ID
	}
	if in.Values["to"] != "" {
		values["to"] = in.Values["to"]
	}
	return in.As(path, values)
}
