package scan

import (
	"slices"
	"strings"

	"saikoro/dicelang/internal/fault"
)

// command is the state of the system command being scanned. The zero value is none.
type command struct {
	head      string
	phase     phase
	sign      int  // in a term, the index of its TermSign
	joinable  bool // only pools have been read, so another may join them
	hasTarget bool
}

type phase int

const (
	inOptions phase = iota
	inTerm          // within one term of a +m
	inTarget
)

func (c *command) open() bool { return c.head != "" }

// inOperand reports whether the operand in hand is the command's own.
func (c *command) inOperand() bool { return c.phase != inOptions }

// command scans a head and its argument; the options are suffixes to it. The
// count, if there is one, begins at the token first.
func (s *scanner) command(l *level, head string, first int) bool {
	c := &l.command
	if c.phase == inTarget {
		return s.fail(fault.CommandInTarget, s.at, s.at+len(head))
	}
	if c.phase == inTerm && c.joinable && c.head == head && c.sign == first-1 && s.Tokens[c.sign].Text == "+" {
		s.Tokens[c.sign].Kind = Join
	} else {
		s.rolled(l)
	}
	*l = level{command: command{head: head, joinable: JoinsPools(head)}}
	s.emit(Head, strings.ToUpper(head), s.at+len(head))
	s.quantity()
	s.glued = s.at
	return !s.halted
}

// rolled notes unbracketed dice. A term with dice is not part of a +m after
// all, so the command ended before its sign.
func (s *scanner) rolled(l *level) {
	if l.command.phase == inTerm {
		s.Tokens[l.command.sign].Kind = Sign
		l.command = command{}
	}
}

// commandJoint scans a sign or a comparison that is the command's own.
func (s *scanner) commandJoint(l *level) bool {
	c := &l.command
	if r := s.peek(); (r == '+' || r == '-') && c.phase != inTarget {
		c.joinable = c.joinable && c.phase == inOptions
		c.phase, c.sign = inTerm, len(s.Tokens)
		s.symbol(TermSign)
		return true
	}
	if c.hasTarget || !TakesTarget(c.head) || !s.comparison(Target) {
		return false
	}
	c.phase, c.hasTarget, c.joinable = inTarget, true, false
	return true
}

// option scans one option other than a term.
func (s *scanner) option(l *level) bool {
	start, key := s.at, s.keyAt(s.at)
	if key == "" {
		return false
	}
	// The % of CC<=65% is kept, to be refused with the plain number offered.
	percentage := key == "%" && l.command.phase == inTarget && s.Tokens[len(s.Tokens)-1].Kind == Number
	l.command.phase, l.command.joinable, l.divisor = inOptions, false, false
	if key == "[" {
		s.emit(Key, "[]", s.at)
		return s.bracket()
	}
	s.emit(Key, strings.ToUpper(key), s.at+len(key))
	if key == "@" {
		s.comparison(KeyCompare)
	}
	if r := s.peek(); (r == '+' || r == '-') && TakesSign(key) && s.quantityAt(s.at+1) {
		s.symbol(KeySign)
	}
	if s.letters(start) == "" && !percentage {
		return s.requireQuantity(start)
	}
	s.quantity()
	return !s.halted
}

// keyAt returns the key of the option at an index, or "". Letters that are not
// all known keys make one key, to be refused by name when it is given meaning.
func (s *scanner) keyAt(at int) string {
	for _, key := range []string{"$~", "$", "@", "%", "&", "[", "#"} {
		if s.text.HasPrefix(at, key) {
			if key == "#" && s.letters(at+1) == "a" {
				return "#a"
			}
			return key
		}
	}
	letters := s.letters(at)
	if letters == "" || joins(letters) {
		return ""
	}
	if splitsIntoKeys(letters) {
		return firstKey(letters)
	}
	return letters
}

// bracketLeadingCount supplies the brackets of (2+2)DM when the input begins 2+2DM.
func (s *scanner) bracketLeadingCount() {
	depth, arithmetic := 0, false
	for i, t := range s.Tokens {
		switch {
		case t.Kind == Sign || t.Kind == Times:
			arithmetic = arithmetic || depth == 0
		case t.Kind == Number || t.Kind == Rounding:
		case t.nesting() != 0 && t.Text != "[":
			depth += t.nesting()
		default:
			if t.Kind == Head && t.Text == "DM" && depth == 0 && arithmetic && s.Tokens[i-1].Kind != Sign && s.Tokens[i-1].Kind != Times {
				start := s.Tokens[0].From
				s.Tokens = slices.Insert(s.Tokens, i, Token{Kind: Mark, Text: ")", From: t.From, To: t.From})
				s.Tokens = slices.Insert(s.Tokens, 0, Token{Kind: Mark, Text: "(", From: start, To: start})
			}
			return
		}
	}
}
