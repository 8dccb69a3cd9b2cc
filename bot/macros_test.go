package bot

import (
	"strings"
	"testing"

	fake "saikoro/bot/internal/fakediscord"
)

func TestMacrosOfEachKind(t *testing.T) {
	g := playing(t)
	g.save(alice, "dex", "7300")
	g.save(alice, "攻撃", "1d1+dex")
	g.save(alice, "twice", "def twice(x) = 2*x;")
	g.public(g.roll(alice, "twice(攻撃)"), "14602")
	g.public(g.roll(fake.Player{ID: alice.ID, InDM: true}, "攻撃"), "7301")
	g.private(g.Slash(alice, "macro list", nil), "dex", "攻撃", "twice")

	g.private(g.Slash(alice, "macro delete", fake.Values{"name": "dex"}), say("cmd_macro_deleted", "name", "dex"))
	g.private(g.roll(alice, "攻撃"), "dex")
}

func TestAMacroIsCheckedWhenSaved(t *testing.T) {
	g := playing(t)
	g.private(g.set(alice, "loop", "loop+1"), "loop")
	g.private(g.set(alice, "stab", "1d4+nothing"), "nothing")
	refusal := g.private(g.set(alice, "stab", "1d4+"))
	g.private(g.Slash(alice, "macro list", nil), say("cmd_macro_none"))

	g.private(g.Submit(alice, g.press(alice, refusal, "edit").Modal(), "1d1+7300"), say("cmd_macro_saved", "name", "stab"))
	g.public(g.roll(alice, "stab"), "7301")
}

func TestServerMacrosNeedManageServer(t *testing.T) {
	g := playing(t)
	shared := fake.Values{"name": "trap", "value": "1d1+7300", "server": true}
	g.private(g.Slash(alice, "macro set", shared), say("cmd_needs_manage"))
	g.private(g.Slash(gm, "macro set", shared), say("cmd_macro_saved_server", "name", "trap"))
	g.private(g.Slash(alice, "macro delete", fake.Values{"name": "trap", "server": true}), say("cmd_needs_manage"))

	g.save(alice, "trap", "1d1+7400")
	g.public(g.roll(alice, "trap"), "7401")
	g.public(g.roll(bob, "trap"), "7301")
	g.hides(g.private(g.roll(fake.Player{ID: bob.ID, InDM: true}, "trap")), "7300", "7301")
}

func TestNobodyReachesAnothersMacros(t *testing.T) {
	g := playing(t)
	g.save(alice, "zephyr", "1d1+7300")
	for _, x := range []*fake.Exchange{
		g.roll(gm, "zephy"), g.Slash(gm, "macro list", nil), g.Slash(gm, "macro export", nil),
		g.Slash(gm, "macro export", fake.Values{"server": true}),
	} {
		g.hides(g.private(x), "zephyr", "7300")
	}
	for _, x := range []*fake.Exchange{
		g.roll(gm, "zephyr"), g.odds(gm, "zephyr"), g.set(gm, "copy", "zephyr"), g.Slash(gm, "macro delete", fake.Values{"name": "zephyr"}),
		g.press(gm, g.private(g.Slash(alice, "macro forget", nil)), "forget"),
	} {
		g.hides(g.private(x), "7300", "7301")
	}
	if form := g.Slash(gm, "model", fake.Values{"name": "zephyr"}).Modal(); form.Inputs()[0].Value != "" {
		t.Errorf("opened %+v", form)
	}
	g.save(gm, "zephyr", "1")
	g.public(g.roll(alice, "zephyr"), "7301")
}

func TestAPalette(t *testing.T) {
	g := playing(t)
	form := g.Slash(alice, "macro palette", nil).Modal()
	g.private(g.Submit(alice, form, "1d1+{筋力} 攻撃\r\n:HP-1\r\n2d6+\r\n//筋力=7300"),
		say("cmd_palette_saved", "macros", "1", "rolls", "1"), say("cmd_palette_why_status"), say("cmd_palette_line", "line", "3"))
	choice, _ := g.suggested(alice, "攻", "攻撃")
	g.public(g.roll(alice, choice.Value), "7301")
}

func TestAModelIsAnsweredSavedAndEdited(t *testing.T) {
	g := playing(t)
	const program = "let hit = 2d6;\nhit >= 7"
	open := func() fake.Modal { return g.Slash(alice, "model", fake.Values{"name": "duel"}).Modal() }
	refusal := g.private(g.Submit(alice, open(), "let hit = 2d6;\nhit >="))
	replies := g.Submit(alice, g.press(alice, refusal, "edit").Modal(), program).Messages(2)
	g.shows(replies[0], false, "58.33%")
	g.shows(replies[1], true, say("cmd_macro_saved", "name", "duel"))

	g.public(g.odds(alice, "duel"), "58.33%")
	if got := open().Inputs()[0].Value; got != program {
		t.Errorf("the form holds %q", got)
	}
}

func TestAPlayerCanTakeAndDeleteAllTheirData(t *testing.T) {
	g := playing(t)
	g.save(alice, "zephyr", "1d8")
	g.save(bob, "gale", "1d1+7300")
	g.public(g.roll(alice, "1d6 in the open"))
	secret := g.private(g.roll(alice, "S"+huge))
	g.Submit(alice, g.Slash(alice, "macro palette", nil).Modal(), "1d4 from the palette").Reply()
	stored := []string{"zephyr", "in the open", g.result(secret), "from the palette"}

	export := g.private(g.Slash(alice, "macro export", nil))
	for _, text := range stored {
		if file := string(export.Files["saikoro-export.json"]); !strings.Contains(unmarked(file), text) {
			t.Errorf("%q is not in %s", text, file)
		}
	}
	g.hides(export, "gale")

	g.private(g.press(alice, g.private(g.Slash(alice, "macro forget", nil)), "forget"), say("cmd_forget_done"))
	g.restart()
	g.hides(g.private(g.Slash(alice, "macro export", nil)), stored...)
	g.private(g.press(alice, secret, "reveal"), say("cmd_secret_not_yours"))
	g.public(g.roll(bob, "gale"), "7301")
}

func TestAQuotaIsNamed(t *testing.T) {
	g := newGame(t, fake.Options{})
	g.config.Quotas.PlayerMacros = 1
	g.start().save(alice, "one", "1")
	g.private(g.set(alice, "two", "2"), say("cmd_quota_player-macros", "limit", "1"))
	g.save(alice, "one", "2")
}
