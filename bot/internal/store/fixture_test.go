package store

import (
	"os"
	"testing"
)

// testdata/format1.db was written by the first release. Never write it again: every later release must read it whole.
func TestFirstFormat(t *testing.T) {
	data, err := os.ReadFile("testdata/format1.db")
	check(t, err)
	path, ctx := tempPath(t), t.Context()
	check(t, os.WriteFile(path, data, 0o600))
	var c clock
	s := open(t, path, Options{Now: c.now})

	const player = "1100000000000000001"
	note := func(kind Kind, text, key string) Note {
		return Note{Kind: kind, Text: text, Written: c.now(), key: key, player: player}
	}
	notes := []Note{
		note(PublicButton, `roll||1d20+5`, "wGSbxdW6KW07tTCvMtOr"),
		note(PrivateButton, `roll|secret=true|2d6 +`, "advdK3oME7Vg50GEBAO7"),
		note(Suggestion, `4d6kh3`, "FpeVZcoXHW-ZvHTvKbaf"),
		note(Secret, `[{"Title":"7","Description":"2d6"}]`, "PekCEq5ZGp6fm6uvep_F"),
		note(recent, `5DM<=9`, "aJvB8weRbDErSerd6SZd"),
		note(recent, `2d6`, "Sc8h9PDAM84d-XlEs4VV"),
	}
	gives(t, Export{
		Player:  player,
		Macros:  []Macro{macro("STR", "12"), {"twice", "twice", "def twice(x) = 2*x;", true}, macro("攻撃", "2d6+str")},
		Palette: []string{"CC<=65 目星", "{攻撃} ダメージ"},
		Notes:   notes,
	})(s.Export(ctx, player))
	for _, n := range notes {
		gives(t, n.Text)(s.Kept(ctx, n.Kind, player, n.key))
	}
	gives(t, []string{"5DM<=9", "2d6"})(s.Recents(ctx, player))
	gives(t, []Macro{macro("fumble", "1d10")})(s.Macros(ctx, Server("1000000000000000002")))
	gives(t, Channel{"Cthulhu", true})(s.Channel(ctx, "1000000000000000003", ""))
	gives(t, Channel{"Cthulhu", false})(s.Channel(ctx, "1000000000000000005", "1000000000000000003"))
	check(t, s.SaveMacro(ctx, Player(player), macro("new", "1")))
}
