package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"slices"
	"time"
)

// Kind is the purpose of a Note. It decides who may read the note, and how long it is kept.
type Kind string

// The kinds. Each has a quota of its own, so that typing cannot push out what buttons need.
const (
	PublicButton  Kind = "public-button"  // behind a button that anyone may press
	PrivateButton Kind = "private-button" // behind a button of a private reply
	Suggestion    Kind = "suggestion"     // behind a choice of autocomplete
	Secret        Kind = "secret"         // a secret roll's result, to be revealed
	recent        Kind = "recent"
)

var kinds = []Kind{PublicButton, PrivateButton, Suggestion, Secret, recent}

// KeyLength is the length of a note's key, which is made of ASCII letters, digits, - and _.
const KeyLength = 20

// Note is a text that is kept for a while.
type Note struct {
	Kind    Kind      `json:"kind"`
	Text    string    `json:"text"`
	Written time.Time `json:"written"`

	key, player string
}

// Keep keeps a text for a player and returns its key, without waiting for the disk.
// While the file cannot be written, the latest notes are served from memory.
// Keeping the same text again renews it under the same key, except for a Secret.
func (s *Store) Keep(kind Kind, player, text string) string {
	identity := text
	if kind == Secret {
		identity = rand.Text()
	}
	sum := sha256.Sum256([]byte(string(kind) + "\x00" + player + "\x00" + identity))
	key := base64.RawURLEncoding.EncodeToString(sum[:])[:KeyLength]
	s.backlog.add(Note{Kind: kind, Text: text, Written: s.now().Truncate(time.Millisecond).UTC(), key: key, player: player})
	return key
}

// Kept returns the text under a key. Only a PublicButton is given to a player other than its
// own; like a note that has expired or is of another kind, anything else is ErrNotFound.
func (s *Store) Kept(ctx context.Context, kind Kind, player, key string) (string, error) {
	notes := s.backlog.find(func(n *Note) bool { return n.key == key })
	if len(notes) == 0 {
		var err error
		if notes, err = s.readNotes(ctx, `key = ?`, key); err != nil {
			return "", err
		}
	}
	for _, n := range notes {
		if n.Kind == kind && (n.player == player || kind == PublicButton) && s.alive(n) {
			return n.Text, nil
		}
	}
	return "", ErrNotFound
}

// Remember puts a roll first among a player's recent ones, without waiting for the disk.
func (s *Store) Remember(player, text string) { s.Keep(recent, player, text) }

// Recents lists a player's recent rolls, the latest first, each once.
// With an error it still returns those that are in memory.
func (s *Store) Recents(ctx context.Context, player string) ([]string, error) {
	notes, err := s.notes(ctx, recent, player)
	texts := make([]string, len(notes))
	for i, n := range notes {
		texts[i] = n.Text
	}
	return texts, err
}

// notes lists a player's live notes of a kind, the latest first.
func (s *Store) notes(ctx context.Context, kind Kind, player string) ([]Note, error) {
	// A note leaves the backlog only once it is in the file, so in this order none is missed.
	waiting := s.backlog.find(func(n *Note) bool { return n.player == player && n.Kind == kind })
	written, err := s.readNotes(ctx, `player = ? AND kind = ?`, player, kind)
	seen := map[string]bool{}
	notes := slices.DeleteFunc(slices.Concat(waiting, written), func(n Note) bool {
		twin := seen[n.key]
		seen[n.key] = true
		return twin || !s.alive(n)
	})
	most, _ := s.quotas.retention(kind)
	return notes[:min(len(notes), most)], err
}

func (s *Store) alive(n Note) bool {
	_, life := s.quotas.retention(n.Kind)
	return s.now().Sub(n.Written) < life
}

func (s *Store) readNotes(ctx context.Context, where string, args ...any) ([]Note, error) {
	return read(ctx, s, func(n *Note) []any { return []any{&n.key, &n.Kind, &n.player, &n.Text, (*millis)(&n.Written)} },
		`SELECT key, kind, player, text, written FROM notes WHERE `+where+` ORDER BY id DESC`, args...)
}

// millis is a time that is stored as Unix milliseconds.
type millis time.Time

func (m *millis) Scan(column any) error {
	n, ok := column.(int64)
	if !ok {
		return errors.New("a time is not an integer")
	}
	*m = millis(time.UnixMilli(n).UTC())
	return nil
}
