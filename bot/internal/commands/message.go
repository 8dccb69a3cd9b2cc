package commands

import (
	"context"
	"strings"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/txt"
	"saikoro/calc"
)

// These match folded text.
var (
	// spelledOut is what no word of ordinary chat has: a digit, a bracket or a comparison.
	spelledOut = txt.Pattern(`[0-9(\[{<>=%]`)
	// talk is what reads as a command and is how sentences begin: "choice of weapon", or an item of a list.
	talk = txt.Pattern(`^(s?((x|rep|repeat)[0-9]+\s+s?)?choice[0-9]*|[-+#]+)\s`)
	// dimensions is 2D and 3D, which are dice when alone and otherwise games and printers.
	dimensions = txt.Pattern(`^s?[0-9]+d$`)
	// sum is the command for arithmetic, which has no dice.
	sum = txt.Pattern(`^s?c\(`)
)

// message rolls a plain message that is a dice command, in a channel that has opted in.
// Anything else gets silence, a mistake in a command too: it cannot be told from talk.
func (c call) message(ctx context.Context) chat.Response {
	if !c.config.PlainMessages {
		return chat.Response{}
	}
	if channel, err := c.store.Channel(ctx, c.Channel, c.ParentChannel); err != nil || !channel.Plain {
		return chat.Response{}
	}
	text := c.Values["text"]
	in, err := c.as("roll", map[string]string{"dice": text}).compile(text, c.scope(ctx))
	if err != nil || !isCommand(text, in.program) || !c.allowed(c.requests) {
		return chat.Response{}
	}
	return in.roll(ctx)
}

// isCommand reports whether a message that reads as a program was also meant as one.
func isCommand(text string, p *calc.Program) bool {
	text = txt.Fold(text)
	command, _, marked := strings.Cut(text, " #")
	if !marked {
		command = strings.TrimSpace(strings.TrimSuffix(text, txt.Fold(p.Comment)))
	}
	switch {
	case !p.Rollable, talk().MatchString(text), !spelledOut().MatchString(command):
		return false
	case dimensions().MatchString(command):
		return marked || p.Comment == ""
	}
	return p.Random || sum().MatchString(command)
}
