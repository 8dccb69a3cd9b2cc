package reply

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"saikoro/calc"
)

const (
	about = "≈"
	dot   = " · "
	// fractionDigits is the longest denominator that still tells a reader anything.
	fractionDigits = 6
)

// chance is a probability, with what it takes never to round it to 0% or 100% and none of its digits.
type chance struct {
	value, low, high float64
	method           calc.Method
	flat             bool // exactly 0 or exactly 1
}

func chanceOf(f *calc.Figure) chance {
	flat := f.Method == calc.Exact && (f.Value == 0 || f.Value == 1) && f.Short(1) != nil
	return chance{value: f.Value, low: f.Low, high: f.High, method: f.Method, flat: flat}
}

// String gives two decimals, and more near 0 or 100. An estimate is marked as one.
func (c chance) String() string {
	switch {
	case c.flat:
		return strconv.Itoa(int(100*c.value)) + "%"
	case c.method != calc.Exact && c.value <= 0:
		return "<" + strings.TrimPrefix(percent(c.high), "<")
	case c.method == calc.Sampled && c.value >= 1:
		return ">" + strings.TrimPrefix(percent(c.low), ">")
	case c.method == calc.Sampled && c.value >= 1e-6 && c.value < 0.001: // a third digit would be noise
		return about + strconv.FormatFloat(100*c.value, 'f', decimalsFor(100*c.value, 2), 64) + "%"
	case c.method == calc.Sampled:
		return about + percent(c.value)
	}
	return percent(c.value)
}

// interval is the 95% interval of a sampled chance.
func (c chance) interval() string {
	low, high := percent(c.low), percent(c.high)
	if c.low <= 0 {
		return "<" + high
	}
	if c.high >= 1 {
		return ">" + low
	}
	return low + "–" + high
}

// percent writes a chance that is known to be neither 0 nor 1, however near a float has put it.
func percent(p float64) string {
	const mostDecimals = 8
	switch rest := 1 - p; {
	case p < 1e-300:
		return "<1e-298%"
	case p < 1e-9:
		return scientific(strconv.FormatFloat(100*p, 'e', 2, 64)) + "%"
	case p < 1e-6:
		return strings.TrimRight(strconv.FormatFloat(100*p, 'f', decimalsFor(100*p, 3), 64), "0") + "%"
	case p < 0.01:
		return strconv.FormatFloat(100*p, 'f', decimalsFor(100*p, 3), 64) + "%"
	case rest < 1e-10:
		return ">99.99999999%"
	case rest < 0.001:
		return strconv.FormatFloat(100*p, 'f', min(mostDecimals, decimalsFor(100*rest, 2)), 64) + "%"
	}
	return strconv.FormatFloat(100*p, 'f', 2, 64) + "%"
}

// decimalsFor is how many decimals show so many significant digits of x.
func decimalsFor(x float64, digits int) int {
	return max(0, digits-1-int(math.Floor(math.Log10(math.Abs(x))+1e-9)))
}

// scientific tidies 1.20e-07 into 1.20e-7.
func scientific(text string) string {
	return strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e").Replace(text)
}

// decimal writes a mean or a spread: two decimals at most, or three significant digits of a small one.
func decimal(x float64) string {
	switch size := math.Abs(x); {
	case size == 0:
		return "0"
	case size < 1e-6:
		return scientific(strconv.FormatFloat(x, 'e', 2, 64))
	}
	text := strconv.FormatFloat(x, 'f', max(2, decimalsFor(x, 3)), 64)
	return grouped(strings.TrimSuffix(strings.TrimRight(text, "0"), "."))
}

// grouped puts commas into a number of five digits or more.
func grouped(number string) string {
	start := len(number) - len(strings.TrimPrefix(number, "-"))
	end := len(number) - len(strings.TrimLeft(number[start:], "0123456789"))
	if end-start < 5 {
		return number
	}
	for at := end - 3; at > start; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}

func whole(n int) string { return grouped(strconv.Itoa(n)) }

// amount writes a mean. An estimate is marked as one, and keeps its zeros so as not to pass for a whole number.
func amount(f *calc.Figure) string {
	if f.Method != calc.Sampled || f.High <= f.Low {
		return estimated(f.Method, decimal(f.Value))
	}
	return about + asFineAs(f.Value, f.High-f.Low, 1)
}

// meanRange is the 95% interval of a sampled mean.
func meanRange(f *calc.Figure) string {
	if f.High <= f.Low {
		return decimal(f.Value)
	}
	return between(asFineAs(f.Low, f.High-f.Low, 1), asFineAs(f.High, f.High-f.Low, 1))
}

// asFineAs writes x with the decimals that show so many significant digits of a width.
func asFineAs(x, width float64, digits int) string {
	const mostDecimals = 12
	return grouped(strconv.FormatFloat(x, 'f', min(mostDecimals, decimalsFor(width, digits)), 64))
}

func estimated(method calc.Method, text string) string {
	if method == calc.Sampled {
		return about + text
	}
	return text
}

// between writes a range so that a minus sign cannot be taken for its dash.
func between(low, high string) string {
	switch {
	case low == high:
		return low
	case strings.HasPrefix(low, "-"):
		return low + " – " + high
	}
	return low + "–" + high
}

// fraction is an exact figure in lowest terms, if that is short and not a whole number.
func fraction(f *calc.Figure) string {
	if short := f.Short(fractionDigits); short != nil && !short.IsInt() {
		return short.RatString()
	}
	return ""
}

// oneIn says how rarely something happens, or how rarely it fails if it nearly always happens.
func (s Style) oneIn(f *calc.Figure) string {
	id, rare := "odds_one_in", big.NewFloat(f.Value)
	if f.Value > 0.9 {
		id, rare = "odds_fails_one_in", big.NewFloat(1-f.Value)
	}
	if f.Value < 1e-300 || f.Value > 1-1e-9 { // a float has too few digits left
		exact := f.Exact()
		if exact == nil {
			return ""
		}
		count := exact.Num()
		if f.Value > 0.9 {
			count = new(big.Int).Sub(exact.Denom(), count)
		}
		rare.Quo(new(big.Float).SetInt(count), new(big.Float).SetInt(exact.Denom()))
	}
	if rare.Sign() == 0 {
		return ""
	}
	times := new(big.Float).Quo(big.NewFloat(1), rare)
	switch n, _ := times.Float64(); {
	case n < 10:
		return s.say(id, "n", decimal(math.Round(10*n)/10))
	case n < 1e12:
		return s.say(id, "n", decimal(math.Round(n)))
	}
	return s.say(id, "n", scientific(times.Text('e', 1)))
}
