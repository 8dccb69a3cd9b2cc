package main

import (
	"context"
	"errors"
	"os"
	"time"

	"saikoro/calc"
	"saikoro/cmd/saikoro/internal/jsonout"
)

type splitCommand struct {
	Numbers    operands `arg:"" name:"hits-and-lives" help:"The number of hits, then each target's life."`
	calculator `embed:""`
}

func (c *splitCommand) Run(g *globals) error {
	if err := c.prepare(g); err != nil {
		return err
	}
	started := time.Now()
	numbers, err := wholeNumbers[int](c.Numbers.text())
	if err != nil {
		return err
	}
	if len(numbers) < 2 {
		return badInput{errors.New("give the number of hits and then each target's life, as in: saikoro split 2 1 1 2 2")}
	}
	hits, lives := numbers[0], numbers[1:]
	var answer *calc.SplitAnswer
	err = c.work(func(ctx context.Context) (err error) {
		answer, err = calc.Split(ctx, hits, lives, c.limits)
		return err
	})
	switch {
	case err != nil:
		return err
	case c.JSON:
		return jsonout.Split(os.Stdout, answer, time.Since(started))
	}
	return printText(c.printer.Split(hits, lives, answer))
}

type fairCommand struct {
	Counts     operands `arg:"" name:"count" help:"How often each face came up."`
	calculator `embed:""`
}

func (c *fairCommand) Run(g *globals) error {
	if err := c.prepare(g); err != nil {
		return err
	}
	counts, err := wholeNumbers[int64](c.Counts.text())
	if err != nil {
		return err
	}
	var fairness *calc.Fairness
	err = c.work(func(context.Context) (err error) {
		fairness, err = calc.Fair(counts)
		return err
	})
	switch {
	case err != nil:
		return err
	case c.JSON:
		return jsonout.Fair(os.Stdout, fairness)
	}
	return printText(c.printer.Fair(counts, fairness))
}
