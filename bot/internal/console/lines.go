package console

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/peterh/liner"
)

// errAbandoned is Ctrl-C at a prompt.
var errAbandoned = liner.ErrPromptAborted

// lineReader is where lines come from.
type lineReader interface {
	// read returns the next line, without its end. Someone typing starts from the draft.
	read(prompt, draft string) (string, error)
	remember(line string)
	io.Closer
}

// isTerminal reports whether both are the terminal, which is all that liner can use.
func isTerminal(in io.Reader, out io.Writer) bool {
	return in == io.Reader(os.Stdin) && out == io.Writer(os.Stdout) &&
		isatty.IsTerminal(os.Stdin.Fd()) && isatty.IsTerminal(os.Stdout.Fd())
}

// pipe reads lines that nobody is typing.
type pipe struct{ *bufio.Reader }

func newPipe(in io.Reader) pipe { return pipe{bufio.NewReader(in)} }

// maxLine is far past any input that is allowed. A longer line is cut there, and is still refused as too long.
const maxLine = 1 << 20

func (p pipe) read(_, _ string) (string, error) {
	var line []byte
	for more := true; more; {
		var part []byte
		var err error
		if part, more, err = p.ReadLine(); err != nil && len(line) == 0 {
			return "", err
		}
		if len(line) < maxLine {
			line = append(line, part...)
		}
	}
	return strings.TrimPrefix(string(line), "\ufeff"), nil
}

func (pipe) remember(string) {}

func (pipe) Close() error { return nil }

// editor reads from the terminal, with history and completion.
type editor struct {
	state       *liner.State
	historyFile string
}

func newEditor(historyFile string, complete liner.Completer) *editor {
	e := &editor{state: liner.NewLiner(), historyFile: historyFile}
	e.state.SetCtrlCAborts(true)
	e.state.SetMultiLineMode(true)
	e.state.SetTabCompletionStyle(liner.TabPrints)
	e.state.SetCompleter(complete)
	// A history that is missing or cannot be read is an empty one.
	if history, err := os.ReadFile(historyFile); err == nil {
		_, _ = e.state.ReadHistory(bytes.NewReader(history))
	}
	return e
}

func (e *editor) read(prompt, draft string) (string, error) {
	return e.state.PromptWithSuggestion(prompt, draft, -1)
}

func (e *editor) remember(line string) {
	const longest = 4000 // liner stops reading a history at a line longer than its buffer
	if len(line) < longest {
		e.state.AppendHistory(line)
	}
}

func (e *editor) Close() error {
	err := e.state.Close()
	if e.historyFile == "" {
		return err
	}
	var history bytes.Buffer
	_, writeErr := e.state.WriteHistory(&history)
	return errors.Join(err, writeErr,
		os.MkdirAll(filepath.Dir(e.historyFile), 0o700), os.WriteFile(e.historyFile, history.Bytes(), 0o600))
}
