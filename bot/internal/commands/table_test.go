package commands

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/limit"
	"saikoro/bot/internal/store"
	"saikoro/bot/internal/terminal"
	"saikoro/bot/internal/txt"
)

// wide is a roll whose result can be told from its input, and is next to never the same twice.
const wide = "1d1000000*1000000+1d1000000+7000000000000"

var wideResult = regexp.MustCompile(`\b[78][0-9]{12}\b`)

// table is a handler on a store of its own.
type table struct {
	t       testing.TB
	config  Config
	options store.Options
	path    string
	handler *Handler
	hurried bool // keeps the limits that go by the clock, for a test of those on a clock of its own
}

func (tb *table) context() context.Context {
	if tb.hurried {
		return tb.t.Context()
	}
	return limit.Unhurried(tb.t.Context())
}

func newTable(t testing.TB, config Config) *table { return newTableWith(t, config, store.Options{}) }

func newTableWith(t testing.TB, config Config, options store.Options) *table {
	return newTableAt(t, filepath.Join(t.TempDir(), "saikoro.db"), config, options)
}

func newTableAt(t testing.TB, location string, config Config, options store.Options) *table {
	if config.Burst == 0 {
		config.Burst = 1 << 20
	}
	tb := &table{t: t, config: config, options: options, path: location}
	tb.start()
	t.Cleanup(tb.stop)
	return tb
}

func (tb *table) start() {
	var err error
	if tb.config.Store, err = store.Open(tb.path, tb.options); err != nil {
		tb.t.Fatal(err)
	}
	tb.handler = New(tb.config)
}

func (tb *table) stop() {
	if err := tb.config.Store.Close(); err != nil {
		tb.t.Error(err)
	}
}

func (tb *table) restart() {
	tb.stop()
	tb.start()
}

// player makes requests. Its fields may be changed to put it elsewhere.
type player struct {
	*table
	chat.Request
}

func (tb *table) player(name string) player {
	return player{tb, chat.Request{
		User: "id-" + name, UserName: name, Server: "server", Channel: "channel",
		UserLang: chat.English, ServerLang: chat.English,
	}}
}

func (tb *table) manager(name string) player {
	p := tb.player(name)
	p.ManagesServer = true
	return p
}

// begin makes a request, with its values given as name, value, name, value, and leaves Later undone.
func (p player) begin(kind chat.Kind, name string, values ...string) chat.Response {
	request := p.Request
	request.ID = cmp.Or(request.ID, rand.Text())
	request.Kind, request.Name, request.Values = kind, name, map[string]string{}
	for i := 0; i < len(values); i += 2 {
		request.Values[values[i]] = values[i+1]
	}
	return p.handler.Handle(p.context(), request)
}

func (p player) do(kind chat.Kind, name string, values ...string) outcome {
	p.t.Helper()
	o := outcome{p.t, p.begin(kind, name, values...)}
	if o.Later != nil {
		if o.Replies = o.Later(p.context()); o.LaterPrivate && !o.Replies[0].Private {
			p.t.Error("a public reply cannot follow a private deferral")
		}
	}
	o.checkLimits()
	return o
}

func (p player) slash(path string, values ...string) outcome {
	p.t.Helper()
	return p.do(chat.Slash, path, values...)
}

func (p player) roll(dice string) outcome { p.t.Helper(); return p.slash("roll", "dice", dice) }

func (p player) set(name, value string, more ...string) outcome {
	p.t.Helper()
	return p.slash("macro set", append([]string{"name", name, "value", value}, more...)...)
}

func (p player) write(text string) outcome { p.t.Helper(); return p.do(chat.Message, "", "text", text) }

func (p player) press(under outcome, label string) outcome {
	p.t.Helper()
	for _, reply := range under.Replies {
		for _, button := range reply.Buttons {
			if button.Label == label {
				return p.do(chat.Press, button.ID)
			}
		}
	}
	p.t.Fatalf("no button %q under:\n%s", label, under.text())
	return outcome{}
}

func (p player) submit(form outcome, text string) outcome {
	p.t.Helper()
	if form.Modal == nil {
		p.t.Fatalf("no form, but:\n%s", form.text())
	}
	return p.do(chat.Submit, form.Modal.ID, form.Modal.Inputs[0].Name, text)
}

func (p player) typing(path, option, text string) []chat.Choice {
	p.t.Helper()
	p.Focus = option
	return p.do(chat.Autocomplete, path, option, text).Choices
}

