// Package source folds the input to the characters that the scanner reads, and
// remembers how and where each one was typed.
package source

import (
	"slices"
	"strings"
	"unicode"

	"saikoro/dicelang/ast"
)

// End is the character past either end of a Text.
const End rune = -1

// Text is an input after folding: letters are in lower case, every blank is a
// space, every line end is '\n', and what is ignored is gone.
type Text struct {
	typed []rune
	chars []char
}

type char struct {
	folded rune
	offset int // in typed
	pos    ast.Pos
}

// New folds text. It drops the blanks at either end, and backticks round the whole.
func New(text string) *Text {
	t := &Text{typed: []rune(text)}
	t.chars = make([]char, 0, len(t.typed))
	pos, previous := ast.Pos{Line: 1, Column: 1}, End
	for offset, r := range t.typed {
		if r == '\r' && offset+1 < len(t.typed) && t.typed[offset+1] == '\n' {
			continue
		}
		if isZeroWidth(r) || isJoiner(r) {
			pos.Column++
			continue
		}
		previous = foldAfter(previous, r)
		t.chars = append(t.chars, char{folded: previous, offset: offset, pos: pos})
		pos.Column++
		if previous == '\n' {
			pos = ast.Pos{Line: pos.Line + 1, Column: 1}
		}
	}
	t.trim(IsSpace)
	t.unfence()
	return t
}

func (t *Text) trim(drop func(rune) bool) {
	for drop(t.At(0)) {
		t.chars = t.chars[1:]
	}
	for drop(t.At(t.Len() - 1)) {
		t.chars = t.chars[:t.Len()-1]
	}
}

func (t *Text) unfence() {
	if t.At(0) != '`' || t.At(t.Len()-1) != '`' {
		return
	}
	fenced := t.HasPrefix(0, "```")
	t.trim(func(r rune) bool { return r == '`' })
	// Any other first line may be part of the roll, so only these name a language.
	languages := []string{"dice", "dice-program", "text", "txt"}
	if end := t.LineEnd(0); fenced && end < t.Len() && slices.Contains(languages, t.Folded(0, end)) {
		t.chars = t.chars[end:]
	}
	t.trim(IsSpace)
}

// Len is the number of folded characters.
func (t *Text) Len() int { return len(t.chars) }

// At returns the folded character at i, or End.
func (t *Text) At(i int) rune {
	if i < 0 || i >= len(t.chars) {
		return End
	}
	return t.chars[i].folded
}

// HasPrefix reports whether the text at i begins with an ASCII prefix.
func (t *Text) HasPrefix(i int, prefix string) bool {
	for k := range len(prefix) {
		if t.At(i+k) != rune(prefix[k]) {
			return false
		}
	}
	return true
}

// Skip returns the first index from i on whose character does not match.
func (t *Text) Skip(i int, match func(rune) bool) int {
	for i < len(t.chars) && match(t.chars[i].folded) {
		i++
	}
	return i
}

// LineEnd returns the end of the line that holds i.
func (t *Text) LineEnd(i int) int {
	return t.Skip(i, func(r rune) bool { return r != '\n' })
}

// Folded returns the folded characters from one index up to another.
func (t *Text) Folded(from, to int) string {
	var text strings.Builder
	for _, c := range t.chars[from:to] {
		text.WriteRune(c.folded)
	}
	return text.String()
}

// Typed returns the same stretch as it was typed, less zero-width spaces. The
// joiners within it stay, since emoji are made with them.
func (t *Text) Typed(from, to int) string {
	if from >= to {
		return ""
	}
	var text strings.Builder
	for _, r := range t.typed[t.chars[from].offset : t.chars[to-1].offset+1] {
		if !isZeroWidth(r) {
			text.WriteRune(r)
		}
	}
	return text.String()
}

// Trimmed is Typed without the blanks at either end.
func (t *Text) Trimmed(from, to int) string {
	for from < to && IsSpace(t.At(to-1)) {
		to--
	}
	return t.Typed(t.Skip(from, IsSpace), to)
}

// Span returns the place of a stretch. An empty one is a point.
func (t *Text) Span(from, to int) ast.Span {
	start := ast.Pos{Line: 1, Column: 1}
	if from < len(t.chars) {
		start = t.chars[from].pos
	} else if len(t.chars) > 0 {
		start = t.after(len(t.chars) - 1)
	}
	if to = min(to, len(t.chars)); to <= from {
		return ast.Span{Start: start, End: start}
	}
	return ast.Span{Start: start, End: t.after(to - 1)}
}

func (t *Text) after(i int) ast.Pos {
	pos := t.chars[i].pos
	pos.Column++
	return pos
}

// IsSpace reports whether a folded character is a blank or a line end.
func IsSpace(r rune) bool { return r == ' ' || r == '\n' }

// IsDigit reports whether a folded character is a digit.
func IsDigit(r rune) bool { return '0' <= r && r <= '9' }

// IsLatin reports whether a folded character is one of the letters that notation uses.
func IsLatin(r rune) bool { return 'a' <= r && r <= 'z' }

// StartsName reports whether a name may begin with a folded character.
func StartsName(r rune) bool { return r == '_' || unicode.IsLetter(r) }

// InName reports whether a name may go on with a folded character.
func InName(r rune) bool {
	return StartsName(r) || IsDigit(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd)
}
