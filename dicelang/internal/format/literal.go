package format

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"saikoro/dicelang/ast"
	"saikoro/dicelang/internal/scan"
	"saikoro/dicelang/internal/source"
)

func number(n *ast.Number) string {
	value, suffix := n.Value, ""
	if !n.Decimal && !n.Percent && value.IsInt() && value.Sign() >= 0 && value.Num().IsInt64() {
		return strconv.FormatInt(value.Num().Int64(), 10)
	}
	if n.Percent {
		value, suffix = new(big.Rat).Mul(value, big.NewRat(100, 1)), "%"
	}
	places, exact := value.FloatPrec()
	if !exact {
		return "(" + n.Value.Num().String() + ".0/" + n.Value.Denom().String() + ")"
	}
	if n.Decimal && !n.Percent {
		places = max(places, 1)
	}
	text := value.FloatString(places) + suffix
	if value.Sign() < 0 {
		return "(" + text + ")"
	}
	return text
}

// label quotes text with the first pair of quotes that it does not hold. There
// are no escapes, and no input can give a label that holds all three.
func label(text string) string {
	folded := strings.Map(source.Fold, text)
	for _, open := range `"「` {
		if shut := scan.ClosingQuote(open); !strings.ContainsRune(folded, shut) {
			return string(open) + text + string(shut)
		}
	}
	return "“" + text + "”"
}

func choice(c *ast.Choice) string {
	head := "choice"
	if c.Count > 1 {
		head += strconv.Itoa(c.Count)
	}
	items := strings.Join(c.Items, ",")
	folded := strings.Map(source.Fold, items)
	switch {
	case strings.Count(folded, ",") >= len(c.Items):
	case pairsUp(folded, '['):
		return head + "[" + abridge(c.Items, items) + "]"
	case pairsUp(folded, '('):
		return head + "(" + abridge(c.Items, items) + ")"
	}
	return head + " " + strings.Join(c.Items, " ")
}

// abridge writes a long run of numbers as a range, and keeps a lone item from being read as one.
func abridge(items []string, joined string) string {
	const longestWrittenOut = 26
	if len(items) == 1 {
		if written, tooLong := scan.ChoiceRange(joined); written != nil || tooLong {
			return joined + ","
		}
	}
	if len(items) > longestWrittenOut {
		short := items[0] + "-" + items[len(items)-1]
		if written, _ := scan.ChoiceRange(short); slices.Equal(written, items) {
			return short
		}
	}
	return joined
}

func pairsUp(text string, open rune) bool {
	depth := 0
	for _, r := range text {
		switch r {
		case open:
			depth++
		case scan.Closer(open):
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return depth == 0
}
