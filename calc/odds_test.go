package calc_test

import (
	"testing"

	"saikoro/calc"
)

func compile(t testing.TB, text string) *calc.Program {
	t.Helper()
	p, err := calc.Compile(text, calc.Options{})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return p
}
