// Package sheet reads a character sheet, as CCFOLIA's clipboard JSON or a plain chat palette, and answers
// what rolling needs of it: the line that a label names, and what {name} stands for.
//
// It works on text alone. Whether a line can be rolled is for package calc to say.
package sheet

import (
	"encoding/json"
	"strings"

	"golang.org/x/text/unicode/norm"

	"saikoro/bot/internal/label"
	"saikoro/bot/internal/txt"
)

// Bounds on a sheet, besides its size in bytes. Real sheets have under a tenth of each.
const (
	MaxStatuses = 100
	MaxLines    = 5000
	maxNesting  = 20 // of JSON
)

// Sheet is a character as it was imported. It is stored as JSON, so the names in its tags never change.
type Sheet struct {
	Name    string   `json:"name"`
	Hidden  bool     `json:"hidden,omitempty"`
	Status  Statuses `json:"status,omitempty"`
	Params  []Param  `json:"params,omitempty"`
	Palette string   `json:"palette"`
	// System is the game system that most of the palette's checks belong to, or "".
	System string `json:"system,omitempty"`
	// Other holds the fields that mean nothing here, such as the memo, so that an export gives them back.
	Other map[string]json.RawMessage `json:"other,omitempty"`
}

// Param is a variable, whose value is text.
type Param struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// Reason is why a sheet, or a part of it, cannot be used. Its message is sheet_REASON.
type Reason string

// The reasons.
const (
	Malformed    Reason = "malformed"     // JSON that does not parse; Detail is the text before the fault
	Truncated    Reason = "truncated"     // JSON that ends too soon
	NotCharacter Reason = "not_character" // JSON of something else
	WrongField   Reason = "wrong_field"   // Detail names a field of the wrong type
	TooDeep      Reason = "too_deep"
	TooMany      Reason = "too_many" // lines or statuses
	Address      Reason = "address"  // a link to a sheet, in place of the sheet
	Cycle        Reason = "cycle"    // Detail is the chain of names
	TooLong      Reason = "too_long" // Detail is the name that grew past the limit
	NoLabel      Reason = "no_label"
	Repeated     Reason = "repeated"   // an earlier entry has the same label
	NotNumber    Reason = "not_number" // a status, which is kept as a variable instead
	BadMaximum   Reason = "bad_maximum"
	BadEntry     Reason = "bad_entry" // a line of the edit form
	NoStatus     Reason = "no_status" // Detail is the label
	NoChange     Reason = "no_change" // input that begins as a status change does, and is none
	NoColon      Reason = "no_colon"  // a further change of status that lacks its colon
	NoNumber     Reason = "no_number" // a check whose d100 is used as a number
	NoTarget     Reason = "no_target" // a check that has no target for a modifier to change
	OutOfRange   Reason = "out_of_range"
)

// Error is a Reason, with the user's own text that it is about.
type Error struct {
	Reason Reason
	Detail string
}

func (e *Error) Error() string { return "sheet: " + string(e.Reason) }

var (
	fence   = txt.Pattern("(?s)^```[a-zA-Z]*\\s*(.*?)\\s*```$")
	jsonish = txt.Pattern(`^(?:\[[\s\[]*)?\{\s*(?:["“”'][^{}\n]*["“”']\s*:|\}|"[^{}]*$)|^\[\s*[\["\]]|["“]kind["”]\s*:\s*["“]`)
	address = txt.Pattern(`^https?://\S+$`)
)

// Read reads a sheet. It also returns the entries that it could not take as they were.
func Read(text string) (s Sheet, lost []*Error, err error) {
	text = fence().ReplaceAllString(trim(strings.ToValidUTF8(text, "\ufffd")), "$1")
	switch {
	case address().MatchString(text):
		return Sheet{}, nil, &Error{Reason: Address}
	case jsonish().MatchString(text):
		s, lost, err = readClipboard(text)
	default:
		s.Palette = text
	}
	s.Palette = strings.Join(txt.SplitLines(s.Palette), "\n")
	return s, lost, err
}

// Check refuses a sheet that is too large, or has a variable that refers to itself or grows past limit code points.
func (s Sheet) Check(limit int) error {
	if len(s.Status) > MaxStatuses || len(s.Params)+strings.Count(s.Palette, "\n") >= MaxLines {
		return &Error{Reason: TooMany}
	}
	return NewVariables(s.Status, s.Params, ReadPalette(s.Palette)).check(limit)
}

// Numbers lists some statuses, and after them the sheet's variables that could become one.
func (s Sheet) Numbers(status Statuses) Statuses {
	return NewVariables(status, s.Params, ReadPalette(s.Palette)).Numbers()
}

var reading = txt.Pattern(`^(.*\p{Han}.*?)\p{Zs}*[(（][\p{Hiragana}\p{Katakana}\p{Mn}\p{Zs}ー・]*[)）]$`)

// ShortName is a name without the reading in brackets that a site has put after it.
func ShortName(name string) string { return reading().ReplaceAllString(name, "$1") }

// CleanName makes text fit to be a character's name.
func CleanName(text string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < ' ' || r == 0x7f }), " "))
	return trim(string(runes[:min(len(runes), label.MaxLength)]))
}

// NameKey is equal for two spellings of a character's name.
func NameKey(name string) string {
	return strings.Join(strings.Fields(txt.Fold(norm.NFC.String(name))), "")
}

func trim(text string) string { return strings.Trim(text, " \t\r\n\u00a0\u3000\ufeff\u200b") }
