package reply

import (
	"cmp"
	"strings"

	"saikoro/bot/internal/messages"
	"saikoro/calc"
)

// verdict is a label, or a game system's word in the reply's language. It is plain text.
func (s Style) verdict(label string, ruled bool) string {
	if !ruled {
		return cmp.Or(strings.TrimSpace(Flatten(label)), `""`)
	}
	words := strings.Split(label, "/")
	for i, word := range words {
		if translation, ok := messages.Lookup(s.Lang, "verdict_"+word, nil); ok {
			words[i] = translation
		}
	}
	return strings.Join(words, "/")
}

// outcome is what a roll came to, in words: its verdict, with any flag that the verdict does not tell.
func (s Style) outcome(r *calc.Result) string {
	word := r.Verdict
	switch {
	case word != "" && !r.Ruled:
		return s.verdict(word, false)
	case word == "" && r.Success:
		word = "成功"
	case word == "" && r.Failure:
		word = "失敗"
	}
	flag := ""
	switch plain := word == "" || isBare(word) || word == "部分的成功"; {
	case plain && r.Fumble:
		flag = "ファンブル"
	case plain && r.Critical:
		flag = "クリティカル"
	}
	if word+flag == "" {
		return ""
	}
	if word == "" || flag == "" {
		return s.verdict(word+flag, true)
	}
	return s.say("roll_flagged", "verdict", s.verdict(word, true), "flag", s.verdict(flag, true))
}

// isBare reports whether a verdict says no more than success or failure.
func isBare(word string) bool { return word == "成功" || word == "失敗" }

func colourOf(r *calc.Result) int {
	switch {
	case r.Fumble && !r.Success:
		return colourFumble
	case r.Critical && !r.Failure:
		return colourCritical
	case r.Success:
		return colourSuccess
	case r.Failure:
		return colourFailure
	}
	return ColourNeutral
}
