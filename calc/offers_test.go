package calc_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"saikoro/calc"
	"saikoro/calc/internal/spelling"
	"saikoro/dicelang"
)

// offersFor gives the kind of an input's refusal, or "", and what that or its notes offer.
func offersFor(input string, options calc.Options) (kind dicelang.Kind, offers []string) {
	program, err := calc.Compile(input, options)
	if refusal, refused := errors.AsType[*dicelang.Error](err); refused {
		return refusal.Kind, refusal.Suggestions
	}
	for _, note := range program.Notes {
		offers = append(offers, note.Offers()...)
	}
	return "", offers
}

func TestRefusalsOffer(t *testing.T) {
	for input, want := range map[string][]string{
		"4d10 t8 ie10":            {"4d10!cs>=8"},
		"10d6 e6 k8 +4":           {"10d6!okh8 +4"},
		"６Ｄ１０　Ｔ７　Stealth":         {"６Ｄ１０cs>=7　Stealth"},
		"4d6 reroll 1s keep 3":    {"4d6ro1kh3", "4d6rr1kh3"},
		"4d6r<2":                  {"4d6rr<=2", "4d6ro<2"},
		"4d6e6+1d8[2d6e6] # 1d4x": {"4d6!o+1d8[2d6e6] # 1d4x", "4d6!+1d8[2d6e6] # 1d4x"},
		"4d6e>4":                  {"4d6!5"},
		"8d6r2r4":                 {"8d6ro<=2ro<=4", "8d{1, 3, 5, 6}", "8d6ro2ro4"},
		"1d6x<2":                  {"def again(r) = if r<2 then r+again(d6) else r; 1d{again(d6)}"},
		"/r 6d10 t7":              {"6d10cs>=7"},
		"2d6; 6d10 t7":            {"2d6; 6d10cs>=7"},
		"3 2d6":                   {"x3 2d6"},
		"6 (Stat) 4d6 k3":         {"x6 4d6kh3 # Stat"},
		"10 2人目":                  {"10 # 2人目"},
		"2d6 ! fire":              {"2d6 # fire"},
		"S 2d6":                   {"S2d6", "2d6"},
		"6d10 t7 ! soak":          {"6d10cs>=7 # soak"},
		"3d6even":                 nil,

		"((2d6+3":                 {"((2d6+3))"},
		"(2d6+3*2":                nil,
		"2d6)":                    {"2d6"},
		"2d6+3)*2":                {"(2d6+3)*2"},
		`if d2=1 then 0 else "no`: {`if d2=1 then 0 else "no"`},
		`d{"a","b}`:               nil,
		"2d6 +":                   {"2d6"},
		"let n = 5; 4d6cs>=n":     {"let n = 5; 4d6cs>=(n)"},
		"let x = 2d6;":            {"let x = 2d6; x"},
		"1d20 vs goblin":          {"1d20 # vs goblin"},
		"1d20 for damage":         {"1d20 # for damage"},
		"1d20 vs ac 15":           nil,
		"nDX8>=30 for n in 5..15": {"(n)DX8>=30 for n in 5..15"},
		"(n)d6 for n in 1～30":     {"(n)d6 for n in 1..30"},
		"output 3d6":              {"3d6"},
		"[highest 3 of 4d6]+1":    {"4d6kh3+1"},
		"count(draw(7, {土地: 24, 呪文: 36}), =土地)": {`count(draw(7, {"土地": 24, "呪文": 36}), ="土地")`},
		"攻撃 2d6":                  {"2d6 # 攻撃"},
		"1+if d2=1 then 1 else 2": {"1+(if d2=1 then 1 else 2)"},
		"1..4":                    {"d{1..4}"},
		"3<2d6<10":                {"let x = 2d6; 3 < x and x < 10"},
		"2d6#a":                   {"2d6 #a"},
		"(2d6)攻撃":                 {"(2d6) # 攻撃"},
		"2(1d6)":                  {"2*(1d6)"},
		"2d6 3":                   {"2d6+3"},
		"2d6 50%":                 nil,
		"2d6 3d6":                 {"2d6+3d6", "2d6; 3d6"},
		"2d6 CC<=50":              {"2d6; CC<=50"},
		"K20 @9":                  {"K20@9"},
		"K20 [9]":                 {"K20[9]"},
		"1d8斬撃+2d6炎":              {"1d8[斬撃]+2d6[炎]"},
		"2d6 a\r\n1d8 b":          {"2d6 a; 1d8 b"},
		"2d6\nattack":             {"2d6 # attack"},
		"1d{8}":                   {"1d8"},
		"{4d6}kh3":                {"4d6kh3"},
		"1d6+2DM<=5":              {"(1d6+2)DM<=5", "1d6+(2DM<=5)"},
		"2B6>3+2B6>3":             {"(2B6>3)+(2B6>3)"},
		"choice[sword bow axe]":   {"choice[sword, bow, axe]"},
		"choice 赤/青":              {"choice[赤, 青]"},
		"choice[a]":               nil,
		"CC<=65% 目星":              {"CC<=65 目星"},
		"1d4d6":                   {"(1d4)d6"},
		"d{6..1}":                 {"d{1..6}"},
		"chance(1/4)":             {"chance(1, 4)"},
		"hihgest(4d6, 3)":         {"highest(4d6, 3)"},
		"2NC":                     {"Nechronica:2NC"},
		"6d6cs>=5!":               {"6d6!cs>=5"},
	} {
		if kind, got := offersFor(input, calc.Options{}); kind == "" || !slices.Equal(got, want) {
			t.Errorf("%q is refused as %q and offers %q, want %q", input, kind, got, want)
		}
	}
}

