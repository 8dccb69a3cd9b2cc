package terminal

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"saikoro/bot/internal/txt"
)

// emphases are Discord's marks, longest first, with what stands for each in plain text.
// Bold is only emphasis, and vanishes. The others tell one die from another, and stay.
var emphases = []struct{ mark, before, after string }{
	{"***", "*", "*"},
	{"**", "", ""},
	{"__", "[", "]"},
	{"~~", "(", ")"},
	{"||", "", ""},
}

var heading = txt.Pattern(`^(#{1,3}|-#) `)

// Plain undoes Discord's markdown. Struck-out text is put in (round brackets), underlined
// text in [square ones], and bold italics between *stars*.
func Plain(markdown string) string {
	var lines []string
	fenced := false
	for line := range strings.SplitSeq(markdown, "\n") {
		switch {
		case strings.HasPrefix(line, "```") && strings.Count(line, "```") == 1:
			fenced = !fenced
		case fenced:
			lines = append(lines, strings.TrimRight("  "+line, " "))
		default:
			lines = append(lines, inline(line[len(heading().FindString(line)):]))
		}
	}
	return strings.Join(lines, "\n")
}

func inline(line string) string {
	var out strings.Builder
	for line != "" {
		var text string
		text, line = next(line)
		out.WriteString(text)
	}
	return out.String()
}

// next draws the first element of a line.
func next(line string) (text, rest string) {
	if literal, rest, ok := cutLiteral(line); ok {
		return literal, rest
	}
	for _, emphasis := range emphases {
		if body, ok := strings.CutPrefix(line, emphasis.mark); ok {
			if end := closing(body, emphasis.mark); end > 0 {
				return emphasis.before + inline(body[:end]) + emphasis.after, body[end+len(emphasis.mark):]
			}
		}
	}
	return line[:1], line[1:]
}

// cutLiteral takes an escaped character or a span of code from the start of a line.
func cutLiteral(line string) (literal, rest string, ok bool) {
	if escaped, ok := strings.CutPrefix(line, `\`); ok {
		r, size := utf8.DecodeRuneInString(escaped)
		return escaped[:size], escaped[size:], size > 0 && (unicode.IsPunct(r) || unicode.IsSymbol(r))
	}
	for _, ticks := range []string{"```", "``", "`"} {
		if body, ok := strings.CutPrefix(line, ticks); ok {
			code, rest, ok := strings.Cut(body, ticks)
			return strings.TrimSpace(code), rest, ok
		}
	}
	return "", line, false
}

// closing finds the first mark that is neither escaped nor in code, or returns -1.
func closing(body, mark string) int {
	for rest := body; rest != ""; {
		if _, after, ok := cutLiteral(rest); ok {
			rest = after
		} else if strings.HasPrefix(rest, mark) {
			return len(body) - len(rest)
		} else {
			rest = rest[1:]
		}
	}
	return -1
}
