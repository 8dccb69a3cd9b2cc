package commands

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/messages"
	"saikoro/bot/internal/reply"
	"saikoro/bot/internal/txt"
)

// Discord's limits, in code points, and the shares of them that users' text gets.
const (
	maxID          = 100
	maxChoices     = 25
	maxChoice      = 100
	maxFormTitle   = 45
	maxFormText    = 4000
	maxDescription = 4096

	shownName   = 100
	shownSource = 600
)

// call is one request being answered. A button, a form or a plain message becomes a call of the
// command that it stands for: Name and Values are that command's, and Kind stays as it was.
type call struct {
	*Handler
	chat.Request
}

func (c call) as(path string, values map[string]string) call {
	c.Name, c.Values = path, values
	return c
}

func (c call) with(name, value string) call {
	values := map[string]string{}
	maps.Copy(values, c.Values)
	values[name] = value
	return c.as(c.Name, values)
}

func (c call) flag(name string) bool { return c.Values[name] == "true" }

func (c call) allowed(l *limiter) bool { return c.config.Local || l.allow(c.User) }

func (c call) lang(private bool) chat.Lang {
	if private {
		return cmp.Or(c.config.PrivateLang, c.UserLang, chat.English)
	}
	return cmp.Or(c.config.PublicLang, c.ServerLang, chat.English)
}

func (c call) style(private bool) reply.Style {
	return reply.Style{Lang: c.lang(private), Terminal: c.config.Local}
}

// say words a message for the player alone.
func (c call) say(id string, args ...string) string { return messages.Text(c.lang(true), id, args...) }

// announce words a message for the channel.
func (c call) announce(id string, args ...string) string {
	return messages.Text(c.lang(false), id, args...)
}

// player is the player's name, as markdown.
func (c call) player() string { return reply.Escape(c.UserName, shownName) }

// card is a private reply of a title, which may be "", and a text.
func card(title, text string) chat.Reply {
	return chat.Reply{Private: true, Embeds: []chat.Embed{{Title: title, Description: text, Colour: reply.ColourNeutral}}}
}

// listing is a card of as many lines as fit. When some do not, whole is attached as a file.
func (c call) listing(title string, lines []string, whole chat.File) chat.Reply {
	const roomForNote = 200
	used := 0
	for i, line := range lines {
		if used += txt.Len(line) + 1; used > maxDescription-roomForNote {
			r := card(title, txt.Lines(strings.Join(lines[:i], "\n"), c.say("cmd_rest_attached")))
			r.Files = []chat.File{whole}
			return r
		}
	}
	return card(title, strings.Join(lines, "\n"))
}

func respond(replies ...chat.Reply) chat.Response { return chat.Response{Replies: replies} }

// later leaves slow work to the front end. An error of the work is refused privately.
func (c call) later(private bool, work func(context.Context) ([]chat.Reply, error)) chat.Response {
	return chat.Response{
		LaterPrivate: private,
		Brief:        c.announce("cmd_brief"),
		Later: func(ctx context.Context) []chat.Reply {
			replies, err := work(ctx)
			if err != nil {
				return []chat.Reply{c.refusal(err)}
			}
			return replies
		},
	}
}