// outcome is a response with its Later done.
type outcome struct {
	t testing.TB
	chat.Response
}

func (o outcome) text() string {
	var text strings.Builder
	for _, reply := range o.Replies {
		text.WriteString(terminal.Render(reply))
	}
	return text.String()
}

// only is the replies that are private, or the ones that are not.
func (o outcome) only(private bool) outcome {
	kept := outcome{t: o.t}
	for _, reply := range o.Replies {
		if reply.Private == private {
			kept.Replies = append(kept.Replies, reply)
		}
	}
	return kept
}

func (o outcome) public(wanted ...string) outcome  { o.t.Helper(); return o.all(false).shows(wanted...) }
func (o outcome) private(wanted ...string) outcome { o.t.Helper(); return o.all(true).shows(wanted...) }

func (o outcome) all(private bool) outcome {
	o.t.Helper()
	if len(o.Replies) == 0 || len(o.only(private).Replies) != len(o.Replies) {
		o.t.Errorf("want replies, all with Private = %v, got %d:\n%s", private, len(o.Replies), o.text())
	}
	return o
}

func (o outcome) shows(wanted ...string) outcome {
	o.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(o.text(), want) && !strings.Contains(strings.ReplaceAll(o.text(), ",", ""), want) {
			o.t.Errorf("want %q in:\n%s", want, o.text())
		}
	}
	return o
}

// randomID matches the ID of a secret, a character or the like, which may hold any short number by chance.
var randomID = regexp.MustCompile(`:[\w-]{20}["| ]|\b[A-Z2-7]{12}\b`)

// hides looks at all that is sent, the IDs of buttons too.
func (o outcome) hides(secrets ...string) outcome {
	o.t.Helper()
	sent, err := json.Marshal(o.Replies)
	if err != nil {
		o.t.Fatal(err)
	}
	for _, secret := range secrets {
		if strings.Contains(strings.ReplaceAll(randomID.ReplaceAllString(string(sent), " ")+o.text(), ",", ""), secret) {
			o.t.Errorf("%q shows in:\n%s", secret, sent)
		}
	}
	return o
}

// result is what a roll of wide came to.
func (o outcome) result() string {
	o.t.Helper()
	for _, number := range wideResult.FindAllString(strings.ReplaceAll(o.text(), ",", ""), -1) {
		if !strings.Contains(wide, number) {
			return number
		}
	}
	o.t.Fatalf("no result in:\n%s", o.text())
	return ""
}

var unworded = regexp.MustCompile(`cmd_[a-z]|<no value>`)

// checkLimits holds every response of every test to Discord's limits.
func (o outcome) checkLimits() {
	o.t.Helper()
	sized := func(what, text string, least, most int) int {
		o.t.Helper()
		if n := txt.Len(text); n < least || n > most || unworded.MatchString(text) {
			o.t.Errorf("%s, of length %d: %q", what, n, text)
		}
		return txt.Len(text)
	}
	for _, reply := range o.Replies {
		sized("content", reply.Content, 0, 2000)
		total := 0
		for _, embed := range reply.Embeds {
			total += sized("title", embed.Title, 0, 256) + sized("description", embed.Description, 0, 4096) + txt.Len(embed.Footer)
		}
		ids := map[string]bool{}
		for _, button := range reply.Buttons {
			sized("button ID", button.ID, 1, 100)
			sized("button label", button.Label, 1, 80)
			ids[button.ID] = true
		}
		if total == 0 || total > 6000 || len(ids) != len(reply.Buttons) || len(ids) > 25 {
			o.t.Errorf("embeds of length %d, with the buttons %v", total, reply.Buttons)
		}
	}
	if len(o.Choices) > 25 {
		o.t.Errorf("%d choices", len(o.Choices))
	}
	for _, choice := range o.Choices {
		sized("choice name", choice.Name, 1, 100)
		sized("choice value", choice.Value, 1, 100)
	}
	if o.Modal != nil {
		sized("form ID", o.Modal.ID, 1, chat.MaxModalID)
		sized("form title", o.Modal.Title, 1, 45)
		for _, input := range o.Modal.Inputs {
			sized("input label", input.Label, 1, 45)
			sized("placeholder", input.Placeholder, 0, 100)
			sized("input", input.Value, 0, 4000)
		}
	}
}
