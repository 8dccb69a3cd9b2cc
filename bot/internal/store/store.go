// Package store keeps what outlives a request, in one SQLite file.
//
// What a player saves (macros, a palette, a channel's settings) is on disk when the call returns,
// or is refused within seconds. What a roll leaves behind (see Kind) is readable at once
// and written in the background, so that rolling never waits on the disk. Reads never wait on a writer.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

// Options adjusts a store. The zero value is ready to use.
type Options struct {
	Quotas Quotas
	Logger *slog.Logger
	Now    func() time.Time // the clock of expiry
}

// Store is safe for concurrent use, also beside another process that has the same file open.
type Store struct {
	path   string
	quotas Quotas
	log    *slog.Logger
	now    func() time.Time

	file    atomic.Pointer[file] // nil while it cannot be opened
	turn    chan struct{}        // held by the one goroutine that is writing or opening
	backlog backlog

	stop    context.CancelFunc
	stopped chan struct{}
	closed  atomic.Bool
	close   func() error
}

// Open opens the file, creating or upgrading it as needed. Its only error is ErrNewer.
// After any other fault the store logs it, answers with ErrUnavailable, and keeps trying.
func Open(path string, options Options) (*Store, error) {
	s := &Store{
		path:    path,
		quotas:  options.Quotas.filled(),
		log:     cmp.Or(options.Logger, slog.New(slog.DiscardHandler)),
		now:     options.Now,
		turn:    make(chan struct{}, 1),
		backlog: backlog{wake: make(chan struct{}, 1)},
		stopped: make(chan struct{}),
	}
	if s.now == nil {
		s.now = time.Now
	}
	ctx, stop := context.WithCancel(context.Background())
	if _, err := s.opened(ctx); errors.Is(err, ErrNewer) {
		stop()
		return nil, err
	} else if err != nil {
		s.log.Error("the store cannot be opened: dice still roll, but nothing is saved until it can", "path", path, "error", err)
	}
	s.stop = stop
	s.close = sync.OnceValue(s.shutDown)
	go s.maintain(ctx)
	return s, nil
}

// Quotas returns the quotas in force.
func (s *Store) Quotas() Quotas { return s.quotas }

// Close writes what is waiting and closes the file.
func (s *Store) Close() error { return s.close() }

func (s *Store) shutDown() error {
	s.stop()
	<-s.stopped
	err := s.Flush(context.Background())
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	s.closed.Store(true)
	if f := s.file.Swap(nil); f != nil {
		err = errors.Join(err, f.close())
	}
	return err
}

// opened returns the file, opening it if need be. The caller has the turn.
func (s *Store) opened(ctx context.Context) (*file, error) {
	if f := s.file.Load(); f != nil {
		return f, nil
	}
	if s.closed.Load() {
		return nil, ErrUnavailable
	}
	f, err := openFile(ctx, s.path, s.quotas.FileBytes)
	if err != nil {
		return nil, classify(err)
	}
	s.file.Store(f)
	return f, nil
}

// write runs change in a transaction, which is on disk when write returns nil.
func (s *Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	return s.inTurn(ctx, func(f *file) error { return f.transact(ctx, change) })
}

func (s *Store) inTurn(ctx context.Context, work func(*file) error) error {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-time.After(turnWait):
		return ErrLocked
	case <-ctx.Done():
		return ctx.Err()
	}
	f, err := s.opened(ctx)
	if err != nil {
		return err
	}
	return classify(work(f))
}

// read runs a query and makes one value of each row; fields says where its columns go.
func read[T any](ctx context.Context, s *Store, fields func(*T) []any, query string, args ...any) ([]T, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	f := s.file.Load()
	if f == nil {
		return nil, ErrUnavailable
	}
	statement, err := f.statement(query)
	if err != nil {
		return nil, classify(err)
	}
	rows, err := statement.Query(args...) // A read is too short to be worth the goroutines that watch a context.
	if err != nil {
		return nil, classify(err)
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		var value T
		if err := rows.Scan(fields(&value)...); err != nil {
			return nil, classify(err)
		}
		values = append(values, value)
	}
	return values, classify(rows.Err())
}

func oneText(text *string) []any { return []any{text} }
