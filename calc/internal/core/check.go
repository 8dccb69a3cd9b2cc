package core

import "saikoro/calc/internal/value"

// CheckFixed finds what is wrong with a term's constants, so that it can be refused before anything is rolled.
func (l TermLimits) CheckFixed(d *Dice) error {
	dice := 0
	for i := range d.Groups {
		g := &d.Groups[i]
		if count, fixed := Constant(g.Count); fixed {
			n, err := l.Count(count, dice)
			if err != nil {
				return err
			}
			dice += n
		}
		if err := l.checkFixedDie(g, d.Stages); err != nil {
			return err
		}
	}
	for i := range d.Stages {
		stage := &d.Stages[i]
		if arg, fixed := Constant(stage.Arg); fixed && stage.Kind.Selects() {
			k, err := stage.Selection(arg, dice)
			if err != nil {
				return err
			}
			first, end := stage.Kind.Kept(k, dice)
			dice = end - first
		}
	}
	return nil
}

func (l TermLimits) checkFixedDie(g *Group, stages []Stage) error {
	die, fixed, err := l.FixedDie(g)
	if !fixed || err != nil {
		return err
	}
	ends, fixed := die.Ends(func(face int) (value.Value, bool) { return Constant(g.Faces[face].Value) })
	if !fixed {
		return nil
	}
	for _, stage := range stages {
		operand, fixed := Constant(stage.Arg)
		if stage.Arg == nil {
			_, operand = Extremes(ends)
		}
		if stage.Kind.Repeats() && (fixed || stage.Arg == nil) {
			if err := CheckStops(ends, stage.Test, operand); err != nil {
				return err
			}
		}
	}
	return nil
}

// FixedDie works out a group's die if its sides are constant.
func (l TermLimits) FixedDie(g *Group) (die Die, fixed bool, err error) {
	fixed = true
	die, err = l.Die(g, func(n Node) value.Value {
		v, ok := Constant(n)
		fixed = fixed && ok
		return v
	})
	if !fixed {
		return Die{}, false, nil
	}
	return die, true, err
}
