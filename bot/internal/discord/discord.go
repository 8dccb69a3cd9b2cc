// Package discord connects a chat.Handler to Discord, and keeps it connected.
//
// discordgo carries the traffic. Reconnecting, retrying and recovering are done here,
// because its own ways of doing them can deadlock, leak, or get a token reset.
package discord

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/bwmarrin/discordgo"
	"golang.org/x/sync/errgroup"

	"saikoro/bot/internal/chat"
)

// DefaultAPIURL is Discord's own REST address, before the version.
const DefaultAPIURL = "https://discord.com/api"

// Config says how to reach Discord.
type Config struct {
	Token         string // without "Bot "
	APIURL        string
	PlainMessages bool // asks for the privileged Message Content intent
	Logger        *slog.Logger
	Timings       Timings
}

// Timings are the connection's waits, which tests shorten. A field left at zero takes its default.
type Timings struct {
	Defer     time.Duration // for a slow reply, before deferring it
	Retry     time.Duration // before a request is first sent again; it doubles
	Deadline  time.Duration // for a first response, after which it is not sent again
	Drain     time.Duration // at shutdown, for the calculations in flight
	LastWords time.Duration // after stopping those, for their players to be told

	Handshake  time.Duration // from dialling until a session is ready
	Silence    time.Duration // with a heartbeat unanswered and nothing else heard
	Backoff    time.Duration // before connecting again; it doubles
	MaxBackoff time.Duration // also how long a connection must last to reset the back-off

	IdentifyGap    time.Duration // between identifies, as Discord demands
	IdentifyRefill time.Duration // to earn one more identify, once the first few are spent
}

func (t Timings) filled() Timings {
	return Timings{
		Defer:          cmp.Or(t.Defer, time.Second),
		Retry:          cmp.Or(t.Retry, 100*time.Millisecond),
		Drain:          cmp.Or(t.Drain, 20*time.Second),
		Deadline:       cmp.Or(t.Deadline, discordgo.InteractionDeadline),
		LastWords:      cmp.Or(t.LastWords, 3*time.Second),
		Handshake:      cmp.Or(t.Handshake, 10*time.Second),
		Silence:        cmp.Or(t.Silence, 50*time.Second),
		Backoff:        cmp.Or(t.Backoff, 500*time.Millisecond),
		MaxBackoff:     cmp.Or(t.MaxBackoff, 2*time.Minute),
		IdentifyGap:    cmp.Or(t.IdentifyGap, 5500*time.Millisecond),
		IdentifyRefill: cmp.Or(t.IdentifyRefill, 3*time.Minute),
	}
}

// Serve answers players until ctx ends, finishes the replies in flight, and returns nil.
// It outlasts every passing fault. An error is one that the operator must mend, worded for them.
func Serve(ctx context.Context, config Config, handler chat.Handler) error {
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	config.Timings = config.Timings.filled()
	api := newAPI(config)
	defer api.network.CloseIdleConnections()
	requests := newDispatcher(config, api, handler)

	err := connect(ctx, config, api, handler.Commands(), requests.dispatch)
	asked := ctx.Err() != nil
	requests.drain()
	if asked {
		config.Logger.Info("stopped")
		return nil
	}
	return err
}

func connect(ctx context.Context, config Config, api *api, commands []chat.Command, dispatch func(*discordgo.Event)) error {
	var application struct{ ID, Name string }
	if err := api.insist(ctx, get("applications/@me"), &application); err != nil {
		return explain(err)
	}
	config.Logger.Info("invite the bot to a server with this link", "name", application.Name, "link", inviteLink(application.ID))
	var offer discordgo.GatewayBotResponse
	if err := api.insist(ctx, get("gateway/bot"), &offer); err != nil {
		return explain(err)
	}

	group, ctx := errgroup.WithContext(ctx)
	// Commands from an earlier run keep working while a registration is rate limited.
	group.Go(func() error { return register(ctx, api, application.ID, commands) })
	count := max(1, offer.Shards)
	budget := newIdentifyBudget(config, api, count, offer.SessionStartLimit.MaxConcurrency)
	for id := range count {
		s := &shard{
			id: id, count: count, config: config, log: config.Logger.With("shard", id),
			api: api, budget: budget, dispatch: dispatch,
		}
		group.Go(func() error { return s.run(ctx) })
	}
	return group.Wait()
}
