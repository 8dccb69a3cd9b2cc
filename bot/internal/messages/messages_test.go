package messages

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"saikoro/bot/internal/chat"
	"saikoro/dicelang"
)

var (
	action      = regexp.MustCompile(`\{\{.*?\}\}`)
	placeholder = regexp.MustCompile(`\.(\w+)`)
)

// catalogue reads every message of a language, by ID.
func catalogue(t *testing.T, lang chat.Lang) map[string]string {
	t.Helper()
	paths, err := fs.Glob(locales, "locales/*."+string(lang)+".toml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files for %s: %v", lang, err)
	}
	all := map[string]string{}
	for _, path := range paths {
		var file map[string]string
		if _, err := toml.DecodeFS(locales, path, &file); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		for id, text := range file {
			if _, twice := all[id]; twice {
				t.Errorf("%s: %s is in another file too", path, id)
			}
			all[id] = text
		}
	}
	return all
}

func placeholders(template string) []string {
	var names []string
	for _, match := range placeholder.FindAllStringSubmatch(strings.Join(action.FindAllString(template, -1), " "), -1) {
		names = append(names, match[1])
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestBothLanguagesHaveTheSameMessages(t *testing.T) {
	en, ja := catalogue(t, chat.English), catalogue(t, chat.Japanese)
	for id := range ja {
		if _, ok := en[id]; !ok {
			t.Errorf("%s has no English", id)
		}
	}
	for id, text := range en {
		if _, ok := ja[id]; !ok {
			t.Errorf("%s has no Japanese", id)
		} else if a, b := placeholders(text), placeholders(ja[id]); !slices.Equal(a, b) {
			t.Errorf("%s takes %v in English and %v in Japanese", id, a, b)
		}
	}
}

func TestEveryMessageCanBeWorded(t *testing.T) {
	for _, lang := range []chat.Lang{chat.English, chat.Japanese} {
		for id, template := range catalogue(t, lang) {
			full := map[string]string{}
			for _, name := range placeholders(template) {
				full[name] = "<" + name + ">"
			}
			if text, ok := Lookup(lang, id, full); !ok || text == "" || strings.Contains(text, "<no value>") {
				t.Errorf("%s in %s: got %q, %t", id, lang, text, ok)
			}
			if text, ok := Lookup(lang, id, nil); !ok || strings.Contains(text, "<no value>") {
				t.Errorf("%s in %s, with no arguments: got %q, %t", id, lang, text, ok)
			}
		}
	}
}

// declaredKinds finds the constants of type Kind or dicelang.Kind in the source under a folder.
func declaredKinds(t *testing.T, folder string) (kinds []string) {
	t.Helper()
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if kind, ok := kindOf(node); ok {
				kinds = append(kinds, kind)
			}
		}
		return nil
	})
	if err != nil || len(kinds) == 0 {
		t.Fatalf("no kinds of refusal in %s: %v", folder, err)
	}
	return kinds
}

func kindOf(node ast.Node) (kind string, ok bool) {
	spec, ok := node.(*ast.ValueSpec)
	if !ok || spec.Type == nil || len(spec.Values) != 1 || !strings.HasSuffix("."+types.ExprString(spec.Type), ".Kind") {
		return "", false
	}
	kind, err := strconv.Unquote(types.ExprString(spec.Values[0]))
	return kind, err == nil
}

func TestRefusalsAndTheirMessagesMatch(t *testing.T) {
	kinds := slices.Concat(declaredKinds(t, "../../../dicelang"), declaredKinds(t, "../../../calc"))
	en := catalogue(t, chat.English)
	for _, kind := range kinds {
		if _, ok := en["error_"+kind]; !ok {
			t.Errorf("the refusal %s has no message", kind)
		}
	}
	for id := range en {
		if kind, ok := strings.CutPrefix(id, "error_"); ok && !slices.Contains(kinds, kind) {
			t.Errorf("nothing refuses with %s", kind)
		}
	}
}

func TestArgumentsAreNotTemplates(t *testing.T) {
	got := Text(chat.Japanese, "refusal_in_macro", "macro", "{{.message}}", "message", "<&>")
	if want := "マクロ {{.message}} の中: <&>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRefusalNamesItsMacro(t *testing.T) {
	got := Refusal(chat.English, &dicelang.Error{Kind: "unheard-of", Args: map[string]string{"macro": "atk"}})
	if want := "In the macro atk: This input cannot be used (unheard-of)."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load(areas[0], chat.Japanese)
	}
}
