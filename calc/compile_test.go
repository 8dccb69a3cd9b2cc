package calc_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"saikoro/calc"
	"saikoro/dicelang"
)

// rollRefusals checks that each input is refused, as kind@column, before anything is rolled.
func rollRefusals(t *testing.T, options calc.Options, cases map[string]string) {
	t.Helper()
	for input, want := range cases {
		_, err := calc.Compile(input, options)
		if got := rollSummary(nil, err); got != want {
			t.Errorf("%.100s\n got %s\nwant %s", input, got, want)
		}
	}
}

func TestCompileRefuses(t *testing.T) {
	rollRefusals(t, calc.Options{}, map[string]string{
		"1d20+dex":                    "unknown-name@6",
		"1d20 vs goblin":              "unknown-name@9",
		"let x = 1; def f() = x; 2":   "unknown-name@22",
		"if true then 1 else dex":     "unknown-name@21",
		"let power = 1; powre":        "mistyped-name@16",
		"lowesd(2d6)":                 "mistyped-name@1",
		"1+frobnicate(2)":             "unknown-function@3",
		"1+lowdie":                    "uncalled-function@3",
		"mod(d6)":                     "argument-count@1",
		"def f(a) = a; f(1, 2)":       "argument-count@15",
		"max()":                       "too-few-arguments@1",
		"abs(>3)":                     "stray-condition@5",
		"(2d6>=?)+1":                  "stray-open-target@5",
		"1+2of5d6":                    "of-needs-target@3",
		"1000000000000001":            "overflow@1",
		"1+d0":                        "no-sides@3",
		"(-1)d6":                      "negative-count@1",
		"4d6kh(-1)":                   "negative-count@1",
		"1.5d6":                       "not-whole@1",
		"d{4..1}":                     "empty-range@1",
		"1d4d6":                       "drops-all@1",
		"d6+1d1!":                     "never-stops@4",
		"2d4!1":                       "never-stops@1",
		"d6rr<=6":                     "never-stops@1",
		"d{3, 3}!!":                   "never-stops@1",
		"d{d6, 1}!":                   "no-top-face@9",
		"4d6cf1":                      "failures-without-successes@4",
		"4d6cs>4kh1":                  "modifier-after-count@8",
		"{d8, d6}!":                   "modifier-not-for-braces@9",
		"chance(1/4)":                 "whole-chance@1",
		"chance(101%)":                "impossible-chance@1",
		"d6 given 1=2":                "given-never-holds@10",
		"a for a in 1..d6":            "axis-not-fixed@15",
		"a for a in []":               "table-shape@7",
		"d6 for a in 1..2, b in 3..1": "empty-range@24",
	})
	rollRefusals(t, calc.Options{System: "Chess"}, map[string]string{"d6": "unknown-system@0"})
}

func TestCompileRefusesAPercentageThatMeetsDice(t *testing.T) {
	for _, input := range []string{
		"1d100<=65%", "65%>=d%", "d100+65%", "d100<=10+65%", "3d6*5<=65%", "max(d100, d100)<=65%", "2of3d100=65%",
		"let t = 65%; d100<=t", "let r = d100; r<=65%", "def check(t) = d100<=t; check(65%)", "d100<=skill",
		"count(3d100, <=65%)", "3d100cs<=(65%)", "CC<=65%", "5DM<=(65%)", "d100<=(if d2=1 then 65% else 65%)",
	} {
		_, err := calc.Compile(input, calc.Options{Macros: map[string]string{"skill": "65%"}})
		if refusal, ok := errors.AsType[*dicelang.Error](err); !ok || refusal.Kind != "percent-with-dice" || refusal.Args["number"] != "65" {
			t.Errorf("%s gives %v", input, err)
		}
	}
	rollTable(t, calc.Options{}, []rollCase{
		{"d100/100.0<=65%", "65", "0.65 success"},
		{"d6*10%+5%", "2", "0.25"},
		{"d{10%, 20%}+5%", "2", "0.25"},
		{"def part(p) = d6*p; part(50%)", "3", "1.5"},
		{"C(65%)", "", "0.65"},
	})
}

