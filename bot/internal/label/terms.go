package label

import (
	"slices"
	"strings"
	"unicode"

	"saikoro/bot/internal/txt"
)

// Term is a name that stands as an operand in longer input, as both do in "目星+20 vs 隠れる".
type Term struct {
	Start, End int // in code points, the modifier included
	Name       string
	Modifier   string // only where nothing but the modifier is joined to the name by arithmetic
	Side       int    // how many times vs comes before it

	Role         Role
	InArithmetic bool   // something other than its modifier is added to it, or the like
	Within       string // the function or command of which it is in an argument, folded
	Comparison   string // the sign that follows it, such as ">=", if it is the whole left side
	IsCondition  bool   // it follows a word such as if or vs, within its brackets
}

var keywords = []string{"vs", "if", "then", "else", "and", "or", "not", "given", "let", "def", "for", "in"}

func isKeyword(word string) bool { return slices.Contains(keywords, strings.ToLower(word)) }

// IsOneOperand reports whether some dice need no brackets before a comparison, as they would if they had an if or a vs.
func IsOneOperand(dice string) bool {
	return !slices.ContainsFunc(strings.FieldsFunc(string(Narrow(dice)), isDelimiter), isKeyword)
}

var (
	declaration  = txt.Pattern(`(?:^|[\s;(,])(?:(?:let|for)\s+([^\s=]+)|def\s+([^=]*)=|([^\s,]+)\s+in\s)`)
	itemName     = txt.Pattern(`^\s*(?:"[^"]*"|「[^」]*」|“[^”]*”|[\pL_][\pL\pN_]*)\s*:`)
	comparison   = txt.Pattern(`^[\s\p{Zs}]*([<>＜＞][=＝]?|[!！][=＝]|[≧≦≥≤≠=＝])`)
	modifierStep = txt.Pattern(`^\s*[-+*/]\s*(?:` + amount + `|([\pL_][\pL\pN_]*))`)
	closers      = map[rune]rune{'"': '"', '「': '」', '“': '”', '{': '}', '[': ']', '#': '\n'}
)

// Declared lists, folded, the names that input gives a meaning itself: with let, def and for, and as parameters.
func Declared(text string) []string {
	var names []string
	for _, match := range declaration().FindAllStringSubmatch(txt.Fold(text), -1) {
		names = append(names, strings.FieldsFunc(strings.Join(match[1:], " "), isDelimiter)...)
	}
	return names
}

// Terms finds the names that stand where an operand can. It passes over quotes, braces, tags, the names
// of a list's items and those that the input declares, and stops at a comment: 1d100<=50 目星 has no term.
func Terms(text string, known Known) []Term {
	s := scanner{typed: []rune(text), narrow: withCommas(Narrow(text)), known: known, declared: Declared(text), operand: true}
	s.at = len(repeatPrefix().FindString(string(s.narrow)))
	s.start = s.at
	for s.at < len(s.narrow) {
		s.step()
	}
	return s.terms
}

// withCommas turns each 、 in brackets into the comma that the dice language takes it for. Outside them it is a comment's.
func withCommas(narrow []rune) []rune {
	depth := 0
	for i, r := range narrow {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case r == '、' && depth > 0:
			narrow[i] = ','
		}
	}
	return narrow
}

type scanner struct {
	typed, narrow []rune
	known         Known
	declared      []string

	at       int
	operand  bool // an operand may come next
	operator rune // the one before it, or 0 after a keyword
	lists    int  // that are open
	side     int
	lookUps  int
	terms    []Term

	place            // of the text at hand
	outer    []place // of the brackets round it
	start    int     // of the roll, after any repeat prefix
	wordEnd  int     // of the last word that was no keyword
	lastWord string
}

func (s *scanner) step() {
	r := s.narrow[s.at]
	apart := s.at == 0 || unicode.IsSpace(s.narrow[s.at-1])
	closer, opens := closers[r]
	switch {
	case unicode.IsSpace(r):
		s.at++
	case r == '[' && s.operand: // After an operand, it opens a tag.
		s.lists++
		s.open(s.within)
		s.beginItem()
	case r == ',' && s.lists > 0:
		s.beginItem()
	case r == ']' && s.lists > 0:
		s.lists--
		s.close()
		s.at++
		s.operand = false
	case opens && (r != '#' || apart):
		length := slices.Index(s.narrow[s.at+1:], closer)
		if length < 0 {
			length = len(s.narrow)
		}
		s.at += length + 2
		s.operand = s.operand && r == '#'
	case r == '(' && apart && !s.operand: // a comment in brackets
		s.at = len(s.narrow)
	case r == '*' && s.operand && s.term(): // the ornament of ＊知覚
	case isDelimiter(r):
		s.delimiter(r)
	default:
		s.word(apart)
	}
}

