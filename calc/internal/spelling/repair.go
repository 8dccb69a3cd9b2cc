package spelling

import (
	"slices"
	"strings"
	"unicode"

	"saikoro/dicelang"
)

// site is a refused input, with the part that is at fault.
type site struct {
	text
	from, to int
	args     map[string]string
}

// Repairs proposes inputs that mend one refusal, for the kinds whose fix is clear. Each may still have another fault.
func Repairs(input string, refusal *dicelang.Error) []string {
	repair := repairs[refusal.Kind]
	if repair == nil || refusal.Args["macro"] != "" {
		return nil
	}
	t := newText(input)
	from := t.index(refusal.Span.Start)
	proposals := repair(site{text: t, from: from, to: max(from, t.index(refusal.Span.End)), args: refusal.Args})
	return slices.DeleteFunc(proposals, func(proposal string) bool { return proposal == input })
}

var repairs = map[dicelang.Kind]func(site) []string{
	"unclosed-bracket":   site.closeBracket,
	"unopened-bracket":   site.openBracket,
	"unclosed-label":     site.closeLabel,
	"missing-operand":    site.dropOperator,
	"missing-number":     rewrite(`((?:cs|cf|ro|rr)[<>=]+|@)(\pL[\pL\d_]*)`, "$1($2)"),
	"missing-main":       rewrite(`(let +([\pL\d_]+) *=[^;]*;)$`, "$1 $2"),
	"missing-word":       site.markWords,
	"missing-name":       site.markWords,
	"of-without-pool":    site.markWords,
	"unknown-name":       site.readName,
	"keyword-as-operand": site.bracketRest,
	"misplaced-dots":     rewrite(`^\{?(\d+\.\.\d+)\}?$`, "d{$1}"),
	"chained-comparison": rewrite(`^(\d+) *([<>]=?) *([^<>=]+?) *([<>]=?) *(\d+)$`, "let x = $3; $1 $2 x and x $4 $5"),
	"leftover-text":      site.leftover,
	"for-without-values": rewrite(`(\bin +\d+%?) *[~〜-] *(\d)`, "$1..$2"),
	"unexpected-text": func(s site) []string { // AnyDice's
		return []string{s.replace(`\[highest (\d+) of (\d*d\d+)\]`, "${2}kh$1"), s.replace(`\[lowest (\d+) of (\d*d\d+)\]`, "${2}kl$1")}
	},

	"comment-like-notation": site.join,
	"comment-holds-dice":    rewrite(`([\d)])(?: +(\pL[\pL ]*?)|([\p{Han}\p{Hiragana}\p{Katakana}ー]+)) *([-+]|$)`, "$1[$2$3]$4"),
	"text-on-later-line":    site.laterLine,
	"detached-option":       site.attach,

	"braces-for-sides":     site.suggested,
	"mistyped-name":        site.suggested,
	"arithmetic-before-dm": site.bracketCount,
	"command-in-target":    rewrite(`^([^-+ ]+) *([-+]) *([^-+ ]+)`, "($1)$2($3)"),
	"choice-of-one":        site.separateItems,

	"percent-with-dice":       site.dropPercent,
	"drops-all":               rewrite(`\b(\d*d\d+)(d\d+)`, "($1)$2"),
	"empty-range":             site.swap,
	"bare-number":             site.markAfterNumber,
	"whole-chance":            site.fraction,
	"command-of-other-system": site.nameSystem,
}

// rewrite makes a repair of a pattern and its replacement.
func rewrite(pattern, template string) func(site) []string {
	return func(s site) []string { return []string{s.replace(pattern, template)} }
}

func (s site) part() string { return s.slice(s.from, s.to) }

// with puts each of some texts in place of the part at fault.
func (s site) with(parts ...string) (inputs []string) {
	for _, part := range parts {
		inputs = append(inputs, s.slice(0, s.from)+part+s.rest(s.to))
	}
	return inputs
}

