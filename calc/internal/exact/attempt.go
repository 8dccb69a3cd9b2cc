package exact

import (
	"errors"
	"math"
	"time"

	"saikoro/calc/internal/budget"
	"saikoro/calc/internal/chain"
	"saikoro/calc/internal/dist"
	"saikoro/calc/internal/fault"
)

// attempt runs work under a setting, for a share of the time that is left.
func (e *Engine) attempt(s setting, share float64, work func(*pass)) error {
	left := time.Until(e.deadline)
	if left <= 0 {
		return budget.ErrSpent
	}
	p := e.passFor(s)
	e.budget.Allow(time.Duration(share * float64(left)))
	p.Shortfall, p.Undecidable, p.Reachable, p.MayFail, p.span = 0, false, false, false, e.source.Span
	err := fault.Catch(func() { work(p) })
	e.rounded = e.rounded || s.depth == 0 && (p.Rounding || p.Unbounded && errors.Is(err, budget.ErrSpent))
	if err == nil {
		return nil
	}
	e.forget()
	for _, key := range p.pending {
		if isHard(err) && s == (setting{Horizon: e.horizon}) {
			e.failed[key] = err
		}
	}
	if errors.Is(err, budget.ErrSpent) && p.caller != nil && len(p.states) > manyStates {
		err = errRunaway
	}
	return fault.Place(err, p.span)
}

// passFor keeps the last few passes, so that the cells of a table share their work under each setting.
func (e *Engine) passFor(s setting) *pass {
	const kept = 4
	if e.budget.Held()-e.retained > e.memory/4 && e.passes[s] == nil || e.budget.Held() > 0.75*e.memory || len(e.passes) > kept {
		e.forget()
	}
	if e.passes[s] == nil {
		e.passes[s] = e.newPass(s)
	}
	return e.passes[s]
}

func (e *Engine) forget() {
	clear(e.passes)
	e.budget.Release(e.budget.Held() - e.retained)
}

// inHaste gives a large table's cell just its exact mean or chances, or returns nil.
func (e *Engine) inHaste(q question) *View {
	if e.source.Axes == nil || time.Now().Before(e.hurry) && e.retained < e.memory/4 {
		return nil
	}
	if q.form == Chances {
		return e.nearby(q)
	}
	view, err := e.try(q, setting{Horizon: e.horizon, sketch: true}, 0.5)
	if err != nil || view.Mean == nil || view.Rough {
		return nil
	}
	return view
}

// retain accounts for a view that the caller keeps. Once they take half the memory, further large ones keep only their moments.
func (e *Engine) retain(view *View) {
	bytes := 2 * view.Bytes()
	switch {
	case view.Len() <= dist.SketchWidth: // Truths and other short lists are the answer itself.
	case e.returned > 0 && e.returned+bytes > e.memory/2 && view.Numeric():
		view.Dist = dist.Opaque(view.Bounds(), dist.Certain, nil)
	case e.source.Axes == nil: // It is still in the memo, and counted there.
		e.returned += bytes
	default:
		e.returned, e.retained = e.returned+bytes, e.retained+bytes
		e.budget.Release(-bytes)
	}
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

// nearby tries for an exact view with the nearest horizon that decides it, or returns nil. A
// comparison needs only the outcomes up to its target, which may be few enough not to be rounded.
func (e *Engine) nearby(q question) *View {
	for range maxRetries {
		view, err := e.try(q, setting{Horizon: e.near}, 0.8)
		switch {
		case err != nil || !view.exact && view.shortfall == 0:
			return nil
		case view.exact:
			return view
		}
		e.near.Extra += int(view.shortfall) + e.near.Extra/2
	}
	return nil
}

// withoutEnd is for a recursion that could not be solved whole. If its growth was only a guess, and depth settles nothing, it is given a little longer.
func (e *Engine) withoutEnd(q question, guessed bool) (*View, error) {
	view, err := e.deepen(q)
	if guessed && (isHard(err) || err == nil && view.open > dist.Tolerance) {
		if whole, err := e.try(q, setting{Horizon: e.horizon, patient: true}, 0.2); !isHard(err) {
			return whole, err
		}
	}
	return view, err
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
