package bot

import (
	"path/filepath"
	"testing"

	"saikoro/bot/internal/chat"
	fake "saikoro/bot/internal/fakediscord"
)

// BenchmarkReply times a request from its text to its finished reply, with the store's reads and any chart.
func BenchmarkReply(b *testing.B) {
	for _, c := range []struct {
		name, command, dice string
		kind                chat.Kind
		cached              bool
	}{
		{"roll 2d6+3", "roll", "2d6+3>=7", chat.Slash, true},
		{"roll 5DM", "roll", "5DM<=9", chat.Slash, true},
		{"roll 100 times 300d20", "roll", "x100 300d20", chat.Slash, true},
		{"suggestions", "roll", "2d6+3>=7", chat.Autocomplete, true},
		{"odds 5DM", "odds", "5DM<=9", chat.Slash, false},
		{"odds 6d6!", "odds", "6d6!", chat.Slash, false},
		{"odds 1000d6", "odds", "1000d6", chat.Slash, false},
		{"odds 1000d6 again", "odds", "1000d6", chat.Slash, true},
	} {
		b.Run(c.name, func(b *testing.B) {
			config := Config{StorePath: filepath.Join(b.TempDir(), "saikoro.db"), RequestBurst: 100_000_000}
			if !c.cached {
				config.CacheBytes = 1
			}
			bot, err := New(config)
			if err != nil {
				b.Fatal(err)
			}
			defer bot.Close()
			handler := bot.handler(false)
			request := chat.Request{
				Kind: c.kind, Name: c.command, Values: map[string]string{"dice": c.dice}, Focus: "dice", User: "1", Server: "2", Channel: "3",
			}
			ask := func() {
				response := handler.Handle(b.Context(), request)
				if response.Later != nil {
					response.Replies = response.Later(b.Context())
				}
				if len(response.Choices) == 0 && response.Replies[0].Private {
					b.Fatalf("refused: %+v", response.Replies[0])
				}
			}
			ask()
			b.ReportAllocs()
			for b.Loop() {
				ask()
			}
		})
	}
}

// BenchmarkRoundTrip times a roll from the gateway's event to the REST callback, the fake's own work included.
func BenchmarkRoundTrip(b *testing.B) {
	g := newGame(b, fake.Options{})
	g.config.Logger = nil
	g.start()
	for b.Loop() {
		x := g.roll(alice, "2d6+3>=7")
		g.public(x)
		x.Forget()
	}
}
