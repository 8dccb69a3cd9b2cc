package calc_test

import (
	"context"
	"errors"
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"saikoro/calc"
	"saikoro/dicelang"
)

func compile(t testing.TB, text string) *calc.Program {
	t.Helper()
	return compileWithin(t, text, calc.Limits{})
}

// compileWithin gives time enough that no answer depends on the speed of the machine.
func compileWithin(t testing.TB, text string, limits calc.Limits) *calc.Program {
	t.Helper()
	limits.ExactTime, limits.SampleTime = 5*time.Minute, 5*time.Minute
	p, err := calc.Compile(text, calc.Options{Limits: limits})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return p
}

func odds(t *testing.T, text string) *calc.Answer {
	t.Helper()
	a, err := calc.Odds(t.Context(), compile(t, text), calc.OddsOptions{NoSampling: true})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return a
}

// figure finds "success", "mean", "variance", a verdict, or "=7" for an outcome.
func figure(a *calc.Answer, name string) *calc.Figure {
	for _, v := range a.Verdicts {
		if v.Label == name {
			return &v.Chance
		}
	}
	for _, o := range append(a.Outcomes, a.Possible...) {
		if "="+o.Value.String() == name {
			return &o.Chance
		}
	}
	return map[string]*calc.Figure{"success": a.Success, "mean": a.Mean, "variance": a.Variance}[name]
}

