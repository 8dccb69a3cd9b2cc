package console

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mattn/go-runewidth"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/messages"
)

// tick is how often the meter is drawn. Work that is done sooner shows none.
const tick = 400 * time.Millisecond

// meter keeps one line up to date while work goes on, and wipes it afterwards.
type meter struct {
	percent       atomic.Int64 // of the sampling; -1 before it starts
	done, stopped chan struct{}
}

func startMeter(out io.Writer, lang chat.Lang) *meter {
	m := &meter{done: make(chan struct{}), stopped: make(chan struct{})}
	m.percent.Store(-1)
	go m.draw(out, lang)
	return m
}

func (m *meter) advance(done, total int) { m.percent.Store(100 * int64(done) / int64(max(total, 1))) }

func (m *meter) stop() {
	close(m.done)
	<-m.stopped
}

func (m *meter) draw(out io.Writer, lang chat.Lang) {
	defer close(m.stopped)
	start, ticker := time.Now(), time.NewTicker(tick)
	defer ticker.Stop()
	widest := 0
	for {
		select {
		case <-m.done:
			if widest > 0 {
				fmt.Fprint(out, "\r", strings.Repeat(" ", widest+len("^C")), "\r")
			}
			return
		case <-ticker.C:
			line := messages.Text(lang, "console_working", "seconds", strconv.Itoa(int(time.Since(start).Seconds())))
			if percent := m.percent.Load(); percent >= 0 {
				line = messages.Text(lang, "console_sampling", "percent", strconv.FormatInt(percent, 10))
			}
			widest = max(widest, runewidth.StringWidth(line))
			fmt.Fprint(out, "\r", runewidth.FillRight(line, widest))
		}
	}
}
