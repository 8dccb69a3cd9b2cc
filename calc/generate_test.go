package calc

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// generator writes small random programs.
type generator struct {
	*rapid.T
	numbers, pools []string // the names in scope
	calls          []string // patterns that take one number
	dice           int      // terms that may still be written
	large          bool     // it may be too large for exact odds
	explodes       bool
	chances        bool // whether to use chance, which cannot be scripted
	names          int
	shape          func(*generator) string // if set, the only kind of question
}

func (g *generator) below(n int) int { return rapid.IntRange(0, n-1).Draw(g.T, "choice") }

func (g *generator) oneOf(choices ...string) string { return choices[g.below(len(choices))] }

// fill replaces each letter in angle brackets by something of that sort.
func (g *generator) fill(depth int, patterns ...string) string {
	var text strings.Builder
	for rest := g.oneOf(patterns...); ; {
		before, after, found := strings.Cut(rest, "‹")
		if text.WriteString(before); !found {
			return text.String()
		}
		var sort string
		sort, rest, _ = strings.Cut(after, "›")
		text.WriteString(g.part(sort, depth-1))
	}
}

func (g *generator) part(sort string, depth int) string {
	switch sort {
	case "number":
		return g.number(depth)
	case "pool":
		return g.pool(depth)
	case "truth":
		return g.truth(depth)
	case "labels":
		return g.labels(depth)
	case "symbols":
		return g.symbols(depth)
	case "label":
		return g.oneOf(`"a"`, `"b"`, `"c"`)
	case "function":
		return g.oneOf("abs", "half", "big", "again", "inverse")
	case "sign":
		return g.oneOf("=", "!=", "<", "<=", ">", ">=")
	case "k":
		return fmt.Sprint(g.below(4))
	case "face":
		return fmt.Sprint(1 + g.below(4))
	default:
		return fmt.Sprint(g.below(10))
	}
}

func (g *generator) number(depth int) string {
	if depth <= 0 {
		if g.below(3) == 0 {
			return g.term(0)
		}
		return g.oneOf(slices.Concat(g.numbers, g.numbers, g.pools, []string{"0", "1", "2", "3", "(-1)", "0.5", "1.0", "2.0"})...)
	}
	switch g.below(8) {
	case 0:
		return "(" + g.let(depth, g.number) + ")"
	case 1:
		if len(g.calls) > 0 {
			return g.fill(depth, g.calls...)
		}
	case 2, 3, 4:
		return g.fill(depth, "sum(‹pool›)", "max(‹pool›)", "min(‹pool›)", "len(‹pool›)", "count(‹pool›, ‹sign›‹face›)",
			"count(‹pool›, ‹sign›(‹number›))", "count(‹pool›, ‹sign›max(‹pool›))", "len(highest(‹pool›, min(‹pool›)))", "straight(‹pool›)", "beats(‹pool›, ‹pool›)", "at(‹pool›, ‹face›)", "‹pool›", "‹pool›",
			"count(‹pool›, 2..‹face›)", "count(‹labels›, ‹sign›‹label›)", "at(‹symbols›, 2)",
			"(2*count(‹pool›, ‹sign›‹face›) - min(‹pool›) + at(‹pool›, 2))", "max(3*count(‹pool›, =1) + 1, count(‹pool›, >=3), 5 - sum(‹pool›))")
	}
	return g.fill(depth, "(‹number› + ‹number›)", "(‹number› - ‹number›)", "(‹number› * ‹number›)", "(‹number› / (‹number›))",
		"(‹number› / 2R)", "max(‹number›, ‹number›)", "min(‹number›, ‹number›)", "abs(‹number›)", "mod(‹number›, 3)",
		"(if ‹truth› then ‹number› else ‹number›)", "(‹truth› + 0)", "best(‹number›, ‹number›)", "worst(‹number›, ‹number›)",
		"best(abs(n - ‹number›) for n in 0..‹face›)", "worst(‹k›, len(join(q, d2)) - max(q) for q in subsets(‹pool›))",
		// Halving tells a whole number from an equal decimal.
		"(max(‹number›, ‹number›) / 2)", "(min(‹number›, ‹number›) / 2)", "(‹pool› / 2)")
}

func (g *generator) truth(depth int) string {
	if g.chances && g.below(4) == 0 {
		return g.oneOf("chance(30%)", "chance(2, 3)", "(uniform(0, 2) + uniform(0, 1) < 1.25)", "(let u = uniform(0, d2); u > 0.5 and 2*u < 3)")
	}
	if depth <= 1 {
		return g.fill(depth+1, "(‹number› ‹sign› ‹face›)")
	}
	return g.fill(depth, "(‹number› ‹sign› ‹number›)", "(‹number› ‹sign› ‹digit›)", "(‹k›of(‹pool›) ‹sign› ‹digit›)",
		"(‹truth› and ‹truth›)", "(‹truth› or ‹truth›)", "(not ‹truth›)")
}

