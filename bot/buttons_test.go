package bot

import (
	"strings"
	"testing"

	fake "saikoro/bot/internal/fakediscord"
)

func TestButtonsOutliveARestart(t *testing.T) {
	g := playing(t)
	// The second is too long to travel in a button.
	padding := []string{"", strings.Repeat("+0", 500)}
	var rolls, odds, refusals []fake.Message
	for _, more := range padding {
		rolls = append(rolls, g.public(g.roll(alice, huge+more)))
		odds = append(odds, g.public(g.odds(alice, "1d1+7300"+more)))
		refusals = append(refusals, g.private(g.roll(alice, "2d6"+more+" +")))
	}
	g.restart()
	for i, more := range padding {
		again := g.public(g.press(bob, rolls[i], "again"), "Bob")
		if g.hides(again, "Alice"); g.result(again) == g.result(rolls[i]) {
			t.Errorf("the same result came again: %s", again.Text())
		}
		rolled := g.public(g.press(bob, odds[i], "roll"), "Bob", "7301")
		g.public(g.press(alice, rolled, "odds"), "7301")

		form := g.press(alice, refusals[i], "edit").Modal()
		if got := form.Inputs()[0].Value; got != "2d6"+more+" +" {
			t.Errorf("the form holds %q", got)
		}
		g.public(g.Submit(alice, form, "1d1+7400"), "7401")
	}
}

func TestAFormOutlivesARestart(t *testing.T) {
	g := playing(t)
	form := g.press(alice, g.private(g.odds(alice, "2d6>=")), "edit").Modal()
	g.restart()
	g.public(g.Submit(alice, form, "2d6>=7"), "58.33%")
}

func TestAButtonNeverCarriesItsAuthorsMacro(t *testing.T) {
	g := playing(t)
	g.save(alice, "stab", "1d1+7300")
	roll := g.public(g.roll(alice, "stab"), "7301")
	g.hides(g.private(g.press(bob, roll, "again"), say("cmd_others_macros")), "7300", "7301")
	g.save(bob, "stab", "1d1+7400")
	g.public(g.press(bob, roll, "again"), "7401", say("cmd_own_macros", "player", "Bob"))
}
