// Package fakediscord is a strict stand-in for Discord on loopback, for tests: REST v10, a gateway, and players.
// Whatever Discord would refuse is refused here too, and fails the test.
//
// It shares no types with discordgo, so that it checks the bytes on the wire.
package fakediscord

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"time"
)

// The application, and the one server that it is in.
const (
	Application  = "900000000000000001"
	Guild        = "900000000000000002"
	Table        = "900000000000000003" // a channel
	OtherTable   = "900000000000000004" // another
	Thread       = "900000000000000005" // in Table
	category     = "900000000000000006" // the parent of both channels
	testPatience = time.Minute
)

// Options says how Discord and the application are set up.
type Options struct {
	Deadline       time.Duration // for a first response: 3 s
	Heartbeat      time.Duration // 41.25 s
	Shards         int           // 1
	Identifies     int           // left of the day's 1,000: all
	Locale         string        // the server's: en-US
	MessageContent bool          // the privileged intent is switched on
	NoUserInstall  bool
}

// Server is the stand-in. Its methods that wait must be called from the test's goroutine.
type Server struct {
	URL   string // the REST address, before the version
	Token string

	t       testing.TB
	options Options
	host    string

	mu        sync.Mutex
	changed   *sync.Cond
	lastID    int64
	commands  []Command
	exchanges map[string]*Exchange // by interaction token, or by the ID of a plain message
	faults    []Fault
	limited   map[string]time.Time // routes that were told to wait
	owed      map[string][]byte    // by path, the replies that met a passing fault
	hits      map[string]int
	gateway   gateway
	// expected collects the violations that a test provokes on purpose.
	expected *[]string
	ended    bool
}

// Start runs a server until the test ends.
func Start(t testing.TB, options Options) *Server {
	options.Deadline = cmp.Or(options.Deadline, 3*time.Second)
	options.Heartbeat = cmp.Or(options.Heartbeat, 41250*time.Millisecond)
	options.Shards = cmp.Or(options.Shards, 1)
	options.Identifies = cmp.Or(options.Identifies, 1000)
	options.Locale = cmp.Or(options.Locale, "en-US")
	s := &Server{
		Token: rand.Text(), t: t, options: options, lastID: 910000000000000000,
		exchanges: map[string]*Exchange{}, limited: map[string]time.Time{}, owed: map[string][]byte{}, hits: map[string]int{},
		gateway: gateway{sockets: map[*socket]bool{}, sessions: map[string]*session{}, current: map[int]*session{}},
	}
	s.changed = sync.NewCond(&s.mu)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /socket/", s.serveSocket)
	s.route(mux)
	listener := httptest.NewUnstartedServer(mux)
	s.host = listener.Listener.Addr().String()
	s.URL = "http://" + s.host + "/api"
	listener.Start()
	t.Cleanup(func() {
		s.locked(func() { s.ended = true })
		s.Drop()
		listener.Close()
	})
	return s
}

// locked makes a change and wakes whoever is waiting for one.
func (s *Server) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.changed.Broadcast()
}

// await waits until done, which runs under the lock, holds.
func (s *Server) await(what string, done func() bool) {
	s.t.Helper()
	late := false
	timer := time.AfterFunc(testPatience, func() { s.locked(func() { late = true }) })
	defer timer.Stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	for !done() {
		if late {
			s.t.Fatalf("still waiting for %s", what)
		}
		s.changed.Wait()
	}
}

func (s *Server) violation(format string, args ...any) {
	switch text := fmt.Sprintf(format, args...); {
	case s.expected != nil:
		*s.expected = append(*s.expected, text)
	case !s.ended:
		s.t.Errorf("Discord would object: %s", text)
	}
}

// Provoke runs a part of a test that breaks the rules on purpose, and returns the objections.
func (s *Server) Provoke(part func()) (violations []string) {
	s.locked(func() { s.expected = &violations })
	defer s.locked(func() { s.expected = nil })
	part()
	return violations
}

func (s *Server) newID() string {
	s.lastID++
	return strconv.FormatInt(s.lastID, 10)
}

// object is JSON on its way to the bot.
type object = map[string]any
