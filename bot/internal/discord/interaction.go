package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/bwmarrin/discordgo"

	"saikoro/bot/internal/chat"
)

// exchange is the answering of one interaction.
type exchange struct {
	*dispatcher
	interaction *discordgo.Interaction
	request     chat.Request
	received    time.Time
}

func (d *dispatcher) answerInteraction(ctx context.Context, interaction *discordgo.Interaction, raw json.RawMessage, received time.Time) {
	request, ok := requestOf(interaction, raw)
	if !ok {
		d.log.Warn("ignoring an interaction that cannot be read")
		return
	}
	x := exchange{d, interaction, request, received}
	if err := x.respond(ctx, d.handle(ctx, request)); err != nil {
		d.log.Error("a reply was not delivered", "request", describe(request), "error", err)
		return
	}
	d.log.Debug("answered", "request", describe(request), "took", time.Since(received))
}

func (x exchange) respond(ctx context.Context, response chat.Response) error {
	switch {
	case x.request.Kind == chat.Autocomplete:
		return x.callback(discordgo.InteractionApplicationCommandAutocompleteResult, suggestionsOf(response.Choices), nil)
	case response.Modal != nil:
		return x.orApologise(x.callback(discordgo.InteractionResponseModal, modalOf(response.Modal), nil), x.first)
	case response.Later == nil:
		return x.deliver(response.Replies, x.first)
	}

	done := make(chan []chat.Reply, 1)
	go func() { done <- response.Later(ctx) }()
	select {
	case replies := <-done:
		return x.deliver(replies, x.first)
	case <-time.After(x.timings.Defer - time.Since(x.received)):
	}
	err := x.callback(discordgo.InteractionResponseDeferredChannelMessageWithSource, deferral{flags(response.LaterPrivate)}, nil)
	if err != nil {
		return err
	}
	return x.deliver(<-done, func(reply chat.Reply) error {
		if reply.Private == response.LaterPrivate {
			return x.replacePlaceholder(reply)
		}
		// While the placeholder stands, a follow-up would take its place and its audience.
		if err := x.replacePlaceholder(chat.Reply{Content: cmp.Or(response.Brief, "…")}); err != nil {
			return err
		}
		return x.followUp(reply)
	})
}

// deliver sends the first reply in the given way, and the rest as follow-ups.
func (x exchange) deliver(replies []chat.Reply, first func(chat.Reply) error) error {
	if len(replies) == 0 {
		return first(x.handler.Failed(x.request)) // Discord has no way to say nothing.
	}
	if err := first(replies[0]); err != nil {
		return x.orApologise(err, first)
	}
	for _, reply := range replies[1:] {
		if err := x.followUp(reply); err != nil {
			return x.orApologise(err, x.followUp)
		}
	}
	return nil
}

// orApologise tells the player when Discord has found fault with a reply itself.
func (x exchange) orApologise(err error, send func(chat.Reply) error) error {
	if status := statusOf(err); status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge {
		return errors.Join(err, send(x.handler.Failed(x.request)))
	}
	return err
}

func (x exchange) first(reply chat.Reply) error {
	return x.callback(discordgo.InteractionResponseChannelMessageWithSource, messageOf(reply), reply.Files)
}

func (x exchange) callback(kind discordgo.InteractionResponseType, data any, files []chat.File) error {
	err := x.api.do(x.sending, call{
		method: http.MethodPost,
		path:   "interactions/" + x.interaction.ID + "/" + x.interaction.Token + "/callback",
		body: struct {
			Type discordgo.InteractionResponseType `json:"type"`
			Data any                               `json:"data"`
		}{kind, data},
		files:            files,
		interactionToken: x.interaction.Token,
		retryUntil:       x.received.Add(x.timings.Deadline),
	}, nil)
	if refused, ok := errors.AsType[*refusal](err); ok && refused.code == discordgo.ErrCodeInteractionHasAlreadyBeenAcknowledged {
		return nil // An earlier try arrived, and only its answer was lost.
	}
	return err
}

func (x exchange) replacePlaceholder(reply chat.Reply) error {
	reply.Private = false // An edit takes no such flag: the deferral has fixed the audience.
	return x.webhook(http.MethodPatch, "/messages/@original", reply)
}

func (x exchange) followUp(reply chat.Reply) error { return x.webhook(http.MethodPost, "", reply) }

func (x exchange) webhook(method, route string, reply chat.Reply) error {
	return x.api.do(x.sending, call{
		method:           method,
		path:             "webhooks/" + x.interaction.AppID + "/" + x.interaction.Token + route,
		body:             messageOf(reply),
		files:            reply.Files,
		interactionToken: x.interaction.Token,
	}, nil)
}
