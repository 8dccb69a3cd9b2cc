package roller

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"saikoro/calc/internal/value"
)

// briefBytes is about the most that a step says of its values. A list of lists could fill any memory.
const briefBytes = 120

// brief writes values for a step, with commas between them.
func brief(values ...value.Value) string {
	if len(values) == 1 && values[0].Kind == value.Whole {
		return values[0].String()
	}
	var text strings.Builder
	writeBriefly(&text, values)
	return text.String()
}

func writeBriefly(text *strings.Builder, values []value.Value) {
	for i, v := range values {
		if i > 0 {
			text.WriteString(", ")
		}
		if text.Len() >= briefBytes {
			text.WriteString("…")
			return
		}
		switch v.Kind {
		case value.Pool:
			text.WriteString("{")
			writeBriefly(text, v.Items())
			text.WriteString("}")
		case value.List:
			text.WriteString("[")
			writeBriefly(text, v.Items())
			text.WriteString("]")
		case value.Label:
			text.WriteString(shortened(v.String()))
		case value.Real:
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', 6, 64), 64) // it parses what it printed
			text.WriteString(value.Float(rounded).String())
		default:
			text.WriteString(v.String())
		}
	}
}

func shortened(label string) string {
	if len(label) <= briefBytes {
		return label
	}
	end := briefBytes
	for end > 0 && !utf8.RuneStart(label[end]) {
		end--
	}
	return label[:end] + "…"
}
