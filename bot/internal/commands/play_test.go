package commands

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestStatusChanges(t *testing.T) {
	tb := newTable(t, Config{})
	ann, bob := tb.player("ann").playing("cthulhu6.json"), tb.player("bob").playing("cthulhu7.json")
	first := ann.roll(":HP-1d1-19+{POW} :mp=1 :SAN+40").public("HP 12 → 6", "MP 14 → 1", "SAN 70 → 110", "-1d1-19+14 → 1")
	ann.roll(":HP-10").public("HP 6 → -4")
	ann.roll("1d1+{SAN}").public("111")
	bob.press(first, "Undo").private("Only its player")
	ann.press(first, "Undo").public("HP -4 → 2", "MP 1 → 14")
	ann.press(first, "Undo").private("already")
	for _, bad := range []string{":HP-1 :XP-1", ":HP-1 :MP-1d6>3", ":HP-1 :MP-1/0", ":HP-3 MP-2", ":HP-3,MP-1d2", ":HP-3 MP - 2", ":HP-50%", ":HP*2", ":HP+999999999999999"} {
		ann.roll(bad).private()
	}
	ann.slash("odds", "dice", ":HP-1d3").public()
	board := ann.slash("status").public("HP 2/12")
	order := func(o outcome) bool { return strings.Index(o.text(), "Ada") < strings.Index(o.text(), "水無瀬") }
	ann.roll(":イニシアティブ=62.6")
	if refreshed := bob.press(board, "Refresh"); !order(board) || order(refreshed) || !refreshed.Replies[0].Redraw {
		t.Errorf("the board was\n%s\nand then\n%s", board.text(), refreshed.text())
	}
}

func TestALineAsksForAStatusThatTheSheetLacks(t *testing.T) {
	ann := newTable(t, Config{}).player("ann")
	ann.paste(":侵蝕+4\n:HP-").private("Lines that roll: 2")
	ann.roll(":侵蝕+3").private("no status")
	ann.fill(ann.roll(":侵蝕+4"), "{侵蝕=}", "34").public("侵蝕 34 → 38")
	ann.roll(":侵蝕+4").public("侵蝕 38 → 42")
	ann.fill(ann.roll(":HP-"), "{HP=}", "13", "{HP-}", "2").public("HP 13 → 11")
}

func TestARepeatedRequestCountsOnce(t *testing.T) {
	tb := newTable(t, Config{})
	ann := tb.player("ann").playing("cthulhu6.json")
	ann.slash("log start")
	ann.ID = "the same"
	first := ann.roll(":HP-1d1000000").text()
	tb.restart()
	if again := ann.roll(":HP-1d1000000").text(); again != first {
		t.Errorf("first\n%s\nand then\n%s", first, again)
	}
	ann.ID = "another"
	ann.roll("SC 1/1").public("SAN 70 → 69")
	ann.roll("SC 1/1").public("SAN 70 → 69")
	if rows := bytes.Count(ann.slash("log show").Replies[0].Files[1].Data, []byte(",status,")); rows != 2 {
		t.Errorf("the log has %d changes", rows)
	}
}

func TestSanity(t *testing.T) {
	tb := newTable(t, Config{})
	ann, bob := tb.player("ann").playing("cthulhu6.json"), tb.player("bob").playing("cthulhu7.json")
	ann.slash("odds", "dice", "SC 1/1d6").public("70.00%", "10.00%")
	lost := ann.roll("SC 5/5").public("SAN 70 → 65")
	ann.slash("odds", "dice", "SC 1/1d6").public("65.00%")
	ann.press(lost, "Undo").public("SAN 65 → 70")
	bob.roll("SC 2/2").public("正気度 55 → 53")

	secret := ann.slash("roll", "dice", "SC 3/3", "secret", "true")
	secret.only(false).hides("67")
	ann.roll(":SAN=1")
	ann.press(secret, "Reveal").public("70", "SAN 70 → 67")

	offered := bob.roll("1d100<={SAN} 1d1+1/1d1+1").public()
	ann.press(offered, "正気度 -(1d1+1)").private()
	bob.press(offered, "正気度 -(1d1+1)").public("53 → 51")
	bob.press(offered, "正気度 -(1d1+1)").public("53 → 51")
	bob.slash("status").public("正気度 51")
}

func TestACall(t *testing.T) {
	tb := newTable(t, Config{})
	gm, ann, bob := tb.manager("gm").playing("monster.json"), tb.player("ann").playing("cthulhu6.json"), tb.player("bob").playing("cthulhu7.json")
	gm.slash("call", "dice", "めぼし").private("No character")
	gm.slash("call", "dice", ":HP-1").private()
	gm.slash("call", "dice", "図書館").public("Of 1", "80.00%", "chance: 1")
	call := gm.slash("call", "dice", "目星").public("Of 2", "someone succeeds 80.00%", "everyone does 30.00%")
	ann.press(call, "Roll it").public("水無瀬 透")
	tb.restart()
	ann.press(call, "Roll it").only(true).shows("already")
	tb.player("cy").press(call, "Roll it").private()
	if gathered := bob.press(call, "Roll it").public("CCB<=60", "CC<=50"); !gathered.Replies[0].Redraw {
		t.Error("the results did not gather in the call")
	}

	sanity := ann.press(gm.slash("call", "dice", "SC 2/2").public("everyone does 38.50%"), "Roll it")
	sanity.only(false).shows("SAN 70 → 68")
	ann.press(sanity.only(true), "Undo").public("SAN 68 → 70")
	ann.press(gm.slash("call", "dice", "心理学"), "Roll it").only(false).shows("secret").hides("CCB")
	ann.press(ann.press(gm.slash("call", "dice", "ダメージ"), "Roll it"), "1d6{DB} 【ダメージ判定】").public("1d6+0")
}

