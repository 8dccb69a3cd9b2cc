package queue

import (
	"context"
	"slices"
	"sync"
)

// gate is a semaphore whose waiters are let in one player at a time, round and round.
type gate struct {
	length, perPlayer int

	mu      sync.Mutex
	free    int                        // above 0 only when nobody waits
	waiting int                        // the tickets in all lines
	lines   map[string][]chan struct{} // each waiting player's tickets, oldest first
	turns   []string                   // the keys of lines, next to be served first
}

func newGate(places, length, perPlayer int) *gate {
	return &gate{free: places, length: length, perPlayer: perPlayer, lines: map[string][]chan struct{}{}}
}

func (g *gate) tryEnter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.free == 0 {
		return false
	}
	g.free--
	return true
}

func (g *gate) enter(ctx context.Context, player string) error {
	ticket, err := g.join(player)
	if err != nil {
		return err
	}
	select {
	case <-ticket:
		return nil
	case <-ctx.Done():
		if !g.withdraw(player, ticket) {
			g.leave() // The place was granted meanwhile, so pass it on.
		}
		return ctx.Err()
	}
}

// join returns a ticket that is closed once its holder has a place.
func (g *gate) join(player string) (chan struct{}, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	ticket, line := make(chan struct{}), g.lines[player]
	switch {
	case g.free > 0:
		g.free--
		close(ticket)
		return ticket, nil
	case g.waiting >= g.length || len(line) >= g.perPlayer:
		return nil, ErrBusy
	case len(line) == 0:
		g.turns = append(g.turns, player)
	}
	g.lines[player] = append(line, ticket)
	g.waiting++
	return ticket, nil
}

// withdraw takes a ticket out of its line, and reports whether it was still there.
func (g *gate) withdraw(player string, ticket chan struct{}) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	at := slices.Index(g.lines[player], ticket)
	if at < 0 {
		return false
	}
	g.remove(player, at)
	return true
}

func (g *gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.turns) == 0 {
		g.free++
		return
	}
	player := g.turns[0]
	g.turns = append(g.turns[1:], player)
	close(g.lines[player][0])
	g.remove(player, 0)
}

func (g *gate) remove(player string, at int) {
	g.waiting--
	g.lines[player] = slices.Delete(g.lines[player], at, at+1)
	if len(g.lines[player]) == 0 {
		delete(g.lines, player)
		g.turns = slices.DeleteFunc(g.turns, func(other string) bool { return other == player })
	}
}
