// Package budget holds one calculation to its time and memory.
package budget

import (
	"context"
	"errors"
	"time"

	"saikoro/calc/internal/fault"
)

// ErrSpent aborts a calculation that has run out of time or memory, or plainly would.
var ErrSpent = errors.New("budget spent")

const (
	stepsPerPoll = 200_000
	// operationShare is the part of the whole time, and of the memory, that one operation may plan to use.
	operationShare = 0.6
)

// Budget counts work in steps of roughly a nanosecond. It serves one goroutine.
type Budget struct {
	ctx            context.Context
	deadline       time.Time
	pressed, short time.Time
	maxSteps       float64
	memory         float64
	held           float64
	untilPoll      int
}

// New starts a budget now.
func New(ctx context.Context, allowed time.Duration, memory int64) *Budget {
	b := &Budget{ctx: ctx, memory: float64(memory), untilPoll: stepsPerPoll}
	b.Allow(allowed)
	return b
}

// Spend records work done, and aborts once the time is up or the context has ended.
func (b *Budget) Spend(steps int) {
	if b.untilPoll -= steps; b.untilPoll < 0 {
		b.poll()
	}
}

func (b *Budget) poll() {
	b.untilPoll = stepsPerPoll
	if err := b.ctx.Err(); err != nil {
		fault.Abort(err)
	}
	if time.Now().After(b.deadline) {
		fault.Abort(ErrSpent)
	}
}

// Affords reports whether one operation of the estimated size is worth starting.
func (b *Budget) Affords(steps, bytes float64) bool {
	if steps > b.maxSteps || bytes > operationShare*b.memory || b.held+bytes > b.memory {
		return false
	}
	// A caller in a hurry is neither kept waiting by one long multiplication, nor given a worse answer.
	if end, ok := b.ctx.Deadline(); ok && steps > stepsPerPoll && steps > 4*float64(time.Until(end)) {
		fault.Abort(context.DeadlineExceeded)
	}
	return true
}

// Require aborts unless the operation is affordable.
func (b *Budget) Require(steps, bytes float64) {
	if !b.Affords(steps, bytes) {
		fault.Abort(ErrSpent)
	}
}

// Hold records memory that stays in use, and aborts when there is too much.
func (b *Budget) Hold(bytes float64) {
	if b.held += bytes; b.held > b.memory {
		fault.Abort(ErrSpent)
	}
}

// Release gives back what Hold recorded.
func (b *Budget) Release(bytes float64) { b.held -= bytes }

// Held is the memory recorded as in use.
func (b *Budget) Held() float64 { return b.held }

// Allow moves the deadline to so long from now.
func (b *Budget) Allow(allowed time.Duration) {
	now := time.Now()
	b.deadline, b.pressed, b.short = now.Add(allowed), now.Add(allowed/4), now.Add(allowed/2)
	b.maxSteps = operationShare * float64(allowed)
}

// Pressed reports whether so much of the time is gone that a bounded answer is better than trying for an exact one.
func (b *Budget) Pressed() bool { return time.Now().After(b.pressed) }

// Short reports whether so much is gone that only moments are worth trying for.
func (b *Budget) Short() bool { return time.Now().After(b.short) }

// Try runs work for at most a share of the time that is left, and reports whether it finished.
func (b *Budget) Try(share float64, work func()) bool {
	deadline, held := b.deadline, b.held
	b.deadline = time.Now().Add(time.Duration(share * float64(time.Until(deadline))))
	err := fault.Catch(work)
	if b.deadline = deadline; errors.Is(err, ErrSpent) {
		b.held = held
		return false
	}
	if err != nil {
		fault.Abort(err)
	}
	return true
}

// AddSteps estimates adding two numbers of so many bits.
func AddSteps(bits int) float64 { return 12 + float64(bits)/100 }

// MulSteps estimates multiplying numbers of so many bits.
func MulSteps(aBits, bBits int) float64 {
	short, long := float64(min(aBits, bBits))/64+1, float64(max(aBits, bBits))/64+1
	perWord := 1.0
	for ; short > 48; short /= 2 { // Karatsuba: three half-size products, each over half the words
		perWord *= 1.5
	}
	return 20 + 0.8*perWord*short*long
}

// ReduceSteps estimates putting the figures of a distribution in lowest terms, which unlike multiplying is quadratic.
func ReduceSteps(bits int) float64 { return 100 * float64(bits/64) * float64(bits/64) }

// Bytes estimates the memory of one outcome whose weight has so many bits.
func Bytes(bits int) float64 { return 96 + float64(bits)/8 }
