package commands

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/sheet"
	"saikoro/calc"
)

func sampleText(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (p player) paste(text string, options ...string) outcome {
	p.t.Helper()
	return p.submit(p.slash("char import", options...), text)
}

func (p player) playing(name string) player {
	p.t.Helper()
	p.paste(sampleText(p.t, "sheets/"+name)).private("Imported").hides("Could not be used")
	return p
}

// fill sends a form with some of its boxes changed, given as name, text, name, text.
func (p player) fill(form outcome, changes ...string) outcome {
	p.t.Helper()
	if form.Modal == nil {
		p.t.Fatalf("no form, but:\n%s", form.text())
	}
	var values []string
	for _, box := range form.Modal.Inputs {
		values = append(values, box.Name, box.Value)
	}
	return p.do(chat.Submit, form.Modal.ID, append(values, changes...)...)
}

// readAs is how the first reply of some input shows its dice, the blanks filled with 4.
func (p player) readAs(dice string) outcome {
	p.t.Helper()
	o := p.roll(dice)
	if o.Modal != nil {
		return p.fill(o, o.Modal.Inputs[0].Name, "4")
	}
	return o
}

func TestEveryLineIsReadAsIfWrittenOutByHand(t *testing.T) {
	for name, byHand := range map[string]string{
		"cthulhu6.json":    "1d100<=70 CCB<=75 CCB<=60 CCB<=45 CCB<=80 CCB<=50 CCB<=65 sCCB<=40 CCB<=50 CCB<=20 1d3+0 1d6+0 CCB<=9*5 RESB(14-4)",
		"cthulhu7.json":    "CC<=55 CC<=40 CC<=50 CC<=65 CC<=35 CC<=60 1D3+0 CC<=4",
		"emoklore.json":    "1DM<=4 (1+1)DM<=4 (1*2)DM<=4 2DM<=7 1DM<=6 1DM<=5",
		"doublecross.json": "(4+0)dx(10+0)+3 (2+0)dx(10+0)+1 (4++0)dx(8+0)+3 (5+0)dx(7+0)+3 d10+7300",
		"swordworld.txt":   "2d+3+(19/6) 2d+4+(19/6) k8[(9+0)]+5$+0#0 k10[(13)]+4h+(+0) SwordWorld2.5:Dru[0,3,6]+4 C3",
	} {
		ann := newTable(t, Config{}).player("ann").playing(name)
		read, _, _ := sheet.Read(sampleText(t, "sheets/"+name))
		lines := slices.DeleteFunc(sheet.ReadPalette(read.Palette).Lines, func(l sheet.Line) bool { return sheet.IsChange(l.Text) })
		wanted := strings.Fields(byHand)
		if len(lines) != len(wanted) {
			t.Fatalf("%s has %d rolls", name, len(lines))
		}
		for i, line := range lines {
			program, err := calc.Compile(wanted[i], calc.Options{})
			if err != nil {
				t.Fatal(err)
			}
			ann.readAs(line.Text).only(program.Secret).shows(strings.TrimPrefix(program.ReadAs, "SwordWorld2.5:"))
		}
	}
}

func TestRollingByName(t *testing.T) {
	ann := newTable(t, Config{}).player("ann").playing("cthulhu6.json")
	for dice, chance := range map[string]string{
		"目星": "60.00%", "【目星】 机": "60.00%", "目星+20": "80.00%", "目星－１０": "50.00%", "目星/2": "30.00%", "ｓｔｒ×５": "45.00%", "パンチ": "50.00%",
		"SANチェック": "70.00%", "目星 and 隠れる": "30.00%", "1d100<=目星": "60.00%", "1d100<={POW}*5": "70.00%", "let 目星 = d4; 目星=1": "25.00%",
		"目星+20 and not 隠れる-25": "60.00%", "[目星: 目星+20, 隠れる: 隠れる]": "40.00%", "max(draw(1, {1..4: 13}))=4": "25.00%",
	} {
		ann.slash("odds", "dice", dice).public("水無瀬 透", chance)
	}
	ann.roll("x3 拳銃").public("#3")
	ann.roll("S目星").only(false).hides("60", "目星")
	ann.roll("if 心理学 then 1 else 0").only(false).hides("40")
	ann.roll("1d1+7300 目星").public("7301")

	// A label wins over a macro, but a part of one does not; and what the character lacks is a macro's.
	ann.set("目星", "1d1+7300")
	ann.set("パンチ", "1d1+7400")
	ann.roll("目星").public("CCB<=60")
	ann.roll("パンチ").public("7401")
	ann.roll("{パンチ}+{POW}").public("7415")
}

// The sheet has STR 9, 目星 60 and 聞き耳 45.
func TestALabelIsANumberWhereOneIsWanted(t *testing.T) {
	ann := newTable(t, Config{}).player("ann").playing("cthulhu6.json")
	for dice, figure := range map[string]string{
		"RESB(STR-10)": "45.00%", "CBRB(聞き耳,拳銃)": "45.00%", "CCB<=(目星+10)/2": "35.00%", "1d100<=10+聞き耳": "55.00%", "CCB<=max(目星,聞き耳)": "60.00%",
		"STR×3": "27.00%", "str*1+5": "14.00%", "STR*3 and 目星": "16.20%", "STR*5": "45.00%", "アイデア/3": "25.00%", "1d4+STR>=13": "25.00%",
		"目星+20%": "80.00%", "目星－２０％": "40.00%", "目星*50%": "30.00%", "目星+n for n in [0, 13]": "73.0", "STR*n for n in [2, 3]": "27.0",
		"1d100<=(if 目星 then 100 else 0)": "60.00%", "passes(目星)+passes(聞き耳)=2": "27.00%", "SANチェック（1/1d4） 死体": "70.00%",
		"CCB<=目星+1d2": "61.50%", "CCB<=目星+n for n in [0, 13]": "73.0", "STR+1d4>=13 and true": "25.00%", "(STR/5)d4=1": "25.00%", "60<=目星": "100%",
		"sum([STR, 1])=10": "100%", "RESB(if 目星 then STR-10 else 0)": "47.00%", "目星+20机の下": "80.00%", "目星 ー 10": "50.00%", "目星 # 20": "60.00%",
	} {
		ann.slash("odds", "dice", dice).public(figure)
	}
	for _, dice := range []string{"(目星+10)/2", "目星+聞き耳", "2*(目星)", "best(目星, 聞き耳)", "目星>=50", "if 目星≦5 then 1 else 0",
		"目星+1d10>=50", "目星!=50", "目星 vs 50", "sum([目星, 聞き耳])",
	} {
		ann.slash("odds", "dice", dice).private("no number")
	}
	ann.roll("目星 h").private("not joined")
	ann.roll("S目星 vs 隠れる").only(false).hides("60")
	ann.roll(":SAN=STR*5").public("SAN 70 → 45")
	ann.roll("1d6+POW").private("{POW}")
	ann.roll("HP-3").private(":HP-1")
	ann.paste("CCB<=65 【DEX×5】\nCC≦40 鍵開け\nCBR(55,40) MA\n1d20+{CON} CON\n//CON=3\n1d20+4>=15 Climb\n1d4 Bless", "name", "written out")
	ann.slash("odds", "dice", "DEX*3").public("39.00%")
	ann.slash("odds", "dice", "RESB(DEX-10)").public("65.00%")
	ann.slash("odds", "dice", "1d100≦鍵開け+5").public("45.00%")
	ann.slash("odds", "dice", "1d20+CON>=15").public("45.00%")
	ann.slash("odds", "dice", "CON>=20").public("20.00%")
	ann.slash("odds", "dice", "Climb+Bless").public("62.50%")
	ann.roll("MA+10").private("no single target")
}

func TestACountOfSuccessesIsRolledWhereItIsCompared(t *testing.T) {
	ann := newTable(t, Config{}).player("ann")
	ann.paste("2DM<=7 観察眼\n1DM<=6 〈＊知覚〉\n{共鳴}DM<=5 共鳴\n//共鳴=1", "name", "counts")
	for dice, readAs := range map[string]string{
		"観察眼>＊知覚": "(2DM<=7)>(1DM<=6)", "2<=観察眼": "2<=(2DM<=7)", "3DM<=観察眼": "3DM<=(7)", "(共鳴+1)DM<=5": "((1+1))DM<=5",
	} {
		ann.slash("odds", "dice", dice).public(readAs)
	}
}

// Four dice all show 1 once in 10,000 rolls, and that fails whatever is added.
func TestAComparisonAfterALabelIsItsTarget(t *testing.T) {
	ann := newTable(t, Config{}).player("ann").playing("doublecross.json")
	for _, dice := range []string{"射撃+8>=8", "射撃+8≧8", "射撃+8 ≧ 8 and true", "射撃+n>=t for n in [8], t in [7, 8]"} {
		ann.slash("odds", "dice", dice).public("99.99")
	}
}

func TestABlankIsAskedForUntilItIsANumber(t *testing.T) {
	ann := newTable(t, Config{}).player("ann").playing("emoklore.json")
	refusal := ann.fill(ann.roll("共鳴"), "{強度}", "強い").private("強い")
	rolled := ann.fill(ann.press(refusal, "Enter the number"), "{強度}", "２＋３").public("1DM<=(2+3)")
	ann.press(rolled, "Odds").public("50.00%")
	ann.roll("{共鳴}DM<={強度}+").private()

	form := ann.roll("d{2d6}+draw(1, {1..13: 4})+{補正}")
	ann.fill(form, "{補正}", "7300").public("d{2d6}+draw(1, {1..13: 4})+7300")
}

func TestNothingLeaksBetweenTwoCharacters(t *testing.T) {
	tb := newTable(t, Config{})
	ann, thread, elsewhere := tb.player("ann").playing("cthulhu6.json"), tb.player("ann"), tb.player("ann")
	thread.Channel, thread.ParentChannel, elsewhere.Channel = "thread", "channel", "other"
	first := ann.roll("目星")
	ann.playing("emoklore.json")
	if ann.roll("1d100<={SAN}").Modal == nil {
		t.Error("the second character has the first one's SAN")
	}
	ann.slash("roll", "dice", "目星", "as", "透").public("水無瀬 透")
	ann.press(first, "Roll again").public("水無瀬 透")
	thread.roll("観察眼").public("小鳥遊")
	elsewhere.roll("観察眼").private()
	thread.slash("char use", "name", "none").private()
	thread.roll("観察眼").private()
	ann.roll("観察眼").public()
	ann.slash("char list").private("水無瀬", "灯 ← active")

	ann.paste("//HP=10\n:HP-1").private("Imported ann,")
	ann.roll(":HP-1")
	ann.paste("//HP=20\n:HP-1").private("Imported ann 2", "HP 20")
	ann.paste("//HP=10\n:HP-1").private("Updated the sheet of ann,", "HP 9")
}

func TestImportingAgainKeepsTheStatus(t *testing.T) {
	ann := newTable(t, Config{}).player("ann").playing("cthulhu6.json")
	ann.roll(":SAN-7 :毒=2")
	report := ann.paste(strings.Replace(sampleText(t, "sheets/cthulhu6.json"), "CCB<=60", "CCB<=66", 1)).private("Updated", "SAN 63/70", "毒 2")
	ann.roll("目星").public("CCB<=66")
	ann.press(report, "Reset status to the sheet's").public("SAN 63 → 70")

	deleted := ann.slash("char delete").private("Deleted")
	ann.roll(":SAN-1").private("no character")
	ann.paste(string(deleted.Replies[0].Files[0].Data)).private("Imported", "SAN 70/70", "毒 2")
	if exported := ann.slash("char export").Replies[0].Files[0].Data; !bytes.Equal(exported, deleted.Replies[0].Files[0].Data) || !bytes.Contains(exported, []byte("古書店")) {
		t.Errorf("the export has become %s", exported)
	}
}

func TestAnEditAppliesOnlyWhatWasEdited(t *testing.T) {
	ann := newTable(t, Config{}).player("ann")
	ann.paste("1d1+{HP}+{MP}+{SAN} 合計\n:HP-1 :MP-1 :SAN-1\n//HP=10\n//MP=20\n//SAN=30", "name", "甲")
	form := ann.slash("char edit")
	ann.roll(":HP-1")
	edited := strings.Replace(form.Modal.Inputs[0].Value, "SAN=30", "SAN=300", 1)
	refusal := ann.fill(form, "palette1", edited, "status", "HP=10\nMP=7000\nSAN=30", "title", "乙", "params", "//a={a}").private("itself")
	ann.roll("合計").public("甲", "60")
	ann.fill(ann.press(refusal, "Edit"), "params", "").private("Saved 乙")
	ann.roll("合計").public("7310")
}

func TestABadSheetChangesNothing(t *testing.T) {
	ann := newTable(t, Config{}).player("ann").playing("cthulhu6.json")
	for text, want := range map[string]string{
		sampleText(t, "sheets/cthulhu6.json")[:200]: "stops before its end", "//a={a}\n1d6 目星": "refers to itself", "こんにちは": "no roll", "1d6+(": "Line 1",
	} {
		ann.press(ann.paste(text, "name", "水無瀬 透 (みなせ　とおる)").private(want), "Edit")
	}
	ann.roll("目星").public("CCB<=60")
	ann.paste("### 技能\nNPC 一覧\n1ラウンド目\n1d6 攻撃\n1d6+(2 防御\n1d6+筋力 攻撃").private("Lines that roll: 1. Headings and notes: 3", "Line 5", "Line 6", "筋力")
}

func TestASheetsTextStaysText(t *testing.T) {
	ann := newTable(t, Config{}).player("ann")
	ann.slash("log start")
	const hostile = "=cmd|[a](http://x.example) **b** @everyone"
	for _, o := range []outcome{
		ann.paste(fmt.Sprintf(`{"data":{"name":%q,"status":[{"label":"_x_","value":1}],"commands":%q}}`, hostile, "CC<=100 "+hostile)),
		ann.roll("CC<=100 " + hostile), ann.roll(":_x_+1"), ann.slash("status"), ann.slash("char list"), ann.slash("log show"),
	} {
		embed := o.Replies[0].Embeds[0]
		for _, markup := range []string{"[a](", " **b", " @everyone", " _x_"} {
			if strings.Contains(regexp.MustCompile("`[^`]*`").ReplaceAllString(embed.Title+embed.Description, ""), markup) {
				t.Errorf("%q is in %+v", markup, embed)
			}
		}
	}
	rows, err := csv.NewReader(bytes.NewReader(ann.slash("log end").Replies[0].Files[1].Data)).ReadAll()
	if err != nil || len(rows) != 3 || rows[1][1] != "'"+hostile || rows[1][3] != "'"+hostile {
		t.Errorf("got %q, %v", rows, err)
	}
}

func TestNobodyReachesAHiddenCharacter(t *testing.T) {
	ann := optedIn(t, Config{})
	gm, bob := ann.manager("gm").playing("monster.json"), ann.manager("bob")
	values := []string{"7305", "7311", "7342", "7366", "7367", "7377", "7341", "73.77"}
	gm.slash("log start")
	call := gm.slash("call", "dice", "擬態")
	shared := gm.slash("roll", "dice", "擬態", "to", bob.User)
	bob.press(shared.only(false), "Show me").private("擬態").hides(values...)
	for _, o := range []outcome{
		shared, call, gm.press(call, "Roll it"), gm.roll("擬態"), gm.write("擬態"), gm.write("2d+{命中}"), gm.roll("1d1 残り{頭部:HP}"), gm.roll("擬態 vs 1d6"),
		gm.roll("ダメージ"), gm.roll("2d+{命中}+"), gm.write("擬態/0"), gm.slash("odds", "dice", "擬態"), gm.slash("sim", "dice", "擬態", "samples", "10"),
		gm.slash("status"), gm.slash("char show"), gm.roll(":頭部:HP-1"), gm.write(":頭部:HP+1"), gm.slash("call", "dice", "2d+{命中}+"),
	} {
		o.only(false).hides(values...)
		for _, r := range o.Replies {
			for _, button := range r.Buttons {
				if !strings.Contains(button.ID, "peek2") && !strings.HasPrefix(button.ID, "edit") { // Edit holds what the game master typed.
					bob.do(chat.Press, button.ID).hides(values...)
				}
			}
		}
	}
	gm.press(gm.roll("擬態"), "Reveal the result only").public("沼の主").hides(values...)
	gm.press(gm.write(":頭部:HP-1"), "Undo").private("7341 → 7342")
	bob.slash("roll", "dice", "擬態", "as", "沼の主").private().hides(values...)
	bob.slash("char show", "name", "沼の主").private().hides(values...)
	if got := append(bob.typing("roll", "dice", ""), bob.typing("roll", "as", "")...); len(got) > 0 {
		t.Errorf("another player is offered %v", got)
	}
	for _, file := range bob.slash("log end").public("沼の主").hides(values...).Replies[0].Files {
		outcome{t, chat.Response{Replies: []chat.Reply{{Content: string(file.Data)}}}}.hides(values...)
	}
	gm.roll("1d1+7400").public("7401").hides("沼の主")
}

func TestAButtonRollsThePressersOwnCharacter(t *testing.T) {
	tb := newTable(t, Config{})
	ann, bob := tb.player("ann").playing("cthulhu6.json"), tb.player("bob")
	rolled := ann.roll("目星")
	bob.press(rolled, "Roll again").private("author's character").hides("60")
	bob.playing("cthulhu7.json").press(rolled, "Roll again").public("Ada", "CC<=50")
}

func TestSuggestionsOfLabels(t *testing.T) {
	ann := newTable(t, Config{Local: true}).player("ann").playing("cthulhu6.json")
	ann.roll("オカルト")
	got := ann.typing("roll", "dice", "かる")
	if len(got) != 1 || got[0].Value != "オカルト" || !strings.Contains(got[0].Name, "CCB<=65") {
		t.Fatalf("got %v", got)
	}
	const picked = "オカルト\u2003‹CCB<=65 · 65.00%›"
	ann.roll(picked + "+20").public("85").hides("65.00")
	ann.roll(strings.Replace(picked, "\u2003", " ", 1)+"-20 暗い").public("45", "暗い").hides("65.00")
	ann.roll(strings.TrimSuffix(picked, "%›") + "+20").private("suggestion")
	for _, choice := range ann.typing("roll", "dice", "ダメージ") {
		ann.roll(choice.Value).public("+0")
	}
	if got := ann.typing("roll", "dice", "めぼし"); len(got) != 1 || !strings.Contains(got[0].Name, "No line matches") {
		t.Errorf("got %v", got)
	}
}

func TestALabelCountsOnlyAsAWholeMessage(t *testing.T) {
	ann := optedIn(t, Config{}).playing("cthulhu6.json")
	for _, talk := range []string{"目星で振ります", "目星 お願いします", "目星 vs 隠れる", "パンチ", "目星？", ":thumbs-up:", "{なんでも}", "{SAN}"} {
		if o := ann.write(talk); !silent(o) {
			t.Errorf("%q was answered:\n%s", talk, o.text())
		}
	}
	for _, roll := range []string{"目星", "こぶし", "目星-10", "x2 目星", "CCB<={POW}*5 意志", "CCB<=60 【目星】", "1d100<={SAN} 1/1d6"} {
		ann.write(roll).public("水無瀬 透")
	}
	ann.press(ann.write("ダメージ").public().hides("1d3"), "Pick one").private("Several")
}

func TestThePaletteFormOpensWithWhatIsSaved(t *testing.T) {
	ann := newTable(t, Config{}).player("ann")
	const palette = "CC<={目星} 【目星】\n//目星=65"
	ann.set("long", "let a = d6;\na+a")
	ann.submit(ann.slash("macro palette"), palette)
	if got := ann.slash("macro palette").Modal.Inputs[0].Value; got != palette {
		t.Errorf("the form holds %q", got)
	}
}

// Half of its commands are of systems that the channel has not chosen, which is the costly kind of line.
func TestALargeSheetIsWithinItsWork(t *testing.T) {
	var palette strings.Builder
	for i := range 200 {
		fmt.Fprintf(&palette, "%s (%d+3) skill number %d, a long name\n", []string{"CC<=50 #", "SC0/1d3 #", "2DM<=7 #", "K20+{x} #"}[i%4], i, i)
	}
	ann := newTable(t, Config{}).player("ann")
	ann.submit(ann.slash("char import"), palette.String()).private("Imported")
}
