package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/reply"
	"saikoro/calc"
)

// How long a finished reply is reused. An estimate may have been made on a busy machine, so it is soon made afresh.
const (
	exactLife    = 24 * time.Hour
	estimateLife = 10 * time.Minute
)

// question is heavy work that ends in one reply.
type question struct {
	key cacheKey
	// answer also says for how long its reply may be reused, if at all.
	answer func(context.Context) (chat.Reply, time.Duration, error)
}

// ask answers a question from the cache, or else in its turn.
func (c call) ask(ctx context.Context, q question) (chat.Reply, error) {
	known, ok := c.cache.get(q.key)
	if ok {
		return known.reply, nil
	}
	err := c.questions.Do(ctx, c.User, func(ctx context.Context) (err error) {
		if known, ok = c.cache.get(q.key); ok { // Someone ahead in the queue asked the same.
			return nil
		}
		var life time.Duration
		if known.reply, life, err = q.answer(ctx); err == nil {
			c.cache.put(q.key, known, life)
		}
		return err
	})
	return known.reply, err
}

func lifeOf(a *calc.Answer) time.Duration {
	if a.Method == calc.Sampled {
		return estimateLife
	}
	return exactLife
}

// replyKey tells apart everything that the wording of an answer depends on.
func (in input) replyKey(what string, private bool) cacheKey {
	p := in.program
	return keyOf(what, string(in.lang(private)), p.Key(), p.ReadAs, p.Comment, p.Edition, fmt.Sprintf("%q %q", p.Macros, p.Notes))
}

func (c call) sampling() calc.SampleOptions {
	return calc.SampleOptions{Workers: c.samplers, Progress: c.Progress}
}

func (c call) odds(ctx context.Context) chat.Response {
	return c.withInput(ctx, func(in input, _ context.Context) chat.Response {
		return in.later(in.flag("private"), in.odds)
	})
}

func (in input) odds(ctx context.Context) ([]chat.Reply, error) {
	private := in.flag("private")
	return in.answer(ctx, private, question{in.replyKey("odds", private), func(ctx context.Context) (chat.Reply, time.Duration, error) {
		answer, err := calc.Odds(ctx, in.program, calc.OddsOptions{Sampling: in.sampling()})
		if err != nil {
			return chat.Reply{}, 0, err
		}
		in.outlooks.learn(in.program, answer)
		return in.style(private).Odds(in.program, answer), lifeOf(answer), nil
	}})
}

func (in input) answer(ctx context.Context, private bool, q question) ([]chat.Reply, error) {
	r, err := in.ask(ctx, q)
	if err != nil {
		return nil, err
	}
	var buttons []chat.Button
	if in.program.Rollable {
		var flags []string
		if in.flag("secret") {
			flags = append(flags, "secret")
		}
		buttons = append(buttons, in.button("cmd_button_roll", private, "roll", flags...))
	}
	return []chat.Reply{in.dress(r, private, buttons...)}, nil
}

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
	exact, err := calc.Odds(ctx, in.program, calc.OddsOptions{NoSampling: true})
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