func TestASecretRollForOneMorePlayer(t *testing.T) {
	tb := newTable(t, Config{})
	ann, gm := tb.player("ann"), tb.player("gm")
	rolled := ann.slash("roll", "dice", wide, "to", gm.User)
	result := rolled.only(true).result()
	notice := rolled.only(false).hides(result)
	gm.press(notice, "Show me").private(result)
	ann.press(notice, "Show me").private(result)
	tb.manager("bob").press(notice, "Show me").private().hides(result)
	gm.press(notice, "Reveal").private().hides(result)
	gm.press(ann.press(rolled, "Roll again").only(false), "Show me").private("7000000000000")
	ann.submit(ann.slash("model", "private", "true"), "2d6>=7").private("58.33%")
}

func TestTables(t *testing.T) {
	ann := optedIn(t, Config{})
	gm, bob, dm := ann.manager("gm"), ann.player("bob"), ann.player("ann")
	dm.Server = ""
	set := func(p player, text string) outcome { t.Helper(); return p.submit(p.slash("table set"), text) }
	set(ann, sampleText(t, "table.txt")).private("Saved")
	ann.slash("odds", "dice", "古書店の怪異表").private("3-6 38.89%", "7 16.67%")
	gm.slash("table show", "name", "古書店の怪異表").private("店主の声")
	for _, o := range []outcome{
		bob.slash("odds", "dice", "古書店の怪異表"), bob.slash("sim", "dice", "古書店の怪異表"), bob.slash("table show", "name", "古書店の怪異表"),
		bob.slash("table set", "name", "古書店の怪異表"), bob.slash("table delete", "name", "古書店の怪異表"), set(bob, "古書店の怪異表\n1D1\n1:a"),
	} {
		o.private("someone else's").hides("店主")
	}
	bob.slash("table list").private("古書店の怪異表").hides("店主")
	dm.roll("古書店の怪異表").private()

	set(ann, "FT\n1D1\n1:転ぶ\\n1d1+7300 点")
	bob.press(bob.write("ft").public("転ぶ\n"), "1d1+7300").public("7301")
	bob.roll("x2 FT").public("転ぶ")
	secret := bob.roll("SFT")
	secret.only(false).hides("転ぶ")
	ann.slash("table delete", "name", "FT").private("Deleted")
	bob.press(secret, "Reveal").public("転ぶ")

	set(ann, "1d6表\n1D1\n1:当たり")
	bob.write("1d6表").public("当たり")
	set(ann, "2d6\n1D1\n1:a").private("reads as dice")
	ann.press(set(ann, "欠け\n1D3\n1:a\n3:c").private("line 4", "2"), "Edit")
}

func TestTheLog(t *testing.T) {
	tb := newTable(t, Config{})
	ann, bob, thread := tb.player("ann"), tb.player("bob"), tb.player("ann")
	thread.Channel, thread.ParentChannel = "thread", "channel"
	ann.paste("CCB<=100 目星\nCCB<=1 医学\nCCB<=100 アイデア\nCCB<=100 STR×5\n1d1>=2 跳躍\n//HP=10", "name", "透")
	ann.roll("1d1 before")
	ann.slash("log show").private("no log")
	ann.slash("log start").public("recorded") // A check of 100 still fails on 100, so each is rolled eight times.
	bob.slash("log start").private("already")
	for _, dice := range []string{"x8 目星", "x8 医学+99", "x8 アイデア", "x8 STR×5", "跳躍", ":HP-3", ":HP+1", "S1d1 unseen"} {
		ann.roll(dice)
	}
	thread.roll("1d1 aside")
	revealed := bob.roll("S1d2>=2 coin")
	bob.press(revealed, "Reveal")
	bob.press(revealed, "Reveal")

	summary := bob.slash("log end").public("目星: ", " of 8", "跳躍: 0 of 1", "HP 10 → 8", "May grow: 目星 100 · 医学 1\n", "of 33 checks passed, where 31.68 were due", "of 1 checks passed, where 0.5 were due", "50.00%")
	ann.roll("1d1 after")
	ann.slash("log show").hides("before", "unseen", "aside", "after")
	bob.press(summary, "Growth: 透 目星").private()
	ann.press(summary, "Growth: 透 目星").public("100 (no growth)")
	ann.press(summary, "Growth: 透 目星").private("has been made")

	export := string(ann.slash("macro export").Replies[0].Files[0].Data)
	ann.press(ann.slash("macro forget"), "Delete everything")
	bob.slash("log show").public("coin").hides("透")
	if !strings.Contains(export, `"palette": "CCB<=100 目星`) || !strings.Contains(export, `"log_entries"`) || strings.Contains(export, "coin") {
		t.Errorf("the export was %s", export)
	}
}

func TestGrowthAddsADieWhenTheRollIsOverTheSkill(t *testing.T) {
	ann := newTable(t, Config{}).player("ann")
	var lines []string
	for i := range 30 {
		lines = append(lines, fmt.Sprintf("CCB<=0 技能%c", 'あ'+i))
	}
	ann.paste(strings.Join(lines, "\n"), "name", "透")
	ann.slash("log start")
	for i := range lines {
		ann.roll(fmt.Sprintf("x8 技能%c+100", 'あ'+i))
	}
	grown := ann.press(ann.press(ann.slash("log end"), "Growth: 透 …"), "Growth: 透 技能あ").public()
	if !regexp.MustCompile(`技能あ 0 → ([1-9]|10)\n`).MatchString(grown.text()) {
		t.Errorf("got %s", grown.text())
	}
}
