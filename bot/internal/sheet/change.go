package sheet

import (
	"strings"
	"unicode"

	"saikoro/bot/internal/label"
	"saikoro/bot/internal/txt"
)

// MaxChanges is how many changes one input may hold.
const MaxChanges = 20

// Change is one part of input such as ":HP-1d6 :MP=3", as it was typed.
type Change struct {
	Label    string
	Operator string // "+", "-" or "="
	Amount   string // with any comment; a blank such as {HP-} if it was left out
}

// IsChange reports whether input begins as a status change does.
func IsChange(text string) bool {
	text = trim(text)
	return strings.HasPrefix(text, ":") || strings.HasPrefix(text, "：")
}

var (
	operator    = txt.Pattern(`^\s*([-+]=?|=)`)
	amountStart = txt.Pattern(`^\s*(?:[dD]?\d|[{(])`)
	percentage  = txt.Pattern(`^[\d.]+%(?:$|[^-+*/])`)
	unknownHead = txt.Pattern(`^([^-+=\s{}]+)\s*[-+=]`)
)

// ReadChanges splits input into its changes. The labels of the statuses are needed, since one may hold
// a colon, a blank or a minus sign.
func ReadChanges(text string, statuses Statuses) ([]Change, error) {
	text = trim(text)
	typed, narrow := []rune(text), label.Narrow(text)
	var changes []Change
	start := 0 // of the last change's amount
	finish := func(end int) {
		last := &changes[len(changes)-1]
		last.Amount = trim(string(typed[start:end]))
		if last.Amount == "" || last.Amount[0] == '#' {
			last.Amount = trim("{" + last.Label + last.Operator + "} " + last.Amount)
		}
	}
	inBraces := false
	for at := 0; at < len(narrow); at++ {
		r := narrow[at]
		apart := at == 0 || unicode.IsSpace(narrow[at-1])
		if r == '#' && apart {
			break
		}
		inBraces = r == '{' || inBraces && r != '}'
		if !inBraces && at > start && (apart || narrow[at-1] == ',' || narrow[at-1] == '、') && lacksColon(typed[at:], narrow[at:], statuses) {
			return nil, &Error{Reason: NoColon, Detail: strings.Fields(string(typed[at:]))[0]}
		}
		if r != ':' || inBraces {
			continue
		}
		change, length := readHead(typed[at+1:], narrow[at+1:], statuses, apart)
		switch {
		case length == 0 && apart, len(changes) == MaxChanges:
			return nil, &Error{Reason: NoChange, Detail: string(typed[at:])}
		case length == 0:
			continue
		case len(changes) > 0:
			finish(at)
		}
		at += length
		changes, start = append(changes, change), at+1
	}
	if len(changes) == 0 {
		return nil, &Error{Reason: NoChange, Detail: text}
	}
	finish(len(typed))
	for _, change := range changes { // :HP-50% would take 0.5.
		if percentage().MatchString(string(label.Narrow(change.Amount))) {
			return nil, &Error{Reason: NoChange, Detail: change.Amount}
		}
	}
	return changes, nil
}

// lacksColon reports whether some text begins as MP-2 does, with a status. As a comment it would look like a change, and make none.
func lacksColon(typed, narrow []rune, statuses Statuses) bool {
	_, length := readHead(typed, narrow, statuses, false)
	return length > 0 && !unicode.IsSpace(narrow[0]) && amountStart().MatchString(string(narrow[length:min(length+4, len(narrow))]))
}

// readHead reads a label and an operator, and returns their length, or 0.
func readHead(typed, narrow []rune, statuses Statuses, mayBeUnknown bool) (Change, int) {
	narrow = narrow[:min(len(narrow), label.MaxLength+len(" -="))]
	end := 0
	for _, s := range statuses {
		length := txt.Len(s.Label)
		if length > end && length < len(narrow) && txt.Fold(string(typed[:length])) == txt.Fold(s.Label) &&
			operator().MatchString(string(narrow[length:])) {
			end = length
		}
	}
	head := unknownHead().FindStringSubmatch(string(narrow))
	if end == 0 && head != nil && (mayBeUnknown || statuses.Index(head[1]) >= 0) {
		end = txt.Len(head[1])
	}
	if end == 0 {
		return Change{}, 0
	}
	sign := operator().FindStringSubmatch(string(narrow[end:]))
	return Change{Label: string(typed[:end]), Operator: sign[1][:1]}, end + len(sign[0])
}
