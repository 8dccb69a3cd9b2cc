package discord

import (
	"net/http"
	"testing"
	"time"

	"saikoro/bot/internal/chat"
	fake "saikoro/bot/internal/fakediscord"
)

func listening(t *testing.T) *rig {
	r := newRig(t, fake.Options{MessageContent: true, Locale: "ja"}).start(Config{PlainMessages: true}).ready()
	r.answers(func(request chat.Request) chat.Response {
		return chat.Response{Replies: []chat.Reply{
			{Content: "for no one else", Private: true},
			{Content: request.Values["text"] + " " + string(request.ServerLang) + " " + request.ParentChannel + "."},
		}}
	})
	return r
}

func TestPlainMessages(t *testing.T) {
	r := listening(t)
	r.Say(fake.Player{ID: "2", Bot: true}, "2d6")
	r.Say(fake.Player{ID: "1", InDM: true}, "1d4")
	for range 2 {
		r.expect(r.Say(alice, "2d6"), "2d6 ja .")
		r.expect(r.Say(fake.Player{ID: "1", Channel: fake.Thread}, "1d8"), "1d8 ja "+fake.Table+".")
	}
	r.stop()
	if err := r.wait(); err != nil || r.handled.Load() != 4 || r.Hits(fake.GetChannel) != 2 || r.Hits(fake.GetGuild) != 1 {
		t.Errorf("%v: handled %d, looked up %d channels and %d servers", err, r.handled.Load(), r.Hits(fake.GetChannel), r.Hits(fake.GetGuild))
	}
}

func TestAPlainReplyIsPostedOnce(t *testing.T) {
	r := listening(t)
	r.Fail(fake.Fault{Route: fake.PostMessage, Status: http.StatusBadGateway, Late: true})
	x := r.Say(alice, "2d6")
	r.AwaitHits(fake.PostMessage, 2)
	r.expect(x, "2d6 ja .")
}

func TestARefusedLookUpIsNotRepeated(t *testing.T) {
	r := listening(t)
	r.Fail(fake.Fault{Route: fake.GetGuild, Status: http.StatusForbidden})
	r.expect(r.Say(alice, "2d6"), "2d6 en .")
	r.expect(r.Say(alice, "2d6"), "2d6 en .")
}

func TestAGlobalRateLimitHoldsBackOtherRoutes(t *testing.T) {
	r := listening(t)
	r.expect(r.Say(alice, "2d6"), "2d6 ja .")
	r.Fail(fake.Fault{Route: fake.GetChannel, Status: http.StatusTooManyRequests, RetryAfter: lookupWait + 100*time.Millisecond, Global: true})
	r.expect(r.Say(fake.Player{ID: "1", Channel: fake.OtherTable}, "2d6"), "2d6 ja .")
}
