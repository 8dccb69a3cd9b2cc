package commands

import (
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

// playersLimited is how many players' buckets are kept. Whoever is dropped has been the longest
// idle, and comes back with a full one.
const playersLimited = 4096

// limiter is a token bucket for each player.
type limiter struct {
	rate    rate.Limit
	burst   int
	players *lru.Cache[string, *rate.Limiter]
}

func newLimiter(perMinute, burst int) *limiter {
	players, _ := lru.New[string, *rate.Limiter](playersLimited) // It refuses only a size below 1.
	return &limiter{rate: rate.Limit(perMinute) / 60, burst: burst, players: players}
}

func (l *limiter) allow(player string) bool {
	bucket, ok := l.players.Get(player)
	if !ok {
		bucket = rate.NewLimiter(l.rate, l.burst)
		if earlier, raced, _ := l.players.PeekOrAdd(player, bucket); raced {
			bucket = earlier
		}
	}
	return bucket.Allow()
}
