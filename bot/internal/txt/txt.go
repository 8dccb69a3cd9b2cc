// Package txt has the small operations on strings that the commands, replies and console share.
package txt

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Len counts as Discord does, in code points.
func Len(text string) int { return utf8.RuneCountInString(text) }

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// Lines puts each part that is not empty on a line.
func Lines(parts ...string) string { return Join("\n", parts...) }

// SplitLines splits at any system's line ends.
func SplitLines(text string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
}

// Fold evens out what a search should not tell apart: width, letter case and blanks at the ends.
func Fold(text string) string { return strings.ToLower(strings.TrimSpace(width.Fold.String(text))) }

// Pattern compiles a regular expression when it is first used, which keeps the program quick to start.
func Pattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