func TestNotesOffer(t *testing.T) {
	for input, want := range map[string][]string{
		"+d20+4":                  {"2d20kh1+4"},
		"1d20cs20cf1+7":           {"1d20+7"},
		"3d6>3":                   {"3d6cs>3", "3d6cs>=3"},
		"x2 4d6ro<2+2d6ro<3 fire": {"x2 4d6ro<=2+2d6ro<=3 fire"},
		"6d6!":                    {"6d6!!kh1", "doubles(6)"},
		"1d6+1/4":                 {"1d6+1.0/4"},
		"CCB<=72 【目星】+10":         {"CCB<=72+10 # 【目星】"},
		"1d20 adv +5":             {"1d20+5 # adv"},
		"2d6>5":                   nil,
		"1d20>10":                 nil,
		"2d20kh1>10":              nil,
		"2d20kh1 with advantage":  nil,
		"6d6cs6":                  nil,
		"1d8 longsword +1":        nil,
		"1d100<=50 SAN 1/1d6+1":   nil,
		"at(at([[5]], 1), 1)":     nil,
	} {
		if kind, got := offersFor(input, calc.Options{}); kind != "" || !slices.Equal(got, want) {
			t.Errorf("%q is refused as %q and offers %q, want %q", input, kind, got, want)
		}
	}
}

func TestOffersKeepToThePlayersScope(t *testing.T) {
	macros := map[string]string{"dex": "3", "doubles": "def doubles(a, b) = a;", "pool": "6d10 t7"}
	for input, want := range map[string][]string{"4d6 k3 +dex": {"4d6kh3 +dex"}, "6d6!": {"6d6!!kh1"}, "4d6pl1+str": nil} {
		if _, got := offersFor(input, calc.Options{Macros: macros}); !slices.Equal(got, want) {
			t.Errorf("%q offers %q, want %q", input, got, want)
		}
	}
	if kind, _ := offersFor("pool", calc.Options{Macros: macros}); kind != "" {
		t.Errorf("a macro that was saved is refused as %s", kind)
	}
	if _, _, err := calc.CheckMacro("other", "6d10 t7", calc.Options{}); err == nil {
		t.Error("a new macro may hide a rule in its comment")
	}
}

func TestAModifierWithNoSpellingIsNoted(t *testing.T) {
	for _, input := range []string{"6d10 b1", "6d10+2 t7", "6d10 t7ds10"} {
		program, err := calc.Compile(input, calc.Options{})
		if err != nil || len(program.Notes) != 1 || program.Notes[0].Args["text"] != program.Comment {
			t.Errorf("%s gives %+v, %v", input, program, err)
		}
	}
}

func TestEveryOfferCompiles(t *testing.T) {
	parts := []string{" ", " ", "+", "(", ")", "2", "; ", "\n", " # a", "[火]", " 攻撃", " fire", "%", "<=5", "S", "x3 ", "{", "}", "\u200b", "`", "＊", "İ", "dex"}
	var rolls []string
	for _, row := range spelling.Table {
		rolls = append(rolls, row.Example)
		parts = append(parts, strings.NewReplacer("#", "2", "?", "<3").Replace(row.Modifier))
	}
	options, offered := calc.Options{Macros: map[string]string{"dex": "2"}}, 0
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			input := []rune(rapid.SampledFrom(rolls).Draw(t, "roll"))
			for _, part := range rapid.SliceOfN(rapid.SampledFrom(parts), 0, 3).Draw(t, "parts") {
				input = slices.Insert(input, len(input)-rapid.IntRange(0, len(input)).Draw(t, "at"), []rune(part)...)
			}
			_, offers := offersFor(string(input), options)
			for _, offer := range offers {
				offered++
				if _, err := calc.Compile(offer, options); err != nil && rollsIn(err) == nil {
					t.Fatalf("%q offers %q, which gives %v", string(input), offer, err)
				}
			}
		}
	})
	if offered < 100 {
		t.Errorf("only %d offers were tried", offered)
	}
}

