package commands

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// length counts as Discord does, in code points.
func length(text string) int { return utf8.RuneCountInString(text) }

// joinLines joins the lines that are not empty.
func joinLines(lines ...string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// fold evens out what a search should not tell apart: width, letter case and blanks at the ends.
func fold(text string) string { return strings.ToLower(strings.TrimSpace(width.Fold.String(text))) }

// lazyPattern compiles a pattern when it is first used, which keeps the program quick to start.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
