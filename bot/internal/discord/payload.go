package discord

import (
	"slices"

	"github.com/bwmarrin/discordgo"

	"saikoro/bot/internal/chat"
)

// message is the body of a first response, an edit, a follow-up or a channel message.
type message struct {
	Content         string                           `json:"content,omitempty"`
	Embeds          []*discordgo.MessageEmbed        `json:"embeds,omitempty"`
	Components      []discordgo.MessageComponent     `json:"components,omitempty"`
	Attachments     []attachment                     `json:"attachments,omitempty"` // so that an edit sent twice does not add its files twice
	AllowedMentions discordgo.MessageAllowedMentions `json:"allowed_mentions"`
	Flags           discordgo.MessageFlags           `json:"flags,omitempty"`

	Reference    *discordgo.MessageReference `json:"message_reference,omitempty"`
	Nonce        string                      `json:"nonce,omitempty"`
	EnforceNonce bool                        `json:"enforce_nonce,omitempty"`
}

type attachment struct {
	ID       int    `json:"id"`
	Filename string `json:"filename"`
}

const buttonsInRow = 5

func messageOf(reply chat.Reply) message {
	m := message{
		Content:         reply.Content,
		Flags:           flags(reply.Private),
		AllowedMentions: discordgo.MessageAllowedMentions{Parse: []discordgo.AllowedMentionType{}}, // nil would be null
	}
	for _, embed := range reply.Embeds {
		m.Embeds = append(m.Embeds, embedOf(embed))
	}
	for i, file := range reply.Files {
		m.Attachments = append(m.Attachments, attachment{i, file.Name})
	}
	for buttons := range slices.Chunk(reply.Buttons, buttonsInRow) {
		var row discordgo.ActionsRow
		for _, button := range buttons {
			style := discordgo.SecondaryButton
			if button.Primary {
				style = discordgo.PrimaryButton
			}
			row.Components = append(row.Components, discordgo.Button{CustomID: button.ID, Label: button.Label, Style: style})
		}
		m.Components = append(m.Components, row)
	}
	return m
}

func flags(private bool) discordgo.MessageFlags {
	if private {
		return discordgo.MessageFlagsEphemeral
	}
	return 0
}

func embedOf(e chat.Embed) *discordgo.MessageEmbed {
	embed := &discordgo.MessageEmbed{Title: e.Title, Description: e.Description, Color: e.Colour}
	if e.Image != "" {
		embed.Image = &discordgo.MessageEmbedImage{URL: "attachment://" + e.Image}
	}
	if e.Footer != "" {
		embed.Footer = &discordgo.MessageEmbedFooter{Text: e.Footer}
	}
	return embed
}

type modal struct {
	CustomID   string                 `json:"custom_id"`
	Title      string                 `json:"title"`
	Components []discordgo.ActionsRow `json:"components"`
}

func modalOf(m *chat.Modal) modal {
	form := modal{CustomID: m.ID, Title: m.Title}
	for _, input := range m.Inputs {
		style := discordgo.TextInputShort
		if input.Multiline {
			style = discordgo.TextInputParagraph
		}
		form.Components = append(form.Components, discordgo.ActionsRow{Components: []discordgo.MessageComponent{discordgo.TextInput{
			CustomID: input.Name, Label: input.Label, Style: style,
			Value: input.Value, Placeholder: input.Placeholder, Required: input.Required,
		}}})
	}
	return form
}

// suggestions always has its list, which discordgo's own type leaves out when it is empty.
type suggestions struct {
	Choices []discordgo.ApplicationCommandOptionChoice `json:"choices"`
}

func suggestionsOf(choices []chat.Choice) suggestions {
	s := suggestions{make([]discordgo.ApplicationCommandOptionChoice, len(choices))}
	for i, choice := range choices {
		s.Choices[i] = discordgo.ApplicationCommandOptionChoice{Name: choice.Name, Value: choice.Value}
	}
	return s
}

type deferral struct {
	Flags discordgo.MessageFlags `json:"flags,omitempty"`
}
