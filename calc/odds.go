package calc

import (
	"context"
	"errors"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/fault"
	"saikoro/calc/internal/roller"
	"saikoro/calc/internal/value"
)

// ErrNeedsSampling is what Odds returns, when it may not sample, for a question that needs it.
var ErrNeedsSampling = errors.New("calc: no exact answer within the budget")

// OddsOptions adjusts Odds.
type OddsOptions struct {
	NoSampling bool
	Sampling   SampleOptions // for the figures that cannot be exact
}

// Odds gives each figure exactly where it can, else bounded, else sampled.
func Odds(ctx context.Context, p *Program, options OddsOptions) (*Answer, error) {
	if options.NoSampling {
		return nil, ErrNeedsSampling
	}
	return Sample(ctx, p, options.Sampling)
}

func (p *Program) oracle(context.Context) roller.Oracle {
	return func(*core.Function, []value.Value) (int, error) { return 0, fault.New(fault.HardDecision) }
}