func (g *generator) pool(depth int) string {
	switch {
	case len(g.pools) > 0 && g.below(3) > 0:
		if depth <= 0 || g.below(2) == 0 {
			return g.oneOf(g.pools...)
		}
	case depth <= 0 || g.below(2) == 0:
		return g.term(depth)
	}
	return g.fill(depth, "highest(‹pool›, ‹k›)", "lowest(‹pool›, ‹k›)", "only(‹pool›, ‹sign›‹face›)", "sets(‹pool›)",
		"matched(‹pool›)", "join(‹pool›, ‹pool›)", "without(‹pool›, ‹pool›)", "(if ‹truth› then ‹pool› else ‹pool›)", "best(‹pool›, ‹pool›)",
		"except(‹pool›, ‹pool›)", "each(‹pool›, ‹function›)", "draw(‹k›, ‹pool›)", "sets(‹labels›)", "only(‹pool›, 2..3)")
}

// functions are those that each may name.
const functions = "def half(x) = x/2; def big(x) = x >= 2; def again(x) = if x = 1 then d2 else x; def inverse(x) = 6/(x - 1);\n"

// labels is a pool that has some.
func (g *generator) labels(depth int) string {
	g.dice--
	switch {
	case g.dice < 0:
		return `{"b": 2, "a"}`
	case depth <= 0 || g.below(2) == 0:
		return g.fill(0, `‹k›d{"a": 2, "b", "c"}`, `2d{"a", 1, "b"}`, `draw(‹k›, {"c": 2, "a": 2, "b"})`)
	}
	return g.fill(depth, "only(‹labels›, !=‹label›)", "matched(‹labels›)", "join(‹labels›, ‹labels›)", "without(‹labels›, ‹labels›)",
		"except(‹labels›, ‹labels›)", "join(‹labels›, ‹pool›)")
}

// symbols is a list of two numbers, or dice whose total is one.
func (g *generator) symbols(depth int) string {
	g.dice--
	switch {
	case g.dice < 0:
		return "[1, 2]"
	case depth <= 0 || g.below(2) == 0:
		return g.fill(1, "(‹k›d{[1, 0]: 2, [0, 1], [-1, 2]})", "(2d{[1, 0], 0, [d2, 1]})", "draw(2, {[1, 0]: 2, [0, 1], [1, 1]})", "[‹number›, d2]")
	}
	return g.fill(depth, "(‹symbols› + ‹symbols›)", "(‹symbols› - ‹symbols›)", "(-‹symbols›)")
}

func (g *generator) term(depth int) string {
	if g.dice--; g.dice < 0 {
		return g.oneOf("{1, 2}", "{3, 3, 1}", "0d6")
	}
	if g.below(6) == 0 {
		return g.fill(0, "draw(‹k›, {1..3: 2})", "draw(2, {0: 3, 2..4})", "draw(d2, {d2: 2, 4})", "(2d{1..2: 2, 4: 3})", "(2d{1: d2, 3: ‹k›})")
	}
	if g.below(6) == 0 {
		return g.fill(depth, "{d2, d3, d3}", "{d4, 2, ‹number›}", "{d3, d{1.0, 2.0}}", "{2.0, d3}") + g.fill(0, "", "kh‹k›", "kl‹k›", "dh1dl1", "min2")
	}
	text := g.oneOf("", "2", "2", "3", "4", "(d2)") + g.oneOf("d2", "d3", "d3", "d4", "dF", "d{1,1,3,4}", "d{0.5,1,2}", "d{1,1.0,3}")
	modifiers := []string{"kh‹k›", "kl‹k›", "dh‹k›", "dl‹k›", "min2", "max2", "min(2.0)", "ro1", "ro>=2", "!o(3)"}
	if g.explodes {
		modifiers = append(modifiers, "!", "!", "!!", "!!", "!3", "!p", "!p(3)", "rr1", "rr<=(2+d2)")
	}
	for range g.below(3) {
		// Brackets keep a number from running into what follows, and ! from running into !!.
		if modifier := g.fill(0, modifiers...); !strings.HasSuffix(text, "!") || modifier[0] != '!' {
			text += modifier
		}
	}
	return "(" + text + ")"
}