func TestOrdinaryCommentsAreComments(t *testing.T) {
	rolls := []string{"1d20+5", "2d6", "4d6kh3", "6d10cs>=7", "1d100<=65", "CCB<=60", "5DM<=4", "K20+5", "8DX7+4"}
	first := strings.Fields(`attack fire explosion exploding-barrel's keep drop take reroll damage dagger target trap tier2 evasion
		initiative rage rapier poison save stealth sneak even odd message extra first I'm Bless F-16 B-52's
		攻撃 回避 目星 聞き耳 ダメージ 2回目 3人目 T2目 e2の攻撃 【目星】 〈＊調査〉 <目星> ＜図書館＞ ＊調査 100%以上 1-3で成功 1/1d3 （正気度） 『知識』`)
	later := strings.Fields("the goblin again roll door check 判定 です ロール、2回目 (2nd) 🎲")
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			words := rapid.SliceOfN(rapid.SampledFrom(later), 0, 3).Draw(t, "later")
			comment := strings.Join(slices.Insert(words, 0, rapid.SampledFrom(first).Draw(t, "first")), " ")
			roll := rapid.SampledFrom(rolls).Draw(t, "roll")
			p, err := calc.Compile(roll+rapid.SampledFrom([]string{" ", "　"}).Draw(t, "blank")+comment, calc.Options{})
			if err != nil || p.ReadAs != roll || p.Comment != comment || len(p.Notes) > 0 {
				t.Fatalf("%s %s gives %+v, %v", roll, comment, p, err)
			}
		}
	})
}

var updateSpellings = flag.Bool("update-spellings", false, "write docs/other-tools.md afresh")

const spellingsHead = `# Coming from another dice tool

Most dice are written here as in Avrae, Dice Maiden, Roll20 and Foundry: ` + "`2d6+3`, `4d6kh3`, `1d20+5 adv`, `8d6mi2`, `1d6!p`, `4d6s`" + `.
This page lists what is not. You need not learn it: type what you are used to, and the reply offers our spelling as a button.
Where tools disagree, it offers each meaning.

A row marked *note* has a meaning here too. The roll keeps that meaning, and the reply offers the other.
One difference gets no note, since ours is common: ` + "`3d6!5`" + ` explodes on 5 or more, and in Roll20 on 5 alone.
[Notation](notation.md) has all of ours.

The page is made from the table in ` + "`calc/internal/spelling`" + ` by ` + "`go test ./calc -run SpellingsPage -update-spellings`" + `.
`

// spellingRow writes one example for the page, and checks that a player who types it is offered what the page says.
func spellingRow(t *testing.T, tool spelling.Tool, row spelling.Row) string {
	t.Helper()
	kind, offers := offersFor(row.Example, calc.Options{})
	var ours []string
	for _, reading := range spelling.Readings(row.Example) {
		if reading.Tool == tool && slices.Contains(offers, reading.Input) {
			ours = append(ours, "`"+reading.Input+"`")
		}
	}
	switch {
	case row.Ours == spelling.Lacking:
		ours = []string{"no short spelling"}
	case ours == nil:
		t.Errorf("%s offers %q, and none is the reading of %s", row.Example, offers, tool.Name())
	case kind == "":
		ours[len(ours)-1] += " (note)"
	}
	return fmt.Sprintf("| `%s` | %s | %s |\n", row.Example, strings.Join(ours, " or "), row.Meaning)
}

func TestSpellingsPage(t *testing.T) {
	const path = "../docs/other-tools.md"
	page := spellingsHead
	for _, tool := range []spelling.Tool{spelling.Avrae, spelling.DiceMaiden, spelling.Roll20, spelling.Foundry, spelling.Common} {
		title := tool.Name()
		if tool == spelling.Common {
			title = "Other habits"
		}
		page += "\n## " + title + "\n\n| you type | here | meaning |\n|---|---|---|\n"
		for _, row := range spelling.Table {
			if row.Example != "" && row.Tools&tool != 0 {
				page += spellingRow(t, tool, row)
			}
		}
	}
	if *updateSpellings {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(written), "\r\n", "\n") != page {
		t.Errorf("%s is out of date: run this test with -update-spellings (%v)", path, err)
	}
}

func BenchmarkCompileWithOffers(b *testing.B) {
	for _, input := range []string{"2d6+3>=7 dodge", "4d6kh3", "6d10 t7", "4d6r1", "hello 2 you"} {
		b.Run(input, func(b *testing.B) {
			for b.Loop() {
				offersFor(input, calc.Options{})
			}
		})
	}
}
