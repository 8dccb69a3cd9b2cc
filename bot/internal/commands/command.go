package commands

import (
	"context"
	"strings"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/messages"
)

// command is a slash command, or a group of them. Its Japanese name and its description,
// which is also its line of help, are the messages cmd_PATH_name and cmd_PATH_about.
type command struct {
	path    string // such as "macro set"
	options []option
	// text is the option that a form edits, such as the input of a roll that was refused.
	text string
	run  func(call, context.Context) chat.Response
	subs []command
}

// option is worded by the messages cmd_option_NAME and cmd_PATH_NAME_about.
type option struct {
	name     string
	kind     chat.OptionType
	required bool
	choices  func() []chat.FixedChoice
	suggest  func(call, context.Context) []chat.Choice
}

func allCommands() []command {
	dice := option{name: "dice", required: true, suggest: call.suggestDice}
	server := option{name: "server", kind: chat.Boolean}
	return []command{
		{path: "roll", run: call.roll, text: "dice", options: []option{dice, {name: "secret", kind: chat.Boolean}}},
		{path: "odds", run: call.odds, text: "dice", options: []option{dice, {name: "private", kind: chat.Boolean}}},
		{path: "sim", run: call.sim, text: "dice", options: []option{
			dice, {name: "samples", kind: chat.Integer}, {name: "seed", kind: chat.Integer},
		}},
		{path: "model", run: call.model, text: "program", options: []option{{name: "name", suggest: call.suggestMacros}}},
		{path: "split", run: call.split, text: "lives", options: []option{
			{name: "hits", kind: chat.Integer, required: true}, {name: "lives", required: true},
		}},
		{path: "fair", run: call.fair, text: "counts", options: []option{{name: "counts", required: true}}},
		{path: "macro", subs: []command{
			{path: "macro set", run: call.setMacro, text: "value", options: []option{
				{name: "name", required: true}, {name: "value", required: true}, server,
			}},
			{path: "macro list", run: call.listMacros, options: []option{server}},
			{path: "macro delete", run: call.deleteMacro, options: []option{
				{name: "name", required: true, suggest: call.suggestMacros}, server,
			}},
			{path: "macro export", run: call.export, options: []option{server}},
			{path: "macro palette", run: call.palette, text: "palette"},
			{path: "macro forget", run: call.offerToForget},
		}},
		{path: "system", run: call.system, options: []option{{name: "name", choices: systemChoices}}},
		{path: "plain", run: call.plain, options: []option{{name: "enabled", kind: chat.Boolean, required: true}}},
		{path: "help", run: call.help, options: []option{{name: "topic", suggest: call.suggestTopics}}},
	}
}

// runnable lists the commands with each group replaced by its members.
func runnable(commands []command) []command {
	var leaves []command
	for _, cmd := range commands {
		if cmd.run != nil {
			leaves = append(leaves, cmd)
		}
		leaves = append(leaves, cmd.subs...)
	}
	return leaves
}

func (h *Handler) find(path string) (command, bool) {
	for _, cmd := range runnable(h.commands) {
		if cmd.path == path {
			return cmd, true
		}
	}
	return command{}, false
}

func (cmd command) messageID(part string) string {
	return "cmd_" + strings.ReplaceAll(cmd.path, " ", "_") + "_" + part
}

func describe(commands []command) []chat.Command {
	var described []chat.Command
	for _, cmd := range commands {
		d := chat.Command{
			Name:        messages.Both(cmd.messageID("name")),
			Description: messages.Both(cmd.messageID("about")),
			Subcommands: describe(cmd.subs),
		}
		for _, o := range cmd.options {
			option := chat.Option{
				Name:         messages.Both("cmd_option_" + o.name),
				Description:  messages.Both(cmd.messageID(o.name + "_about")),
				Type:         o.kind,
				Required:     o.required,
				Autocomplete: o.suggest != nil,
			}
			if o.choices != nil {
				option.Choices = o.choices()
			}
			d.Options = append(d.Options, option)
		}
		described = append(described, d)
	}
	return described
}

// run runs the command that the call names.
func (c call) run(ctx context.Context) chat.Response {
	cmd, ok := c.find(c.Name)
	if !ok {
		return c.refuse(problem("cmd_unknown"))
	}
	return cmd.run(c, ctx)
}

func (c call) complete(ctx context.Context) []chat.Choice {
	cmd, _ := c.find(c.Name)
	for _, o := range cmd.options {
		if o.name == c.Focus && o.suggest != nil && c.allowed(c.typing) {
			return o.suggest(c, ctx)
		}
	}
	return nil
}