func TestCompileDescribes(t *testing.T) {
	for input, want := range map[string]string{
		"２Ｄ６ ＋ ３ ≧ ７ 回避":            "2d6+3>=7 #回避 random",
		"Sx3 d6":                    "d6 x3 secret random",
		"2+2dm<=5":                  "4DM<=5 random",
		"2024":                      "2024",
		"cc<=50":                    "CC<=50 edition 7 random",
		"1+ccb":                     "1+CCB edition 6 random",
		"d6+1 vs d8":                "d6+1 vs d8 [d6+1 d8] random",
		"(n)d6 for n in 1..3":       "(n)d6 for n in 1..3 table random",
		"werewolf(4,1)":             "werewolf(4, 1) random decides",
		"let a=1 # one\n;a # again": "let a = 1; a #one again",
	} {
		p := rollCompile(t, input, calc.Options{})
		got := p.ReadAs + rollIf(p.Comment != "", " #"+p.Comment) + rollIf(p.Repeat > 0, fmt.Sprint(" x", p.Repeat)) +
			rollIf(p.Secret, " secret") + rollIf(p.Edition != "", " edition "+p.Edition) + rollIf(p.Sides != nil, fmt.Sprint(" ", p.Sides)) +
			rollIf(!p.Rollable, " table") + rollIf(p.Random, " random") + rollIf(p.Decides, " decides")
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", input, got, want)
		}
	}
}

