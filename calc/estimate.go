package calc

import (
	"math"
	"slices"

	"saikoro/calc/internal/sample"
	"saikoro/calc/internal/value"
)

// tallied reads a run's tally as a view.
type tallied struct {
	tally   *sample.Tally
	counts  []sample.Count
	samples int
}

func (p *Program) estimate(answer *Answer, tallies []*sample.Tally) {
	read := func(i int) view { return &tallied{tallies[i], tallies[i].Counts(), answer.Samples} }
	views := views{value: read(valueTally), success: read(successTally), verdict: read(verdictTally)}
	for i := range p.core.Sides {
		views.sides = append(views.sides, read(sideTallies+i))
	}
	if p.core.Possible != nil {
		answer.Possible, _ = views.value.outcomes()
	}
	p.describe(answer, views)
}

func (t *tallied) values() (values []value.Value, complete bool) {
	for _, count := range t.counts {
		values = append(values, count.Value)
	}
	if t.tally.Continuous {
		values = append(values, value.Float(0))
	}
	return values, true
}

func (t *tallied) figure(times int) Figure { return sampledFigure(sample.Wilson(times, t.samples)) }

func (t *tallied) chance(of func(value.Value) bool) *Figure {
	times := 0
	for _, count := range t.counts {
		if of(count.Value) {
			times += count.Times
		}
	}
	return new(t.figure(times))
}

func (t *tallied) labels() (verdicts []Verdict, ok bool) {
	for _, count := range t.counts {
		if count.Value.Kind == value.Label {
			verdicts = append(verdicts, Verdict{Label: count.Value.String(), Chance: t.figure(count.Times)})
		}
	}
	return verdicts, true
}

func (t *tallied) outcomes() (outcomes []Outcome, ok bool) {
	times := 0
	for i, count := range t.counts {
		if !count.Value.IsNumber() || t.tally.Continuous {
			break
		}
		number := count.Value.Plain()
		if times += count.Times; i+1 == len(t.counts) || t.counts[i+1].Value.Plain() != number {
			outcomes, times = append(outcomes, Outcome{Value: Number{number}, Chance: t.figure(times)}), 0
		}
	}
	return outcomes, true
}

func (t *tallied) moments() (mean, variance *Figure) {
	if t.tally.Numbers < 2 { // One sample has no spread to give an interval.
		return nil, nil
	}
	m, v := t.tally.Moments()
	return new(sampledFigure(m)), new(sampledFigure(v))
}

// density is a histogram of the first samples.
func (t *tallied) density() []Point {
	some := t.tally.Some
	if !t.tally.Continuous || len(some) == 0 {
		return nil
	}
	some = slices.SortedFunc(slices.Values(some), func(a, b sample.Count) int { return value.Order(a.Value, b.Value) })
	// The farthest thousandth on each side is left out, lest it squeeze the rest into one bin.
	low, high := some[len(some)/1000].Value.Float(), some[len(some)-1-len(some)/1000].Value.Float()
	if low == high {
		return nil
	}
	points := make([]Point, min(60, 2+int(math.Sqrt(float64(len(some))))/2))
	width, total := (high-low)/float64(len(points)), 0.0
	for _, count := range some {
		if x := count.Value.Float(); low <= x && x <= high {
			points[min(int((x-low)/width), len(points)-1)].Y += float64(count.Times)
		}
		total += float64(count.Times)
	}
	for i := range points {
		points[i].X = low + (float64(i)+0.5)*width
		points[i].Y *= float64(t.tally.Numbers) / float64(t.samples) / total / width
	}
	return points
}
