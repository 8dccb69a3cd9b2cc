package label

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func among(names ...string) Known {
	return func(name string) bool {
		return slices.ContainsFunc(names, func(known string) bool { return Key(known) == Key(name) })
	}
}

var skills = among("【目星】", "SAN値チェック", "STR × 5", "STR", "こぶし（パンチ）", "Spot Hidden", "ダメージ2", "ダメージ", "ハンマー1", "〈＊知覚〉")

func TestKey(t *testing.T) {
	for typed, written := range map[string]string{
		"目星": "【目星】", "rc": "〈ＲＣ〉", "霊感": "〈★霊感〉", "知覚": "《＊知覚》", "str*5": "【STR × 5】", "ﾀﾞﾒｰｼﾞ": "ダメージ", "運転（車）": "運転(車)", "図書館": "<図書館>",
	} {
		if Key(typed) != Key(written) {
			t.Errorf("%q is %q, and %q is %q", typed, Key(typed), written, Key(written))
		}
	}
	if Key("おかると") == Key("オカルト") || SearchKey("おかると") != SearchKey("【オカルト】") {
		t.Error("hiragana must match katakana in a search, and only there")
	}
}

func TestWhole(t *testing.T) {
	for text, want := range map[string]Use{
		"目星":             {Name: "目星"},
		"目星＋２０":          {Name: "目星", Modifier: "+20"},
		"目星ー10":          {Name: "目星", Modifier: "-10"},
		"目星/2+{補正} 机の下":  {Name: "目星", Modifier: "/2+{補正}", Comment: "机の下"},
		"目星>=12":         {Name: "目星", Comparison: ">=12"},
		"目星* 2":          {Name: "目星", Modifier: "* 2"},
		"x3 s目星 # vs 誰か": {Name: "目星", Repeat: "x3 ", Secret: true, Comment: "vs 誰か", Marked: true},
		"Sx2 目星":         {Name: "目星", Repeat: "x2 ", Secret: true},
		"SAN値チェック":       {Name: "SAN値チェック"},
		"SSTR":           {Name: "STR", Secret: true},
		"str*5":          {Name: "str*5"},
		"str*3":          {Name: "str", Modifier: "*3"},
		"ダメージ*2":         {Name: "ダメージ", Modifier: "*2"},
		"ハンマー1":          {Name: "ハンマー1"},
		"こぶし(パンチ)-10":    {Name: "こぶし(パンチ)", Modifier: "-10"},
		"spot hidden+5":  {Name: "spot hidden", Modifier: "+5"},
		"目星で":            {}, "目星 vs 目星": {}, "目星+": {}, "目星+ダメージ": {}, "目星 + ダメージ": {}, "": {}, "S": {},
	} {
		got, ok := Whole(text, skills)
		if got != want || ok != (want != Use{}) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"目星+20 vs こぶし（パンチ）":                 "目星|+20 こぶし（パンチ）|",
		"if 目星 and not 知覚 then ダメージ else 0": "目星| 知覚| ダメージ|",
		"x2 passes(目星/2)":                   "目星|/2",
		"3*ダメージ+2":                          "ダメージ|",
		"ダメージ+2*ダメージ":                       "ダメージ| ダメージ|",
		"1d100<=目星":                         "目星|target",
		"[目星, 知覚+20]":                       "目星| 知覚|+20",
		"[目星: 目星-10, 「知覚」 ：ダメージ, 知覚 : 1] 目星": "目星|-10 ダメージ|",
		"[[1, 目星], 1d6[知覚]] vs ダメージ":         "目星| ダメージ|",
		"1d6 [目星]+目星[知覚]":                    "目星|",
		"［見る：目星＋２０、知覚］":                      "目星|+20 知覚|",
		"max(目星+20、知覚)":                      "目星|+20 知覚|",
		"(2d6)攻撃、目星":                         "",
		"[":                                  "",
		"1d100<=50 目星":                       "",
		"1d6 (目星)":                           "",
		"1d6 # 目星 vs 目星":                     "",
		`choice[目星,知覚]`:                      "",
		`if d2=1 then "目星" else {目星}`:        "",
		"let 目星 = 3; 目星+ダメージ":                "ダメージ|",
		"def f(目星) = 目星; f(知覚)":              "知覚|",
	} {
		var got []string
		for _, term := range Terms(text, skills) {
			if term.Role == Target {
				term.Modifier += "target"
			}
			got = append(got, term.Name+"|"+term.Modifier)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRolls(t *testing.T) {
	for prose, want := range map[string]string{
		"SANチェック（1/1d4）":       "[1/1d4] []",
		"正気度ロール ０／１、HP-１Ｄ３":    "[0/1] [1D3]",
		"1d3/1d10+1 のあと 2d6+1": "[1d3/1d10+1] [2d6+1]",
		"12/25 の夜、1d6/2 点":     "[] [1d6/2]",
		"3Dの映像、1d4、また1d4":      "[] [1d4]",
	} {
		pairs, dice := Rolls(prose)
		if got := fmt.Sprint(pairs, dice); got != want {
			t.Errorf("%q: got %s, want %s", prose, got, want)
		}
	}
	if !IsPair(" 0/1") || !IsPair("（1/1d6）") || IsPair("1d6/2") || IsPair("1/1d6+x") {
		t.Error("IsPair is wrong")
	}
}
