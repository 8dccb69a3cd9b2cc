package main

import (
	"os"
	"runtime/debug"
)

// The Go runtime's own variables, when set, come before each of the settings made here.

// limitMemory bounds garbage, which a calculation's budget does not count.
func limitMemory(bytes int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(bytes)
	}
}

// tuneForCalculation suits a process that makes one calculation: under a limit, the collector can run seldom.
func tuneForCalculation(budget int64) {
	limitMemory(budget/2*3 + 64<<20)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}
