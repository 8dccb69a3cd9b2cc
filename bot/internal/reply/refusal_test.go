package reply

import (
	"strings"
	"testing"

	"saikoro/bot/internal/chat"
	"saikoro/dicelang"
	"saikoro/dicelang/ast"
)

func span(line, from, to int) ast.Span {
	return ast.Span{Start: ast.Pos{Line: line, Column: from}, End: ast.Pos{Line: line, Column: to}}
}

func TestRefusalMarksThePlace(t *testing.T) {
	long := strings.Repeat("1+", 50)
	for name, c := range map[string]struct {
		input        string
		span         ast.Span
		want, footer string
	}{
		"a word":       {"2d6+dex", span(1, 5, 8), "2d6+dex\n    ^^^", ""},
		"the end":      {"2d6 +", span(1, 6, 6), "2d6 +\n     ^", ""},
		"wide":         {"２d6+攻撃", span(1, 5, 7), "２d6+攻撃\n\u3000   ＾＾", ""},
		"combining":    {"e\u0301\t+x", span(1, 5, 6), "e\u0301 +x\n   ^", ""},
		"a later line": {"let a = 1;\r\na + b", span(2, 5, 6), "a + b\n    ^", "Line 2, column 5"},
		"long":         {long + "x+" + long, span(1, 101, 102), "…+1+1+1+1+1+1+1+x+1+1+1+1+1+1+1…\n                ^", "Line 1, column 101"},
		"no place":     {"2d6", ast.Span{}, "2d6", ""},
		"outside":      {"2d6", span(1, 90, 95), "2d6\n   ^", ""},
	} {
		embed := Style{Lang: chat.English}.Refusal(c.input, &dicelang.Error{Kind: "any", Span: c.span}).Embeds[0]
		if !strings.HasSuffix(embed.Description, "\n```\n"+c.want+"\n```") || embed.Footer != c.footer {
			t.Errorf("%s: got\n%s\n%s\nwant\n%s\n%s", name, embed.Description, embed.Footer, c.want, c.footer)
		}
	}
}
