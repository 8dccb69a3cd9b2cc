package bot

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	fake "saikoro/bot/internal/fakediscord"
)

// endless is a /sim that outlasts any test.
var endless = fake.Values{"dice": "1000d6", "samples": 100_000_000}

func TestTheRateLimitIsEachPlayersOwn(t *testing.T) {
	g := newGame(t, fake.Options{})
	g.config.RequestsPerMinute, g.config.RequestBurst = 1, 3
	g.start()
	for range g.config.RequestBurst {
		g.public(g.roll(alice, "2d6"))
	}
	var refusal fake.Message
	g.eventually("a refusal", func() bool {
		refusal = g.roll(alice, "2d6").Reply()
		return refusal.Private
	})
	g.shows(refusal, true, say("cmd_too_fast"))
	g.public(g.roll(bob, "2d6"))
}

func TestAFullQueueSaysSoAndDiceStillRoll(t *testing.T) {
	g := newGame(t, fake.Options{})
	g.config.Workers, g.config.QueueLength = 1, 1
	g.start()
	// One runs and one waits, whichever they turn out to be.
	var asked []*fake.Exchange
	for player := range 3 {
		asked = append(asked, g.Slash(fake.Player{ID: strconv.Itoa(10 + player)}, "sim", endless))
	}
	g.AwaitHits(fake.Callback, 1)
	g.public(g.roll(alice, "1d1+7300"), "7301")

	g.stop()
	told := ""
	for _, x := range asked {
		told += g.private(x).Text()
	}
	if !strings.Contains(told, say("cmd_busy")) || !strings.Contains(told, say("cmd_stopped")) {
		t.Errorf("they were told: %s", told)
	}
}

func TestARefusalAfterAPublicDeferralIsStillPrivate(t *testing.T) {
	g := newGame(t, fake.Options{})
	g.timings.Defer = time.Nanosecond
	x := g.start().Slash(alice, "sim", endless)
	if !x.Deferred() {
		t.Error("it did not defer")
	}
	g.stop()
	replies := x.Messages(2)
	g.hides(g.shows(replies[0], false, say("cmd_brief")), "1000d6")
	g.shows(replies[1], true, say("cmd_stopped"))
}

// The fake objects to a retry that differs from the first try, or comes before retry_after.
func TestARetrySendsTheSameDice(t *testing.T) {
	g := playing(t)
	for i, fault := range []fake.Fault{
		{Status: http.StatusTooManyRequests, RetryAfter: 20 * time.Millisecond}, {Status: http.StatusInternalServerError}, {},
	} {
		fault.Route = fake.Callback
		g.Fail(fault)
		if g.result(g.public(g.roll(alice, huge))); g.Hits(fake.Callback) != 2*(i+1) {
			t.Errorf("%d callbacks after %+v", g.Hits(fake.Callback), fault)
		}
	}
}
