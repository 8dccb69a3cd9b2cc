package fakediscord

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"
)

// The types of interaction.
const (
	commandInteraction      = 2
	buttonInteraction       = 3
	autocompleteInteraction = 4
	modalInteraction        = 5
)

// maxFollowUps is what a command gets where a player has carried the bot.
const maxFollowUps = 5

// Exchange is one thing that a player did, and what the bot has answered.
type Exchange struct {
	Token string // the interaction's, or a plain message's ID

	server  *Server
	label   string
	id      string
	kind    int
	channel string
	sent    time.Time

	acknowledged, deferred bool
	latency                time.Duration
	messages               []Message
	nonces                 []string
	modal                  *Modal
	choices                *[]Choice
}

// Messages waits until the bot has written at least n, no placeholder among them, and returns them all.
func (x *Exchange) Messages(n int) (messages []Message) {
	x.server.t.Helper()
	x.server.await(fmt.Sprintf("%d messages for %s", n, x.label), func() bool {
		messages = slices.Clone(x.messages)
		return len(messages) >= n && !x.loading()
	})
	return messages
}

// Reply waits for the first message.
func (x *Exchange) Reply() Message {
	x.server.t.Helper()
	return x.Messages(1)[0]
}

// Deferred waits for the first response, and reports whether it was a deferral.
func (x *Exchange) Deferred() bool {
	x.server.t.Helper()
	x.awaitResponse()
	return x.deferred
}

// Modal waits for the first response, which must be a form.
func (x *Exchange) Modal() Modal {
	x.server.t.Helper()
	if x.awaitResponse(); x.modal == nil {
		x.server.t.Fatalf("%s opened no modal, but said: %s", x.label, x.Reply().Text())
	}
	return *x.modal
}

// Choices waits for autocomplete's suggestions.
func (x *Exchange) Choices() []Choice {
	x.server.t.Helper()
	x.awaitResponse()
	return *x.choices
}

// Latency waits for the first response, and says how long after the player's act it came.
func (x *Exchange) Latency() time.Duration {
	x.server.t.Helper()
	x.awaitResponse()
	return x.latency
}

// Replied reports, without waiting, whether Reply would return at once.
func (x *Exchange) Replied() bool {
	x.server.mu.Lock()
	defer x.server.mu.Unlock()
	return len(x.messages) > 0 && !x.loading()
}

// Forget frees the server's record of the exchange, for a test that measures memory.
func (x *Exchange) Forget() { x.server.locked(func() { delete(x.server.exchanges, x.Token) }) }

func (x *Exchange) awaitResponse() {
	x.server.t.Helper()
	x.server.await("a response to "+x.label, func() bool { return x.acknowledged })
}

func (x *Exchange) loading() bool { return len(x.messages) > 0 && x.messages[0].loading }

// draft is a message as the bot sends it.
type draft struct {
	Message
	Flags           int
	AllowedMentions struct {
		Parse        *[]string
		Users, Roles []string
		RepliedUser  bool `json:"replied_user"`
	} `json:"allowed_mentions"`
	Attachments *[]struct{ ID int }
	Reference   struct {
		MessageID string `json:"message_id"`
	} `json:"message_reference"`
	Nonce        string
	EnforceNonce bool `json:"enforce_nonce"`
}

// readDraft checks a message. An edit keeps the files that the message had, unless it lists its attachments.
func readDraft(payload []byte, uploads []upload, had map[string][]byte) (d draft, err error) {
	if err := json.Unmarshal(payload, &d); err != nil {
		return d, err
	}
	var a audit
	d.Private, d.Files = d.Flags&ephemeralFlag != 0, map[string][]byte{}
	if d.Attachments == nil {
		maps.Copy(d.Files, had)
	} else {
		a.count("attachments", len(*d.Attachments), len(uploads), len(uploads))
		for i, attachment := range *d.Attachments {
			a.require(attachment.ID == i, "attachment %d has the ID %d", i, attachment.ID)
		}
	}
	for _, file := range uploads {
		a.require(d.Files[file.name] == nil, "%s is attached twice", file.name)
		d.Files[file.name] = file.data
	}
	m := d.AllowedMentions
	a.require(m.Parse != nil && len(*m.Parse)+len(m.Users)+len(m.Roles) == 0 && !m.RepliedUser, "allowed_mentions lets it ping")
	a.length("nonce", d.Nonce, 0, 25)
	a.message(d.Message)
	return d, a.err()
}

