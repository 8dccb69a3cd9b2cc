// Package sample estimates by repeated trials, on all cores, with a result that depends only on
// the seed and the number of samples.
//
// The samples are cut into numbered blocks, each with a generator of its own, and the blocks'
// tallies are merged in order. So a run that is cut short is the start of the full run.
package sample

import (
	"context"
	"encoding/binary"
	"sync"
	"time"

	"saikoro/calc/internal/fault"
)

// Blocks start small, so that even very slow trials give some answer, and grow to maxBlock.
const (
	maxBlockBits     = 14
	blocksPerDouble  = 4
	blocksAheadLimit = 64
	fewestSamples    = 28
)

// Trials makes n trials with a generator seeded so, and counts each result in the counters,
// one for each quantity. It may abort.
type Trials func(seed [32]byte, n int, counters []Counter)

// Plan describes a run.
type Plan struct {
	Seed, Stream uint64 // streams of one seed are independent
	Samples      int
	Workers      int
	Quantities   int
	NewTrials    func() Trials // called once for each worker
	Progress     func(done int)
	// Until, if set, is when no more blocks are begun, once there are enough samples to say something.
	Until time.Time
}

// Seed spreads a seed over a generator's key.
func Seed(seed, stream, block uint64) (key [32]byte) {
	for i, word := range [...]uint64{seed, stream, block} {
		binary.LittleEndian.PutUint64(key[8*i:], word)
	}
	return key
}

type block struct {
	number, size int
	counters     []Counter
	err          error
}

type run struct {
	Plan
	mutex          sync.Mutex
	advanced       *sync.Cond
	next, assigned int // the next block to hand out, and the samples before it
	merged, done   int // the next block to merge, and the samples before it
	waiting        map[int]*block
	tallies        []*Tally
	err            error
}

// Run takes the samples. With an error, it also returns what came before the error.
func Run(ctx context.Context, plan Plan) (tallies []*Tally, done int, err error) {
	r := &run{Plan: plan, waiting: map[int]*block{}}
	r.advanced = sync.NewCond(&r.mutex)
	for range plan.Quantities {
		r.tallies = append(r.tallies, newTally())
	}
	var workers sync.WaitGroup
	var crash sync.Once
	var crashed func()
	for range plan.Workers {
		workers.Go(func() {
			// A panic is carried to the caller's goroutine, where it costs one request and not the process.
			defer func() {
				if cause := recover(); cause != nil {
					crash.Do(func() { crashed = func() { panic(cause) } })
					r.stop(context.Canceled)
				}
			}()
			r.work(ctx)
		})
	}
	workers.Wait()
	if crashed != nil {
		crashed()
	}
	return r.tallies, r.done, r.err
}

func (r *run) stop(err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.err = err
	r.advanced.Broadcast()
}

func (r *run) work(ctx context.Context) {
	trials := r.NewTrials()
	for b := r.exchange(nil); b != nil; b = r.exchange(b) {
		if b.err = ctx.Err(); b.err == nil {
			b.err = fault.Catch(func() { trials(Seed(r.Seed, r.Stream, uint64(b.number)), b.size, b.counters) })
		}
	}
}

// exchange hands in a finished block and returns the next to do, or nil.
func (r *run) exchange(finished *block) *block {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	var spare *block
	if finished != nil {
		r.waiting[finished.number] = finished
	}
	for b := r.waiting[r.merged]; b != nil && r.err == nil; b = r.waiting[r.merged] {
		delete(r.waiting, b.number)
		if r.err = b.err; r.err == nil {
			r.merge(b)
			spare = b
		}
		r.advanced.Broadcast()
	}
	for r.err == nil && r.next-r.merged > blocksAheadLimit {
		r.advanced.Wait()
	}
	late := !r.Until.IsZero() && r.assigned >= fewestSamples && time.Now().After(r.Until)
	if r.err != nil || late || r.assigned == r.Samples || finished != nil && finished.err != nil {
		return nil
	}
	if spare == nil {
		spare = &block{counters: make([]Counter, r.Quantities)}
	}
	spare.number, spare.size = r.next, min(1<<min(r.next/blocksPerDouble, maxBlockBits), r.Samples-r.assigned)
	r.next++
	r.assigned += spare.size
	return spare
}

func (r *run) merge(b *block) {
	for i := range b.counters {
		r.tallies[i].take(&b.counters[i])
	}
	r.merged++
	if r.done += b.size; r.Progress != nil {
		r.Progress(r.done)
	}
}
