package terminal_test

import (
	"testing"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/terminal"
)

func TestPlain(t *testing.T) {
	for markdown, want := range map[string]string{
		"# 11 · **Success**":            "11 · Success",
		"-# a note":                     "a note",
		"#1 is no heading":              "#1 is no heading",
		"~~1~~, __**5**__, ***6!***, 3": "(1), [5], *6!*, 3",
		`\*\*not bold\*\* \\ \~\~`:      `**not bold** \ ~~`,
		`**a\*\*b**`:                    "a**b",
		`**ends in \\** after`:          `ends in \ after`,
		"**`a**b`**":                    "a**b",
		"`2*3*4` and `` a`b ``":         "2*3*4 and a`b",
		"an open ** stays, as does `":   "an open ** stays, as does `",
		`n\a`:                           `n\a`,
		"```dice\n**x**\n  # y\n```\nz": "  **x**\n    # y\nz",
		"**観察眼**":                       "観察眼",
	} {
		if got := terminal.Plain(markdown); got != want {
			t.Errorf("Plain(%q) = %q, want %q", markdown, got, want)
		}
	}
}

func TestRender(t *testing.T) {
	got := terminal.Render(chat.Reply{
		Content: "hello \x1b[2J\u009b\u202eworld\a",
		Embeds: []chat.Embed{{
			Title:       "**Title**",
			Description: "# 7",
			Footer:      "**as it is**",
		}},
		Plot:  "1 █",
		Files: []chat.File{{Name: "chart.png", Data: []byte("PNG")}, {Name: "t.csv", Data: []byte("\ufeffa,b\r\n")}},
	})
	want := `hello  [2J  world 
Title
7

1 █

**as it is**

t.csv:
a,b
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
