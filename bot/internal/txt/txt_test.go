package txt

import (
	"slices"
	"testing"
)

func TestLinesLeavesOutWhatIsEmptyAndKeepsItsArgument(t *testing.T) {
	parts := []string{"", "a", "", "b"}
	if got := Lines(parts...); got != "a\nb" || parts[0] != "" {
		t.Errorf("got %q, leaving %q", got, parts)
	}
}

func TestSplitLines(t *testing.T) {
	if got := SplitLines("a\r\nb\rc\n"); !slices.Equal(got, []string{"a", "b", "c", ""}) {
		t.Errorf("got %q", got)
	}
}

func TestFold(t *testing.T) {
	if got := Fold("　２Ｄ６ ﾏｸﾛ "); got != "2d6 マクロ" || Len(got) != 7 {
		t.Errorf("got %q", got)
	}
}
