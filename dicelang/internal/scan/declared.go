package scan

import (
	"golang.org/x/text/unicode/norm"

	"saikoro/dicelang/internal/source"
)

// role is how the input itself defines a name.
type role int

const (
	undeclared role = iota
	variable
	tableVariable
	function
)

func (s *scanner) saved(name string) bool {
	return s.options.Defined != nil && s.options.Defined(name)
}

func (s *scanner) isDefined(word string) bool {
	name := norm.NFC.String(word)
	return s.declared(name) != undeclared || s.saved(name)
}

// visibleAtStart reports whether an input could begin with a word as a name.
func (s *scanner) visibleAtStart(word string) bool {
	name := norm.NFC.String(word)
	return s.declared(name) == tableVariable || s.saved(name)
}

// declared looks a name up among those that the input defines. Functions and a
// table's variables are used before they are defined, so this takes a rough
// pass of its own, made only when some word's reading depends on it.
func (s *scanner) declared(name string) role {
	if s.names == nil {
		s.names = declarations(roughWords(s.text))
	}
	return s.names[name]
}

func declarations(words []string) map[string]role {
	names := map[string]role{}
	inParams := false
	for i := 1; i+1 < len(words); i++ {
		before, word, after := words[i-1], words[i], words[i+1]
		switch {
		case before == "def" && after == "(" && Unusable(word) == "":
			names[word], inParams = function, true
		case word == ")":
			inParams = false
		case (before == "for" || before == ",") && after == "in":
			names[word] = max(names[word], tableVariable)
		case inParams, before == "let" && after == "=":
			names[word] = max(names[word], variable)
		}
	}
	return names
}

// roughWords cuts text into words and single symbols, less labels and marked comments.
func roughWords(text *source.Text) []string {
	var words []string
	for at := 0; at < text.Len(); {
		r, end := text.At(at), at+1
		if c, found := commentAt(text, at); found {
			end = c.to
		} else if closer := ClosingQuote(r); closer != 0 {
			end = text.Skip(end, func(r rune) bool { return r != closer && r != '\n' }) + 1
		} else if !source.IsSpace(r) {
			end = max(end, text.Skip(at, source.InName))
			words = append(words, norm.NFC.String(text.Folded(at, end)))
		}
		at = end
	}
	return words
}
