package config

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/width"
)

// foldSyntax turns what a Japanese keyboard or a word processor types outside strings into TOML's own
// characters: full-width and no-break spaces, full-width signs and digits, and curly quotes.
func foldSyntax(text string) string {
	var folded strings.Builder
	var closers string // what may end the string or comment that we are in
	var quote rune
	escaped := false
	for _, r := range text {
		switch {
		case r == '\n':
			closers, escaped = "", false
		case closers == "":
			r, closers = foldOutside(r)
			quote = r
		case escaped:
			escaped = false
		case r == '\\' && quote == '"':
			escaped = true
		case strings.ContainsRune(closers, r):
			r, closers = quote, ""
		}
		folded.WriteRune(r)
	}
	return folded.String()
}

func foldOutside(r rune) (folded rune, closers string) {
	const curly = "“”＂"
	if strings.ContainsRune(curly, r) {
		return '"', curly + `"`
	}
	if narrow := width.LookupRune(r).Narrow(); narrow > 0 && narrow <= unicode.MaxASCII {
		r = narrow
	}
	switch {
	case r == '"' || r == '\'':
		return r, string(r)
	case r == '#':
		return r, "\n"
	case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r):
		return ' ', ""
	}
	return r, ""
}

// syntaxError words the fault afresh: the decoder's message can quote part of a token that lacks its quotes.
func syntaxError(err error, settings map[string]setter) error {
	fault, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return errors.New("not valid TOML")
	}
	place := fmt.Sprintf("line %d", fault.Position.Line)
	if _, known := settings[fault.LastKey]; known {
		place += " (" + fault.LastKey + ")"
	}
	switch {
	case strings.Contains(fault.Message, "already"):
		return fmt.Errorf("%s repeats a key or a section", place)
	case strings.Contains(fault.Message, "escape"), strings.Contains(fault.Message, "hexadecimal digits"):
		return fmt.Errorf(`%s has a backslash in double quotes: put a Windows path in single quotes, as in 'C:\bots\saikoro.db'`, place)
	}
	return fmt.Errorf(`%s is not valid TOML: write [section], key = "text", key = 1000 or key = true`, place)
}
