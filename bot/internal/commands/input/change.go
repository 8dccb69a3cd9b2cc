package input

import (
	"context"
	"strings"

	"saikoro/bot/internal/commands/work"
	"saikoro/bot/internal/sheet"
	"saikoro/bot/internal/txt"
	"saikoro/dicelang"
)

// Change is a change of one status, ready to be rolled.
type Change struct {
	Label    string
	Operator string
	Amount   string  // as it is rolled
	Present  float64 // the status's value when the input was read
	// Program gives the new value from the present one: 55-1d6 for :SAN-1d6. So :HP-10+2 takes 8, as it reads.
	Program work.Program
}

// changes reads changes of status. written is whether they are a line of the palette.
func (r *resolver) changes(ctx context.Context, text string, written bool) error {
	numbers := r.Numbers()
	typed, err := sheet.ReadChanges(text, numbers)
	if err != nil {
		return err
	}
	r.in.FromSheet, r.in.Named = true, r.in.Named || numbers.Index(typed[0].Label) >= 0
	for _, one := range typed {
		change, err := r.change(ctx, one, numbers, written)
		if err != nil {
			return err
		}
		r.in.Changes = append(r.in.Changes, change)
	}
	r.in.Program = r.in.Changes[0].Program
	return nil
}

// askForStatus makes a blank of the value of a status that a palette line changes, and that the sheet does not have yet.
func (r *resolver) askForStatus(name string) (float64, error) {
	blank := name + "="
	answer, answered := r.answers[blank]
	value, numeric := sheet.ParseNumber(answer)
	switch {
	case !answered:
		r.missing = append(r.missing, blank)
		return 0, &dicelang.Error{Kind: "unknown-name", Args: map[string]string{"name": name}}
	case !numeric:
		return 0, &badAnswer{"{" + blank + "}", answer}
	}
	return value, nil
}

// change lets = make a new status, since a plain palette may have none.
func (r *resolver) change(ctx context.Context, typed sheet.Change, numbers sheet.Statuses, written bool) (Change, error) {
	change := Change{Label: typed.Label, Operator: typed.Operator}
	at := numbers.Index(typed.Label)
	switch {
	case at >= 0:
		change.Label, change.Present = numbers[at].Label, numbers[at].Value
	case sheet.CommonName(typed.Label) == sheet.Initiative:
		change.Label = sheet.Initiative
	case typed.Operator == "=":
	case !written || txt.Len(typed.Label) >= maxBlankName: // What is typed may be mistyped.
		return change, &sheet.Error{Reason: sheet.NoStatus, Detail: typed.Label}
	default:
		var err error
		change.Present, err = r.askForStatus(typed.Label)
		if err != nil {
			return change, err
		}
	}
	start := ""
	if typed.Operator != "=" {
		start = sheet.FormatNumber(change.Present) + typed.Operator
	}
	r.isAmount = true
	if err := r.expression(ctx, start+typed.Amount, sheet.Whole); err != nil {
		return change, err
	}
	change.Program = r.in.Program
	change.Amount = strings.TrimPrefix(change.Program.ReadAs, start)
	if !change.Program.Rollable || change.Program.Repeat > 0 {
		return change, &sheet.Error{Reason: sheet.NoChange, Detail: typed.Amount}
	}
	return change, nil
}
