package label

import (
	"strings"
	"unicode"
)

// Role is what the text round a term makes of it.
type Role int

// The roles. A name may stand for a roll or for a number, and each asks for the number more plainly than the last.
const (
	Free   Role = iota // anywhere else
	Amount             // a count of dice, as in (STR/5)d6, or what is compared with no dice, as in 50<=目星
	Target             // what dice are compared with, as in CC<=目星 and CC<=(目星+10)/2
)

// place is what the scanner knows of the innermost open bracket, or of the whole input outside any.
type place struct {
	setting             // of the text at hand
	opened      setting // as it was just inside the bracket, to which each item and each branch of an if returns
	first       int     // how many terms came before the bracket
	hasDice     bool    // the expression at hand has dice or a command so far, so a sign after it gives a Target
	inCondition bool    // the expression at hand follows a word such as if, and or vs
}

// setting is what a term takes from its place: its Role, and its Within.
type setting struct {
	role   Role
	within string
}

// open enters a bracket of a function or a command. What passes and verdict take is a roll, even inside a target.
func (s *scanner) open(within string) {
	s.outer = append(s.outer, s.place)
	s.within = within
	if within == "passes" || within == "verdict" {
		s.role = Free
	}
	s.place = place{setting: s.setting, opened: s.setting, first: len(s.terms)}
}

// close leaves a bracket. If dice follow it, as in (STR/5)d6, its terms turn out to be their count.
func (s *scanner) close() {
	last := len(s.outer) - 1
	if last < 0 {
		return
	}
	if next := s.at + 1; next < len(s.narrow) && isLatin(s.narrow[next]) && !isKeyword(wordAt(s.narrow, next)) {
		for i := s.first; i < len(s.terms); i++ {
			if term := &s.terms[i]; term.Within == s.opened.within && !term.IsCondition {
				term.Role = max(term.Role, Amount)
			}
		}
	}
	inner := s.place
	s.place, s.outer = s.outer[last], s.outer[:last]
	s.hasDice = s.hasDice || inner.hasDice
}

// restart begins another expression. An item, or a branch after then or else, is a value of the brackets and has
// their setting. A condition has none: in CC<=(if 目星 then 隠れる else 0), only 隠れる is a Target.
func (s *scanner) restart(isValue bool) {
	s.setting, s.hasDice, s.inCondition = s.opened, false, !isValue
	if !isValue {
		s.setting = setting{}
	}
}

func (s *scanner) delimiter(r rune) {
	switch {
	case r == '(' && s.wordEnd == s.at && s.at > 0:
		s.open(s.lastWord)
	case r == '(':
		s.open(s.within)
	case r == ')':
		s.close()
	case (r == '<' || r == '>') && s.hasDice:
		s.role = Target
	case r == '<' || r == '>':
		s.role = Amount
	case r == ',' || r == ';':
		s.restart(true)
	}
	s.at++
	s.operand, s.operator = r != ')', r
}

func isLatin(r rune) bool { return r < unicode.MaxASCII && unicode.IsLetter(r) }

// inArithmetic looks on both sides of a term, past any brackets that hold nothing else.
func (s *scanner) inArithmetic(term Term) bool {
	before, after := s.narrow[:term.Start], s.narrow[term.End:]
	for {
		for len(before) > 0 && unicode.IsSpace(before[len(before)-1]) {
			before = before[:len(before)-1]
		}
		for len(after) > 0 && unicode.IsSpace(after[0]) {
			after = after[1:]
		}
		last := len(before) - 1
		isGroup := last >= 0 && before[last] == '(' && (last == 0 || isDelimiter(before[last-1]))
		if !isGroup || len(after) == 0 || after[0] != ')' {
			return last >= 0 && isArithmetic(before[last]) || len(after) > 0 && isArithmetic(after[0])
		}
		before, after = before[:last], after[1:]
	}
}

func isArithmetic(r rune) bool { return strings.ContainsRune("+-*/", r) }
