package sample

import (
	"math"
	"slices"

	"saikoro/calc/internal/value"
)

const (
	window = 256
	// maxDistinct is the most different numbers that are counted one by one. Past it they are drawn as a density.
	maxDistinct = 200_000
)

// Counter counts the values of one block. Small whole numbers, truths and recent labels cost no allocation.
type Counter struct {
	near   [window]int32 // the whole numbers from -window/4
	truths [2]int32
	labels []Count
	others []value.Value
}

// Count is how often a value came up.
type Count struct {
	Value value.Value
	Times int
}

// Add counts a value.
func (c *Counter) Add(v value.Value) {
	if i := uint64(v.N + window/4); v.Kind == value.Whole && i < window {
		c.near[i]++
		return
	}
	c.addOther(v)
}

func (c *Counter) addOther(v value.Value) {
	switch v.Kind {
	case value.Truth:
		c.truths[v.N]++
		return
	case value.Label:
		for i := range c.labels {
			if c.labels[i].Value == v {
				c.labels[i].Times++
				return
			}
		}
		if len(c.labels) < 16 {
			c.labels = append(c.labels, Count{Value: v, Times: 1})
			return
		}
	}
	c.others = append(c.others, v)
}

// Tally is what a quantity came to over a run.
type Tally struct {
	// Numbers counts the samples that were numbers or truths.
	Numbers int
	// Continuous is set when the numbers could not be counted one by one.
	Continuous bool
	// Some holds the first of the numbers, with Continuous.
	Some []Count

	counts map[value.Value]int
	known  map[string]value.Value // the one value that stands for each label or long decimal
	pivot  float64
	powers [4]float64 // sums of the powers of each number's distance from the pivot
}

func newTally() *Tally {
	return &Tally{counts: map[value.Value]int{}, known: map[string]value.Value{}}
}

func (t *Tally) take(c *Counter) {
	for i, times := range c.near {
		t.add(value.Int(int64(i-window/4)), int(times))
	}
	for i, times := range c.truths {
		t.add(value.Bool(i == 1), int(times))
	}
	for _, label := range c.labels {
		t.add(label.Value, label.Times)
	}
	for _, v := range c.others {
		t.add(v, 1)
	}
	*c = Counter{labels: c.labels[:0], others: c.others[:0]}
}

func (t *Tally) add(v value.Value, times int) {
	if times == 0 {
		return
	}
	if v.IsNumber() {
		t.addMoments(v.Float(), times)
		if !t.Continuous && (v.Kind == value.Real || len(t.counts) >= maxDistinct) {
			t.Continuous = true
			t.Some = slices.DeleteFunc(t.Counts(), func(c Count) bool { return !c.Value.IsNumber() })
		}
		if t.Continuous {
			if len(t.Some) < maxDistinct {
				t.Some = append(t.Some, Count{Value: value.Float(v.Float()), Times: times})
			}
			return
		}
	}
	if !v.Flat() {
		key := string(v.AppendKey(nil))
		if first, seen := t.known[key]; seen {
			v = first
		} else if len(t.known) >= maxDistinct {
			return // too rare to be told from the rest
		}
		t.known[key] = v
	}
	t.counts[v] += times
}

func (t *Tally) addMoments(x float64, times int) {
	if t.Numbers == 0 {
		t.pivot = x
	}
	t.Numbers += times
	power := float64(times)
	for i := range t.powers {
		power *= x - t.pivot
		t.powers[i] += power
	}
}

// Counts lists the values in order. With Continuous, the numbers among them are incomplete.
func (t *Tally) Counts() []Count {
	counts := make([]Count, 0, len(t.counts))
	for v, times := range t.counts {
		counts = append(counts, Count{Value: v, Times: times})
	}
	slices.SortFunc(counts, func(a, b Count) int { return value.Order(a.Value, b.Value) })
	return counts
}

// z95 is the normal quantile of a two-sided 95% interval.
const z95 = 1.959963984540054

// Estimate is a figure with its 95% interval.
type Estimate struct{ Value, Low, High float64 }

// Moments estimates the mean and variance of the numbers, with intervals from the central limit theorem.
func (t *Tally) Moments() (mean, variance Estimate) {
	n := float64(t.Numbers)
	m1, m2, m3, m4 := t.powers[0]/n, t.powers[1]/n, t.powers[2]/n, t.powers[3]/n
	second := max(0, m2-m1*m1)
	fourth := m4 - 4*m1*m3 + 6*m1*m1*m2 - 3*m1*m1*m1*m1
	unbiased := second * n / max(1, n-1)
	around := func(x, spread float64) Estimate {
		margin := z95 * math.Sqrt(max(0, spread)/n)
		return Estimate{Value: x, Low: x - margin, High: x + margin}
	}
	// The second term keeps the interval open for a fair coin, whose first-order error vanishes.
	variance = around(unbiased, fourth-second*second+2*second*second/max(1, n-1))
	variance.Low = max(0, variance.Low)
	return around(t.pivot+m1, unbiased), variance
}

// Wilson estimates a chance from how often it came up in n samples.
func Wilson(times, n int) Estimate {
	p, size := float64(times)/float64(n), float64(n)
	centre := (p + z95*z95/(2*size)) / (1 + z95*z95/size)
	margin := z95 * math.Sqrt(p*(1-p)/size+z95*z95/(4*size*size)) / (1 + z95*z95/size)
	return Estimate{Value: p, Low: max(0, min(p, centre-margin)), High: min(1, max(p, centre+margin))}
}