func TestExactFigures(t *testing.T) {
	for _, c := range [][3]string{
		{"5DM<=9", "success", "49577/50000"},
		{"5DM<=9", "ミラクル", "71383/100000"},
		{"2of5d6=7", "success", "115/144"},
		{"2of5d6", "=7", "115/144"},
		{"2of12d6=7", "success", "362096659/362797056"},
		{"8001d6 >= 28004", "success", "1/2"},
		{"3d10", "variance", "99/4"},
		{"d6 + 6*(mod(d6, 2)=0)", "=12", "1/12"},
		{"2d6+2 vs 2d6", "win", "287/432"},
		{"2d6 vs d12 vs 3d4", "tie", "163/1536"},
		{"12d{3d6}kh6", "mean", "3650234531698116243771342311/47751966659678405306351616"},
		{"let p = 17d20; count(p, <=9) <= 4 given count(p, >=15) >= 10", "success", "37739227273/68784770464"},
		{"let s = sets(5d6); at(s, 1) = 3 and at(s, 2) = 2", "success", "25/648"},
		{"let p = 3d6; let k = 0; if k > 0 then count(p, >=6/k) else max(p) - min(p)", "mean", "35/12"},
		{"let p = 2d2; max(sets(join(p, p)))", "=4", "1/2"},
		{"let p = 2d2;" + strings.Repeat("let p = highest(join(p, p), 2);", 60) + "p", "=4", "3/4"},
		{"CC<=(d4*20-20)", "success", "3/10"},

		// Explosions have no cut-off.
		{"6d6!", "mean", "126/5"},
		{"6d6!", "variance", "1596/25"},
		{"6d6!>=30", "success", "436471/1679616"},
		{"d2!>=201", "success", "1/1267650600228229401496703205376"},
		{"d2!/10>=20", "success", "1/1267650600228229401496703205376"},
		{"max(3, d6!)", "mean", "47/10"},
		{"d6!kh2", "=12", "1/36"},
		{"d6!dl1>=60", "success", "1/60466176"},
		{"6d10ro1!!kh3>=30", "success", "2202519333729/6250000000000"},
		{"{d8!!, d6!!}kh1>=8", "success", "71/288"},
		{"let ahead = d6!! - d6!! >= 0; ahead", "success", "4/7"},
		{"3d6!!kh1", "mean", "1473/215"},
		{"2d6!!kh1 vs d6!!", "win", "181/301"},

		// Loops are solved.
		{"lowdie()", "mean", "91/30"},
		{"openended(10)", "mean", "1859/225"},
		{"openended(10)", "=0", "1/30"},
		{"openended(3)", "=0", "1"},
		{"doubles(6)", "mean", "95408249805744855/3061316681164951"},
		{"pushluck(2, 20)", "success", "32847733/45349632"},
		{`prisoners("tft", "alld", 20, 5%)`, "mean", "84429/4000"},
		{ruin(20), "success", "3570467226624/9701533484425"},
		{"def f(n) = if n = 0 or n = 8 then 0 else 1 + f(n + d{-1, 1}); f(3)", "mean", "15"},
		{"def f() = if chance(70%) then 1 else f() + f(); f()", "mean", "7/4"},
		{"def f() = if d6 = 1 then 0 else f() - d6; f()", "mean", "-35/2"},
		{"def f(n) = if n = 0 then 0 else d6! + f(n - 1); f(20)", "mean", "84"},
		{"def f(s, t) = let r = d6; if r = 1 then s + t else f(s + r, t + 1); f(0, 2)", "mean", "27"},
		{"def f(n, x) = if x >= n*n then d6 > 3 else f(n, x + 5); f(100, 0)", "success", "1/2"},
		{"def f(a, b) = if b <= 0 then true else if a <= 0 then false else f(a - d2!, b - 1); f(3, 2)", "success", "1/2"},

		// Decisions.
		{"def f() = best(if chance(25%) then 0 else f() + f() - 5, 1); f()", "mean", "1"},
		{"werewolf(20, 4)", "success", "659666939167/1191897907200"},
		{"def f() = let x = d20; if x = 1 then 0 else best(x, f()); f()", "=15", "1/7"},
		{"def f(t) = if chance(10%) then t else best(f(t + d6), f(t + 3)); f(0)", "mean", "63/2"},
		{"def f() = best(f(), 1); f()", "mean", "1"},
		{"best(2d6, 7)", "variance", "35/6"},
		{"best(openended(10), 8)", "mean", "1859/225"},

		// Continuous sums.
		{"uniform(0, 1) + 2*uniform(0, 1) <= 2.5", "success", "15/16"},
		{"uniform(0, 1) + d2 vs uniform(0, 4)", "win", "1/2"},
		{"let x = uniform(0, 10) + uniform(0, 10); x >= 5 and x <= 12", "success", "111/200"},
		{"let x = uniform(0, 1); x + x < 1.5 and x/2 > 0.1", "success", "11/20"},
		{`let x = uniform(0, 1); if x < 0.2 then "a" else if x < 0.5 then "b" else "c"`, "b", "3/10"},
		{"combo(3, 10, 10%)", "variance", "1"},
	} {
		want, _ := new(big.Rat).SetString(c[2])
		if f := figure(odds(t, c[0]), c[1]); f == nil || f.Method != calc.Exact || f.Exact().Cmp(want) != 0 {
			t.Errorf("%s: %s is %+v, want exactly %s", c[0], c[1], f, c[2])
		}
	}
}

func TestBoundedFiguresEncloseTheTruth(t *testing.T) {
	for _, c := range []struct {
		text, name string
		want       float64
	}{
		{"def f(n) = let x = d6!; if n = 0 then x else best(x, f(n - 1)); f(2)", "mean", 553.0 / 90},
		{"abs(d6! - d6!) = 0", "success", 1.0 / 7},
		{"def f(n) = if n = 0 then true else f(n + d{-1, -1, 1}); f(1)", "success", 1},
		{"def f(n) = if chance(50%) then n*n else f(n + 1); f(1)", "=9", 1.0 / 8},
		{"def f() = if d6 = 1 then 0 else max(d2, f()); f()", "=1", 5.0 / 42},
		{"def f() = if chance(70%) then 1 else f() + f(); f()", "=2", 0.3 * 0.7 * 0.7},
	} {
		f, slack := figure(odds(t, c.text), c.name), 1e-16
		if c.name == "mean" { // which has no bounds
			slack = 1e-10
		}
		if f == nil || f.Method != calc.Bounded || f.Exact() != nil || f.Low > c.want+slack || f.High < c.want-slack || f.High-f.Low > 1e-12 {
			t.Errorf("%s: %s is %+v, want tight bounds on %v", c.text, c.name, f, c.want)
		}
	}
}

