package discord

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"
)

var errStuck = errors.New("the gateway did not start a session in time")

// closeWait is ample for discordgo to close a connection, which takes it a second.
const closeWait = 3 * time.Second

// shard keeps one gateway connection alive.
type shard struct {
	id, count int
	config    Config
	log       *slog.Logger
	api       *api
	budget    *identifyBudget
	dispatch  func(*discordgo.Event)

	resumable *session // nil when the next connection must identify
}

// session is discordgo's, which remembers what a resume needs.
type session struct {
	*discordgo.Session
	ready chan bool // tells of each RESUMED (true) and READY (false)
}

// run returns when ctx ends or Discord forbids reconnecting.
func (s *shard) run(ctx context.Context) error {
	timings := s.config.Timings
	pause := backoff{first: timings.Backoff, most: timings.MaxBackoff}
	for {
		err := s.budget.wait(ctx, s.id, s.resumable != nil)
		if statusOf(err) == http.StatusUnauthorized {
			return errBadToken
		}
		began := time.Now()
		if err == nil {
			err = s.connect(ctx)
		}
		if ctx.Err() != nil {
			return nil
		}
		if fatal := fatalClose(err); fatal != nil {
			return fatal
		}
		if time.Since(began) > timings.MaxBackoff {
			pause.reset()
		}
		wait := pause.next()
		s.log.Warn("disconnected", "error", redact(err.Error(), s.config.Token), "retry_in", wait.Round(time.Millisecond))
		if sleep(ctx, wait) != nil {
			return nil
		}
	}
}

// connect makes one connection, and says why it ended.
func (s *shard) connect(ctx context.Context) error {
	previous := s.resumable
	s.resumable = nil
	current := previous
	if current == nil {
		current = s.newSession()
	}
	link := newLink(s.config.Timings.Silence)
	defer link.cut(nil)
	current.Dialer = &websocket.Dialer{Proxy: http.ProxyFromEnvironment, NetDial: link.dial}

	if err := s.open(ctx, current, link); err != nil {
		if link.wasDialled() && !errors.Is(err, websocket.ErrBadHandshake) {
			s.budget.spend()
		} else if !errors.Is(err, errStuck) {
			s.resumable = previous // An outage says nothing against the session.
		}
		return err
	}
	for {
		select {
		case resumed := <-current.ready: // discordgo has answered an "invalid session" by itself.
			if s.started(link, resumed); s.budget.overdrawn() {
				return errIdentifies
			}
		case <-link.ctx.Done():
			select {
			case <-link.released:
				s.resumable = current
			case <-time.After(closeWait):
			case <-ctx.Done():
			}
			return context.Cause(link.ctx)
		case <-ctx.Done():
			link.cutAfterWrite()
			go current.Close()
			_ = sleep(link.ctx, closeWait)
			return ctx.Err()
		}
	}
}

// open waits until the session is ready. Open may hang for good, as it does on an op 7 or 11 during
// a resume. Nothing can free that goroutine, but cutting the link frees its socket.
func (s *shard) open(ctx context.Context, current *session, link *link) error {
	opened := make(chan error, 1)
	go func() { opened <- current.Open() }()
	deadline := time.After(s.config.Timings.Handshake)
	// Open can return before READY comes. Until it does return, it is the one that knows the close code.
	var ready <-chan bool
	var cut <-chan struct{}
	for {
		select {
		case err := <-opened:
			if err != nil {
				return err
			}
			ready, cut = current.ready, link.ctx.Done()
		case resumed := <-ready:
			s.started(link, resumed)
			return nil
		case <-cut:
			if len(ready) == 0 {
				return context.Cause(link.ctx)
			}
		case <-deadline:
			return errStuck
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *shard) started(link *link, resumed bool) {
	link.sessionReady()
	if !resumed {
		s.budget.spend()
	}
	s.log.Info("connected", "resumed", resumed, "shards", s.count)
}

func (s *shard) newSession() *session {
	gateway, _ := discordgo.New("Bot " + s.config.Token) // It has no error but nil.
	gateway.Client, gateway.UserAgent, gateway.LogLevel = s.api.client(), userAgent, silent
	gateway.ShardID, gateway.ShardCount = s.id, s.count
	gateway.ShouldReconnectOnError, gateway.StateEnabled, gateway.SyncEvents = false, false, true
	gateway.Identify.Intents = discordgo.IntentsNone
	if s.config.PlainMessages {
		gateway.Identify.Intents = discordgo.IntentGuildMessages | discordgo.IntentMessageContent // A DM cannot opt in.
	}
	ready := make(chan bool, identifyBurst)
	gateway.AddHandler(func(_ *discordgo.Session, event *discordgo.Event) {
		if event.Type != "READY" && event.Type != "RESUMED" {
			s.dispatch(event)
			return
		}
		select {
		case ready <- event.Type == "RESUMED":
		default: // The shard has given this session up.
		}
	})
	return &session{gateway, ready}
}
