package label

import (
	"slices"
	"strings"
	"unicode"

	"saikoro/bot/internal/txt"
)

// Known reports whether a text, as typed, is a name.
type Known func(name string) bool

// Use is input that consists of one name, such as "x3 S目星+20 机の下".
type Use struct {
	Secret     bool
	Repeat     string // the prefix with a blank after it, such as "x3 "
	Name       string
	Modifier   string // such as "+20" or "/2"
	Comparison string // such as ">=12"
	Comment    string
	Marked     bool // by a # before the comment
}

const (
	amount   = `(?:\d*[dD]\d+|\d+(?:\.\d+)?%?|\{[^{}]*\}|\([-+*/\ddD]+\))`
	modifier = `(?:\s*[-+*/]\s*` + amount + `)*`
)

var (
	repeatPrefix = txt.Pattern(`^(?i:x|rep|repeat)\d+\s+`)
	bracketed    = txt.Pattern(`^\([^()]*\)`)
	afterName    = txt.Pattern(`(?s)^(` + modifier + `)(\s*(?:[<>]=?|=)\s*` + amount + modifier + `)?([\s[:^ascii:]].*)?$`)
)

// Whole reads text as the use of one name. The longest name wins, and a name that begins with S is tried
// whole before the S is taken for the secret prefix.
func Whole(text string, known Known) (Use, bool) {
	text = strings.TrimSpace(text)
	return whole([]rune(text), Narrow(text), Use{}, known)
}

func whole(typed, narrow []rune, use Use, known Known) (Use, bool) {
	for _, end := range nameEnds(narrow) {
		if !known(string(typed[:end])) {
			continue
		}
		parts := afterName().FindStringSubmatch(string(narrow[end:]))
		if rest := string(narrow[end:]); IsPair(bracketed().FindString(rest)) { // SANチェック（1/1d4）
			parts = []string{3: rest}
		}
		if parts == nil || continuesExpression(parts[3]) {
			continue
		}
		comparison := typed[end+txt.Len(parts[1]):][:txt.Len(parts[2])]
		comment := strings.TrimSpace(string(typed[len(typed)-txt.Len(parts[3]):]))
		use.Name, use.Modifier, use.Comparison = string(typed[:end]), strings.TrimSpace(parts[1]), strings.TrimSpace(string(comparison))
		use.Comment = strings.TrimSpace(strings.TrimLeft(comment, "#＃"))
		use.Marked = use.Comment != comment
		return use, true
	}
	repeat := repeatPrefix().FindString(string(narrow))
	switch {
	case repeat != "" && use.Repeat == "":
		use.Repeat = strings.TrimSpace(repeat) + " "
		return whole(typed[len(repeat):], narrow[len(repeat):], use, known)
	case len(narrow) > 1 && unicode.ToLower(narrow[0]) == 's' && !use.Secret:
		use.Secret = true
		return whole(typed[1:], narrow[1:], use, known)
	}
	return Use{}, false
}

// continuesExpression reports whether what follows a name is more of the roll, and so no comment.
func continuesExpression(rest string) bool {
	words := strings.Fields(rest)
	return len(words) > 0 && (isKeyword(words[0]) || strings.ContainsAny(words[0][:1], "+-*/<>=;"))
}

// nameEnds lists the places at which a name at the start of some text could end, the last first.
func nameEnds(narrow []rune) []int {
	const most = 16 // A name has few blanks and operators in it, and each place costs a look-up.
	var ends []int
	for end := 1; end <= min(len(narrow), MaxLength) && len(ends) < most; end++ {
		if !unicode.IsSpace(narrow[end-1]) && narrow[end-1] != '*' && (end == len(narrow) || isDelimiter(narrow[end])) {
			ends = append(ends, end)
		}
	}
	slices.Reverse(ends)
	return ends
}

func isDelimiter(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(`+-*/<>=!(),;[]{}"`, r)
}
