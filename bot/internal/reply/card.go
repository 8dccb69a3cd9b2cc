package reply

import (
	"strings"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/txt"
	"saikoro/calc"
)

// How a description's 4,096 code points are shared out. The parts that every reply has
// come first, which leaves bodyRoom for the answer.
const (
	commentRoom = 240
	inputRoom   = 600
	notesRoom   = 500
	bodyRoom    = 4096 - commentRoom - inputRoom - notesRoom - 56 // line ends and marks
	labelRoom   = 60                                              // one label in a list
)

func bold(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return "**" + text + "**"
}

func small(text string) string { return "-# " + text }

// card is a reply of one embed.
func card(colour int, description string, footer ...string) chat.Reply {
	return chat.Reply{Embeds: []chat.Embed{{Colour: colour, Description: description, Footer: txt.Lines(footer...)}}}
}

// input shows the program as it was read.
func input(p *calc.Program) string {
	if strings.Contains(p.ReadAs, "\n") {
		return Block(p.ReadAs, inputRoom)
	}
	return Code(p.ReadAs, inputRoom)
}

func comment(p *calc.Program) string { return bold(Escape(strings.TrimSpace(p.Comment), commentRoom)) }

// clipped reports whether the input or its comment is too long to be shown whole.
func clipped(p *calc.Program) bool {
	return txt.Len(p.ReadAs) > inputRoom-len("```\n\n```") || txt.Len(Escape(p.Comment, commentRoom+2)) > commentRoom
}

// notes tell where another bot would have read the input differently.
func (s Style) notes(p *calc.Program, withOdds bool) string {
	const spellingRoom = 100
	var text string
	for _, note := range p.Notes {
		if note.Kind == "open-ended" && !withOdds {
			continue
		}
		var args []string
		for name, spelling := range note.Args {
			args = append(args, name, Code(spelling, spellingRoom))
		}
		line := small(s.say("note_"+note.Kind, args...))
		if !strings.Contains(text, line) && txt.Len(text)+txt.Len(line) < notesRoom {
			text = txt.Lines(text, line)
		}
	}
	return text
}

func (s Style) edition(p *calc.Program) string {
	if p.Edition == "" {
		return ""
	}
	return s.say("roll_edition", "edition", p.Edition)
}

// letter names the i-th of a few things as a chart does.
func letter(i int) string { return string(rune('A' + i%26)) }
