// Package label finds names in what a player types: the labels of palette lines, and the names of tables.
// It works on text alone, and is told which names exist.
package label

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// MaxLength is the longest name that is looked for, in code points.
const MaxLength = 100

// ornaments are what sheet sites put round a skill's name, and nobody types.
const ornaments = "【】〈〉《》『』〔〕★☆∞▶■◆●"

// Key is equal for two spellings of one name. It ignores ornaments, blanks, width and letter case.
// An asterisk is an ornament too, except before a digit, where it is the × of STR×5.
func Key(name string) string {
	name = norm.NFKC.String(name)
	if strings.HasPrefix(name, "<") { // for 〈 〉; elsewhere they compare
		name = strings.Replace(name[1:], ">", "", 1)
	}
	var key strings.Builder
	times := false
	for _, r := range name {
		switch {
		case r == '*' || r == '×':
			times = true
		case unicode.IsSpace(r) || strings.ContainsRune(ornaments, r):
		default:
			if times && unicode.IsDigit(r) {
				key.WriteByte('*')
			}
			times = false
			key.WriteRune(unicode.ToLower(r))
		}
	}
	return key.String()
}

// SearchKey is Key with katakana turned to hiragana, which is what an input method shows before it converts.
func SearchKey(text string) string {
	return strings.Map(func(r rune) rune {
		if 'ァ' <= r && r <= 'ヶ' {
			return r - 'ァ' + 'ぁ'
		}
		return r
	}, Key(text))
}

// Narrow gives text with its digits, letters and operators in ASCII. Each code point keeps its place,
// so a position in the result is also one in []rune(text). For that, ≧ and ≦ become > and <, so the result is for
// finding things, and a comparison is taken from the text.
func Narrow(text string) []rune {
	runes := []rune(text)
	for i := len(runes) - 1; i >= 0; i-- {
		r := runes[i]
		switch {
		case r < unicode.MaxASCII:
		case strings.ContainsRune("−‐‑–—", r), r == 'ー' && isMinus(runes, i): // the minus key, in Japanese input
			runes[i] = '-'
		case r == '≧' || r == '≥':
			runes[i] = '>'
		case r == '≦' || r == '≤':
			runes[i] = '<'
		case r == '×':
			runes[i] = '*'
		case r == '÷':
			runes[i] = '/'
		case width.LookupRune(r).Kind() == width.EastAsianFullwidth:
			runes[i] = max(width.LookupRune(r).Narrow(), ' ')
		}
	}
	return runes
}

// isMinus reports whether the long vowel mark at an index comes before a digit, or stands alone between blanks.
func isMinus(runes []rune, i int) bool {
	return i+1 < len(runes) && (unicode.IsDigit(runes[i+1]) || i > 0 && unicode.IsSpace(runes[i-1]) && unicode.IsSpace(runes[i+1]))
}
