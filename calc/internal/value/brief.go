package value

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// briefBytes is about the most that is written of some values. A list of lists could fill any memory.
const briefBytes = 120

// Brief writes values for a step or a refusal, with commas between them.
func Brief(values ...Value) string {
	if len(values) == 1 && values[0].Kind == Whole {
		return values[0].String()
	}
	var text strings.Builder
	writeBriefly(&text, values)
	return text.String()
}

func writeBriefly(text *strings.Builder, values []Value) {
	for i, v := range values {
		if i > 0 {
			text.WriteString(", ")
		}
		if text.Len() >= briefBytes {
			text.WriteString("…")
			return
		}
		switch v.Kind {
		case Pool:
			text.WriteString("{")
			writeBriefly(text, v.Items())
			text.WriteString("}")
		case List:
			text.WriteString("[")
			writeBriefly(text, v.Items())
			text.WriteString("]")
		case Label:
			text.WriteString(shortened(v.String()))
		case Real:
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', 6, 64), 64) // it parses what it printed
			text.WriteString(Float(rounded).String())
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
