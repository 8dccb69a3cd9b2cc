package discord

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"saikoro/bot/internal/chat"
	fake "saikoro/bot/internal/fakediscord"
)

func TestStart(t *testing.T) {
	r := running(t, Timings{})
	set := r.Server.Commands()[1]
	if !slices.Equal(set.IntegrationTypes, []int{0, 1}) || !slices.Equal(set.Contexts, []int{0, 1, 2}) ||
		set.Names["ja"] != "和macro" || set.Options[0].Options[1].Descriptions["ja"] != "和seed" {
		t.Errorf("registered %+v", set)
	}
	if intents := r.Traffic(nil).Intents; intents != 0 {
		t.Errorf("asked for the intents %b", intents)
	}
	r.awaitLog("https://discord.com/oauth2/authorize?client_id=" + fake.Application)
}

func TestRegistersWithoutUserInstallWhenRefused(t *testing.T) {
	r := newRig(t, fake.Options{NoUserInstall: true}).start(Config{}).ready()
	r.awaitLog("tick User Install")
	r.expect(r.roll(), "7")
}

func TestStartOutlastsAnOutage(t *testing.T) {
	r := newRig(t, fake.Options{})
	for _, route := range []string{fake.GetApplication, fake.GetGatewayBot, fake.PutCommands} {
		r.Fail(fake.Fault{Route: route}, fake.Fault{Route: route, Status: http.StatusBadGateway},
			fake.Fault{Route: route, Status: http.StatusTooManyRequests, RetryAfter: 30 * time.Millisecond})
	}
	r.start(Config{}).ready().expect(r.roll(), "7")
}

func TestOpensAsManyShardsAsAsked(t *testing.T) {
	r := newRig(t, fake.Options{Shards: 3}).start(Config{}).ready()
	r.expect(r.roll(), "7")
	r.expect(r.Slash(fake.Player{ID: "2", InDM: true}, "roll", nil), "7")
}

func TestShardsTakeTurnsToIdentify(t *testing.T) {
	const gap = 4 * time.Second
	for concurrency, want := range map[int][]time.Duration{1: {0, gap, 2 * gap, 3 * gap}, 2: {0, 0, gap, gap}} {
		budget, now := newIdentifyBudget(Config{Timings: Timings{IdentifyGap: gap}}, nil, len(want), concurrency), time.Now()
		for shard, want := range want {
			if got := budget.turn(shard, now); got != want {
				t.Errorf("with %d at once, shard %d is to wait %v, not %v", concurrency, shard, got, want)
			}
		}
	}
}

func TestResumesAndAnswersWhatItMissed(t *testing.T) {
	for name, strike := range map[string]func(*fake.Server){
		"dropped": (*fake.Server).Drop,
		"op 7":    func(s *fake.Server) { s.Send(fake.OpReconnect) },
	} {
		t.Run(name, func(t *testing.T) {
			r := running(t, Timings{})
			strike(r.Server)
			r.expect(r.roll(), "7")
			if traffic := r.Traffic(nil); traffic.Identifies != 1 || traffic.Resumes == 0 {
				t.Errorf("%+v", traffic)
			}
		})
	}
}

func TestLeavesASilentSocket(t *testing.T) {
	// discordgo itself would wait five intervals, and then end the session.
	r := newRig(t, fake.Options{Heartbeat: 2 * time.Second}).start(Config{Timings: Timings{Silence: time.Second}}).ready()
	r.Mute()
	r.expect(r.roll(), "7")
	r.awaitLog(errSilent.Error())
}

func TestRecoversWithANewSession(t *testing.T) {
	for name, strike := range map[string]func(*fake.Server){
		"session timed out":     func(s *fake.Server) { s.CloseWith(4009) },
		"invalid session":       func(s *fake.Server) { s.Send(fake.OpInvalidSession) },
		"no hello":              func(s *fake.Server) { s.Script(fake.Script{NoHello: true}); s.Drop() },
		"op 7 during a resume":  func(s *fake.Server) { s.Script(fake.Script{Op: fake.OpReconnect}); s.Drop() },
		"op 11 during a resume": func(s *fake.Server) { s.Script(fake.Script{Op: fake.OpHeartbeatAck}); s.Drop() },
		"resume refused":        func(s *fake.Server) { s.Script(fake.Script{CloseCode: 4007}); s.Drop() },
	} {
		t.Run(name, func(t *testing.T) {
			r := running(t, Timings{Handshake: 2 * time.Second})
			strike(r.Server)
			r.ready().expect(r.roll(), "7")
		})
	}
}