// joinedBy puts a text in place of the blanks before an index.
func (s site) joinedBy(at int, joint string) string {
	return s.slice(0, s.trimmed(at)) + joint + s.rest(at)
}

func (s site) suggested() []string { return s.with(s.args["suggestion"]) }

func (s site) attach() []string { return []string{s.joinedBy(s.from, "")} }

// closeBracket closes at the end, unless the bracket could as well close earlier and mean something else, as in (2d6+3*2.
func (s site) closeBracket() []string {
	end := max(s.mark(), s.to)
	if strings.ContainsAny(string(s.folded[s.to:end]), "*/<>=") {
		return nil
	}
	return []string{s.slice(0, end) + s.args["close"] + s.rest(end)}
}

// closeLabel closes at the end of the line, unless the label seems to have run on into the rest of the roll.
func (s site) closeLabel() []string {
	if strings.ContainsAny(string(s.folded[s.from:s.to]), ",)]}") {
		return nil
	}
	return s.with(s.part() + s.args["close"])
}

func (s site) openBracket() []string {
	if s.to >= s.mark() || isSpace(s.at(s.to)) && inName(s.at(s.to+1)) {
		return s.with("")
	}
	return []string{"(" + s.rest(0)}
}

func (s site) dropOperator() []string {
	if !strings.ContainsAny(s.args["after"], "+-*/,") {
		return nil
	}
	return []string{s.slice(0, s.trimmed(s.from)) + s.rest(s.to)}
}

func (s site) bracketRest() []string {
	end := max(s.mark(), s.to)
	return []string{s.slice(0, s.from) + "(" + s.slice(s.from, end) + ")" + s.rest(end)}
}

// markWords makes a comment of words that were read as part of the roll: those after a keyword, as in
// 1d20 vs goblin, or a label before the dice, as in 攻撃 2d6. Words with a number among them may hold a rule.
func (s site) markWords() []string {
	return []string{
		s.replace(`^(\d*d\d\S*) +((?:vs|for|of|and|or|given|in|then|else)\.? [\pL '’!?.,]+)$`, "$1 # $2"),
		s.replace(`^(\pL{3}[\pL ]*?|[^\x00-\x7f]+?):? +(\d*d\d[\d\pL!+\-*/<>=]*|[a-z]+<=\d+)$`, "$2 # $1"),
	}
}

// readName takes a name that nothing defines for a comment, for a variable that counts dice, or for a card.
func (s site) readName() []string {
	inputs := append(s.markWords(), s.bracketVariable())
	if s.at(s.to) == ':' {
		inputs = append(inputs, s.replace(`([{,] *)(\pL[\pL\d_]*)( *:)`, `$1"$2"$3`))
	}
	if quoted := `"` + s.part() + `"`; strings.Contains(s.rest(0), quoted) {
		inputs = append(inputs, s.with(quoted)...)
	}
	return inputs
}

// bracketVariable reads nd6 as (n)d6.
func (s site) bracketVariable() string {
	return s.replace(`\b([a-z]+?)(d\d+|dx\d*|dm|b\d+)\b`, "($1)$2")
}

// isProse reports whether the text from an index to the end of its line is like no notation.
func (s site) isProse(at int) bool {
	line := s.slice(at, s.skip(at, func(r rune) bool { return r != '\n' }))
	_, modifier := BeginsWithModifier(line)
	letters := s.skip(at, isLatin) - at
	isWord := letters > 2 && isSpace(s.at(at-1)) || letters == 0 && unicode.IsLetter(s.at(at))
	return isWord && !modifier && !compiled(`\dd\d|\bd\d|[-+*/<>=] *\d`).MatchString(string(newText(line).folded))
}

func (s site) leftover() []string {
	switch {
	case s.at(s.from) == '#' && !isDigit(s.at(s.from+1)):
		return []string{s.joinedBy(s.from, " ")}
	case s.isProse(s.from):
		return []string{s.joinedBy(s.from, " # ")}
	case s.at(s.from) == '(' && s.skip(0, isDigit) == s.from:
		return []string{s.joinedBy(s.from, "*")}
	}
	return nil
}

