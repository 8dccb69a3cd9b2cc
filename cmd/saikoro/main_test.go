package main

import (
	"errors"
	"flag"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"saikoro": main})
}

// TestTranscripts runs the real program. Its environment has no token, so it never connects.
func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0") // or each command waits a second under -race
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is "exits STATUS COMMAND…", which runs a command that must fail with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	failure, failed := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...))
	if !failed || strconv.Itoa(failure.ExitCode()) != args[0] {
		ts.Fatalf("wanted exit status %s, got %v", args[0], failure)
	}
}
