package discord

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/bwmarrin/discordgo"

	"saikoro/bot/internal/chat"
)

func (d *dispatcher) answerMessage(ctx context.Context, m *discordgo.Message, raw json.RawMessage) {
	if !writtenByPlayer(m) {
		return
	}
	lang := d.directory.serverLanguage(ctx, m.GuildID)
	request := chat.Request{
		Kind: chat.Message, Values: map[string]string{"text": m.Content},
		User: m.Author.ID, UserName: displayName(m.Author, m.Member),
		Server: m.GuildID, Channel: m.ChannelID,
		ServerLang: lang, UserLang: lang, // A message does not say its author's.
	}
	var unread struct {
		ChannelType *discordgo.ChannelType `json:"channel_type"`
	}
	if json.Unmarshal(raw, &unread) != nil || unread.ChannelType == nil || isThread(*unread.ChannelType) {
		request.ParentChannel = d.directory.threadParent(ctx, m.ChannelID)
	}

	response := d.handle(ctx, request)
	replies := response.Replies
	if response.Later != nil {
		replies = response.Later(ctx)
	}
	for i, reply := range replies {
		if reply.Private {
			continue // Only an interaction can be answered privately.
		}
		body := messageOf(reply)
		body.Reference = &discordgo.MessageReference{MessageID: m.ID, FailIfNotExists: new(false)}
		body.Nonce, body.EnforceNonce = m.ID+"-"+strconv.Itoa(i), true // so that a retry cannot post twice
		err := d.api.do(d.sending, call{method: http.MethodPost, path: "channels/" + m.ChannelID + "/messages", body: body, files: reply.Files}, nil)
		if err != nil {
			d.log.Error("a reply was not delivered", "request", describe(request), "channel", m.ChannelID, "error", err)
			return
		}
	}
}

func writtenByPlayer(m *discordgo.Message) bool {
	return m != nil && m.GuildID != "" && m.Author != nil && !m.Author.Bot && m.WebhookID == "" && m.Content != "" &&
		(m.Type == discordgo.MessageTypeDefault || m.Type == discordgo.MessageTypeReply)
}
