package commands

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/help"
	"saikoro/bot/internal/messages"
	"saikoro/bot/internal/reply"
	"saikoro/bot/internal/txt"
	"saikoro/calc"
)

// inherit is the choice of /system that clears a channel's own setting.
const inherit = "inherit"

func systemChoices() []chat.FixedChoice {
	var choices []chat.FixedChoice
	for _, id := range calc.Systems() {
		name := chat.Text{English: help.Title(chat.English, id), Japanese: help.Title(chat.Japanese, id)}
		choices = append(choices, chat.FixedChoice{Name: name, Value: id})
	}
	return append(choices, chat.FixedChoice{Name: messages.Both("cmd_system_inherit"), Value: inherit})
}

// system sets the channel's game system, or with no name tells it.
func (c call) system(context.Context) chat.Response {
	name := txt.Fold(c.Values["name"])
	systems := calc.Systems()
	id := ""
	if page, found := help.Find(chat.English, name); found && slices.Contains(systems, page.Topic) { // by ID, or part of a title
		id = page.Topic
	} else if name != "" && name != inherit {
		return c.refuse(problem("cmd_system_unknown", "name", reply.Code(c.Values["name"], shownName), "systems", strings.Join(systems, ", ")))
	}
	asking := name == ""
	return c.later(asking, func(ctx context.Context) ([]chat.Reply, error) {
		if !asking {
			if err := c.store.SetSystem(ctx, c.Channel, id); err != nil {
				return nil, err
			}
		}
		channel, err := c.store.Channel(ctx, c.Channel, c.ParentChannel)
		if err != nil {
			return nil, err
		}
		lang, current := c.lang(asking), cmp.Or(channel.System, systems[0])
		r := card("", messages.Text(lang, "cmd_system_is", "system", help.Title(lang, current), "id", current))
		r.Private = asking
		return []chat.Reply{r}, nil
	})
}

// plain lets a channel opt in to plain messages, or out.
func (c call) plain(context.Context) chat.Response {
	enabled := c.flag("enabled")
	if err := c.mayManage(); err != nil {
		return c.refuse(err)
	}
	if enabled && !c.config.PlainMessages {
		return c.refuse(problem("cmd_plain_unavailable"))
	}
	return c.later(false, func(ctx context.Context) ([]chat.Reply, error) {
		r := card("", c.announce("cmd_plain_off"))
		if enabled {
			r = card("", c.announce("cmd_plain_on"))
		}
		r.Private = false
		return []chat.Reply{r}, c.store.SetPlain(ctx, c.Channel, enabled)
	})
}

func (c call) mayManage() error {
	switch {
	case c.Server == "":
		return problem("cmd_needs_server")
	case !c.ManagesServer:
		return problem("cmd_needs_manage")
	}
	return nil
}
