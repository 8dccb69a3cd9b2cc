package commands

import (
	"context"
	"encoding/json"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/reply"
	"saikoro/bot/internal/store"
)

// keepSecret gives the roller their result and the channel a notice, and keeps the public wording to reveal.
// The notice comes second, since Discord lets anyone read the options of the command behind a first reply.
func (in input) keepSecret(own, public chat.Reply) []chat.Reply {
	result, err := json.Marshal(public.Embeds)
	if err != nil {
		return []chat.Reply{in.refusal(err)}
	}
	key := inlineMark + in.store.Keep(store.Secret, in.User, string(result))
	own = in.dress(own, true,
		in.button("cmd_button_again", true, "roll", "secret"),
		in.button("cmd_button_odds", true, "odds", "private", "secret"), // so that its own button rolls in secret
		chat.Button{ID: revealAction + key, Label: in.say("cmd_button_reveal")})
	// A private reply vanishes when Discord is closed, so the notice has buttons too.
	notice := chat.Reply{
		Embeds: []chat.Embed{{Description: in.announce("cmd_secret_notice", "player", in.player()), Colour: reply.ColourNeutral}},
		Buttons: []chat.Button{
			{ID: peekAction + key, Label: in.announce("cmd_button_peek")},
			{ID: revealAction + key, Label: in.announce("cmd_button_reveal")},
		},
	}
	switch {
	case in.config.Local:
		return []chat.Reply{own}
	case in.Kind == chat.Message: // which cannot be answered privately
		return []chat.Reply{notice}
	}
	return []chat.Reply{own, notice}
}

func (c call) showSecret(ctx context.Context, key string, private bool) chat.Response {
	result, err := c.kept(ctx, store.Secret, key, "cmd_secret_not_yours")
	if err != nil {
		return c.refuse(err)
	}
	r := chat.Reply{Private: private}
	if err := json.Unmarshal([]byte(result), &r.Embeds); err != nil {
		return c.refuse(problem("cmd_failed"))
	}
	if !private {
		r.Content = c.announce("cmd_secret_revealed", "player", c.player())
	}
	return respond(r)
}