func TestCompileNotesOtherReadings(t *testing.T) {
	for input, want := range map[string]string{
		"6d6!>=5":    "explode-target 6d6!5",
		"d10!!>7":    "explode-target d10!!8 other-tool d10!!7 Roll20",
		"5d10>=7":    "count-target 5d10cs>=7",
		"4d6ro<2":    "strict-modifier ro<=2",
		"d6+1/4":     "zero-division 1.0/4",
		"6d6!":       "open-ended doubles(6) 6d6!!kh1",
		"6d6!>=30":   "",
		"2d6>=6":     "",
		"d20>=5":     "",
		"4d6ro<=2":   "",
		"5/4":        "",
		"0/4":        "",
		"doubles(3)": "",

		`count(draw(2, {"a": 4, "b": 4}), ="A")`:   "unmatched-label A",
		`let x = d{"a", "b"}; x = "c" or x != "c"`: "unmatched-label c",
		`count(draw(2, {"a": 4, "b": 4}), ="a")`:   "",
		`choice[a, b] = "a"`:                       "",
		`choice2[a, b] = "a, b"`:                   "",
		`rorschach(25%, 25%) = "lost"`:             "",
		`verdict(CC<=50) = "hard"`:                 "",
		`x = "a" for x in ["a", "b"]`:              "",
	} {
		var got []string
		for _, note := range rollCompile(t, input, calc.Options{}).Notes {
			got = append(got, note.Kind)
			for _, name := range slices.Sorted(maps.Keys(note.Args)) {
				got = append(got, note.Args[name])
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s has the notes %q, want %q", input, got, want)
		}
	}
}

func TestCompileKeysTellProgramsApart(t *testing.T) {
	key := func(input, system, dex string) string {
		return rollCompile(t, input, calc.Options{System: system, Macros: map[string]string{"dex": dex}}).Key()
	}
	if key("2d6+1", "", "1") != key("S2D6 + 1 axe", "dicebot", "2") {
		t.Error("spelling, secrecy, a comment or an unused macro changed the key")
	}
	if key("d6>3", "", "1") == key("x2 d6>3", "", "1") || key("2D", "", "1") == key("2D", "DoubleCross", "1") || key("d6+dex", "", "1") == key("d6+dex", "", "2") {
		t.Error("the key ignores the system or a macro")
	}
}

var rollMacros = calc.Options{Macros: map[string]string{
	"dex": "3", "str": "1+1", "stab": "1d4+dex", "共鳴": "2", "spot": "CCB<=60 spot hidden",
	"check": "def check(t) = attempt()>=t; def attempt() = d20+dex;",
	"twice": "let r = d6; r+r", "stats": "x2 3d6", "duel": "d6 vs d6", "high": "let r = d6; r given r>4",
	"table": "a for a in 1..3",
	"ping":  "pong", "pong": "1+ping", "orphan": "d6+gone", "broken": "2d6+", "endless": "def endless() = d1!;",
}}

func TestMacrosRoll(t *testing.T) {
	rollTable(t, rollMacros, []rollCase{
		{"d20+DEX", "10", "13"},
		{"STR*2", "", "4"},
		{"stab+stab", "1 4", "11"},
		{"{共鳴}DM<={dex}", "3 4", "1 成功 success"},
		{"let dex = 10; dex+stab", "1", "14"},
		{"def f() = stab; f()+f()", "1 2", "9"},
		{"check(15)", "12", "success"},
		{"def check(t) = t; check(15)", "", "15"},
		{"twice+twice", "1 3", "8"},
		{"spot", "3", "3 決定的成功/スペシャル success critical"},
		{"spot+1", "3", "4"},
		{"stats", "1 2 3 4 5 6", "6; 15"},
		{"duel", "1 2", "[1 2] lose"},
		{"high", "1 6", "6"},
	})
	p := rollCompile(t, "stab+check(9)", rollMacros)
	if want := []string{"stab", "dex", "check"}; !slices.Equal(p.Macros, want) {
		t.Errorf("uses %v, want %v", p.Macros, want)
	}
}

func TestMacrosAreRefusedWhereTheyAreUsed(t *testing.T) {
	rollRefusals(t, rollMacros, map[string]string{
		"table for a in [1]": "axis-repeated@1",
		"1+ping":             "macro-cycle@3",
		"1+duel":             "macro-question@3",
		"1+stats":            "macro-prefix@3",
		"high given d6>1":    "macro-question@1",
		"1+check":            "uncalled-function@3",
		"attempt()":          "unknown-function@1",
		"1+stba":             "mistyped-name@3",
	})
	for input, want := range map[string]string{
		"1+orphan":    `1:3: unknown-name macro="orphan" name="gone"`,
		"1+broken":    `1:3: missing-operand after="+" macro="broken"`,
		"1+endless()": `1:3: never-stops macro="endless"`,
	} {
		if _, err := calc.Compile(input, rollMacros); fmt.Sprint(err) != want {
			t.Errorf("%s\n got %v\nwant %s", input, err, want)
		}
	}
}

func TestMacrosCannotMultiplyWithoutBound(t *testing.T) {
	macros := map[string]string{"m0": "d6", "many": "choice[1-10000]"}
	for i := range 60 {
		macros[fmt.Sprint("m", i+1)] = fmt.Sprintf("m%d+m%d", i, i)
	}
	for _, input := range []string{"m60", "len([many" + strings.Repeat(",many", 100) + "])"} {
		_, err := calc.Compile(input, calc.Options{Macros: macros})
		if got := rollSummary(nil, err); !strings.HasPrefix(got, "limit-macro-size@") {
			t.Errorf("%.20s gives %s", input, got)
		}
	}
}

func TestCheckMacro(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"ＨＩＴ", "d20+dex", "hit"},
		{"down", "def down(n) = if n=0 then 0 else down(n-1);", "down()"},
		{"table", "(n)d6 for n in 1..3", "table"},
		{"d6", "1", "name-is-notation@1"},
		{"max", "1", "name-is-builtin@1"},
		{"two words", "1", "not-a-name@1"},
		{"hit", "d20+", "missing-operand@4"},
		{"hit", "d20+luck", "unknown-name@5"},
		{"hit", "1+hit", "macro-cycle@3"},
		{"dex", "1+stab", "macro-cycle@3"},
		{"hit", "def other() = 1;", "macro-unnamed@5"},
	} {
		name, function, err := calc.CheckMacro(c.name, c.source, rollMacros)
		got := name + rollIf(function, "()")
		if err != nil {
			got = rollSummary(nil, err)
		}
		if got != c.want {
			t.Errorf("%s = %s\n got %s\nwant %s", c.name, c.source, got, c.want)
		}
	}
	if rollMacros.Macros["dex"] != "3" || rollMacros.Macros["hit"] != "" {
		t.Error("checking changed the caller's macros")
	}
}

