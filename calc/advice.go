package calc

import (
	"slices"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/exact"
	"saikoro/calc/internal/value"
)

// mostAdvised bounds the options of all the decisions of one answer.
const mostAdvised = 20_000

// advise gives an answer its decisions.
func (p *Program) advise(a *Answer, engine *exact.Engine, cell []value.Value) {
	if !p.Decides {
		return
	}
	advice := engine.Advise(cell, mostAdvised)
	a.MoreDecisions = advice.Partial
	describe := func(name *core.Var, v value.Value) string { return engine.ClassesOf(name).Describe(v) }
	for _, s := range advice.Situations {
		decide := s.Decision.Body.(*core.Decide)
		d := Decision{
			Place: slices.Index(p.core.Functions, s.Decision), Function: decide.Within, Worst: !decide.Best,
			Times: s.Times, Choice: s.Choice, Options: make([]Option, len(s.Options)),
		}
		for i, param := range s.Decision.Params {
			if param.Name != "" {
				known := itemIn(engine.ClassesOf(param), s.Args[i])
				known.Name = param.Name
				d.Known = append(d.Known, known)
			}
		}
		for i, choice := range s.Options {
			mean := s.Means[i]
			d.Options[i] = Option{
				Text:   decide.Describe(choice, describe),
				Mean:   meanFigure(mean.Value, mean.Error, mean.Error > 0 || advice.Unverified),
				Chance: decide.Truths[choice.Alternative],
			}
		}
		a.Decisions = append(a.Decisions, d)
	}
}

// itemIn is itemOf for a value whose numbers stand for ranges. A range has only its text.
func itemIn(classes core.Classes, v value.Value) Item {
	text := classes.Describe(v)
	if classes == nil || text == v.String() {
		return itemOf(v)
	}
	item := Item{Text: text}
	if v.HasItems() {
		item.Items = make([]Item, len(v.Items()))
		for i, inner := range v.Items() {
			item.Items[i] = itemIn(classes, inner)
		}
	}
	return item
}
