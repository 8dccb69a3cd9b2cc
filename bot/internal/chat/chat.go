// Package chat is what passes between a front end (Discord or the console) and
// the commands: requests one way, replies the other. It has no behaviour.
package chat

import "context"

// Lang is a language of the replies.
type Lang string

// The languages.
const (
	English  Lang = "en"
	Japanese Lang = "ja"
)

// Handler answers players. It is safe for concurrent use.
type Handler interface {
	Commands() []Command
	// Handle returns at once: whatever may be slow is left to Response.Later.
	Handle(ctx context.Context, request Request) Response
	// Failed is the private reply to a request whose handling panicked.
	Failed(request Request) Reply
}

// Text is one text in both languages.
type Text struct{ English, Japanese string }

// Command describes a slash command. It has options or subcommands, not both.
type Command struct {
	Name, Description Text // the English name is the one in requests
	Options           []Option
	Subcommands       []Command
}

// OptionType is the type of an option's value.
type OptionType int

// The option types.
const (
	String OptionType = iota
	Integer
	Boolean
)

// Option describes one option of a command.
type Option struct {
	Name, Description Text
	Type              OptionType
	Required          bool
	Autocomplete      bool
	Choices           []FixedChoice
}

// FixedChoice is one of the only values that an option takes.
type FixedChoice struct {
	Name  Text
	Value string
}

// Kind is what a player did.
type Kind int

// The kinds of request.
const (
	Slash        Kind = iota
	Autocomplete      // is typing in the option Focus
	Press             // pressed a button
	Submit            // sent a modal
	Message           // wrote a plain message, which is Values["text"]
)

// Request is one thing that a player did.
type Request struct {
	Kind Kind
	// Name is the command's path, such as "macro set", or the ID of the button or modal.
	Name string
	// Values are the options or a modal's inputs, by name. A boolean is "true" or "false".
	Values map[string]string
	Focus  string

	User          string
	UserName      string // the player's own text
	Server        string // "" outside a server
	Channel       string
	ParentChannel string // of a thread
	ManagesServer bool

	UserLang, ServerLang Lang // outside a server, ServerLang is UserLang

	// Progress, if set, is told now and then how far sampling has come.
	Progress func(done, total int)
}

// Response answers a request with at most one of Replies, Later, Modal and Choices.
// An empty one is silence for a Message, and no choices for an Autocomplete.
type Response struct {
	// Replies are sent in order: the first response, then follow-ups.
	Replies []Reply
	// Later makes the replies when that may be slow. The front end waits a moment for it, and then defers.
	Later func(ctx context.Context) []Reply
	// LaterPrivate is whether a deferral is private. When a public deferral is followed by a
	// private first reply, Brief takes the placeholder's place and the replies follow it.
	LaterPrivate bool
	Brief        string

	Modal   *Modal
	Choices []Choice
}

// Reply is one message. Its texts are Discord markdown, with users' text already escaped,
// and are within the platform's limits.
type Reply struct {
	Private bool
	Content string
	Embeds  []Embed
	Files   []File
	Buttons []Button
	// Plot is, for a terminal, the distribution that an embed's image shows, drawn as text.
	Plot string
}

// Embed is a card in a reply.
type Embed struct {
	Title       string
	Description string
	Colour      int
	Image       string // the name of one of the reply's files
	Footer      string // plain text, not markdown
}

// File is an attachment.
type File struct {
	Name string
	Data []byte
}

// Button is a button under a reply.
type Button struct {
	ID, Label string
	Primary   bool
}

// Modal is a form.
type Modal struct {
	ID, Title string
	Inputs    []Input
}

// Input is one text box of a modal.
type Input struct {
	Name, Label, Value, Placeholder string
	Multiline, Required             bool
}

// Choice is one suggestion of autocomplete.
type Choice struct{ Name, Value string }
