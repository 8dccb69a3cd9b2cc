// Package systems holds the rules of the game systems, one a file. A rule checks a command's
// options and then says, in the dice language, what is rolled and what it means. It has no
// odds code: the roller and the exact engine both read what it says.
package systems

import (
	"strings"

	"saikoro/calc/internal/core"
)

// System is a game system.
type System struct {
	ID string
	// DefaultSides is the S that 2D leaves out, when that is not 6.
	DefaultSides int64
	// SortsD66 puts the smaller die of a bare D66 first.
	SortsD66 bool

	// commands work in every channel, by their head.
	commands map[string]rule
	// claims returns the rule for a command that means something else in this system's channels.
	claims func(*Command) rule
	// judges gives the verdict of a plain compared roll of two d6. See Judge.
	judges func(*Command) *Ruling
}

type rule func(*Command) Ruling

// Ruling is the outcome of a rule. The texts are expressions that see the rule's names and `value`.
type Ruling struct {
	Value   core.Node
	Verdict string // gives one of the Words, or "" for none
	Words   []core.Word
	// Critical and Fumble set their flag whatever the verdict.
	Critical, Fumble string
	// Edition is named in the reply, when the command exists in several.
	Edition string
}

// All lists the systems. The first is no system at all.
func All() []*System {
	return []*System{
		diceBot, emoklore, cthulhu, cthulhu7th, swordWorld, doubleCross, shadowrun4, shadowrun5, beastBind, shinobigami,
	}
}

// Find returns the system with an ID in any letter case, and no system for "".
func Find(id string) (*System, bool) {
	for _, system := range All() {
		if id == "" || strings.EqualFold(system.ID, id) {
			return system, true
		}
	}
	return nil, false
}

// Knows reports whether some system has a command with this head.
func Knows(head string) bool { return everywhere(head) != nil }

func everywhere(head string) rule {
	for _, system := range All() {
		if found := system.commands[head]; found != nil {
			return found
		}
	}
	return nil
}

// Read applies the rule that a command has in this system's channels. It aborts with a refusal.
func (s *System) Read(c *Command) Ruling {
	read := everywhere(c.Head)
	if s.claims != nil {
		if claimed := s.claims(c); claimed != nil {
			read = claimed
		}
	}
	ruling := read(c)
	c.refuseLeftovers()
	return ruling
}

// JudgesPlainRolls reports whether Judge may have something to say.
func (s *System) JudgesPlainRolls() bool { return s.judges != nil }

// Judge gives the verdict of a compared roll whose only dice are d6s, or nil if the system has
// none for it. c has only the target; `dice` is how many d6 there are and `natural` their total.
func (s *System) Judge(c *Command) *Ruling { return s.judges(c) }

const (
	success  = core.Success
	failure  = core.Failure
	critical = core.Critical
	fumble   = core.Fumble
)

var (
	succeeded = core.Word{Text: "成功", Flags: success}
	failed    = core.Word{Text: "失敗", Flags: failure}
)