// beginItem passes the bracket or comma before an item of a list, and the item's name if it has one.
func (s *scanner) beginItem() {
	s.at++
	ahead := s.narrow[s.at:min(s.at+MaxLength, len(s.narrow))]
	s.at += txt.Len(itemName().FindString(string(ahead)))
	s.operand, s.operator = true, 0
	s.restart(true)
}

func (s *scanner) word(apart bool) {
	word := wordAt(s.narrow, s.at)
	folded := txt.Fold(word)
	switch {
	case isKeyword(word):
		s.operand, s.operator = true, 0
		s.restart(folded == "then" || folded == "else")
		if folded == "vs" {
			s.side++
		}
	case !s.operand && apart, strings.HasPrefix(strings.TrimPrefix(folded, "s"), "choice"):
		s.at = len(s.narrow)
	case slices.Contains(s.declared, folded):
		s.operand, s.lastWord, s.wordEnd = false, folded, s.at+txt.Len(word)
	case s.operand && (s.term() || s.secretTerm()):
		return
	default:
		s.hasDice = s.hasDice || strings.ContainsFunc(folded, isLatin)
		s.operand, s.lastWord, s.wordEnd = false, folded, s.at+txt.Len(word)
	}
	s.at += txt.Len(word)
}

// secretTerm takes a name after the S that makes the whole roll secret.
func (s *scanner) secretTerm() bool {
	if s.at != s.start || unicode.ToLower(s.narrow[s.at]) != 's' {
		return false
	}
	s.at++
	found := s.term()
	if !found {
		s.at--
	}
	return found
}

// term takes the longest name that begins here, if there is one.
func (s *scanner) term() bool {
	const most = 500 // After so many look-ups, which only a long program needs, a name is one word.
	ends := nameEnds(s.narrow[s.at:])
	if s.lookUps > most {
		ends = ends[max(len(ends)-1, 0):]
	}
	s.lookUps += len(ends)
	for _, length := range ends {
		end := s.at + length
		name := string(s.typed[s.at:end])
		if end < len(s.narrow) && s.narrow[end] == '(' || !s.known(name) {
			continue
		}
		term := Term{Start: s.at, End: end, Name: name, Side: s.side, Role: s.role, Within: s.within, IsCondition: s.inCondition}
		if modified := s.modifierEnd(end); !isArithmetic(s.operator) && endsOperand(s.narrow[modified:]) {
			term.Modifier, term.End = strings.TrimSpace(string(s.narrow[end:modified])), modified
		}
		term.InArithmetic = s.inArithmetic(term)
		if sign := comparison().FindStringSubmatch(string(s.typed[term.End:min(term.End+MaxLength, len(s.typed))])); sign != nil && !term.InArithmetic {
			term.Comparison = sign[1]
		}
		s.terms, s.at, s.operand = append(s.terms, term), term.End, false
		return true
	}
	return false
}

// modifierEnd passes arithmetic on amounts, and on names such as a table's variables, but not on labels.
func (s *scanner) modifierEnd(at int) int {
	for {
		step := modifierStep().FindStringSubmatch(string(s.narrow[at:min(at+MaxLength, len(s.narrow))]))
		if step == nil || step[1] != "" && (s.known(step[1]) && !slices.Contains(s.declared, txt.Fold(step[1])) || isKeyword(step[1])) {
			return at
		}
		at += txt.Len(step[0])
	}
}

// endsOperand reports whether no more arithmetic follows.
func endsOperand(rest []rune) bool {
	next := slices.IndexFunc(rest, func(r rune) bool { return !unicode.IsSpace(r) })
	return next < 0 || strings.ContainsRune(")],;<>=!", rest[next]) || next > 0 && !isArithmetic(rest[next])
}

func wordAt(narrow []rune, start int) string {
	length := slices.IndexFunc(narrow[start:], isDelimiter)
	if length < 0 {
		return string(narrow[start:])
	}
	return string(narrow[start : start+length])
}
