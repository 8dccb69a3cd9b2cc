package discord

import (
	"cmp"
	"encoding/json"
	"strconv"

	"github.com/bwmarrin/discordgo"

	"saikoro/bot/internal/chat"
)

// requestOf reads an interaction. It reports false for one that is malformed or of a kind that the bot never asks for.
func requestOf(interaction *discordgo.Interaction, raw json.RawMessage) (chat.Request, bool) {
	if interaction == nil {
		return chat.Request{}, false
	}
	user, member := interaction.User, interaction.Member
	if member != nil {
		user = member.User
	}
	if user == nil {
		return chat.Request{}, false
	}
	var unread struct{ Channel channel } // discordgo leaves it out
	_ = json.Unmarshal(raw, &unread)     // Without it, a thread merely inherits nothing.
	const manages = discordgo.PermissionManageServer | discordgo.PermissionAdministrator
	request := chat.Request{
		Values:        map[string]string{},
		User:          user.ID,
		UserName:      displayName(user, member),
		Server:        interaction.GuildID,
		Channel:       interaction.ChannelID,
		ParentChannel: unread.Channel.threadParent(),
		ManagesServer: member != nil && member.Permissions&manages != 0,
		UserLang:      language(interaction.Locale),
		ServerLang:    language(*cmp.Or(interaction.GuildLocale, &interaction.Locale)),
	}
	switch data := interaction.Data.(type) {
	case discordgo.ApplicationCommandInteractionData:
		request.Kind, request.Name = chat.Slash, data.Name
		if interaction.Type == discordgo.InteractionApplicationCommandAutocomplete {
			request.Kind = chat.Autocomplete
		}
		readOptions(&request, data.Options)
	case discordgo.MessageComponentInteractionData:
		request.Kind, request.Name = chat.Press, data.CustomID
	case discordgo.ModalSubmitInteractionData:
		request.Kind, request.Name = chat.Submit, data.CustomID
		readInputs(&request, data.Components)
	default:
		return chat.Request{}, false
	}
	return request, true
}

func readOptions(request *chat.Request, options []*discordgo.ApplicationCommandInteractionDataOption) {
	for _, option := range options {
		if option.Type == discordgo.ApplicationCommandOptionSubCommand {
			request.Name += " " + option.Name
			readOptions(request, option.Options)
		}
		if option.Focused {
			request.Focus = option.Name
		}
		// Go by the value, not the option's type: a number that is still being typed comes as a string.
		switch value := option.Value.(type) {
		case string:
			request.Values[option.Name] = value
		case bool:
			request.Values[option.Name] = strconv.FormatBool(value)
		case float64:
			request.Values[option.Name] = strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
}

func readInputs(request *chat.Request, components []discordgo.MessageComponent) {
	for _, component := range components {
		switch component := component.(type) {
		case *discordgo.ActionsRow:
			readInputs(request, component.Components)
		case *discordgo.TextInput:
			request.Values[component.CustomID] = component.Value
		}
	}
}

func displayName(user *discordgo.User, member *discordgo.Member) string {
	if member != nil && member.Nick != "" {
		return member.Nick
	}
	return cmp.Or(user.GlobalName, user.Username)
}

func language(locale discordgo.Locale) chat.Lang {
	if locale == discordgo.Japanese {
		return chat.Japanese
	}
	return chat.English
}

type channel struct {
	Type     discordgo.ChannelType `json:"type"`
	ParentID string                `json:"parent_id"`
}

// threadParent is "" for any other channel, whose parent is only a category.
func (c channel) threadParent() string {
	if isThread(c.Type) {
		return c.ParentID
	}
	return ""
}

func isThread(kind discordgo.ChannelType) bool { return (&discordgo.Channel{Type: kind}).IsThread() }
