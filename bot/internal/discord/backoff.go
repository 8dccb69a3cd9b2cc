package discord

import (
	"context"
	"math/rand/v2"
	"time"
)

// backoff gives waits that double up to a bound.
type backoff struct{ first, most, last time.Duration }

// next adds up to a quarter at random, so that shards and requests do not return in step.
func (b *backoff) next() time.Duration {
	b.last = min(max(b.first, 2*b.last), b.most)
	return b.last + rand.N(b.last/4+1)
}

func (b *backoff) reset() { b.last = 0 }

// sleep returns early, with its error, when ctx ends.
func sleep(ctx context.Context, wait time.Duration) error {
	if wait <= 0 {
		return ctx.Err()
	}
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
