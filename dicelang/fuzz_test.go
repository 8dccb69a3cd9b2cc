package dicelang_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"saikoro/dicelang"
	"saikoro/dicelang/ast"
)

func FuzzParse(f *testing.F) {
	for _, table := range []map[string]string{trees, comments, refusals, spellings} {
		for input := range table {
			f.Add(input)
		}
	}
	f.Fuzz(checkAnyInput)
}

// FuzzWords strings whole words together, and so reaches forms that changing single bytes rarely does.
func FuzzWords(f *testing.F) {
	words := strings.Split("1|2|66|0.5|%|d|d6|df|k|kh|dl|max|ro|cs|!|of|+|-|*|/|(|)|{|}|[|]|[a]|,|..| | |\n|<=|=|!=|>|?|"+
		`"|"a"|x|s|x2 |c|r|u|f|h|e|gf|oh|a|b|dm|da|dx|bb|cc|sg|k20|@|#|$|~|&|choice|攻|ー|;|`+
		"let x=|def f(a)=|if | then | else | and |not |true| vs | given | for x in |`", "|")
	f.Add([]byte{1, 6, 9, 16, 0})
	f.Fuzz(func(t *testing.T, picks []byte) {
		var input strings.Builder
		for _, pick := range picks {
			input.WriteString(words[int(pick)%len(words)])
		}
		checkAnyInput(t, input.String())
	})
}

func checkAnyInput(t *testing.T, input string) {
	t.Logf("input: %q", input)
	program, err := dicelang.Parse(input, dicelang.Options{})
	if err != nil {
		if refusal, ok := errors.AsType[*dicelang.Error](err); !ok || before(refusal.Span.End, refusal.Span.Start) {
			t.Fatalf("refused with %#v", err)
		}
		return
	}
	visit(reflect.ValueOf(program), program, func(node, parent ast.Node) {
		inner, outer := node.Place(), parent.Place()
		if !before(inner.Start, inner.End) || before(inner.Start, outer.Start) || before(outer.End, inner.End) {
			t.Fatalf("%s is at %v, within %v", shape(node), inner, outer)
		}
	})
	if printed := dicelang.Format(program); strings.ContainsAny(printed, "\r\n") {
		t.Fatalf("prints on several lines: %q", printed)
	}
	checkRoundTrip(t, program)
}

func before(a, b ast.Pos) bool { return a.Line < b.Line || a.Line == b.Line && a.Column < b.Column }
