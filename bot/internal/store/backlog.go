package store

import (
	"slices"
	"sync"
)

// While the file cannot be written, the oldest notes past these bounds are lost.
const (
	backlogNotes = 10_000
	backlogBytes = 8 << 20
)

// backlog holds the notes that are not in the file yet.
type backlog struct {
	wake chan struct{} // signalled when a button depends on a note

	mu    sync.Mutex
	notes []*Note // oldest first
	bytes int
}

func (b *backlog) add(note Note) {
	b.mu.Lock()
	b.notes = append(b.notes, &note)
	b.bytes += len(note.Text)
	for len(b.notes) > 1 && (len(b.notes) > backlogNotes || b.bytes > backlogBytes) {
		b.bytes -= len(b.notes[0].Text)
		b.notes[0] = nil
		b.notes = b.notes[1:]
	}
	b.mu.Unlock()
	if note.Kind != recent && note.Kind != Suggestion {
		select {
		case b.wake <- struct{}{}:
		default:
		}
	}
}

// find lists the notes that match, the latest first.
func (b *backlog) find(match func(*Note) bool) []Note {
	b.mu.Lock()
	defer b.mu.Unlock()
	var found []Note
	for _, note := range slices.Backward(b.notes) {
		if match(note) {
			found = append(found, *note)
		}
	}
	return found
}

// oldest returns up to n notes, leaving them in place.
func (b *backlog) oldest(n int) []*Note {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.notes[:min(n, len(b.notes))])
}

func (b *backlog) size() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.notes)
}

func (b *backlog) remove(match func(*Note) bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.notes = slices.DeleteFunc(b.notes, func(note *Note) bool {
		gone := match(note)
		if gone {
			b.bytes -= len(note.Text)
		}
		return gone
	})
}
