// Package playlog is the record of an evening's play, and what can be said about it: each character's checks by
// skill, the skills that may grow, and how lucky the dice were.
package playlog

import (
	"cmp"
	"slices"
	"time"

	"saikoro/bot/internal/label"
	"saikoro/bot/internal/sheet"
	"saikoro/bot/internal/txt"
)

// Entry is what one request did. It is stored as JSON, so the names in its tags never change.
type Entry struct {
	Time      time.Time `json:"time"`
	Player    string    `json:"player"`
	Character string    `json:"character,omitempty"` // its ID
	Name      string    `json:"name"`                // the character's, or else the player's

	Label string `json:"label,omitempty"`
	Input string `json:"input,omitempty"`
	Rolls []Roll `json:"rolls,omitempty"` // one for each repeat
	// Chance is that of success in each roll. It is nil if the roll is no check, or its chance is unknown or hidden.
	Chance *float64 `json:"chance,omitempty"`
	// Skill is the value of the skill that was checked, if a success lets it grow.
	Skill *int64 `json:"skill,omitempty"`

	Shifts []sheet.Shift `json:"shifts,omitempty"`
	Growth *Growth       `json:"growth,omitempty"`
}

// Size is how much of a log's quota an entry takes.
func (e Entry) Size() int { return max(len(e.Rolls)+len(e.Shifts), 1) }

// Roll is what one roll came to.
type Roll struct {
	Value    string `json:"value,omitempty"`
	Outcome  string `json:"outcome,omitempty"` // in words, as the channel saw it
	Success  bool   `json:"success,omitempty"`
	Failure  bool   `json:"failure,omitempty"`
	Critical bool   `json:"critical,omitempty"`
	Fumble   bool   `json:"fumble,omitempty"`
}

func (r Roll) String() string { return txt.Join(" · ", r.Value, r.Outcome) }

// Growth is a growth roll that has been made.
type Growth struct {
	Skill int64 `json:"skill"`
	Roll  int64 `json:"roll"`
	Gain  int64 `json:"gain"`
}

// Span is a character's status when the log first and last saw it.
type Span struct {
	First sheet.Statuses `json:"first"`
	Last  sheet.Statuses `json:"last"`
}

// Tally counts rolls.
type Tally struct{ Rolls, Successes, Criticals, Fumbles int }

func (t *Tally) add(r Roll) {
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	t.Rolls++
	count(&t.Successes, r.Success)
	count(&t.Criticals, r.Critical)
	count(&t.Fumbles, r.Fumble)
}

// Skill is a character's rolls under one label.
type Skill struct {
	Label string // "" for rolls that had none
	// Checks are the rolls that succeeded or failed, and Others the rest.
	Checks, Others Tally
	Value          *int64  // set if it may grow
	Growth         *Growth // set once it has been rolled for
}

// Summary is one character's evening, or that of a player who had none.
type Summary struct {
	Player, Character, Name string

	Skills []*Skill // the most used first
	Luck   Luck
	// Starts has each changed status as it was before its first change. A Span lacks those that play has added.
	Starts sheet.Statuses
}

// Summarise sorts entries by character, in order of appearance. It also gives the luck of the whole table.
func Summarise(entries []Entry) (summaries []*Summary, table Luck) {
	type who struct{ player, character string }
	type skillOf struct {
		who
		key string
	}
	byWho, skills := map[who]*Summary{}, map[skillOf]*Skill{}
	checks := map[*Summary][]Check{}
	var all []Check
	for _, e := range entries {
		id := who{e.Player, e.Character}
		s := byWho[id]
		if s == nil {
			s = &Summary{Player: e.Player, Character: e.Character}
			byWho[id], summaries = s, append(summaries, s)
		}
		s.Name = cmp.Or(e.Name, s.Name)
		for _, shift := range e.Shifts {
			if !slices.ContainsFunc(s.Starts, func(start sheet.Status) bool { return start.Label == shift.Label }) {
				s.Starts = append(s.Starts, sheet.Status{Label: shift.Label, Value: shift.From})
			}
		}
		key := skillOf{id, label.Key(e.Label)}
		for _, r := range e.Rolls {
			if skills[key] == nil {
				skills[key] = &Skill{Label: e.Label}
				s.Skills = append(s.Skills, skills[key])
			}
			if r.Success || r.Failure {
				skills[key].Checks.add(r)
			} else {
				skills[key].Others.add(r)
			}
			if r.Success && e.Skill != nil {
				skills[key].Value = e.Skill
			}
			if e.Chance != nil {
				check := Check{*e.Chance, r.Success}
				checks[s], all = append(checks[s], check), append(all, check)
			}
		}
		if e.Growth != nil && skills[key] != nil {
			skills[key].Growth = e.Growth
		}
	}
	for _, s := range summaries {
		s.Luck = LuckOf(checks[s])
		slices.SortStableFunc(s.Skills, func(a, b *Skill) int {
			return cmp.Or(cmp.Compare(b.Checks.Rolls, a.Checks.Rolls), cmp.Compare(b.Others.Rolls, a.Others.Rolls))
		})
	}
	return summaries, LuckOf(all)
}
