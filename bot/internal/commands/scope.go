package commands

import (
	"context"
	"errors"
	"slices"

	"saikoro/bot/internal/store"
	"saikoro/calc"
)

// scope is what gives input its meaning for one player in one channel.
type scope struct {
	channel          store.Channel
	personal, shared []store.Macro
	options          calc.Options
	// err is set when the store could not be read. Dice still roll, with a warning.
	err error
}

func (c call) scope(ctx context.Context) scope {
	var s scope
	var channelErr, personalErr, sharedErr error
	s.channel, channelErr = c.store.Channel(ctx, c.Channel, c.ParentChannel)
	s.personal, personalErr = c.store.Macros(ctx, store.Player(c.User))
	if c.Server != "" {
		s.shared, sharedErr = c.store.Macros(ctx, store.Server(c.Server))
	}
	s.err = errors.Join(channelErr, personalErr, sharedErr)
	s.options = calc.Options{System: s.channel.System, Macros: sources(s.shared, s.personal), Limits: c.config.Limits}
	return s
}

// sources gathers macros by name. A later one wins.
func sources(lists ...[]store.Macro) map[string]string {
	byName := map[string]string{}
	for _, macro := range slices.Concat(lists...) {
		byName[macro.Name] = macro.Source
	}
	return byName
}

func named(macros []store.Macro, name string) (store.Macro, bool) {
	at := slices.IndexFunc(macros, func(m store.Macro) bool { return m.Name == name })
	if at < 0 {
		return store.Macro{}, false
	}
	return macros[at], true
}

// usesPersonal reports whether a program would mean something else to another player.
func (s scope) usesPersonal(p *calc.Program) bool {
	return slices.ContainsFunc(s.personal, func(m store.Macro) bool { return slices.Contains(p.Macros, m.Name) })
}