// let binds a name while the body is written.
func (g *generator) let(depth int, body func(int) string) string {
	g.names++
	name, numbers, pools := fmt.Sprintf("v_%d", g.names), g.numbers, g.pools
	var bound string
	if g.below(2) == 0 {
		bound = g.pool(depth - 1)
		g.pools = append(slices.Clip(pools), name)
	} else {
		bound = g.number(depth - 1)
		g.numbers = append(slices.Clip(numbers), name)
	}
	text := fmt.Sprintf("let %s = %s; %s", name, bound, body(depth))
	g.numbers, g.pools = numbers, pools
	return text
}

// definition is a function of one number: plain, finitely recursive, or looping.
func (g *generator) definition() string {
	bodies := []string{
		"def f(x) = ‹number›;",
		"def f(x) = go(2, x); def go(n, x) = if n = 0 then ‹number› else ‹number› + go(n - 1, ‹number›);",
		"def f(x) = go(2, x); def go(n, x) = if n = 0 then x else max(‹face›, go(n - 1, x + d2));",
		"def f(x) = go(2, x); def go(n, t) = if n = 0 then t else let r = d3; if r = 1 then ‹digit› else go(n - 1, t + r);",
		"def f(x) = go(2, x); def go(n, t) = if n = 0 then t else let r = d3; best(t, go(n - 1, t + k*r - ‹k›) for k in 0..1);",
		"def f(x) = go(2, x, 0); def go(n, t, u) = if n = 0 then t + u else if d3 = 1 then 0 else worst(go(n - 1, t + k, u + d2) for k in 1..2);",
		"def f(x) = let r = 2d4 - d{0, 0.5, 3}; if r ‹sign› ‹digit› then x else if r ‹sign› ‹face› then (r > 3)d2 else ‹number›;",
		// Scores that come back untouched, which need not be numbers.
		"def f(x) = if go(d2 - 1, ‹truth›) = 1 then 1 else go(2, x); def go(n, t) = if n = 0 then t else go(n - 1, t + 1);",
		`def f(x) = if go(0, "a") = "a" and go(0, x > 1) then x else 3; def go(n, t) = if n = 0 then t else go(n - 1, t + 1);`,
		"def f(x) = go(2, x > 1)/2; def go(n, t) = if n = 0 then t else if d2 = 1 then go(n - 1, t) else best(t, go(n - 1, t + ‹number›));",
		// Recursion with no chance in it, and loops of tail calls.
		"def f(x) = go(2d3, 2d3) + x; def go(p, q) = if len(p) = 0 then 0 else if count(q, =max(p)) = 0 then max(p) else go(only(p, <max(p)), q);",
		"def f(x) = go(d3, x, d2); def go(n, a, b) = if n = 0 then a/(b - ‹k›) else max(a, go(n - 1, b, a + 1));",
		"def f(x) = go(d4 + 1) + x; def go(n) = if n < 2 then n else let a = go(n - 1); a + (if a > ‹k› then go(n - 2) else a*go(n - 3));",
		"def f(x) = go(3, 2) + x; def go(a, b) = let c = b - d2; if c <= 0 then ‹number› else if d3 = 1 then a else go(c, a - d2);",
		// Alternatives that never end.
		"def f(x) = best(2*no(), ‹number›, max(no(), 1)); def no() = no();",
		"def f(x) = worst(abs(no(d2)), ‹number›); def no(n) = if n = 1 then 0 else no(n);",
		"def f(x) = go(2, x); def go(n, t) = if n = 0 then t - d2 else best(go(n - 1, t + d3), go(0, t + ‹face›));",
	}
	if g.explodes {
		bodies = append(bodies,
			"def f(x) = let r = d4; if r = 1 then ‹k› + f(mod(x + 1, 2)) else r + x;",
			"def f(x) = let r = d6; if r = 1 then 0 else if r = 2 then f(x + ‹k›) else x + r;",
			"def f(x) = let r = d6; if r = 1 then r - f(1) else if r = 2 then d{-1, 2} + f(0) else ‹number›;",
			"def f(x) = go(3, 2); def go(a, b) = if a <= 0 or b < 0 then ‹k› else if b >= 4 then a else go(a - d2!, b + d{-2, 1});",
			"def f(x) = if d12 = 1 then f(0) + f(1) else ‹number›;",
			"def f(x) = go(2, 2); def go(a, b) = let c = b - d{0, 1, 2}; if c <= 0 then a else let e = a - d{0, 1}; if e <= 0 then x(c) else go(e, c); def x(c) = -c;",
			// Decisions in loops: that branch, that tie, that subtract, and that have two players.
			"def f(x) = go(); def go() = worst(if d2 = 1 then ‹face› else go() + go(), on() + on()); def on() = if d4 > 1 then ‹face› else go();",
			"def f(x) = go(d3); def go(s) = if s = 1 then best(go(2), d{0, 2}) else if s = 2 then best(go(d3), ‹k›) else best(go(1), d{-1, 3});",
			"def f(x) = go(); def go() = if d2 = 1 then ‹k› else best(‹face› - go(), ‹k›);",
			"def f(x) = go(); def go() = if d3 = 1 then ‹k› else best(on(), d3); def on() = if d3 = 1 then ‹face› else worst(go(), d2);",
			// Open outcomes where a roll may be refused, and in a score that is thrown away.
			"def f(x) = let e = d4!; let unused = (‹digit› + 4 - e)d1; ‹number›;",
			"def f(x) = go(0); def go(t) = let r = d4; if r = 1 then 0 else if r = 2 then go(t + d2!) else t + r;",
			"def f(x) = if d6 = 1 then min(3, f(2)) else ‹number›;")
	}
	g.numbers = []string{"x"}
	text := g.fill(2, bodies...)
	g.numbers, g.calls = nil, []string{"f(‹number›)"}
	return text + "\n"
}

