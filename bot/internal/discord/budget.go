package discord

import (
	"context"
	"log/slog"
	"time"

	"github.com/bwmarrin/discordgo"
	"golang.org/x/time/rate"
)

const (
	// identifyBurst is how many identifies a shard may spend before it must earn more.
	identifyBurst = 10
	// identifyReserve is what is left unspent of Discord's daily allowance. Using it all up resets the token.
	identifyReserve = 50
)

// identifyBudget rations new sessions among the shards. Its own count slows a flapping connection
// long before the allowance is in danger; Discord's count also covers a process that keeps being restarted.
type identifyBudget struct {
	api    *api
	log    *slog.Logger
	refill time.Duration
	own    *rate.Limiter
	lanes  []*rate.Limiter // Discord takes one identify at a time in each
}

func newIdentifyBudget(config Config, api *api, shards, concurrency int) *identifyBudget {
	refill := config.Timings.IdentifyRefill
	b := &identifyBudget{api: api, log: config.Logger, refill: refill, own: rate.NewLimiter(rate.Every(refill), identifyBurst*shards)}
	for range max(1, concurrency) {
		b.lanes = append(b.lanes, rate.NewLimiter(rate.Every(config.Timings.IdentifyGap), 1))
	}
	return b
}

// spend counts an identify that was, or may have been, sent.
func (b *identifyBudget) spend() { b.own.Reserve() }

// wait returns when a shard may connect. Even a resume needs room in the budget,
// for discordgo answers a refused one by identifying.
func (b *identifyBudget) wait(ctx context.Context, shard int, resuming bool) error {
	for {
		wait := time.Duration((1 - b.own.Tokens()) * float64(b.refill))
		if wait <= 0 {
			var offer discordgo.GatewayBotResponse
			if err := b.api.insist(ctx, get("gateway/bot"), &offer); err != nil {
				return err
			}
			limit := offer.SessionStartLimit
			if limit.Total == 0 || limit.Remaining > identifyReserve {
				break
			}
			wait = max(time.Duration(limit.ResetAfter)*time.Millisecond, b.refill)
		}
		b.log.Warn("too many new sessions lately: waiting, so that Discord does not reset the token", "wait", wait.Round(time.Second))
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
	if resuming {
		return nil
	}
	return sleep(ctx, b.turn(shard, time.Now()))
}

// turn books a shard's next identify, and says how far off it is.
func (b *identifyBudget) turn(shard int, now time.Time) time.Duration {
	return b.lanes[shard%len(b.lanes)].ReserveN(now, 1).DelayFrom(now)
}

// overdrawn reports that identifies were sent without waiting for the budget.
func (b *identifyBudget) overdrawn() bool { return b.own.Tokens() < 0 }