func TestBreaksOffALoopOfInvalidSessions(t *testing.T) {
	r := newRig(t, fake.Options{})
	r.Script(fake.Script{Op: fake.OpInvalidSession})
	r.start(Config{}).ready().expect(r.roll(), "7")
	if traffic := r.Traffic(nil); traffic.Identifies > maxLongWrites+1 {
		t.Errorf("%+v", traffic)
	}
}

func TestRationsIdentifies(t *testing.T) {
	r := newRig(t, fake.Options{})
	r.Script(slices.Repeat([]fake.Script{{CloseCode: 4000}}, 3*identifyBurst)...)
	r.start(Config{Timings: Timings{IdentifyRefill: never}}).awaitLog("too many new sessions")
	if traffic := r.Traffic(nil); traffic.Identifies != identifyBurst {
		t.Errorf("%+v", traffic)
	}
}

func TestLeavesTheLastOfDiscordsAllowance(t *testing.T) {
	r := newRig(t, fake.Options{Identifies: identifyReserve}).start(Config{})
	r.awaitLog("too many new sessions")
	if traffic := r.Traffic(nil); traffic.Connections != 0 {
		t.Errorf("%+v", traffic)
	}
}

func TestBackoffDoublesToItsBound(t *testing.T) {
	b := backoff{first: 100, most: 500}
	for i, least := range []time.Duration{100, 200, 400, 500, 500, 100} {
		if i == 5 {
			b.reset()
		}
		if wait := b.next(); wait < least || wait > least*5/4 {
			t.Errorf("wait %d is %d", i, wait)
		}
	}
}

func TestStopsAtAFatalCloseCode(t *testing.T) {
	for code, want := range map[int]string{
		4004: "Reset Token", 4010: "shards", 4011: "shards", 4012: "upgrade", 4013: "upgrade", 4014: "Message Content",
	} {
		for _, connections := range []int{1, 2} {
			t.Run(fmt.Sprintf("%d on connection %d", code, connections), func(t *testing.T) {
				r := newRig(t, fake.Options{})
				r.Script(append(make([]fake.Script, connections-1), fake.Script{CloseCode: code})...)
				if r.start(Config{}); connections == 2 {
					r.ready().CloseWith(code)
				}
				if err := r.wait(); err == nil || !strings.Contains(err.Error(), want) || r.Traffic(nil).Connections != connections {
					t.Errorf("%v, after %+v", err, r.Traffic(nil))
				}
			})
		}
	}
}

func TestExplainsABadToken(t *testing.T) {
	r := newRig(t, fake.Options{}).start(Config{Token: "mistyped"})
	if err := r.wait(); !errors.Is(err, errBadToken) || r.Hits(fake.GetApplication) != 1 {
		t.Error(err)
	}
}

func TestStopsWhenTheTokenIsReset(t *testing.T) {
	r := running(t, Timings{})
	r.Fail(fake.Fault{Route: fake.GetGatewayBot, Status: http.StatusUnauthorized})
	r.Drop()
	if err := r.wait(); !errors.Is(err, errBadToken) {
		t.Error(err)
	}
}

func TestExplainsAMissingIntent(t *testing.T) {
	if err := newRig(t, fake.Options{}).start(Config{PlainMessages: true}).wait(); !errors.Is(err, errMissingIntent) {
		t.Error(err)
	}
}

func TestShutdownFinishesTheRepliesInFlight(t *testing.T) {
	r := running(t, Timings{Defer: time.Millisecond, Drain: never})
	later, release := held(chat.Reply{Content: "done"})
	r.responds(chat.Response{Later: later})
	x := r.roll()
	x.Deferred()
	r.stop()
	r.Traffic(func(traffic fake.Traffic) bool { return traffic.Goodbyes == 1 })
	release()
	if err := r.wait(); err != nil || r.Hits(fake.EditOriginal) != 1 {
		t.Errorf("returned %v before the reply", err)
	}
	r.expect(x, "done")
}

func TestShutdownStopsWhatTakesTooLong(t *testing.T) {
	r := running(t, Timings{Defer: time.Millisecond, Drain: time.Millisecond})
	later, _ := held()
	r.responds(chat.Response{Later: later})
	x := r.roll()
	x.Deferred()
	r.stop()
	r.expect(x, "stopped")
}

func TestShutdownDuringAStuckHandshake(t *testing.T) {
	r := newRig(t, fake.Options{})
	r.Script(fake.Script{Op: fake.OpReconnect})
	r.start(Config{}).Traffic(func(traffic fake.Traffic) bool { return traffic.Identifies == 1 })
	r.stop()
	if err := r.wait(); err != nil {
		t.Error(err)
	}
}