func TestLimitsAllowTheirValueAndNoMore(t *testing.T) {
	format := func(pattern string) func(int) string {
		return func(n int) string { return fmt.Sprintf(pattern, n) }
	}
	nest := func(open, shut string) func(int) string {
		return func(n int) string { return strings.Repeat(open, n) + "1" + strings.Repeat(shut, n) }
	}
	for _, c := range []struct {
		kind     dicelang.Kind
		standard int
		lowered  calc.Limits // to 7
		input    func(n int) string
	}{
		{"input-too-long", 4000, calc.Limits{InputLength: 7}, func(n int) string { return "1 #" + strings.Repeat("あ", n-3) + "\n" }},
		{"nesting-too-deep", 100, calc.Limits{Nesting: 7}, nest("(", ")")},
		{"nesting-too-deep", 100, calc.Limits{Nesting: 7}, nest("if d2=1 then ", " else 2")},
		{"limit-term-dice", 10_000, calc.Limits{TermDice: 7}, format("%dd6")},
		{"limit-term-dice", 10_000, calc.Limits{TermDice: 7}, format("(d1*%d)d6")},
		{"limit-term-dice", 10_000, calc.Limits{TermDice: 7}, format("1B4+(%d-1)B6")},
		{"limit-sides", 1_000_000, calc.Limits{Sides: 7}, format("d%d")},
		{"limit-sides", 1_000_000, calc.Limits{Sides: 7}, format("d{0, 2..%d}")},
		{"limit-roll-dice", 100_000, calc.Limits{RollDice: 7}, format("def f(n) = if n=0 then 0 else f(n-d1); f(%d)")},
		{"limit-calls", 1_000_000, calc.Limits{RollCalls: 7}, format("def f(n) = n=1 or f(n-1); f(%d)")},
		{"limit-call-depth", 10_000, calc.Limits{CallDepth: 7}, format("def f(n) = if n=1 then 0 else 1+f(n-1); f(%d)")},
		{"limit-repeats", 100, calc.Limits{Repeats: 7}, format("x%d d6")},
		{"limit-cells", 400, calc.Limits{TableCells: 7}, format("a+b for a in [1], b in 1..%d")},
	} {
		for most, limits := range map[int]calc.Limits{c.standard: {}, 7: c.lowered} {
			try := func(n int) error {
				program, err := calc.Compile(c.input(n), calc.Options{Limits: limits})
				if err == nil && program.Rollable {
					_, err = calc.Roll(t.Context(), program, calc.RollOptions{})
				}
				return err
			}
			if err := try(most); err != nil {
				t.Errorf("%.60s gives %v", c.input(most), err)
			}
			err := try(most + 1)
			if refusal, ok := errors.AsType[*dicelang.Error](err); !ok || refusal.Kind != c.kind || refusal.Args["limit"] != fmt.Sprint(most) {
				t.Errorf("%.60s gives %v, want %s of %d", c.input(most+1), err, c.kind, most)
			}
		}
	}
}

func TestLimitsHoldForAllRepeatsTogether(t *testing.T) {
	rollTable(t, calc.Options{Limits: calc.Limits{RollDice: 4, RollCalls: 2}}, []rollCase{
		{"x2 2d6", "1 2 3 4", "3; 7"},
		{"x3 2d6", "1 2 3 4 5 6", "limit-roll-dice@4"},
		{"d6!", "6 6 6 6 1", "limit-roll-dice@1"},
		{"x3 def f() = 1; f()", "", "limit-calls@17"},
	})
}

func TestLibrarySourcesRunWhenCopied(t *testing.T) {
	functions := calc.Library()
	if len(functions) == 0 {
		t.Fatal("the library is empty")
	}
	for _, f := range functions {
		if f.About["en"] == "" || f.About["ja"] == "" || !strings.HasPrefix(f.Example, f.Name+"(") {
			t.Errorf("%s lacks a description or an example", f.Name)
		}
		roll := func(input string) string {
			results, err := calc.Roll(t.Context(), rollCompile(t, input, calc.Options{}), calc.RollOptions{Seed: new(uint64(3))})
			if err != nil {
				t.Errorf("%s: %v", f.Name, err)
			}
			return rollSummary(results, err)
		}
		if built, copied := roll("x20 "+f.Example), roll("x20 "+f.Source+"\n"+f.Example); built != copied {
			t.Errorf("%s gives %s, but its copy gives %s", f.Name, built, copied)
		}
	}
}
