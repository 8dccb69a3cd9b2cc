// Package library embeds the functions that ship with saikoro, written in the dice language.
//
// A file offers the one function that has its name; its other defs are private. It begins
// with the comment lines "# en:", "# ja:" and "# example:".
package library

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.dice
var files embed.FS

// Entry is one file of the library.
type Entry struct {
	Name    string
	About   map[string]string // by language
	Example string
	Source  string // what follows the heading
}

// Names lists the functions in alphabetical order.
func Names() []string {
	names, _ := fs.Glob(files, "*.dice") // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".dice")
	}
	return names
}

// Find returns the function with a folded name.
func Find(name string) (Entry, bool) {
	text, err := files.ReadFile(name + ".dice")
	if err != nil {
		return Entry{}, false
	}
	heading, source, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n\n")
	entry := Entry{Name: name, About: map[string]string{}, Source: strings.TrimSpace(source)}
	for line := range strings.SplitSeq(heading, "\n") {
		if key, text, _ := strings.Cut(strings.TrimPrefix(line, "# "), ": "); key == "example" {
			entry.Example = text
		} else {
			entry.About[key] = text
		}
	}
	return entry, true
}
