package commands

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/reply"
	"saikoro/calc"
)

func (c call) sim(ctx context.Context) chat.Response {
	options, err := c.simOptions()
	if err != nil {
		return respond(c.explain("", err))
	}
	return c.withInput(ctx, func(in input, _ context.Context) chat.Response {
		key := in.replyKey("sim "+c.Values["samples"]+" "+c.Values["seed"], false)
		return in.later(false, func(ctx context.Context) ([]chat.Reply, error) {
			return in.answer(ctx, false, question{key, func(ctx context.Context) (chat.Reply, time.Duration, error) {
				return in.simulate(ctx, options)
			}})
		})
	})
}

func (c call) simOptions() (calc.SampleOptions, error) {
	options := c.sampling()
	if text := c.Values["samples"]; text != "" {
		most := cmp.Or(c.config.Limits.MaxSamples, calc.DefaultLimits().MaxSamples)
		samples, err := strconv.Atoi(text)
		if err != nil || samples < 1 || samples > most {
			return options, problem("cmd_bad_samples", "limit", strconv.Itoa(most))
		}
		options.Samples, options.Finish = samples, c.config.Local
	}
	if text := c.Values["seed"]; text != "" {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return options, problem("cmd_bad_seed", "text", reply.Code(text, shownName))
		}
		options.Seed = &seed
	}
	return options, nil
}

func (in input) simulate(ctx context.Context, options calc.SampleOptions) (chat.Reply, time.Duration, error) {
	exact, err := solve(ctx, in.program, calc.OddsOptions{NoSampling: true})
	if errors.Is(err, calc.ErrNeedsSampling) {
		exact = nil
	} else if err != nil {
		return chat.Reply{}, 0, err
	}
	sample, err := calc.Sample(ctx, in.program, options)
	if err != nil {
		return chat.Reply{}, 0, err
	}
	var life time.Duration // Without a seed, asking again means a fresh sample.
	if options.Seed != nil && !sample.CutShort {
		life = estimateLife
	}
	return in.style(false).Sim(in.program, sample, exact), life, nil
}
