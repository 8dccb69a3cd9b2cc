package store

import (
	"context"
	"database/sql"
	"time"
)

const (
	flushEvery = time.Second
	sweepEvery = time.Hour
	// batchRows keeps each background transaction short, since saves wait behind it.
	batchRows = 200
)

// maintain writes the backlog and sweeps until ctx ends. It also reopens a file that could not be opened.
func (s *Store) maintain(ctx context.Context) {
	defer close(s.stopped)
	tick := time.NewTicker(flushEvery)
	defer tick.Stop()
	var swept time.Time
	failing := s.file.Load() == nil
	for {
		wake := s.backlog.wake
		if failing {
			wake = nil // Leave the turn to saves, most of the time.
		}
		select {
		case <-ctx.Done():
			return
		case <-wake:
		case <-tick.C:
		}
		var err error
		// Sweep first: that may be what makes room in a full file.
		if time.Since(swept) >= sweepEvery {
			if err = s.sweep(ctx); err == nil {
				swept = time.Now()
			}
		}
		if err == nil {
			err = s.Flush(ctx)
		}
		switch {
		case ctx.Err() != nil:
		case err != nil && !failing:
			s.log.Error("the store cannot be written: dice still roll, but nothing is saved until it can", "path", s.path, "error", err)
		case err == nil && failing:
			s.log.Info("the store works again", "path", s.path)
		}
		failing = err != nil
	}
}

// Flush writes the notes that are waiting now. The store does so by itself within a second.
func (s *Store) Flush(ctx context.Context) error {
	for left := s.backlog.size(); left > 0; left -= batchRows {
		// The batch is chosen and removed in one turn, so that it cannot undo a Forget.
		err := s.inTurn(ctx, func(f *file) error {
			batch := s.backlog.oldest(batchRows)
			if err := f.transact(ctx, func(tx *sql.Tx) error { return s.putNotes(ctx, tx, batch) }); err != nil {
				return err
			}
			written := make(map[*Note]bool, len(batch))
			for _, note := range batch {
				written[note] = true
			}
			s.backlog.remove(func(note *Note) bool { return written[note] })
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) putNotes(ctx context.Context, tx *sql.Tx, notes []*Note) error {
	ctx = context.WithoutCancel(ctx) // The transaction watches the context already.
	insert, err := tx.PrepareContext(ctx, `INSERT OR REPLACE INTO notes (key, kind, player, text, written) VALUES (?, ?, ?, ?, ?)`)
	if err != nil {
		return err
	}
	defer insert.Close()
	trim, err := tx.PrepareContext(ctx, `DELETE FROM notes WHERE id IN
		(SELECT id FROM notes WHERE player = ? AND kind = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`)
	if err != nil {
		return err
	}
	defer trim.Close()
	for _, n := range notes {
		if _, err := insert.ExecContext(ctx, n.key, n.Kind, n.player, n.Text, n.Written.UnixMilli()); err != nil {
			return err
		}
		most, _ := s.quotas.retention(n.Kind)
		if _, err := trim.ExecContext(ctx, n.player, n.Kind, most); err != nil {
			return err
		}
	}
	return nil
}

// sweep deletes the notes that have expired. Reads already pass them over.
func (s *Store) sweep(ctx context.Context) error {
	for _, kind := range kinds {
		_, life := s.quotas.retention(kind)
		for deleted := int64(batchRows); deleted == batchRows; {
			err := s.write(ctx, func(tx *sql.Tx) error {
				result, err := tx.ExecContext(ctx,
					`DELETE FROM notes WHERE id IN (SELECT id FROM notes WHERE kind = ? AND written <= ? LIMIT ?)`,
					kind, s.now().Add(-life).UnixMilli(), batchRows)
				if err == nil {
					deleted, err = result.RowsAffected()
				}
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
