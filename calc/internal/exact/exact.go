// Package exact works out the distributions of a program's views.
//
// This file is the one place that decides how much exactness to give up. A view is first tried
// exactly, and again with a further horizon while that makes more of it exact. If it is too
// large or has no end of states, it is sketched or followed to some depth. What is then still open is the sampler's.
package exact

import (
	"context"
	"errors"
	"math"
	"time"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/chain"
	"saikoro/calc/internal/core"
	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/plan"
	"saikoro/calc/internal/value"
	"saikoro/dicelang"
)

const (
	firstRest  = 1e-15
	maxRetries = 6
	maxExtra   = 200_000
	firstDepth = 32
	maxDepth   = 4096
)

// Engine answers for one program, within one budget. Its views and cells share their work. It serves one goroutine.
type Engine struct {
	source   *core.Program
	planner  *plan.Planner
	budget   *budget.Budget
	deadline time.Time
	memory   float64
	retained float64 // bytes of the views returned

	horizon dist.Horizon
	current *pass
	failed  map[string]error // the memo entries that could not be worked out exactly
	futile  int              // retries that changed nothing
}

// New starts the budget.
func New(ctx context.Context, source *core.Program, allowed time.Duration, memory int64) *Engine {
	return &Engine{
		source: source, planner: plan.New(source), budget: budget.New(ctx, allowed, memory),
		deadline: time.Now().Add(allowed), memory: float64(memory),
		horizon: dist.Horizon{Rest: firstRest}, failed: map[string]error{},
	}
}

func isRefusal(err error) bool {
	_, refusal := errors.AsType[*dicelang.Error](err)
	return refusal
}

// isEndless reports whether a pass failed for want of a limit on its depth.
func isEndless(err error) bool {
	return errors.Is(err, errRunaway) || errors.Is(err, chain.ErrTangled) || fault.Is(err, fault.LongDecimal)
}

// isHard reports whether err only means that there is no exact answer.
func isHard(err error) bool {
	return isEndless(err) || errors.Is(err, budget.ErrSpent) || errors.Is(err, chain.ErrUndecided) || fault.Is(err, fault.SearchLimit)
}

// attempt runs work under a setting, for a share of the time that is left.
func (e *Engine) attempt(s setting, share float64, work func(*pass)) error {
	if e.current == nil || e.current.setting != s {
		e.current = e.newPass(s)
	}
	p, left := e.current, time.Until(e.deadline)
	if left <= 0 {
		return budget.ErrSpent
	}
	e.budget.Until(time.Now().Add(time.Duration(share * float64(left))))
	p.Shortfall, p.Undecidable, p.Reachable, p.span = 0, false, false, e.source.Span
	err := fault.Catch(func() { work(p) })
	if err == nil {
		return nil
	}
	e.current = nil
	for _, key := range p.pending {
		if isHard(err) && s == (setting{Horizon: e.horizon}) {
			e.failed[key] = err
		}
	}
	if errors.Is(err, budget.ErrSpent) && p.caller != nil && len(p.states) > 5000 {
		err = errRunaway
	}
	return fault.Place(err, p.span)
}

// Choice returns the alternative that a decision takes.
func (e *Engine) Choice(decision *core.Function, args []value.Value) (choice int, err error) {
	f, args := e.planner.Decision(decision, args)
	if e.budget.Held() > e.memory/2 {
		e.current = nil
	}
	err = e.attempt(setting{Horizon: e.horizon}, 1, func(p *pass) { choice = p.graph.Choice(p.state(f, args)) })
	if isHard(err) {
		return 0, fault.New(fault.HardDecision)
	}
	return choice, err
}

// Extend gives the engine time again, from now.
func (e *Engine) Extend(allowed time.Duration) { e.deadline = time.Now().Add(allowed) }

// View works out a root of the program for one cell. It returns nil if nothing is known of it.
func (e *Engine) View(root core.Node, cell []value.Value, form Form) (*View, error) {
	q := question{e.planner.View(root), nil, cell, form}
	if form == Occurrences && e.source.Given != nil {
		q.holds = e.planner.View(always)
	}
	view, err := e.try(q, setting{Horizon: e.horizon}, 0.8)
	switch {
	case err == nil:
		view, err = e.refine(q, view)
	case isEndless(err):
		view, err = e.deepen(q)
	case errors.Is(err, budget.ErrSpent):
		view, err = e.try(q, setting{Horizon: e.horizon, sketch: true}, 0.5)
	}
	if isHard(err) {
		return nil, nil
	}
	if err == nil {
		e.retain(view)
	}
	return view, err
}

var always core.Node = &core.Const{Value: value.Bool(true)}

// retain accounts for a view that the caller keeps. Once they take half the memory, large ones keep only their moments.
func (e *Engine) retain(view *View) {
	const small = 10_000
	bytes := 2 * view.Bytes()
	if e.source.Axes == nil || bytes < small {
		return
	}
	if e.retained+bytes > e.memory/2 && view.Numeric() {
		view.Dist = dist.Opaque(view.Bounds(), dist.Certain, nil)
		return
	}
	e.retained += bytes
	e.budget.Release(-bytes)
}

func (e *Engine) try(q question, s setting, share float64) (view *View, err error) {
	err = e.attempt(s, share, func(p *pass) { view = p.view(q) })
	return view, err
}

// refine moves the horizon out for as long as that brings the view nearer to exact.
func (e *Engine) refine(q question, view *View) (*View, error) {
	const maxFutile = 2
	tried, last := e.horizon, view
	for range maxRetries {
		further, worthwhile := last.further(tried, view.shortfall, e.horizon.Extra)
		if !worthwhile || e.futile >= maxFutile {
			break
		}
		next, err := e.try(q, setting{Horizon: further}, 0.5)
		if err != nil && !isHard(err) && !fault.Is(err, fault.Overflow) {
			return nil, err
		}
		if err != nil || !next.gainsOn(last) {
			e.futile++
			break
		}
		if tried, last = further, next; next.grade() > view.grade() {
			view, e.horizon = next, further
		}
	}
	return view, nil
}

// deepen follows recursion deeper and deeper, for as long as what is left unknown promises to vanish.
func (e *Engine) deepen(q question) (*View, error) {
	for depth, before, unrolled := firstDepth, 1.0, false; ; {
		view, err := e.try(q, setting{Horizon: e.horizon, depth: depth, unrolled: unrolled}, 0.8)
		if errors.Is(err, chain.ErrTangled) && !unrolled {
			unrolled = true
			continue
		}
		if err != nil || view.open <= dist.Tolerance/100 {
			return view, err
		}
		next := 2 * depth
		if view.open < before { // It fell by this much over the last half of the depth.
			needed := float64(depth) * (1 + math.Log(dist.Tolerance/100/view.open)/math.Log(view.open/before)/2)
			if next = int(min(4*float64(depth), 1.1*needed+2)); needed > maxDepth && depth > 4*firstDepth {
				return view, nil
			}
		}
		if next > maxDepth || view.open >= before && depth >= maxDepth/8 {
			return view, nil
		}
		depth, before = next, view.open
	}
}
