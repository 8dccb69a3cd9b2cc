package bot

import (
	"bytes"
	"image/png"
	"strings"
	"testing"

	"saikoro/bot/internal/chat"
	fake "saikoro/bot/internal/fakediscord"
	"saikoro/bot/internal/messages"
)

func TestEveryCommandIsRegisteredInBothLanguages(t *testing.T) {
	var check func(path string, commands []fake.Command)
	check = func(path string, commands []fake.Command) {
		for _, c := range commands {
			if c.Names["ja"] == "" || c.Descriptions["ja"] == "" || c.Descriptions["ja"] == c.Description {
				t.Errorf("%s%s is not translated", path, c.Name)
			}
			check(path+c.Name+" ", c.Options)
		}
	}
	check("/", playing(t).Commands())
}

func TestOddsAreExact(t *testing.T) {
	g := playing(t)
	g.public(g.odds(alice, "5DM<=9"), "99.15%")
	g.public(g.odds(alice, "2of5d6=7"), "79.86%", "115/144")
	g.private(g.Slash(alice, "odds", fake.Values{"dice": "2d6>=7", "private": true}), "58.33%")
	g.public(g.Slash(alice, "sim", fake.Values{"dice": "2d6>=7", "samples": 1000, "seed": 1}), "58.33%")

	m := g.public(g.odds(alice, "6d6!"), "25.2")
	picture := m.Files[strings.TrimPrefix(m.Embeds[0].Image.URL, "attachment://")]
	_, err := png.Decode(bytes.NewReader(picture))
	g.check(err)
}

func TestTheOtherCommandsAnswer(t *testing.T) {
	g := playing(t)
	g.public(g.roll(fake.Player{ID: "1", InDM: true}, "1d1+7300 dagger"), "7301", "dagger")
	g.public(g.Slash(alice, "split", fake.Values{"hits": 2, "lives": "1 2"}), "75", "25")
	g.public(g.Slash(alice, "fair", fake.Values{"counts": "60 40"}), "4.55")
	g.private(g.Slash(alice, "help", nil), "/roll", "/odds")
	g.private(g.Slash(alice, "help", fake.Values{"topic": "werewolf"}), "def werewolf")
}

// The fake refuses whatever passes one of Discord's limits or could ping.
func TestHostileAndOverlongInputStaysWithinTheLimits(t *testing.T) {
	g := playing(t)
	loud := fake.Player{ID: "1", Nick: "@everyone **||`_"}
	for _, dice := range []string{
		"2d6 # @everyone <@1> **bold** ||spoiler|| `code` ~~_*", "2d6 # " + strings.Repeat("*🎲_", 1300),
		"x100 300d20", "10000d6", "1d6" + strings.Repeat("+1d6", 990),
	} {
		g.public(g.press(loud, g.public(g.roll(loud, dice)), "again"))
	}
	for _, dice := range []string{"`", "2d6 +\n```", strings.Repeat("(", 3000), strings.Repeat("攻", 6000)} {
		refusal := g.private(g.roll(loud, dice))
		if form := g.press(loud, refusal, "edit").Modal(); !strings.HasPrefix(dice, form.Inputs()[0].Value) {
			t.Errorf("the form holds %.40q", form.Inputs()[0].Value)
		}
	}
}

func TestLanguages(t *testing.T) {
	japanese := func(id string) string { return messages.Text(chat.Japanese, id) }
	g := newGame(t, fake.Options{Locale: "ja"}).start()
	taro := fake.Player{ID: "4", Locale: "ja"}
	g.Press(alice, g.public(g.roll(alice, "2d6")), japanese("cmd_button_again")).Reply()
	g.private(g.Slash(alice, "macro list", nil), say("cmd_macro_none"))
	g.private(g.Slash(taro, "macro list", nil), japanese("cmd_macro_none"))

	g.config.PublicLanguage, g.config.PrivateLanguage = "en", "ja"
	g.restart()
	g.press(taro, g.public(g.roll(taro, "2d6")), "again").Reply()
	g.private(g.Slash(alice, "macro list", nil), japanese("cmd_macro_none"))
}

func TestAnUnknownLanguageIsRefused(t *testing.T) {
	if _, err := New(Config{PublicLanguage: "fr", StorePath: t.TempDir() + "/saikoro.db"}); err == nil || !strings.Contains(err.Error(), `"fr"`) {
		t.Error(err)
	}
}
