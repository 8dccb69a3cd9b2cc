package console

import (
	"context"
	"errors"
	"io"
	"strings"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/terminal"
)

// fillIn asks for each box of a form, and reports false if the player gives up.
func (c *console) fillIn(ctx context.Context, modal *chat.Modal) (map[string]string, bool) {
	values := map[string]string{}
	for _, input := range modal.Inputs {
		if c.interactive {
			c.print(terminal.Render(chat.Reply{Content: c.say("console_form", "label", input.Label)}))
		}
		text, err := c.readText(ctx, input.Value)
		if err != nil || input.Required && strings.TrimSpace(text) == "" {
			return nil, false
		}
		values[input.Name] = text
	}
	return values, true
}

// readText reads lines up to a full stop alone, or the end of the input. An empty line does not end
// it, since programs and palettes have those. Each line of the draft is offered for editing in turn.
func (c *console) readText(ctx context.Context, draft string) (string, error) {
	var lines []string
	for {
		var offered string
		offered, draft, _ = strings.Cut(draft, "\n")
		line, err := c.read(ctx, "| ", strings.TrimSuffix(offered, "\r"))
		switch end := strings.TrimSpace(line); {
		case errors.Is(err, io.EOF), end == ".", end == "．", end == "。":
			return strings.Join(lines, "\n"), nil
		case err != nil:
			return "", err
		}
		lines = append(lines, line)
	}
}
