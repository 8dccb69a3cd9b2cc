package scan

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"saikoro/dicelang/internal/fault"
	"saikoro/dicelang/internal/source"
)

// The vocabulary. Where one word begins another, the longer comes first.
var (
	joiningWords  = []string{"and", "or", "then", "else", "vs", "given", "for", "in", "of"}
	otherKeywords = []string{"let", "if", "not", "true", "false"}
	builtins      = []string{
		"sum", "len", "at", "count", "only", "highest", "lowest", "join", "without", "sets", "matched", "straight",
		"beats", "with", "max", "min", "abs", "floor", "ceil", "round", "mod", "chance", "error", "uniform", "best", "worst",
	}
	modifierNames = []string{"kh", "kl", "k", "dh", "dl", "d", "min", "max", "ro", "rr", "cs", "cf", "!!", "!"}

	countedHeads  = []string{"dm", "dx", "da", "bb", "sg"} // follow a count
	poolHeads     = []string{"b", "r", "u"}                // follow a count, and need sides
	wordHeads     = []string{"dm", "ccb", "cc", "sg"}      // are a command with nothing more
	numberedHeads = []string{"k", "hk", "ohk", "da", "bda", "ccb", "cc"}
	calledHeads   = []string{"c", "res", "resb", "cbr", "cbrb"}
	letterKeys    = []string{"oh", "gf", "sf", "tf", "h", "r", "e", "c"}
)

// joins reports whether a word is a keyword that stands between operands.
func joins(word string) bool { return slices.Contains(joiningWords, word) }

func isKeyword(word string) bool { return joins(word) || slices.Contains(otherKeywords, word) }

func isBuiltin(word string) bool { return slices.Contains(builtins, word) }

func takesCondition(modifier string) bool {
	return modifier == "ro" || modifier == "rr" || modifier == "cs" || modifier == "cf"
}

func isRating(head string) bool { return strings.HasSuffix(head, "k") }

// TakesTarget reports whether a comparison after a command is its own.
func TakesTarget(head string) bool { return !isRating(head) && !strings.HasSuffix(head, "da") }

// JoinsPools reports whether commands with this head join with a plus.
func JoinsPools(head string) bool { return slices.Contains(poolHeads, head) }

// TakesSign reports whether a sign straight after an option's key is that of its number.
func TakesSign(key string) bool { return key != "h" && key != "oh" && key != "gf" && key != "c" }

// IsCalledCommand reports whether a name is that of a command written as a call.
func IsCalledCommand(name string) bool { return slices.Contains(calledHeads, name) }

func firstKey(letters string) string { return firstPrefix(letters, letterKeys) }

func firstPrefix(word string, prefixes []string) string {
	for _, prefix := range prefixes {
		if strings.HasPrefix(word, prefix) {
			return prefix
		}
	}
	return ""
}

func splitsIntoKeys(word string) bool { return splitsInto(word, letterKeys) }

// splitsInto reports whether a word is wholly made of parts, each with or without a number.
func splitsInto(word string, parts []string) bool {
	for word != "" {
		part := firstPrefix(word, parts)
		if part == "" {
			return false
		}
		word = trimDigits(word[len(part):])
	}
	return true
}

func trimDigits(word string) string { return strings.TrimLeft(word, "0123456789") }

func startsWithDigit(word string) bool { return word != "" && source.IsDigit(rune(word[0])) }

func modifierAt(text *source.Text, at int) string {
	for _, name := range modifierNames {
		if text.HasPrefix(at, name) && (name != "!" || text.At(at+1) != '=') {
			return name
		}
	}
	return ""
}

// countedHead returns the head that follows a count at an index: "d" for dice, or "".
func countedHead(text *source.Text, at int) string {
	if text.At(at) == 'd' && modifierAt(text, at+1) != "" {
		return "d" // 3dmax is not 3DM
	}
	for _, head := range countedHeads {
		if text.HasPrefix(at, head) {
			return head
		}
	}
	head := string(text.At(at))
	if head == "d" || JoinsPools(head) && startsQuantity(text.At(at+1)) {
		return head
	}
	return ""
}

// splitHead parts a word into the head that it begins with and the rest, when
// a number follows the head. The head of dice is "d".
func splitHead(word string) (head, rest string) {
	i := strings.IndexFunc(word, source.IsDigit)
	if i > 0 && (word[:i] == "d" || slices.Contains(numberedHeads, word[:i])) {
		return word[:i], word[i:]
	}
	return "", word
}

// wholeHead returns the head of a word that reads wholly as dice or a command, or "".
func wholeHead(word string) string {
	if slices.Contains(wordHeads, word) {
		return word
	}
	if rest, fate := strings.CutPrefix(word, "df"); fate && splitsInto(rest, modifierNames) {
		return "d"
	}
	head, numbered := splitHead(word)
	rest := trimDigits(numbered)
	sorted := strings.HasPrefix(numbered, "66") && len(numbered) == len(rest)+2 && strings.IndexAny(rest, "nas") == 0
	switch {
	case head == "d" && (splitsInto(rest, modifierNames) || sorted && splitsInto(rest[1:], modifierNames)):
	case isRating(head) && splitsIntoKeys(rest):
	case rest != "":
		return ""
	}
	return head
}

// notationAt returns the head of the dice or command that the word at an index begins, or "".
func (s *scanner) notationAt(at int) string {
	word := wordAt(s.text, at)
	if head := wholeHead(word); head != "" {
		return head
	}
	next := s.text.At(at + len(word))
	if word == "d" && (next == '%' || startsQuantity(next)) {
		return word
	}
	if slices.Contains(numberedHeads, word) && startsQuantity(next) && s.declared(word) != function && !s.saved(word) {
		return word
	}
	// A word that only begins as notation, as d6攻撃, d6r1 or K20zz, is a name if
	// it is defined. Otherwise the rest is a comment, a suffix or a mistake.
	head, _ := splitHead(word)
	if rest, fate := strings.CutPrefix(word, "df"); fate &&
		(strings.IndexFunc(rest, source.IsJapanese) == 0 || len(rest) == 1 && strings.ContainsAny(rest, "curf")) {
		head = "d"
	}
	if head == "" || strings.Contains(word, "_") || s.isDefined(word) {
		return ""
	}
	return head
}

// Unusable returns why a folded word cannot be defined, or "" if it can.
func Unusable(word string) fault.Kind {
	switch {
	case strings.IndexFunc(word, source.StartsName) != 0:
		return fault.NotAName
	case isKeyword(word):
		return fault.KeywordName
	case isBuiltin(word):
		return fault.BuiltinName
	case wholeHead(word) != "":
		return fault.NotationName
	}
	return ""
}

// WholeName returns the whole of a text as one name.
func WholeName(text *source.Text) (string, *fault.Fault) {
	name := norm.NFC.String(wordAt(text, 0))
	kind := Unusable(name)
	if text.Skip(0, source.InName) < text.Len() {
		kind = fault.NotAName
	}
	if kind != "" {
		return "", fault.New(kind, text.Span(0, text.Len()), "name", text.Typed(0, text.Len()))
	}
	return name, nil
}
