// Package terminal draws chat replies as plain text.
package terminal

import (
	"strings"
	"unicode"

	"saikoro/bot/internal/chat"
)

// Render draws a reply, ending with a line end. Attached text is printed in full.
// Pictures and buttons are left out.
func Render(reply chat.Reply) string {
	parts := []string{Plain(reply.Content)}
	for i, embed := range reply.Embeds {
		parts = append(parts, Plain(embed.Title), Plain(embed.Description))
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
