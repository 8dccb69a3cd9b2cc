package commands

import (
	"context"
	"errors"
	"time"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/queue"
	"saikoro/calc"
)

// How long a finished reply is reused. An estimate may have been made on a busy machine, so it is soon made afresh.
const (
	exactLife    = 24 * time.Hour
	estimateLife = 10 * time.Minute
)

// question is heavy work that ends in one reply.
type question struct {
	key cacheKey
	// answer also says for how long its reply may be reused, if at all.
	answer func(context.Context) (chat.Reply, time.Duration, error)
}

// ask answers a question from the cache, or else in its turn.
func (c call) ask(ctx context.Context, q question) (chat.Reply, error) {
	known, ok := c.cache.get(q.key)
	if ok {
		return known.reply, nil
	}
	err := c.questions.Do(ctx, c.User, func(ctx context.Context) (err error) {
		if known, ok = c.cache.get(q.key); ok { // Someone ahead in the queue asked the same.
			return nil
		}
		var life time.Duration
		if known.reply, life, err = q.answer(ctx); err == nil {
			c.cache.put(q.key, known, life)
		}
		return err
	})
	return known.reply, err
}

// solve is calc.Odds, except that a question on trial waits its turn sooner than be sampled:
// sampling would not finish in the trial, and would only hold up the quick questions behind it.
func solve(ctx context.Context, program *calc.Program, options calc.OddsOptions) (*calc.Answer, error) {
	if !queue.OnTrial(ctx) {
		return calc.Odds(ctx, program, options)
	}
	answer, err := calc.Odds(ctx, program, calc.OddsOptions{NoSampling: true})
	if errors.Is(err, calc.ErrNeedsSampling) {
		return nil, context.DeadlineExceeded
	}
	return answer, err
}

func lifeOf(a *calc.Answer) time.Duration {
	if a.Method == calc.Sampled {
		return estimateLife
	}
	return exactLife
}

func (c call) askLater(q question) chat.Response {
	return c.later(false, func(ctx context.Context) ([]chat.Reply, error) {
		r, err := c.ask(ctx, q)
		return []chat.Reply{r}, err
	})
}
