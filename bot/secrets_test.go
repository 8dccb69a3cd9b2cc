package bot

import (
	"strings"
	"testing"

	fake "saikoro/bot/internal/fakediscord"
)

func TestOnlyTheRollerSeesOrRevealsASecret(t *testing.T) {
	const input = huge + " # psychology"
	for name, values := range map[string]fake.Values{
		"option": {"dice": input, "secret": true},
		"prefix": {"dice": "S" + input},
	} {
		t.Run(name, func(t *testing.T) {
			g := playing(t)
			both := g.Slash(alice, "roll", values).Messages(2)
			result := g.result(g.shows(both[0], true, "psychology"))
			notice := g.shows(both[1], false, say("cmd_secret_notice", "player", "Alice"))
			g.hides(notice, result, "psychology", "1d1000000")

			g.restart()
			for _, button := range []string{"peek", "reveal"} {
				g.hides(g.private(g.press(gm, notice, button), say("cmd_secret_not_yours")), result, "psychology")
			}
			g.private(g.press(alice, notice, "peek"), result)
			g.public(g.press(alice, notice, "reveal"), result, "Alice")
			g.public(g.press(alice, both[0], "reveal"), result)

			again := g.press(alice, both[0], "again").Messages(2)
			g.hides(again[1], g.result(g.shows(again[0], true)))
		})
	}
}

func TestTheOddsOfASecretStaySecret(t *testing.T) {
	g := playing(t)
	odds := g.private(g.press(alice, g.private(g.roll(alice, "S2d6>=7")), "odds"), "58.33%")
	g.private(g.press(alice, odds, "roll"), "2d6")
}

func TestASecretIsNeverSuggested(t *testing.T) {
	g := playing(t)
	g.public(g.roll(alice, "1d8 open"))
	g.private(g.roll(alice, "S1d6 ambush"))
	g.private(g.Slash(alice, "roll", fake.Values{"dice": "1d4 ambush", "secret": true}))
	if _, all := g.suggested(alice, "", "1d8 open"); len(all) != 1 {
		t.Errorf("suggested %v", all)
	}
}

func TestTheLogHoldsNothingThatPlayersTypedOrRolled(t *testing.T) {
	g := playing(t)
	g.Fail(fake.Fault{Route: fake.Callback, Status: 502}, fake.Fault{Route: fake.FollowUp, Status: 404})
	x := g.roll(alice, "S"+huge+" # psychology")
	secret := g.private(x)
	g.private(g.press(alice, secret, "again"))
	g.private(g.roll(alice, "S2d6 + psychology"))
	g.save(alice, "psychology", "1d8")
	g.Type(alice, "roll", "dice", "S1d6 psychology").Choices()
	g.eventually("the lost notice to be logged", func() bool { return strings.Contains(g.log.String(), "not delivered") })
	g.stop()
	for _, text := range []string{g.result(secret), "psychology", "1d1000000", "Alice", x.Token} {
		if strings.Contains(g.log.String(), text) {
			t.Errorf("%q is in the log", text)
		}
	}
}