// cancel has each die of s take out the highest die of a that is no higher.
const cancel = "def cancel(a, s) = if len(s) = 0 then a else cancel(without(a, highest(only(a, <=max(s)))), without(s, highest(s))); "

// There are too many pairs of these pools to list. The fractions are Icepool's.
func TestLargePoolsCancelExactly(t *testing.T) {
	for text, want := range map[string]string{
		cancel + "len(cancel(8d10, 8d10))": "84555882025491/50000000000000",
		`def top(p, h) = if len(p) = 0 then 0 else if count(h, =max(p)) = 0 then max(p) else top(only(p, <max(p)), h);
		 top(8d10, 8d10)`: "74242954653087297/10000000000000000",
	} {
		if got := headline(odds(t, text)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestAPoolOfOneUniformIsNotTakenForAKnownDie(t *testing.T) {
	for text, want := range map[string]float64{
		"len(only(d{uniform(0, 1), 5}, >0.5))":                          0.75,
		"let p = d{uniform(0, 1), 5}; count(p, >0.5) + count(p, <=0.5)": 1,
		"def f(x) = uniform(0, x); len(only(each(d2, f), >0.5))":        0.625,
		"beats(d{uniform(0, 1), 5}, {0.5, 0.2})":                        0.75,
	} {
		a, err := calc.Odds(t.Context(), compile(t, text), calc.OddsOptions{Sampling: calc.SampleOptions{Samples: 20_000, Seed: new(uint64(1))}})
		if err != nil || math.Abs(a.Mean.Value-want) > 0.02 {
			t.Errorf("%s: got %+v, %v, want a mean of %v", text, a, err, want)
		}
	}
}

// A walk for each value of x would use up the time in which the pools can be listed once.
func TestARepeatedCallOnTheSameDiceStaysExact(t *testing.T) {
	const text = `def m(x) = mod(x, 3); def f(p, t) = if len(p) = 0 then 0 else if max(p) <= mod(t, 3) then len(p) else f(without(p, highest(p)), t);
		let x = d1000; f(each(3d10000, m), x) + x`
	if got := headline(odds(t, text)); got != "5025000001/10000000" {
		t.Errorf("got %s", got)
	}
}

// Each pair asks the same thing by a quick method and by a plainer one.
func TestQuickMethodsMatchPlainOnes(t *testing.T) {
	const listed = "def listed(p) = at([p], 1); "                             // a list holds only totals, so nothing is known of the form
	const apart = "def apart(p, n) = if n = 0 then p else apart(p, n - d1); " // a pool that is passed on beside a die is listed whole
	sum := func(die string, n int) string { return strings.Repeat(die+"+", n-1) + die }
	for _, c := range [][2]string{
		{"40d6", sum("d6", 40)},
		{"25d{2,1,1,1,-1}", sum("d{2,1,1,1,-1}", 25)},
		{"9d{10,30,70}", sum("d{10,30,70}", 9)},
		{"6d{3d6}", "18d6"},
		{"30d6 + 30d8", "let a = 30d6; let b = 30d8; a + b + 0*a*b"},
		{"5d6!", sum("d6!", 5)},
		{"3d10!8", "def chain() = let r = d10; if r >= 8 then r + chain() else r; chain() + chain() + chain()"},
		{"7d6kh3", apart + "highest(apart(7d6, 0), 3)"},
		{"7d6kl4", apart + "lowest(apart(7d6, 0), 4)"},
		{"14d4dl1", apart + "highest(apart(14d4, 0), 13)"},
		{"30d3dh2", apart + "lowest(apart(30d3, 0), 28)"},
		{"{d4,d6,d6,d8,d12}kh3", apart + "highest(apart({d4,d6,d6,d8,d12}, 0), 3)"},
		{"{d4,d6,d6,d8,d12}kl2", apart + "lowest(apart({d4,d6,d6,d8,d12}, 0), 2)"},
		{"6d6kh4cs>=4cf1", apart + "let p = highest(apart(6d6, 0), 4); count(p, >=4) - count(p, =1)"},
		{"4d6!!kh2", listed + "4d{listed(d6!!)}kh2"},
		{"4d6!!kh2", "sum(only(highest(4d6!!, 2), >0))"},
		{"{d4!!,d6!!,d6!!}kl2", "sum(only(lowest({d4!!,d6!!,d6!!}, 2), >0))"},
		{"3d4!3kh3", "sum(highest(only(3d4!3, >0), 3))"},
		{"3d4!!kh1 + 2 > {d6!!, d10!!}kh1 and true", "let a = 3d4!!kh1; a + 2 > {d6!!, d10!!}kh1 + 0*a and true"},
		{"d6!! - 9 = 2d8!!kh1 and true", "let a = d6!!; a - 9 = 2d8!!kh1 + 0*a and true"},
		{"3of8d6=9", apart + "3of(apart(8d6, 0))=9"},
		{"max(sets(8d6)) >= 3 and true", apart + "max(sets(apart(8d6, 0))) >= 3 and true"},
		{"let p = 6d6; min(max(p), 4) + count(p, >=4)", apart + "let p = apart(6d6, 0); min(max(p), 4) + count(p, >=4)"},
		{"beats(4d6, 3d6)", apart + "beats(apart(4d6, 0), apart(3d6, 0))"},
		{cancel + "let r = cancel(7d8, 2d8); max(r) + len(r)", apart + cancel + "let r = cancel(apart(7d8, 0), apart(2d8, 0)); max(r) + len(r)"},
		{cancel + "count(cancel(5d6ro1, {d6, d8, d8}), >=4)", apart + cancel + "count(cancel(apart(5d6ro1, 0), apart({d6, d8, d8}, 0)), >=4)"},
		{cancel + "len(cancel(7d8dl1, lowest(6d8kh5, 3)))", apart + cancel + "len(cancel(apart(7d8dl1, 0), apart(lowest(6d8kh5, 3), 0)))"},
		{
			cancel + "len(cancel(only(6d10, 3..9), highest(only(5d10, >4), 4)))",
			apart + cancel + "len(cancel(apart(only(6d10, 3..9), 0), apart(highest(only(5d10, >4), 4), 0)))",
		},
		{
			cancel + "len(cancel(only(6d8kh5, >2), lowest(only(5d8, >2), 3)))",
			apart + cancel + "len(cancel(apart(only(6d8kh5, >2), 0), apart(lowest(only(5d8, >2), 3), 0)))",
		},
		{"def w(a, b) = if len(b) = 0 then 0 else (max(a) > max(b)) + w(without(a, highest(a)), without(b, highest(b))); w(9d10, 8d10)", "beats(9d10, 8d10)"},
		{"def f(n, t) = if n = 0 then t else f(n - 1, t + d6); f(8, 0)", "8d6"},
		{"2DX8", "def dx() = let r = d10; if r >= 8 then 10 + dx() else r; let top = 2d{dx()}kh1; if top = 1 then 0 else top"},
	} {
		quick, plain := odds(t, c[0]), odds(t, c[1])
		names := []string{"success"}
		for _, o := range append(quick.Outcomes, plain.Outcomes...) {
			names = append(names, "="+o.Value.String())
		}
		compared := 0
		for _, name := range names {
			a, b := figure(quick, name), figure(plain, name)
			if a == nil || b == nil {
				if a != b && max(valueOf(a), valueOf(b)) > 2e-12 {
					t.Errorf("%s and %s: only one has %s", c[0], c[1], name)
				}
				continue
			}
			if compared++; a.Exact() != nil && b.Exact() != nil && a.Exact().Cmp(b.Exact()) != 0 || math.Abs(a.Value-b.Value) > 1e-12 {
				t.Errorf("%s and %s: %s is %v and %v", c[0], c[1], name, a.Value, b.Value)
			}
		}
		if compared == 0 {
			t.Errorf("%s: nothing to compare", c[0])
		}
	}
}

func valueOf(f *calc.Figure) float64 {
	if f == nil {
		return 0
	}
	return f.Value
}

func TestUnboundedOutcomesAreListedToTheTolerance(t *testing.T) {
	for _, text := range []string{"6d6!", "2d6! + d8!", "10 - d6!", "lowdie()", "K20@8"} {
		a, left := odds(t, text), big.NewRat(1, 1)
		if a.Method != calc.Exact {
			t.Fatalf("%s is %v", text, a.Method)
		}
		for _, o := range a.Outcomes {
			left.Sub(left, o.Chance.Exact())
		}
		if x, _ := left.Float64(); x <= 1e-14 || x >= 1e-12 {
			t.Errorf("%s leaves %v", text, x)
		}
	}
}

func TestOddsRefuseWhatARollCouldRunInto(t *testing.T) {
	for text, want := range map[string]dicelang.Kind{
		"6/(100d6 - 600)":                                            "division-by-zero",
		"1000d1000/(d2 - 1)":                                         "division-by-zero",
		"let x = 1/(d2 - 1); 5":                                      "division-by-zero",
		"let x = 1/(d2 - 1); x*0 vs 2":                               "division-by-zero",
		"100/(d6! - 601)":                                            "division-by-zero",
		"at([1, 2, 3, 4, 5, 6, 7, 8, 9], d2!/20 + 1)":                "index-outside",
		"def f() = if chance(50%) then 1 else 2*f(); f()":            "overflow",
		"let x = 1/(d6! - 601); d6":                                  "division-by-zero",
		`let x = d6!; let y = if x = 997 then error("x") else 1; d6`: "raised",
		"d2*1000000000000000":                                        "overflow",
		"(d4 - 2)d6":                                                 "negative-count",
		"at(sets(3d6), 2)":                                           "index-outside",
		"[d6, d6] + [1]":                                             "list-lengths",
		"d6 given d6 > 6":                                            "given-never-holds",
		`prisoners("nice", "tft", 5, 0%)`:                            "raised",
		`best("a", d6)`:                                              "decision-on-labels",

		"let n = d3 - 2; let p = highest(3d6, n); if n > 0 then max(p) + min(p) else 0":                 "negative-count",
		"def f(x) = 6/(x - 1); let p = each(draw(2, {1..4}), f); if d2 = 3 then max(p) + min(p) else 0": "division-by-zero",

		cancel + "at(cancel(6d6, 6d6), 1)":                                 "index-outside",
		cancel + "let r = cancel(6d6, 5d6); 6/(count(r, =6) - 6) + len(r)": "division-by-zero",

		"def f() = f(); f()": "may-never-end",
		"def f(n) = if n = 0 then 1 else if n = 5 then f(5) else f(n + d{-1, 1}); f(1)": "may-never-end",
		"def f() = if chance(50%) then 1 else f() + f() + f(); f()":                     "may-never-end",
		"def f(x) = if chance(50%) then x else f(2*x); f(1)":                            "overflow",
		"def f() = best(0, 1 + f()); f()":                                               "decision-unbounded",
		"def f() = best(d6, g()); def g() = worst(d8, f()); f()":                        "decisions-mixed-in-loop",
	} {
		_, err := calc.Odds(t.Context(), compile(t, text), calc.OddsOptions{NoSampling: true})
		if refusal, ok := errors.AsType[*dicelang.Error](err); !ok || refusal.Kind != want || refusal.Span.End == refusal.Span.Start {
			t.Errorf("%s: got %v, want %s with a place", text, err, want)
		}
	}
}

func TestAFigureStaysExactBesideSampledOnes(t *testing.T) {
	p := compileWithin(t, "1000d1000 >= 500500", calc.Limits{Samples: 500})
	if _, err := calc.Odds(t.Context(), p, calc.OddsOptions{NoSampling: true}); !errors.Is(err, calc.ErrNeedsSampling) {
		t.Errorf("without sampling: %v", err)
	}
	a, err := calc.Odds(t.Context(), p, calc.OddsOptions{Sampling: calc.SampleOptions{Seed: new(uint64(1))}})
	if err != nil {
		t.Fatal(err)
	}
	if a.Method != calc.Sampled || a.Samples != 500 || a.Success.Method != calc.Sampled || a.Success.Low > 0.5 || a.Success.High < 0.5 {
		t.Errorf("got %v, %d samples, success %+v", a.Method, a.Samples, a.Success)
	}
	if a.Mean.Exact().Cmp(big.NewRat(500500, 1)) != 0 {
		t.Errorf("mean %+v", a.Mean)
	}
}

func TestAnExactMeanSurvivesRollsThatRunTooDeep(t *testing.T) {
	const walk = "def f(n) = if n = 0 or n = 100 then 0 else 1 + f(n + d{-1, 1}); f(30)"
	a, err := calc.Odds(t.Context(), compileWithin(t, walk, calc.Limits{CallDepth: 100, Memory: 8 << 20}), calc.OddsOptions{})
	if err != nil || a.Mean.Exact().Cmp(big.NewRat(30*70, 1)) != 0 || a.Outcomes != nil {
		t.Errorf("got %+v, %v", a, err)
	}
}

func TestTableCellsGoFirstAxisOutermost(t *testing.T) {
	a := odds(t, "(n)d6cs=1 >= r for n in 2..3, r in [1, 2]")
	for i, want := range []string{"2 1 11/36", "2 2 1/36", "3 1 91/216", "3 2 2/27"} {
		c := a.Cells[i]
		if got := c.Settings[0].Text + " " + c.Settings[1].Text + " " + c.Success.Exact().String(); got != want {
			t.Errorf("cell %d is %s, want %s", i, got, want)
		}
	}
}

func TestOutcomesAreMarkedWhereTheySucceed(t *testing.T) {
	for text, least := range map[string]float64{"2d6>=9": 9, "3DM<=6": 1, "2DX8>=15": 15} {
		for _, o := range odds(t, text).Outcomes {
			if o.Succeeds != (o.Value.Float() >= least) {
				t.Errorf("%s: %v succeeds: %v", text, o.Value, o.Succeeds)
			}
		}
	}
}

func TestAContinuousSumHasADensityAndANormalApproximation(t *testing.T) {
	a, area := odds(t, "combo(9, 2726*1.2*1.2*0.666*0.85, 10%) >= 5258/(1-0.75)"), 0.0
	for _, point := range a.Density {
		area += point.Y * (a.Density[1].X - a.Density[0].X)
	}
	if a.Outcomes != nil || math.Abs(area-1) > 1e-3 || math.Abs(*a.Normal-0.00366) > 1e-5 || math.Abs(a.Success.Value-0.0029232052) > 1e-10 {
		t.Errorf("area %v, normal %v, success %v", area, *a.Normal, a.Success.Value)
	}
}

func TestOddsStopWithTheirContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := calc.Odds(ctx, compile(t, "werewolf(20, 4)"), calc.OddsOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestShortFindsASmallFractionBehindLongWeights(t *testing.T) {
	half := odds(t, "1001d6 >= 3504").Success
	if got := half.Short(10); got == nil || got.Cmp(big.NewRat(1, 2)) != 0 {
		t.Errorf("got %v, want 1/2", got)
	}
	if long := odds(t, "1000d6 >= 3500").Success; long.Short(60) != nil || long.Short(800) == nil {
		t.Errorf("a denominator of 778 digits gave %v and %v", long.Short(60), long.Short(800))
	}
	if sixth := odds(t, "d6 = 1").Success; sixth.Short(1) == nil || odds(t, "d10 = 1").Success.Short(1) != nil {
		t.Error("one digit should hold 1/6 and not 1/10")
	}
}
