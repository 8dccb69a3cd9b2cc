package dicelang_test

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"saikoro/dicelang"
	"saikoro/dicelang/ast"
)

var spellings = map[string]string{
	"2D6 +\n3\u00a0=> 7":          "2d6+3>=7",
	"３ＤＭ＜＝６　観察眼":                  "3DM<=6",
	"２ｄ６ー１≧７":                     "2d6-1>=7",
	"3d6×5÷2−1≤24":                "3d6*5/2-1<=24",
	"1 =< 2 and 1 == 1 or 1 <> 2": "1<=2 and 1=1 or 1!=2",
	"```dice\n2d6\u200b+1\n```":   "2d6+1",
	"```dex\n+1```":               "dex+1",
	"1d010+0.50+1.0":              "1d10+0.5+1.0",
	"ｄ｛「晴れ」、“Rain”｝":              `d{"晴れ", "Rain"}`,
	`「a"b」=“「"」”`:                 `「a"b」=“「"」”`,
	"d6! = 3":                     "d6! = 3",
	"2d6/2r [fire]":               "2d6/2[fire]R",
	"4dfcs=1cf=−1":                "4dFcs=1cf=-1",
	"cc<=65%":                     "CC<=65%",
	"4df+d%+d66a":                 "4dF+d%+D66A",
	"2 of 5d6 = 7":                "2of5d6=7",
	"MAX (1,2)":                   "max(1, 2)",
	"x3 s2d6":                     "Sx3 2d6",
	"repeat2 choice a b":          "x2 choice[a,b]",
	"sc(1+2)":                     "SC(1+2)",
	"def c(X)=x;c(1)":             "def c(x) = x; c(1)",
	"3+1dm<=6":                    "4DM<=6",
	"(1+2)*7/2DM<=6":              "10DM<=6",
	"1-3DM<=6":                    "(1-3)DM<=6",
	"6/0DM<=6":                    "(6/0)DM<=6",
	"5DM<=9>=3":                   "5DM<=9 >= 3",
	"k40 + 24TF4@8$~+1R10#1":      "K40+24tf4@8$~+1r10#1",
	"k10oh+1+1":                   "K10OH+1+1",
	"k10r +1":                     "K10r + 1",
	"cc+1 <= +60/2H":              "CC+1<=+60/2h",
	"CCB<=50 [base]+10":           "CCB<=50 [base]+10",
	"2bb+5%-5@+2#a+2$16&2>=9":     "2BB+5%-5@+2#A+2$16&2>=9",
	"(1+1)dx@(8-0)+4+-4":          "(1+1)DX@(8-0)+4+-4",
	"2u6+2u4[4]+6":                "2U6+2U4[4]+6",
	"{共鳴}dm<={強度}":                "{共鳴}DM<={強度}",
	"bda3":                        "BDA3",
	"choice [a, b]":               "choice[a,b]",
	"choice(a], b)":               "choice(a],b)",
	"choice a,b c":                "choice a,b c",
	"choice(1-100)":               "choice[1-100]",
	"choice[1-3,]":                "choice[1-3,]",
}

func TestFormat(t *testing.T) {
	for input, want := range spellings {
		program := parse(t, input)
		if got := dicelang.Format(program); got != want {
			t.Errorf("%q prints as %q, want %q", input, got, want)
		}
		checkRoundTrip(t, program)
	}
}

func TestFormatBracketsAHandBuiltTree(t *testing.T) {
	expr := func(input string) ast.Expr { return parse(t, input).Sides[0] }
	binary := func(x string, op ast.Op, y string) ast.Expr { return &ast.Binary{Op: op, X: expr(x), Y: expr(y)} }
	for want, tree := range map[string]ast.Node{
		"(1+2)*3":      binary("1+2", ast.Times, "3"),
		"1-(2-3)":      binary("1", ast.Minus, "2-3"),
		"(K20)+5":      binary("K20", ast.Plus, "5"),
		"K20+2d6":      binary("K20", ast.Plus, "2d6"),
		"(2B6)+3B6":    binary("2B6", ast.Plus, "3B6"),
		"(CC<=50)*2":   binary("CC<=50", ast.Times, "2"),
		"1+(2DM<=5)":   binary("1", ast.Plus, "2DM<=5"),
		"7/(x)C":       &ast.Binary{Op: ast.Divide, X: expr("7"), Y: expr("x"), Rounding: "C"},
		"(3B6)>=2":     &ast.Comparison{X: expr("3B6"), Condition: &ast.Condition{Op: ast.GreaterEqual, Value: expr("2")}},
		"(n)d(66)":     &ast.Dice{Count: expr("n"), Sides: expr("66")},
		"(1.0/3)":      &ast.Number{Value: big.NewRat(1, 3), Decimal: true},
		"S(dex+1)":     &ast.Program{Secret: true, Sides: []ast.Expr{expr("dex+1")}},
		"let x = 1;":   &ast.Binding{Name: &ast.Name{Text: "x"}, Value: expr("1")},
		"def f() = 1;": &ast.Program{Defs: parse(t, "def f() = 1; 2").Defs},
		"ro<3":         &ast.Modifier{Name: "ro", Condition: &ast.Condition{Op: ast.Less, Value: expr("3")}},
		"@-1":          &ast.Option{Key: "@", Value: expr("-1")},
	} {
		if got := dicelang.Format(tree); got != want {
			t.Errorf("%s prints as %s, want %s", shape(tree), got, want)
		}
	}
}

// checkRoundTrip holds that a parsed program, printed and parsed again, is the same tree.
func checkRoundTrip(tb rapid.TB, program *ast.Program) {
	tb.Helper()
	printed := dicelang.Format(program)
	again, err := dicelang.Parse(printed, roomy)
	if err != nil {
		tb.Fatalf("%s prints as %q, which is refused: %v", shape(program), printed, err)
	}
	want := *program
	want.Comment = ""
	if shape(again) != shape(&want) {
		tb.Fatalf("%q\n got %s\nwant %s", printed, shape(again), shape(&want))
	}
}

// roomy allows for the blanks and brackets that printing adds.
var roomy = dicelang.Options{MaxLength: 1 << 20, MaxDepth: 1000}
