package source

import (
	"unicode"

	"golang.org/x/text/width"
)

const longVowel = 'ー'

// Fold returns the character that r is read as, wherever it stands.
func Fold(r rune) rune {
	switch r {
	case '\n', '\r', '\u0085', '\u2028', '\u2029':
		return '\n'
	}
	if unicode.IsSpace(r) {
		return ' '
	}
	if r <= unicode.MaxASCII {
		return unicode.ToLower(r)
	}
	// Width alone is folded: NFKC would turn 2d6² into 2d62.
	if folded := width.LookupRune(r).Folded(); folded != 0 {
		r = folded
	}
	switch r {
	case '≦':
		return '≤'
	case '≧':
		return '≥'
	case '×':
		return '*'
	case '÷':
		return '/'
	case '、':
		return ','
	case '−', '‐', '‑', '–', '—':
		return '-'
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

// foldAfter is Fold for a character that follows the folded character previous.
func foldAfter(previous, r rune) rune {
	r = Fold(r)
	if r == longVowel && !IsJapanese(previous) {
		return '-'
	}
	return r
}

// IsJapanese reports whether a folded character is kana or kanji.
func IsJapanese(r rune) bool {
	const voiced, semiVoiced = '\u3099', '\u309a'
	return r > unicode.MaxASCII && (r == longVowel || r == voiced || r == semiVoiced || r == '〆' ||
		unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Han))
}

func isZeroWidth(r rune) bool { return r == '\ufeff' || r == '\u200b' || r == '\u2060' }

func isJoiner(r rune) bool { return r == '\u200c' || r == '\u200d' }