// join joins what looks like notation to the roll before it. Digits are never run together: 2d6 3 is not 2d63.
func (s site) join() []string {
	d, diceEnd := s.diceAt(s.from)
	word := string(s.folded[s.from:s.skip(s.from, func(r rune) bool { return !isSpace(r) })])
	switch {
	case strings.EqualFold(s.slice(0, s.trimmed(s.from)), "output"): // AnyDice's
		return []string{s.rest(s.from)}
	case d.sides == 1 || strings.EqualFold(s.slice(0, s.trimmed(s.from)), "s"): // a drop, and the secret prefix
		return nil
	case diceEnd > 0 || s.at(s.from) == '(':
		return append(s.markWords(), s.joinedBy(s.from, "+"), s.joinedBy(s.from, "; "))
	case strings.Trim(word, "0123456789") == "":
		return []string{s.joinedBy(s.from, "+")}
	case compiled(`^(?:[@$]|(?:gf|sf|tf|oh|h|r|e)\d*$)`).MatchString(word) && !compiled(`\dd\d`).MatchString(string(s.folded[:s.from])):
		return s.attach() // an option of a command
	case strings.Contains(word, "<="):
		return append(s.markWords(), s.joinedBy(s.from, "; "))
	}
	return s.markWords()
}

// markAfterNumber offers to keep the comment of a bare number, if that has no Latin letter and so no dice.
func (s site) markAfterNumber() []string {
	if rest := s.folded[s.from:]; slices.ContainsFunc(rest, isLatin) || !slices.ContainsFunc(rest, unicode.IsLetter) {
		return nil
	}
	return []string{s.joinedBy(s.from, " # ")}
}

func (s site) laterLine() []string {
	if s.isProse(s.from) {
		return []string{s.joinedBy(s.from, " # ")}
	}
	return []string{s.joinedBy(s.from, "; ")}
}

// bracketCount gives both readings of 1d6+2DM<=5.
func (s site) bracketCount() []string {
	head := s.to
	for head > s.from && !s.hasPrefix(head, strings.ToLower(s.args["head"])) {
		head--
	}
	count := head
	for isDigit(s.at(count-1)) && count > s.from {
		count--
	}
	return s.with("("+s.slice(s.from, head)+")"+s.slice(head, s.to), s.slice(s.from, count)+"("+s.slice(count, s.to)+")")
}

func (s site) separateItems() []string {
	open := s.skip(s.from, inName)
	items := strings.Trim(s.slice(open, s.to), " 　[]()［］（）")
	separator := compiled(`\s*(?:[/／|｜・;；]|\bor\b)\s*`)
	if !separator.MatchString(items) {
		separator = compiled(`[\s　]+`)
	}
	return s.with(s.slice(s.from, open) + "[" + separator.ReplaceAllString(items, ", ") + "]")
}

func (s site) dropPercent() []string {
	before, after, _ := strings.Cut(strings.ReplaceAll(s.rest(s.from), "％", "%"), "%")
	return []string{s.slice(0, s.from) + before + after}
}

// swap turns round the ends of a range.
func (s site) swap() []string {
	from, to := s.args["from"], s.args["to"]
	return s.with(strings.Replace(s.part(), from+".."+to, to+".."+from, 1))
}

func (s site) fraction() []string {
	return []string{s.replace(`(chance\()(\d+) */ *(\d+)\)`, "$1$2, $3)"), s.replace(`(chance\([1-9]\d)\)`, "$1%)")}
}

func (s site) nameSystem() (inputs []string) {
	if compiled(`\dd\d\S* +$`).MatchString(string(s.folded[:s.from])) { // The command stands where a comment would.
		return nil
	}
	inputs = []string{s.bracketVariable()}
	for id := range strings.SplitSeq(s.args["systems"], ", ") {
		inputs = append(inputs, id+":"+strings.TrimSpace(s.rest(0)))
	}
	return inputs
}
