package dicelang_test

import (
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"testing"

	"saikoro/dicelang"
	"saikoro/dicelang/ast"
)

// shape writes a tree without its places and empty fields, so that tests state
// and compare trees without relying on Format.
func shape(node ast.Node) string { return shaper{}.of(reflect.ValueOf(node)) }

type shaper struct{ withoutGroups bool }

func (s shaper) of(v reflect.Value) string {
	switch node := v.Interface().(type) {
	case *ast.Group:
		if s.withoutGroups && !node.Braces {
			return s.of(reflect.ValueOf(node.X))
		}
	case *ast.Number:
		if !node.Decimal {
			return node.Value.RatString()
		}
	case *ast.Name:
		return node.Text
	case *big.Rat:
		return node.RatString()
	case string:
		return "'" + node + "'"
	}
	var parts []string
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		return s.of(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, s.of(v.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name != "Span" && !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0) {
				parts = append(parts, field.Name+":"+s.of(value))
			}
		}
		return v.Type().Name() + "{" + strings.Join(parts, " ") + "}"
	default:
		return fmt.Sprint(v)
	}
}

// visit calls back for each node beneath a value, with the node that holds it.
func visit(v reflect.Value, parent ast.Node, each func(node, parent ast.Node)) {
	switch v.Kind() {
	case reflect.Interface:
		visit(v.Elem(), parent, each)
	case reflect.Slice:
		for i := range v.Len() {
			visit(v.Index(i), parent, each)
		}
	case reflect.Pointer:
		if node, ok := v.Interface().(ast.Node); ok && !v.IsNil() {
			each(node, parent)
			for _, field := range v.Elem().Fields() {
				visit(field, node, each)
			}
		}
	default:
	}
}

func parse(tb testing.TB, input string) *ast.Program {
	tb.Helper()
	program, err := dicelang.Parse(input, dicelang.Options{})
	if err != nil {
		tb.Fatalf("%q: %v", input, err)
	}
	return program
}
