package console

import (
	"context"
	"slices"
	"strings"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/txt"
)

// completer finishes a line: a command's name, or its first option as Discord would suggest it.
func (c *console) completer(ctx context.Context) func(line string) []string {
	return func(line string) []string {
		text, slash := cutSlash(line)
		if !slash {
			line, text = "", "roll "+line
		}
		path, command, typed, err := find(c.commands, "", text)
		if err != nil || typed == "" && text == strings.TrimSpace(text) {
			return continuing(line, commandLines(c.commands, "/"))
		}
		start := strings.TrimSuffix(strings.TrimRight(line, " "), typed)
		if slash && typed == "" {
			start += " "
		}
		var lines []string
		for _, value := range c.suggestions(ctx, path, command, typed) {
			lines = append(lines, start+value)
		}
		return lines
	}
}

func commandLines(commands []chat.Command, start string) []string {
	var lines []string
	for _, command := range commands {
		for _, name := range []string{command.Name.English, command.Name.Japanese} {
			if len(command.Subcommands) == 0 {
				lines = append(lines, start+name+" ")
			}
			lines = append(lines, commandLines(command.Subcommands, start+name+" ")...)
		}
	}
	return lines
}

func (c *console) suggestions(ctx context.Context, path string, command chat.Command, typed string) []string {
	if len(command.Options) == 0 {
		return nil
	}
	var values []string
	option := command.Options[0]
	for _, choice := range option.Choices {
		values = append(values, choice.Value)
	}
	if option.Autocomplete {
		request := c.request(chat.Autocomplete, path, map[string]string{option.Name.English: typed})
		request.Focus = option.Name.English
		for _, choice := range c.handler.Handle(ctx, request).Choices {
			if choice.Value != typed {
				values = append(values, choice.Value)
			}
		}
	}
	// liner puts the common start of all candidates in place of the line, so each must go on from it.
	return continuing(typed, values)
}

func continuing(start string, texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return !strings.HasPrefix(txt.Fold(text), txt.Fold(start)) })
}
