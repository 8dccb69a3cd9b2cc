package discord

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/bwmarrin/discordgo"

	"saikoro/bot/internal/chat"
)

// command adds to discordgo's the fields that say where a command can be used.
type command struct {
	*discordgo.ApplicationCommand
	IntegrationTypes []int `json:"integration_types,omitempty"`
	Contexts         []int `json:"contexts,omitempty"`
}

// register overwrites the application's commands, so that players can carry them anywhere if Discord allows it.
func register(ctx context.Context, api *api, application string, commands []chat.Command) error {
	overwrite := func(integrationTypes, contexts []int) error {
		body := make([]command, len(commands))
		for i, c := range commands {
			body[i] = command{applicationCommand(c), integrationTypes, contexts}
		}
		return api.insist(ctx, call{method: http.MethodPut, path: "applications/" + application + "/commands", body: body}, nil)
	}
	const serverInstall, userInstall = 0, 1
	const inServers, inBotDMs, inOtherDMs = 0, 1, 2
	err := overwrite([]int{serverInstall, userInstall}, []int{inServers, inBotDMs, inOtherDMs})
	if statusOf(err) == http.StatusBadRequest {
		if err = overwrite(nil, nil); err == nil {
			api.log.Warn("the commands work only where the bot is invited; to let players carry them to any server or DM, " +
				"tick User Install at your application's Installation page in the Developer Portal, and start the bot again")
		}
	}
	switch {
	case statusOf(err) == http.StatusBadRequest:
		return fmt.Errorf("the commands were refused by Discord: %w", err)
	case err != nil:
		return explain(err)
	}
	api.log.Info("commands registered", "count", len(commands))
	return nil
}

func applicationCommand(c chat.Command) *discordgo.ApplicationCommand {
	return &discordgo.ApplicationCommand{
		Type: discordgo.ChatApplicationCommand,
		Name: c.Name.English, NameLocalizations: new(japanese(c.Name)),
		Description: c.Description.English, DescriptionLocalizations: new(japanese(c.Description)),
		Options: options(c),
	}
}

var optionTypes = map[chat.OptionType]discordgo.ApplicationCommandOptionType{
	chat.String:  discordgo.ApplicationCommandOptionString,
	chat.Integer: discordgo.ApplicationCommandOptionInteger,
	chat.Boolean: discordgo.ApplicationCommandOptionBoolean,
}

func options(c chat.Command) []*discordgo.ApplicationCommandOption {
	var all []*discordgo.ApplicationCommandOption
	add := func(kind discordgo.ApplicationCommandOptionType, name, description chat.Text) *discordgo.ApplicationCommandOption {
		all = append(all, &discordgo.ApplicationCommandOption{
			Type: kind,
			Name: name.English, NameLocalizations: japanese(name),
			Description: description.English, DescriptionLocalizations: japanese(description),
		})
		return all[len(all)-1]
	}
	for _, sub := range c.Subcommands {
		add(discordgo.ApplicationCommandOptionSubCommand, sub.Name, sub.Description).Options = options(sub)
	}
	for _, o := range c.Options {
		option := add(optionTypes[o.Type], o.Name, o.Description)
		option.Required, option.Autocomplete = o.Required, o.Autocomplete
		for _, choice := range o.Choices {
			option.Choices = append(option.Choices, &discordgo.ApplicationCommandOptionChoice{
				Name: choice.Name.English, NameLocalizations: japanese(choice.Name), Value: choice.Value,
			})
		}
	}
	return all
}

func japanese(text chat.Text) map[discordgo.Locale]string {
	if text.Japanese == "" {
		return nil
	}
	return map[discordgo.Locale]string{discordgo.Japanese: text.Japanese}
}

// inviteLink asks for what answering a plain message needs. Slash commands need no permission.
func inviteLink(application string) string {
	const permissions = discordgo.PermissionViewChannel | discordgo.PermissionSendMessages |
		discordgo.PermissionSendMessagesInThreads | discordgo.PermissionEmbedLinks |
		discordgo.PermissionAttachFiles | discordgo.PermissionReadMessageHistory
	return "https://discord.com/oauth2/authorize?" + url.Values{
		"client_id":   {application},
		"scope":       {"bot applications.commands"},
		"permissions": {strconv.FormatInt(permissions, 10)},
	}.Encode()
}
