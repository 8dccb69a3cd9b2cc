package main

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// progressInterval is also how long work may take before any progress is shown.
const progressInterval = 400 * time.Millisecond

// progress keeps one line of a terminal up to date while work goes on.
type progress struct{ done, total atomic.Int64 }

func (p *progress) sampled(done, total int) {
	p.done.Store(int64(done))
	p.total.Store(int64(total))
}

// show draws until stop is called, which wipes the line.
func (p *progress) show(out io.Writer, interval time.Duration) (stop func()) {
	start, stopped := time.Now(), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for width := 0; ; {
			select {
			case <-ticker.C:
				line := p.line(time.Since(start))
				width = max(width, len(line))
				_, _ = fmt.Fprintf(out, "\r%-*s", width, line) // the answer matters, and this does not
			case <-stopped:
				if width > 0 {
					_, _ = fmt.Fprintf(out, "\r%*s\r", width, "")
				}
				return
			}
		}
	})
	return func() {
		close(stopped)
		drawing.Wait()
	}
}

// line has no words, and so needs no translation.
func (p *progress) line(elapsed time.Duration) string {
	clock := fmt.Sprintf("... %.1f s", elapsed.Seconds())
	if done, total := p.done.Load(), p.total.Load(); done < total {
		return fmt.Sprintf("%s  %d%% (%d/%d)", clock, 100*done/total, done, total)
	}
	return clock
}
