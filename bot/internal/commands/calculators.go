package commands

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/reply"
	"saikoro/bot/internal/txt"
	"saikoro/calc"
)

func (c call) split(context.Context) chat.Response {
	hits, err := wholeNumber[int](c.Values["hits"])
	if err != nil {
		return respond(c.explain("", err))
	}
	lives, err := wholeNumbers[int](c.Values["lives"])
	if err != nil {
		return c.refuse(err)
	}
	q := question{keyOf("split", string(c.lang(false)), fmt.Sprint(hits, lives)), func(ctx context.Context) (chat.Reply, time.Duration, error) {
		answer, err := calc.Split(ctx, hits, lives, c.config.Limits)
		if err != nil {
			return chat.Reply{}, 0, err
		}
		return c.style(false).Split(hits, lives, answer), lifeOf(&answer.Answer), nil
	}}
	return c.askLater(q)
}

func (c call) fair(context.Context) chat.Response {
	counts, err := wholeNumbers[int64](c.Values["counts"])
	if err != nil {
		return c.refuse(err)
	}
	fairness, err := calc.Fair(counts)
	if err != nil {
		return c.refuse(err)
	}
	// The test is instant, but its chart is not.
	return c.askLater(question{keyOf("fair", string(c.lang(false)), fmt.Sprint(counts)), func(context.Context) (chat.Reply, time.Duration, error) {
		return c.style(false).Fair(counts, fairness), exactLife, nil
	}})
}

var thousands = txt.Pattern(`^[0-9]{1,3}(,[0-9]{3})+,?$`)

// wholeNumbers reads numbers that are set apart by blanks or commas.
func wholeNumbers[T int | int64](text string) ([]T, error) {
	text = txt.Fold(text)
	// Beside blanks, the comma of 1,024 may well mark thousands. In 120,118,125 it cannot.
	if groups := strings.Fields(text); len(groups) > 1 {
		if at := slices.IndexFunc(groups, thousands().MatchString); at >= 0 {
			return nil, problem("cmd_thousands", "text", reply.Code(groups[at], shownName))
		}
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == '、' })
	numbers := make([]T, len(words))
	for i, word := range words {
		var err error
		if numbers[i], err = wholeNumber[T](word); err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

func wholeNumber[T int | int64](word string) (T, error) {
	n, err := strconv.ParseInt(word, 10, 64)
	if err != nil || n < 0 || int64(T(n)) != n {
		return 0, problem("cmd_not_a_count", "text", reply.Code(word, shownName))
	}
	return T(n), nil
}
