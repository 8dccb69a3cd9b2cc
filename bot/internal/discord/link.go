package discord

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"
)

var (
	errSilent     = errors.New("the gateway stopped answering heartbeats")
	errIdentifies = errors.New("the gateway keeps refusing to start a session")
	errHungUp     = errors.New("the gateway closed the connection or asked for a new one")
)

// discordgo answers every "invalid session" with an identify at once, which no hook reveals. But an identify
// is far longer than a heartbeat, and the proxy, TLS and websocket handshakes make only a few long writes.
const (
	longWrite     = 256
	maxLongWrites = 6
)

// link is the TCP connection under one of discordgo's websockets. Holding it lets the shard
// watch and cut a connection without taking the session's lock, which may never be released.
type link struct {
	ctx      context.Context // ends, with the cause, when the link is cut
	cut      context.CancelCauseFunc
	released chan struct{} // closed when discordgo has let go of the connection
	silence  time.Duration

	mu         sync.Mutex
	dialled    bool
	heard      time.Time
	unanswered *time.Timer // runs from a write until the next read
	longWrites int         // since the session was last ready
	lastWrite  bool        // the next write ends the link
}

func newLink(silence time.Duration) *link {
	ctx, cut := context.WithCancelCause(context.Background())
	return &link{ctx: ctx, cut: cut, released: make(chan struct{}), silence: silence}
}

func (l *link) dial(network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(l.ctx, network, address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(l.ctx, func() { _ = conn.Close() })
	l.locked(func() { l.dialled, l.heard = true, time.Now() })
	return &watchedConn{Conn: conn, link: l, release: sync.OnceFunc(func() { close(l.released) })}, nil
}

func (l *link) locked(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

func (l *link) wasDialled() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.dialled
}

func (l *link) sessionReady() { l.locked(func() { l.longWrites = 0 }) }

// cutAfterWrite spares a shutdown the second that discordgo sleeps after its close frame.
func (l *link) cutAfterWrite() { l.locked(func() { l.lastWrite = true }) }

type watchedConn struct {
	net.Conn
	link    *link
	release func()
}

func (c *watchedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	l := c.link
	if err != nil {
		// Cut before discordgo sends its normal close frame, which would end a session that can be resumed.
		l.cut(err)
	}
	l.locked(func() {
		l.heard = time.Now()
		if l.unanswered != nil {
			l.unanswered.Stop()
			l.unanswered = nil
		}
	})
	return n, err
}

func (c *watchedConn) Write(p []byte) (int, error) {
	l := c.link
	var last bool
	l.locked(func() {
		last = l.lastWrite
		if len(p) >= longWrite {
			if l.longWrites++; l.longWrites > maxLongWrites {
				l.cut(errIdentifies)
			}
		}
		if l.unanswered == nil {
			// However long the heartbeat interval is, an answer gets a fair time to arrive.
			l.unanswered = time.AfterFunc(max(l.silence/5, l.silence-time.Since(l.heard)), func() { l.cut(errSilent) })
		}
	})
	if err := context.Cause(l.ctx); err != nil {
		return 0, err
	}
	n, err := c.Conn.Write(p)
	if last {
		l.cut(nil)
	}
	return n, err
}

func (c *watchedConn) Close() error {
	c.link.cut(errHungUp)
	c.release()
	return nil
}
