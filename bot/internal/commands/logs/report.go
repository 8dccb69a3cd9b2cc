package logs

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"saikoro/bot/internal/chat"
	"saikoro/bot/internal/commands/command"
	"saikoro/bot/internal/playlog"
	"saikoro/bot/internal/reply"
	"saikoro/bot/internal/reply/figure"
	"saikoro/bot/internal/reply/markup"
	"saikoro/bot/internal/sheet"
	"saikoro/bot/internal/store"
	"saikoro/bot/internal/txt"
)

func report(c command.Call, log store.Log, entries []playlog.Entry, statuses map[string]playlog.Span) (chat.Reply, error) {
	summaries, luck := playlog.Summarise(entries)
	var lines, plain []string
	add := func(heading string, body []string) {
		const lineRoom = 600
		block := []string{"### " + reply.Escape(heading, command.ShownName)}
		for _, line := range body {
			block = append(block, reply.Escape(line, lineRoom))
		}
		lines, plain = append(lines, block...), append(append(append(plain, "■ "+heading), body...), "")
	}
	for _, s := range summaries {
		add(s.Name, describe(c, s, statuses[s.Character]))
	}
	if len(summaries) > 1 && luck.Checks > 0 {
		add(c.Announce("log_everyone"), []string{describeLuck(c, luck)})
	}
	if len(entries) == 0 {
		lines = []string{c.Announce("log_empty")}
	}
	r := c.Listing(false, lines, chat.File{})
	titleID := "log_title_ended"
	if log.Running {
		titleID = "log_title_running"
	}
	r.Embeds[0].Title, r.Buttons, r.Files = c.Announce(titleID), growthButtons(c, false, log.ID, summaries), nil
	if len(entries) == 0 {
		return r, nil
	}
	text, textErr := command.Attachable("log.txt", textFile(c, plain, entries))
	table, tableErr := command.Attachable("log.csv", csvFile(entries))
	r.Files = slices.Concat(text, table)
	return r, errors.Join(textErr, tableErr)
}

// describe sums up one character, in lines of plain text.
func describe(c command.Call, s *playlog.Summary, status playlog.Span) []string {
	var lines, growing []string
	checks := 0
	for _, skill := range s.Skills {
		checks += skill.Checks.Rolls
		lines = append(lines, describeSkill(c, skill)...)
		switch {
		case skill.Growth != nil:
			growing = append(growing, skill.Label+" "+describeGain(c, *skill.Growth))
		case skill.Value != nil:
			growing = append(growing, skill.Label+" "+strconv.FormatInt(*skill.Value, 10))
		}
	}
	lines = append(lines, describeStatus(playlog.Span{First: slices.Concat(status.First, s.Starts), Last: status.Last}))
	if len(growing) > 0 {
		lines = append(lines, c.Announce("log_growing", "skills", strings.Join(growing, " · ")))
	}
	if s.Luck.Checks > 0 {
		lines = append(lines, describeLuck(c, s.Luck))
		if s.Luck.Checks < checks {
			lines = append(lines, c.Announce("log_luck_left_out", "count", strconv.Itoa(checks-s.Luck.Checks)))
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// describeSkill counts checks and other rolls apart, since one label may be on both.
func describeSkill(c command.Call, skill *playlog.Skill) (lines []string) {
	describe := func(id string, t playlog.Tally) {
		if t.Rolls > 0 {
			rolls := strconv.Itoa(t.Rolls)
			lines = append(lines, c.Announce(id, "skill", cmp.Or(skill.Label, c.Announce("log_unlabelled")), "checks", rolls, "rolls", rolls,
				"successes", strconv.Itoa(t.Successes), "criticals", unlessZero(t.Criticals), "fumbles", unlessZero(t.Fumbles)))
		}
	}
	describe("log_skill", skill.Checks)
	describe("log_rolled", skill.Others)
	return lines
}

func unlessZero(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func describeStatus(span playlog.Span) string {
	var parts []string
	for _, last := range span.Last {
		at := span.First.Index(last.Label)
		switch {
		case last.Label == sheet.Initiative:
		case at < 0 || span.First[at].Value == last.Value:
			parts = append(parts, last.Label+" "+sheet.FormatNumber(last.Value))
		default:
			parts = append(parts, reply.ShiftText(sheet.Shift{Label: last.Label, From: span.First[at].Value, To: last.Value}))
		}
	}
	return strings.Join(parts, " · ")
}

func describeLuck(c command.Call, luck playlog.Luck) string {
	id := "log_luck_bad"
	switch {
	case luck.Certain:
		id = "log_luck_certain"
	case luck.Good:
		id = "log_luck_good"
	}
	return c.Announce(id, "checks", strconv.Itoa(luck.Checks), "passed", strconv.Itoa(luck.Passed),
		"due", figure.Decimal(luck.Due), "chance", figure.Percent(luck.Tail))
}

func textFile(c command.Call, summary []string, entries []playlog.Entry) []byte {
	var file []byte
	for _, line := range summary {
		file = fmt.Appendln(file, reply.Flatten(line))
	}
	for _, e := range entries {
		var results []string
		for _, r := range e.Rolls {
			results = append(results, r.String())
		}
		for _, shift := range e.Shifts {
			results = append(results, reply.ShiftText(shift))
		}
		if e.Growth != nil {
			results = append(results, c.Announce("log_growth_roll", "roll", strconv.FormatInt(e.Growth.Roll, 10))+" "+describeGain(c, *e.Growth))
		}
		line := "[" + e.Time.Format(time.DateTime) + " UTC] " + e.Name + ": " + txt.Join(" ＞ ", txt.Join(" ", e.Label, e.Input), strings.Join(results, " / "))
		file = fmt.Appendln(file, reply.Flatten(line))
	}
	return file
}

// csvFile has a row for each roll and each change. It begins with a byte order mark, without which Excel misreads Japanese.
func csvFile(entries []playlog.Entry) []byte {
	file := bytes.NewBufferString("\ufeff")
	out := csv.NewWriter(file)
	// A buffer takes every write.
	_ = out.Write([]string{"time", "name", "kind", "label", "input", "value", "outcome", "success", "critical", "fumble", "chance", "from", "to"})
	for _, e := range entries {
		row := func(kind, label, input string, rest ...string) {
			_ = out.Write(append([]string{e.Time.Format(time.RFC3339), markup.Cell(e.Name), kind, markup.Cell(label), markup.Cell(input)}, rest...))
		}
		chance := ""
		if e.Chance != nil {
			chance = sheet.FormatNumber(*e.Chance)
		}
		for _, r := range e.Rolls {
			success := ""
			if r.Success || r.Failure {
				success = strconv.FormatBool(r.Success)
			}
			value := r.Value
			if _, numeric := sheet.ParseNumber(value); !numeric {
				value = markup.Cell(value)
			}
			row("roll", e.Label, e.Input, value, markup.Cell(r.Outcome), success, strconv.FormatBool(r.Critical), strconv.FormatBool(r.Fumble), chance, "", "")
		}
		for _, s := range e.Shifts {
			row("status", s.Label, s.Dice, "", "", "", "", "", "", sheet.FormatNumber(s.From), sheet.FormatNumber(s.To))
		}
		if g := e.Growth; g != nil {
			row("growth", e.Label, "1d100", fmt.Sprint(g.Roll), "", strconv.FormatBool(g.Gain > 0), "", "", "", fmt.Sprint(g.Skill), fmt.Sprint(g.Skill+g.Gain))
		}
	}
	out.Flush()
	return file.Bytes()
}
