package reveal

import (
	"slices"

	"saikoro/calc/internal/value"
)

// form is what a term stands for.
type form uint8

const (
	stuck form = iota // nothing yet: it depends on a hidden die
	known             // its value
	face              // the number that its one die shows
	dice              // a pool of its dice, highest first, whatever they turn out to show
)

// term is a value that may be known only in part. Its dice are never changed.
type term struct {
	form  form
	value value.Value
	dice  []die
}

func knownTerm(v value.Value) term {
	if v.Kind >= value.UniformSum {
		giveUp()
	}
	return term{form: known, value: v}
}

func poolTerm(pool []die) term { return term{form: dice, dice: pool} }

func faceTerm(pool []die, i int) term {
	if pool[i].stage == constant {
		return knownTerm(value.Int(pool[i].low))
	}
	return term{form: face, dice: pool[i : i+1]}
}

// number is the term as a die, if it is a whole number.
func (t term) number() (die, bool) {
	if t.form == face {
		return t.dice[0], true
	}
	return constantDie(t.value.N), t.form == known && t.value.Kind == value.Whole
}

// pool is the term's dice, if it is a pool of whole numbers.
func (e *evaluator) pool(t term) ([]die, bool) {
	if t.form != known {
		return t.dice, t.form == dice
	}
	if t.value.Kind != value.Pool || t.value.Size() > mostDice || slices.ContainsFunc(t.value.Items(), func(v value.Value) bool { return v.Kind != value.Whole }) {
		return nil, false
	}
	pool := e.room(len(t.value.Items()))
	for _, item := range t.value.Items() {
		pool = append(pool, constantDie(item.N))
	}
	return pool, true
}

// valueOf is the value of a term, unless that depends on a hidden die.
func (e *evaluator) valueOf(t term) (value.Value, bool) {
	if t.form <= known {
		return t.value, t.form == known
	}
	for _, d := range t.dice {
		if d.stage == passed && d.low != d.high {
			e.needFaces(d)
		}
	}
	if slices.ContainsFunc(t.dice, func(d die) bool { return d.stage == hidden }) {
		return value.Value{}, false
	}
	shown := func(d die) value.Value {
		n, _ := e.bounds(d)
		return value.Int(n)
	}
	if t.form == face {
		return shown(t.dice[0]), true
	}
	e.budget.Spend(200 + 40*len(t.dice))
	e.takeBytes(value.ItemBytes * len(t.dice))
	faces := make([]value.Value, len(t.dice))
	for i, d := range t.dice {
		faces[i] = shown(d)
	}
	return value.NewPool(faces), true
}
