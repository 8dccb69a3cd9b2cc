package commands

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/store"
)

// export hands a player all that is stored about them, or with the server option the server's macros.
func (c call) export(context.Context) chat.Response {
	if c.flag("server") && c.Server == "" {
		return c.refuse(problem("cmd_needs_server"))
	}
	return c.later(true, func(ctx context.Context) ([]chat.Reply, error) {
		if c.flag("server") {
			macros, err := c.store.Macros(ctx, store.Server(c.Server))
			if err != nil {
				return nil, err
			}
			return attachJSON(c.say("cmd_export_server"), "saikoro-server-macros.json", append([]store.Macro{}, macros...))
		}
		export, err := c.store.Export(ctx, c.User)
		if err != nil {
			return nil, err
		}
		return attachJSON(c.say("cmd_export_yours"), "saikoro-export.json", export)
	})
}

func attachJSON[T store.Export | []store.Macro](text, name string, data T) ([]chat.Reply, error) {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false) // so that CC<=50 reads as it was typed
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(data); err != nil {
		return nil, err
	}
	r := card("", text)
	var err error
	r.Files, err = attachable(name, file.Bytes())
	return []chat.Reply{r}, err
}

// attachable packs a file that is too large for Discord, as a long history of long rolls can be.
func attachable(name string, data []byte) ([]chat.File, error) {
	const maxFile = 8 << 20
	if len(data) <= maxFile {
		return []chat.File{{Name: name, Data: data}}, nil
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write(data)
	err = errors.Join(err, packer.Close())
	return []chat.File{{Name: name + ".gz", Data: packed.Bytes()}}, err
}

func (c call) offerToForget(context.Context) chat.Response {
	r := card("", c.say("cmd_forget_sure"))
	r.Buttons = []chat.Button{{ID: forgetAction + inlineMark + c.User, Label: c.say("cmd_button_forget")}}
	return respond(r)
}

// forget deletes all that is stored about the player, if it was they who were asked.
func (c call) forget(asked string) chat.Response {
	if asked != c.User {
		return c.refuse(problem("cmd_button_gone"))
	}
	return c.later(true, func(ctx context.Context) ([]chat.Reply, error) {
		return []chat.Reply{card("", c.say("cmd_forget_done"))}, c.store.Forget(ctx, c.User)
	})
}