func (s *Server) callback(r request) (any, error) {
	x := s.exchanges[r.PathValue("token")]
	switch {
	case x == nil || x.id != r.PathValue("id"):
		return nil, errors.New("unknown interaction")
	case x.acknowledged:
		return nil, refuse(http.StatusBadRequest, 40060, "Interaction has already been acknowledged.")
	case time.Since(x.sent) > s.options.Deadline:
		return nil, fmt.Errorf("the first response to %s came after %v", x.label, time.Since(x.sent))
	}
	var response struct {
		Type int
		Data json.RawMessage
	}
	err := json.Unmarshal(r.payload, &response)
	if err == nil {
		err = x.respond(response.Type, response.Data, r.uploads)
	}
	x.acknowledged, x.latency = err == nil, time.Since(x.sent)
	return nil, err
}

func (x *Exchange) respond(kind int, data []byte, uploads []upload) error {
	const message, deferral, suggestions, modal = 4, 5, 8, 9
	var a audit
	var body struct {
		Modal
		Flags   int
		Choices *[]Choice
	}
	if err := json.Unmarshal(data, &body); err != nil {
		return err
	}
	switch typing := x.kind == autocompleteInteraction; {
	case kind == message && !typing:
		return x.post(data, uploads)
	case kind == deferral && !typing && body.Flags&^ephemeralFlag == 0:
		x.deferred, x.messages = true, []Message{{Private: body.Flags != 0, loading: true}}
	case kind == suggestions && typing && body.Choices != nil:
		if a.choices(*body.Choices); a == nil {
			x.choices = body.Choices
		}
	case kind == modal && !typing && x.kind != modalInteraction:
		if a.modal(body.Modal); a == nil {
			x.modal = &body.Modal
		}
	default:
		return fmt.Errorf("%s cannot be answered with type %d and %s", x.label, kind, data)
	}
	return a.err()
}

func (x *Exchange) post(payload []byte, uploads []upload) error {
	d, err := readDraft(payload, uploads, nil)
	if err == nil {
		x.messages = append(x.messages, d.Message)
	}
	return err
}

func (s *Server) editOriginal(r request) (any, error) {
	x := s.exchanges[r.PathValue("token")]
	if x == nil || len(x.messages) == 0 {
		return nil, errors.New("there is no message to edit")
	}
	original := &x.messages[0]
	d, err := readDraft(r.payload, r.uploads, original.Files)
	if err != nil {
		return nil, err
	}
	if d.Private && !original.Private {
		return nil, errors.New("a private message has gone into a public placeholder")
	}
	d.Private = original.Private
	*original = d.Message
	return object{"id": x.id}, nil
}

func (s *Server) followUp(r request) (any, error) {
	switch x := s.exchanges[r.PathValue("token")]; {
	case x == nil || !x.acknowledged:
		return nil, errors.New("a follow-up came before the first response")
	case x.loading():
		return s.editOriginal(r)
	case len(x.messages) > maxFollowUps:
		return nil, errors.New("too many follow-ups")
	default:
		return object{"id": s.newID()}, x.post(r.payload, r.uploads)
	}
}

func (s *Server) postMessage(r request) (any, error) {
	d, err := readDraft(r.payload, r.uploads, nil)
	switch x := s.exchanges[d.Reference.MessageID]; {
	case err != nil:
		return nil, err
	case x == nil || x.channel != r.PathValue("id"):
		return nil, errors.New("the message replies to none in its channel")
	case d.Private:
		return nil, errors.New("a private message was posted in a channel")
	case !d.EnforceNonce || !slices.Contains(x.nonces, d.Nonce):
		x.messages, x.nonces = append(x.messages, d.Message), append(x.nonces, d.Nonce)
	}
	return object{"id": s.newID()}, nil
}