// namedPool asks about a pool with operands that come from it or after it. Its size is mostly rolled, so that the plan does not see that it is small, and list it.
func (g *generator) namedPool() string {
	pool := g.oneOf("(3+d1)d4", "(4+d1)d3", "3d5", "(3+d1)d4kh3", "(2+d1)d4ro1", "(d3)d4", "(2+d1)d{1, 2, 2.0, 4}")
	g.pools, g.numbers, g.dice = []string{"p"}, []string{"t", "max(p)", "min(p)", "count(p, >2)"}, 0
	return fmt.Sprintf("let p = %s; let t = %s; ", pool, g.oneOf("d2", "d3 + min(p)", "2")) + g.fill(2,
		"count(p, ‹sign›(‹number›)) + ‹number›", "sum(only(p, ‹sign›(‹number›))) - count(p, ‹sign›d2)",
		"if ‹truth› then count(p, >=4/(max(p) - 2)) else highest(p, ‹number›)", "2d{count(p, >=d2), 1} + max(p)",
		"count(only(p, <4), >min(only(p, >1))) - count(p, ‹sign›max(only(p, ‹sign›‹face›)))", "highest(p, count(p, ‹sign›‹face›)) + ‹number›",
		"let q = 2d2; let u = d3; len(only(q, =max(q))) + count(p, >=u) + u*count(join(p, [u]), ‹sign›‹face›)",
		"count(p, =max(without(p, only(p, =max(p))))) given ‹truth›")
}

// largePools names pools that are too large to list, and small ones and numbers among them, and asks about them together.
func (g *generator) largePools() string {
	text := g.fill(0, "let p = 9d6; ", "let p = 8d8; ", "let p = 9d6kh7; ", "let deck = {1..6: 4}; let p = draw(8, deck); ")
	g.pools, g.numbers = []string{"p"}, []string{"3", "5"}
	pool := func() string { return g.oneOf(g.pools...) }
	number := func() string { return g.oneOf(g.numbers...) }
	part := func() string {
		return fmt.Sprintf(g.fill(0, "%[1]s", "%[1]s", "only(%[1]s, ‹sign›%[3]s)", "highest(%[1]s, %[3]s)", "lowest(%[1]s, ‹k›)",
			"matched(%[1]s)", "join(%[1]s, %[2]s)", "join(%[1]s, [%[3]s])", "join(%[1]s, 2d8)", "join(%[1]s, (%[3]s)d6)", "without(%[1]s, %[2]s)",
			"each(%[1]s, half)"), pool(), pool(), number())
	}
	question := func() string {
		return fmt.Sprintf(g.fill(0, "count(%[1]s, ‹sign›%[3]s)", "count(%[1]s, ‹sign›%[3]s)", "count(%[1]s, ‹sign›max(%[2]s))", "max(%[1]s)", "min(%[1]s)",
			"len(%[1]s)", "max(sets(%[1]s))", "beats(%[1]s, %[2]s)", "(max(%[1]s) ‹sign› %[3]s)", "min(2, count(%[1]s, ‹sign›‹face›))"), part(), part(), number())
	}
	for i := range 1 + g.below(3) {
		name := fmt.Sprintf("v_%d", i)
		if g.below(2) == 0 {
			pools := []string{"2d4", "3d6", "7d6", part()}
			if strings.Contains(text, "deck") {
				pools = append(pools, "draw(3, without(deck, p))")
			}
			text, g.pools = text+"let "+name+" = "+g.oneOf(pools...)+"; ", append(g.pools, name)
		} else {
			text, g.numbers = text+"let "+name+" = "+g.oneOf("d4", "d6", "min(4, "+question()+")")+"; ", append(g.numbers, name, name)
		}
	}
	return text + fmt.Sprintf(g.oneOf("%s + %s*%s", "%s - %s >= %s", "if %s > 1 then %s + 0 else %s", "[%s, %s > %s]"), question(), question(), number())
}

