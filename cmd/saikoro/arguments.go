package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"
	"golang.org/x/text/width"
)

// shield goes before an operand such as -1d6+3, so that kong does not take it for flags.
// No argument of a process can hold it.
const shield = "\x00"

// shieldOperands marks each argument that begins with one hyphen and is neither -h nor a flag's value.
func shieldOperands(root *kong.Node, args []string) []string {
	takesValue := map[string]bool{}
	for _, node := range append([]*kong.Node{root}, root.Children...) {
		for _, flag := range node.Flags {
			takesValue["--"+flag.Name] = !flag.IsBool()
		}
	}
	args = slices.Clone(args)
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case takesValue[arg]:
			i++
		case i > 0 && strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && arg != "-h":
			args[i] = shield + arg
		}
	}
	return args
}

// operands are a command's positional arguments.
type operands []string

// text joins them, so that saikoro roll 2d6 + 3 needs no quotes.
func (o operands) text() string { return strings.ReplaceAll(strings.Join(o, " "), shield, "") }

// wholeNumbers reads decimal numbers between commas or blanks, full-width ones too.
func wholeNumbers[T int | int64](text string) ([]T, error) {
	words := strings.FieldsFunc(width.Fold.String(text), func(r rune) bool {
		return r == ',' || r == '、' || unicode.IsSpace(r)
	})
	numbers := make([]T, len(words))
	for i, word := range words {
		n, err := strconv.ParseInt(word, 10, 64)
		if numbers[i] = T(n); err != nil || int64(numbers[i]) != n {
			return nil, badInput{fmt.Errorf("%q is not a whole number, or is too large", word)}
		}
	}
	return numbers, nil
}

// decimal is a flag's whole number. Kong would read 010 as octal.
type decimal uint64

func (d *decimal) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 10, 64)
	if err != nil {
		return fmt.Errorf("%q is not a whole number from 0 to 2^64-1", text)
	}
	*d = decimal(n)
	return nil
}

// language is --lang, or else that of the locale.
func (g *globals) language() string {
	if strings.HasPrefix(cmp.Or(g.Lang, os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")), "ja") {
		return "ja"
	}
	return "en"
}
