package bot

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestTheConsoleKeepsMacrosBetweenRuns(t *testing.T) {
	config := Config{StorePath: filepath.Join(t.TempDir(), "saikoro.db")}
	var out strings.Builder
	for _, line := range []string{"/macro set stab 1d1+7300", "stab"} {
		b, err := New(config)
		if err != nil {
			t.Fatal(err)
		}
		if err := b.Console(t.Context(), ConsoleOptions{In: strings.NewReader(line), Out: &out}); err != nil {
			t.Error(err)
		}
		if err := b.Close(); err != nil {
			t.Error(err)
		}
	}
	if !strings.Contains(unmarked(out.String()), "7301") {
		t.Error(out.String())
	}
}