// hands draws several from one deck.
func (g *generator) hands() string {
	g.pools, g.dice = []string{"a", "b"}, 0
	return g.fill(2, "let deck = {1..3: 2}; ", "let deck = {1: 3, 2, 4}; ", "let deck = {1, 2, 2, d2}; ") + g.fill(2,
		"let a = draw(‹k›, deck); let b = draw(‹k›, without(deck, a)); ", "let a = draw(2, deck); let b = draw(d2, without(deck, a)); ") +
		g.fill(2, "‹number›", "[‹number›, ‹truth›]", "[a ‹sign› ‹digit›, min(b, ‹face›)]", "if ‹truth› then draw(‹face›, without(deck, join(a, b))) else ‹number›",
			"count(b, ‹sign›‹face›)", "count(a, ‹sign›‹face›) > count(b, ‹sign›‹face›)", "[max(b) ‹sign› ‹face›, len(only(a, ‹sign›‹face›))]",
			"count(draw(1, without(deck, join(a, b))), ‹sign›‹face›) + count(join(b, d3), ‹sign›‹face›)",
			"best(count(b, ‹sign›‹face›), count(draw(1, without(deck, a)), ‹sign›‹face›))",
			"beats(draw(1, without(without(deck, b), a)), draw(2, without(deck, a))) + ‹number›")
}

// coarsePool passes pools through functions and decisions that cannot tell all their faces apart.
func (g *generator) coarsePool() string {
	g.pools, g.dice = []string{"p"}, 0
	return g.fill(1, "def hits(q, t) = count(q, ‹sign›t) + 2*(max(q) ‹sign› ‹face›); ") +
		g.fill(1, "let p = 3d5; ", "let p = 3d5kh2; ", "let p = draw(3, {1..5}); ", "let p = 2d{1, 2.5, 3, 5}; ") + g.fill(2,
		"best(hits(p, 3), hits(join(without(p, lowest(p)), d5), ‹face›))", "best(hits(join(q, (min(1, 3 - len(q)))d5), 4) for q in subsets(p))",
		"hits(without(p, {4, 4}), 3)", "hits(‹pool›, ‹face›) + hits(join(p, {5, 1}), 2)", "let m = min(p); best(m >= 3, d2 = 1) + count(p, >3)",
		"let m = matched(p); max(sets(join(m, (2 - len(m)/2)d5))) + len(except(d5, m))", "count(join(only(p, >3), d5, {2, 4}), ‹sign›‹face›)",
		"let m = matched(p); max(sets(join(m, (2 - len(m)/2)d5))) + ‹number›", "let m = only(p, ‹sign›‹face›); len(without(2d4, m)) + len(m)",
		"let m = highest(p, 2); len(sets(join(m, (count(p, =1)/2)d6))) + max(m)",
		"let m = lowest(p, 2); let r = join(m, 2d3); count(r, =1) * (if count(r, >2) > 1 then len(r) else max(r))",
		"let r = 2d3; count(p, =1) - 2*count(r, >1) + count(p, >3) > count(r, =3)")
}

func (g *generator) program() string { return functions + g.question() }

func (g *generator) question() (text string) {
	if g.shape != nil {
		return g.shape(g)
	}
	switch g.below(12) {
	case 9:
		return g.namedPool()
	case 10:
		return g.hands()
	case 11:
		return g.coarsePool()
	}
	if g.below(3) == 0 {
		text = g.definition() + "f(d2) + "
		return text + g.number(1)
	}
	var question func(lets int) string
	question = func(lets int) string {
		if lets > 0 {
			return g.let(2, func(int) string { return question(lets - 1) })
		}
		return g.fill(4, "‹number›", "‹number›", "‹truth›", "‹number› ‹sign› ‹digit›", "‹number› vs ‹number›", "‹number› given ‹truth›",
			`if ‹truth› then "miss" else ‹number›`, "‹k›of(‹pool›)", "‹pool›",
			"[‹number›, ‹truth›]", "list(‹pool›)", "‹labels›", "‹symbols›")
	}
	return question(g.below(3))
}
