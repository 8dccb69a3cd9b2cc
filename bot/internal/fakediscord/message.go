package fakediscord

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const ephemeralFlag = 64

// Message is one of the bot's, as it now stands.
type Message struct {
	Content string            `json:"content"`
	Embeds  []Embed           `json:"embeds"`
	Rows    []Row             `json:"components"`
	Private bool              `json:"-"`
	Files   map[string][]byte `json:"-"`

	loading bool // a deferral's placeholder
}

// Embed is a card in a message.
type Embed struct {
	Title, Description string
	Color              int
	Fields             []struct{ Name, Value string }
	Footer             struct{ Text string }
	Image              struct{ URL string }
}

// Row is an action row.
type Row struct {
	Type       int       `json:"type"`
	Components []Control `json:"components"`
}

// Control is a button or a text input.
type Control struct {
	Type        int    `json:"type"`
	Style       int    `json:"style"`
	ID          string `json:"custom_id"`
	Label       string `json:"label"`
	Value       string `json:"value,omitempty"`
	Placeholder string `json:"placeholder,omitempty"`
	Required    bool   `json:"required,omitempty"`
}

// Modal is a form that the bot has opened.
type Modal struct {
	ID    string `json:"custom_id"`
	Title string
	Rows  []Row `json:"components"`
}

// Choice is a suggestion of autocomplete, or one of an option's fixed values.
type Choice struct {
	Name, Value string
	Localised   map[string]string `json:"name_localizations"`
}

// Text is all that a player can read in the message, its buttons aside.
func (m Message) Text() string {
	texts := []string{m.Content}
	for _, embed := range m.Embeds {
		texts = append(texts, embed.texts()...)
	}
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
}

// Buttons lists the message's buttons in order.
func (m Message) Buttons() []Control { return controls(m.Rows) }

// Inputs lists the form's text inputs in order.
func (m Modal) Inputs() []Control { return controls(m.Rows) }

func controls(rows []Row) (all []Control) {
	for _, row := range rows {
		all = append(all, row.Components...)
	}
	return all
}

func (e Embed) texts() []string {
	texts := []string{e.Title, e.Description}
	for _, field := range e.Fields {
		texts = append(texts, field.Name, field.Value)
	}
	return append(texts, e.Footer.Text)
}

// audit collects the limits that one body breaks.
type audit []error

func (a *audit) require(holds bool, format string, args ...any) {
	if !holds {
		*a = append(*a, fmt.Errorf(format, args...))
	}
}

func (a *audit) count(what string, n, least, most int) {
	a.require(least <= n && n <= most, "%s: %d is not within %d to %d", what, n, least, most)
}

func (a *audit) length(what, text string, least, most int) {
	a.count(what, utf8.RuneCountInString(text), least, most)
	a.require(least == 0 || strings.TrimSpace(text) != "", "%s is blank", what)
}

func (a *audit) distinct(what string, names []string) {
	a.require(len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names), "%s repeat: %q", what, names)
}

func (a *audit) err() error { return errors.Join(*a...) }

func (a *audit) message(m Message) {
	a.require(strings.TrimSpace(m.Text()) != "" || len(m.Files) > 0, "the message is empty")
	a.length("content", m.Content, 0, 2000)
	a.count("embeds", len(m.Embeds), 0, 10)
	var all string
	for _, embed := range m.Embeds {
		a.embed(embed, m.Files)
		all += strings.Join(embed.texts(), "")
	}
	a.length("all embeds", all, 0, 6000)
	a.count("files", len(m.Files), 0, 10)
	for name, data := range m.Files {
		a.count("bytes of "+name, len(data), 1, 10<<20)
	}
	a.rows(m.Rows, 0, 5)
	for _, button := range m.Buttons() {
		a.require(button.Type == 2 && button.Style >= 1 && button.Style <= 4, "%+v is no button", button)
		a.length("button label", button.Label, 1, 80)
	}
}

func (a *audit) embed(e Embed, files map[string][]byte) {
	a.require(strings.Join(e.texts(), "")+e.Image.URL != "", "an embed is empty")
	a.length("title", e.Title, 0, 256)
	a.length("description", e.Description, 0, 4096)
	a.length("footer", e.Footer.Text, 0, 2048)
	a.count("colour", e.Color, 0, 0xffffff)
	a.count("fields", len(e.Fields), 0, 25)
	for _, field := range e.Fields {
		a.length("field name", field.Name, 1, 256)
		a.length("field value", field.Value, 1, 1024)
	}
	name, attached := strings.CutPrefix(e.Image.URL, "attachment://")
	a.require(e.Image.URL == "" || attached && files[name] != nil, "the image %s was not uploaded", name)
}

func (a *audit) rows(rows []Row, fewest, width int) {
	a.count("rows", len(rows), fewest, 5)
	for _, row := range rows {
		a.require(row.Type == 1, "a component of type %d is no action row", row.Type)
		a.count("components in a row", len(row.Components), 1, width)
	}
	var ids []string
	for _, control := range controls(rows) {
		a.length("custom_id", control.ID, 1, 100)
		ids = append(ids, control.ID)
	}
	a.distinct("custom_ids", ids)
}

func (a *audit) modal(m Modal) {
	a.length("modal custom_id", m.ID, 1, 100)
	a.length("modal title", m.Title, 1, 45)
	a.rows(m.Rows, 1, 1)
	for _, input := range m.Inputs() {
		a.require(input.Type == 4 && (input.Style == 2 || input.Style == 1 && !strings.Contains(input.Value, "\n")), "%+v is no text input", input)
		a.length("input label", input.Label, 1, 45)
		a.length("placeholder", input.Placeholder, 0, 100)
		a.length("input text", input.Value, 0, 4000)
	}
}

func (a *audit) choices(choices []Choice) {
	a.count("choices", len(choices), 0, 25)
	for _, choice := range choices {
		a.length("choice name", choice.Name, 1, 100)
		a.length("choice value", choice.Value, 1, 100)
		for _, name := range choice.Localised {
			a.length("localised choice name", name, 1, 100)
		}
	}
}
