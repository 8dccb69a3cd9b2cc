package dicelang_test

import (
	"errors"
	"fmt"

	"saikoro/dicelang"
	"saikoro/dicelang/ast"
)

func ExampleParse() {
	program, err := dicelang.Parse("３＋１ＤＭ≦６　観察眼", dicelang.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(dicelang.Format(program), program.Comment)
	// Output: 4DM<=6 観察眼
}

func ExampleError() {
	_, err := dicelang.Parse("4d6r1", dicelang.Options{})
	if refusal, ok := errors.AsType[*dicelang.Error](err); ok {
		fmt.Println(refusal.Kind, "at column", refusal.Span.Start.Column, "- try", refusal.Args["once"])
	}
	// Output: bare-reroll at column 4 - try ro1
}

func ExampleFormat() {
	level := &ast.Name{Text: "level"}
	fmt.Println(dicelang.Format(&ast.Dice{Count: &ast.Binary{Op: ast.Plus, X: level, Y: level}, Die: ast.Fate}))
	// Output: (level+level)dF
}

func ExampleParseName() {
	fmt.Println(dicelang.ParseName("ＤＥＸ"))
	fmt.Println(dicelang.ParseName("d6"))
	// Output:
	// dex <nil>
	//  1:1: name-is-notation name="d6"
}
