package reply

import (
	"cmp"
	"slices"
	"strings"

	"saikoro/calc"
)

// detail is how much of a roll is told.
type detail struct{ steps, dice int }

// detailLevels are tried in turn, until the reply fits. The last tells totals alone.
var detailLevels = []detail{{40, 200}, {40, 40}, {40, 10}, {16, 10}, {8, 4}, {4, 2}, {0, 0}}

const (
	programSteps = 16 // a program's calls are a story, of which the start and the end are enough
	termRoom     = 80
)

// stepTeller words the steps of rolls, and remembers whether it left anything out.
type stepTeller struct {
	Style
	detail  detail
	program *calc.Program

	shortened   bool
	showedInput bool // on the line of the only dice
}

// steps tells one roll in the order command, dice, verdict.
func (t *stepTeller) steps(r *calc.Result) string {
	verdict := ""
	if r.Ruled && r.Value != nil {
		verdict = arrow + r.Value.String() + arrow + bold(escaped(t.outcome(r)))
	}
	if lone(r) && t.detail.steps > 0 && length(t.program.ReadAs) <= termRoom && !strings.Contains(t.program.ReadAs, "\n") {
		t.showedInput = true
		return input(t.program) + arrow + t.dice(&r.Steps[0]) + verdict
	}
	told := t.abridged(r, func(step *calc.Step) string {
		return strings.Repeat("┊ ", min(step.Depth, 3)) + t.step(step)
	})
	return lines(append(told, strings.TrimSpace(verdict))...)
}

// brief tells one of several repeats on one line.
func (t *stepTeller) brief(r *calc.Result) string {
	return strings.Join(t.abridged(r, func(step *calc.Step) string {
		switch {
		case step.Kind != calc.StepDice:
			return t.step(step)
		case len(step.Dice) == 0:
			return step.Value
		}
		return t.dice(step)
	}), " / ")
}

// lone reports whether a roll is one throw of dice and nothing else.
func lone(r *calc.Result) bool {
	return len(r.Steps) == 1 && r.Steps[0].Kind == calc.StepDice && len(r.Steps[0].Dice) > 0 && r.StepsCut == 0
}

// abridged tells the first and the last steps of a long roll, and how many lie between.
func (t *stepTeller) abridged(r *calc.Result, tell func(*calc.Step) string) []string {
	room := t.detail.steps
	if slices.ContainsFunc(r.Steps, func(step calc.Step) bool { return step.Kind == calc.StepCall }) {
		room = min(room, programSteps)
	}
	first, last := r.Steps, []calc.Step(nil)
	switch {
	case r.StepsCut > 0: // the end was not recorded
		first = r.Steps[:min(room, len(r.Steps))]
	case len(r.Steps) > room:
		first, last = r.Steps[:room/2], r.Steps[len(r.Steps)-room/2:]
	}
	var told []string
	for i := range first {
		told = append(told, tell(&first[i]))
	}
	if skipped := len(r.Steps) + r.StepsCut - len(first) - len(last); skipped > 0 {
		if t.shortened = true; room > 0 {
			told = append(told, t.say("roll_skipped", "count", whole(skipped)))
		}
	}
	for i := range last {
		told = append(told, tell(&last[i]))
	}
	return told
}

func (t *stepTeller) step(step *calc.Step) string {
	name, value := joined(" ", Code(step.Text, termRoom), Escape(step.Tag, labelRoom)), Escape(step.Value, termRoom)
	switch step.Kind {
	case calc.StepDice:
		dice := t.dice(step)
		if len(step.Dice) == 1 && step.Dice[0].Value == step.Value {
			return name + arrow + dice
		}
		return joined(arrow, name, dice, bold(value))
	case calc.StepLet:
		return name + " = " + bold(value)
	case calc.StepDecision:
		return name + arrow + Code(step.Value, termRoom)
	case calc.StepDetail:
		return t.say("roll_detail_"+step.Text, "value", value)
	case calc.StepCall, calc.StepChance:
	}
	return joined(arrow, name, value)
}

// dice lists a step's dice in the order drawn, with a + before each round that was added.
func (t *stepTeller) dice(step *calc.Step) string {
	counted := slices.ContainsFunc(step.Dice, func(die calc.Die) bool { return die.Hit || die.Miss })
	var text strings.Builder
	for i := range step.Dice[:min(len(step.Dice), t.detail.dice)] {
		switch {
		case i == 0:
		case step.Dice[i].Round != step.Dice[i-1].Round:
			text.WriteString(" + ")
		default:
			text.WriteString(", ")
		}
		text.WriteString(t.die(&step.Dice[i], counted))
	}
	if len(step.Dice) > t.detail.dice {
		t.shortened = true
		text.WriteString(", " + ellipsis)
	}
	return text.String()
}

// die marks one die. Where dice are counted, the hits stand out; elsewhere the highest and lowest faces do.
func (t *stepTeller) die(die *calc.Die, counted bool) string {
	text := cmp.Or(strings.TrimSpace(Escape(die.Value, labelRoom)), `""`)
	if die.Exploded && len(die.Parts) < 2 {
		text += "!"
	}
	switch {
	case die.Dropped || die.Rerolled:
		text = "~~" + text + "~~"
	case die.Hit:
		text = "__" + bold(text) + "__"
	case die.Miss:
		text += "✗"
	case !counted && die.Highest != die.Lowest:
		text = "***" + text + "***"
	}
	if die.Rerolled {
		text += "↻"
	}
	return text + t.parts(die)
}

// parts tells how a die came to its value: the faces of a !! chain, or the face that min or max changed.
func (t *stepTeller) parts(die *calc.Die) string {
	const mostParts = 8
	switch n := len(die.Parts); {
	case n == 0 || n == 1 && die.Parts[0] == die.Value:
		return ""
	case n == 1:
		return "←" + Escape(die.Parts[0], labelRoom)
	case n > mostParts:
		t.shortened = true
		return "=" + Escape(strings.Join(die.Parts[:mostParts], "!+"), termRoom) + "!+" + ellipsis
	}
	return "=" + Escape(strings.Join(die.Parts, "!+"), termRoom)
}
