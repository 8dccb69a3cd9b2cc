package fakediscord

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Player is someone on Discord, in some place.
type Player struct {
	ID      string
	Nick    string
	Channel string // Table, unless set
	InDM    bool
	Locale  string // en-US, unless set
	Manager bool   // has Manage Server
	Bot     bool
}

// Values are a command's options by name: strings, ints and bools.
type Values map[string]any

func (p Player) channel() string {
	if p.InDM {
		return "7" + p.ID
	}
	return cmp.Or(p.Channel, Table)
}

func (p Player) user() object { return object{"id": p.ID, "username": "player" + p.ID, "bot": p.Bot} }

// Slash runs a registered command, such as "macro set".
func (s *Server) Slash(p Player, path string, values Values) *Exchange {
	s.t.Helper()
	return s.interact(p, commandInteraction, fmt.Sprintf("/%s %.200v", path, values), object{"data": s.commandData(path, "", values)})
}

// Type asks for the suggestions for one option.
func (s *Server) Type(p Player, path, option, typed string) *Exchange {
	s.t.Helper()
	data := s.commandData(path, option, Values{option: typed})
	return s.interact(p, autocompleteInteraction, "typing in /"+path, object{"data": data})
}

// Press presses the first button whose label has the text in it, in any letter case.
func (s *Server) Press(p Player, m Message, label string) *Exchange {
	s.t.Helper()
	for _, button := range m.Buttons() {
		if strings.Contains(strings.ToLower(button.Label), strings.ToLower(label)) {
			return s.interact(p, buttonInteraction, "the button "+label, object{
				"data":    object{"component_type": 2, "custom_id": button.ID},
				"message": object{"id": "1", "content": m.Content, "components": m.Rows},
			})
		}
	}
	s.t.Fatalf("no button %q is among %+v, under: %s", label, m.Buttons(), m.Text())
	return nil
}

// Submit sends a form with its first inputs replaced by the texts.
func (s *Server) Submit(p Player, m Modal, texts ...string) *Exchange {
	var rows []object
	for i, input := range m.Inputs() {
		if i < len(texts) {
			input.Value = texts[i]
		}
		rows = append(rows, object{"type": 1, "components": []object{{"type": 4, "custom_id": input.ID, "value": input.Value}}})
	}
	return s.interact(p, modalInteraction, "the form "+m.Title, object{"data": object{"custom_id": m.ID, "components": rows}})
}

// Say writes a plain message. The bot hears of it only if it has asked to, and reads it only with the privileged intent.
func (s *Server) Say(p Player, text string) (x *Exchange) {
	s.locked(func() {
		x = s.newExchange(p, s.newID(), "the message "+text)
		event := object{"id": x.Token, "type": 0, "channel_id": x.channel, "author": p.user(), "content": text}
		wanted, session := directMessagesIntent, s.sessionFor(p)
		if !p.InDM {
			wanted, event["guild_id"], event["member"] = guildMessagesIntent, Guild, object{"nick": p.Nick}
			if session.intents&messageContentIntent == 0 {
				event["content"] = ""
			}
		}
		if session.intents&wanted != 0 {
			session.dispatch("MESSAGE_CREATE", event)
		}
	})
	return x
}

func (s *Server) newExchange(p Player, token, label string) *Exchange {
	s.exchanges[token] = &Exchange{Token: token, server: s, label: label, id: s.newID(), channel: p.channel(), sent: time.Now()}
	return s.exchanges[token]
}

// sessionFor gives DMs to the first shard, as Discord does, and the server to the last.
func (s *Server) sessionFor(p Player) *session {
	shard := s.options.Shards - 1
	if p.InDM {
		shard = 0
	}
	if s.gateway.current[shard] == nil {
		s.t.Fatalf("shard %d has never connected", shard)
	}
	return s.gateway.current[shard]
}

func (s *Server) interact(p Player, kind int, label string, event object) (x *Exchange) {
	s.locked(func() {
		x = s.newExchange(p, rand.Text(), label)
		x.kind = kind
		event["id"], event["token"], event["type"], event["application_id"] = x.id, x.Token, kind, Application
		event["channel_id"], event["channel"], event["locale"] = x.channel, channelObject(x.channel), cmp.Or(p.Locale, "en-US")
		if p.InDM {
			event["user"] = p.user()
		} else {
			const sendMessages, manageServer = 1 << 11, 1 << 5
			permissions := sendMessages
			if p.Manager {
				permissions |= manageServer
			}
			event["member"] = object{"user": p.user(), "nick": p.Nick, "permissions": strconv.Itoa(permissions)}
			event["guild_id"], event["guild_locale"] = Guild, s.options.Locale
		}
		s.sessionFor(p).dispatch("INTERACTION_CREATE", event)
	})
	return x
}

// commandData allows only what Discord's client would let a player send.
func (s *Server) commandData(path, focus string, values Values) object {
	s.t.Helper()
	words := strings.Fields(path)
	command := Command{Options: s.Commands()}
	for _, word := range words {
		at := slices.IndexFunc(command.Options, func(c Command) bool { return c.Name == word })
		if at < 0 {
			s.t.Fatalf("/%s is not registered", path)
		}
		command = command.Options[at]
	}
	var options []object
	for _, option := range command.Options {
		value, given := values[option.Name]
		focused := option.Name == focus
		if given && (focused && option.Autocomplete || !focused && option.accepts(value)) {
			options = append(options, object{"name": option.Name, "type": option.Type, "value": value, "focused": focused})
		} else if option.Required && focus == "" {
			s.t.Fatalf("/%s needs a proper %s", path, option.Name)
		}
	}
	if len(options) != len(values) {
		s.t.Fatalf("/%s does not take %v", path, values)
	}
	if len(words) > 1 {
		options = []object{{"name": words[1], "type": subcommandOption, "options": options}}
	}
	return object{"id": "1", "type": 1, "name": words[0], "options": options}
}

func (c Command) accepts(value any) bool {
	switch value := value.(type) {
	case string:
		offered := slices.ContainsFunc(c.Choices, func(choice Choice) bool { return choice.Value == value })
		return c.Type == stringOption && (len(c.Choices) == 0 || offered)
	case int:
		return c.Type == integerOption
	case bool:
		return c.Type == booleanOption
	}
	return false
}
