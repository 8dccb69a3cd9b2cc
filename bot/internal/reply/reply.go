// Package reply words calc's results as chat replies, in Japanese or English.
//
// Its functions are pure. Every reply is one embed within Discord's limits, with users'
// text escaped. Content, Buttons and Private are left for the caller to set.
package reply

import (
	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/messages"
)

// Style is whom a reply is for.
type Style struct {
	Lang chat.Lang
	// Terminal asks for a distribution as text, in Reply.Plot, in place of a PNG chart.
	Terminal bool
}

// The colours of an embed. Success and failure differ for those who cannot tell red from green.
const (
	ColourNeutral  = 0x8a94a6
	colourSuccess  = 0x3d9be9
	colourFailure  = 0xe8743b
	colourCritical = 0xf5c518
	colourFumble   = 0x9c1f4b
	ColourRefusal  = 0xed4245
)

func (s Style) say(id string, args ...string) string { return messages.Text(s.Lang, id, args...) }
