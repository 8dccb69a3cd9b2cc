// Package terminal draws chat replies as plain text.
package terminal

import (
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"saikoro/bot/internal/chat"
)

// Render draws a reply, ending with a line end. Attached text is printed in full.
// Pictures and buttons are left out.
func Render(reply chat.Reply) string {
	parts := []string{Plain(reply.Content)}
	for i, embed := range reply.Embeds {
		parts = append(parts, Plain(embed.Title), Plain(embed.Description), fields(embed.Fields))
		if i == 0 {
			parts = append(parts, setApart(reply.Plot))
		}
		parts = append(parts, embed.Footer)
	}
	for _, file := range reply.Files {
		if !strings.HasSuffix(file.Name, ".png") {
			parts = append(parts, setApart(file.Name+":\n"+string(file.Data)))
		}
	}
	var out strings.Builder
	for _, part := range parts {
		if part != "" {
			out.WriteString(part + "\n")
		}
	}
	return strings.TrimRight(harmless(out.String()), "\n") + "\n"
}

func setApart(text string) string {
	if text == "" {
		return ""
	}
	return "\n" + strings.TrimRight(text, "\r\n") + "\n"
}

// fields sets values of one line in a column beside their names, and longer ones beneath.
func fields(list []chat.Field) string {
	column := 0
	for _, field := range list {
		if field.Inline {
			column = max(column, runewidth.StringWidth(Plain(field.Name)))
		}
	}
	lines := make([]string, len(list))
	for i, field := range list {
		name, value := Plain(field.Name), Plain(field.Value)
		if field.Inline && !strings.Contains(value, "\n") {
			lines[i] = runewidth.FillRight(name, column) + "  " + value
		} else {
			lines[i] = name + "\n  " + strings.ReplaceAll(value, "\n", "\n  ")
		}
	}
	return strings.Join(lines, "\n")
}

// harmless removes whatever could command the terminal or reorder a line.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case r == '\r' || r == '\u200b' || r == '\ufeff':
			return -1
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			return ' '
		}
		return r
	}, text)
}
