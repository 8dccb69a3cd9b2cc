// Package queue bounds how much heavy work runs at once, and shares the wait fairly between players.
package queue

import (
	"context"
	"errors"
	"time"
)

// ErrBusy is the refusal of a job for which there is no room.
var ErrBusy = errors.New("queue: busy")

// Config sizes a Queue. Every field must be positive.
type Config struct {
	Workers   int           // jobs that may run at length, at once
	Length    int           // jobs that may wait for a worker
	PerPlayer int           // how many of those may be one player's
	Trial     time.Duration // how long a job may run ahead of those that wait
}

// Queue runs jobs on their callers' goroutines, and has none of its own.
type Queue struct {
	workers *gate
	express *gate
	trial   time.Duration
}

// New returns an idle Queue.
func New(config Config) *Queue {
	return &Queue{
		workers: newGate(config.Workers, config.Length, config.PerPlayer),
		express: newGate(1, config.Length, config.PerPlayer),
		trial:   config.Trial,
	}
}

// Do runs a player's job and returns its error, or ErrBusy, or the context's error.
//
// Nobody can tell an easy job from a heavy one beforehand. So when every worker is taken, the job is
// first tried under a short deadline, and only if it runs out of that does it wait for a worker and
// start again. A job must therefore be repeatable, and return its context's error when that ends.
func (q *Queue) Do(ctx context.Context, player string, job func(context.Context) error) error {
	if !q.workers.tryEnter() {
		if finished, err := q.try(ctx, player, job); finished {
			return err
		}
		if err := q.workers.enter(ctx, player); err != nil {
			return err
		}
	}
	defer q.workers.leave()
	return job(ctx)
}

func (q *Queue) try(ctx context.Context, player string, job func(context.Context) error) (finished bool, err error) {
	if err := q.express.enter(ctx, player); err != nil {
		return true, err
	}
	defer q.express.leave()
	trial, cancel := context.WithTimeout(context.WithValue(ctx, trialKey{}, true), q.trial)
	defer cancel()
	err = job(trial)
	return ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded), err
}

type trialKey struct{}

// OnTrial reports whether a job runs under the short deadline. One that could do better with more time
// should then return context.DeadlineExceeded, and so wait for a worker.
func OnTrial(ctx context.Context) bool { return ctx.Value(trialKey{}) != nil }
