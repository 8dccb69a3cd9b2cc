package sheet

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"
	"unicode"

	"saikoro/bot/internal/label"
	"saikoro/bot/internal/txt"
)

// Unnamed is the name of the blank in a line that simply stops, as CCB<= does.
const Unnamed = "?"

// Line is a line of a palette that looks like a roll or a status change.
type Line struct {
	Number int    // from 1
	Text   string // as written
	Dice   string // with any blank written as a name in braces
	Label  string
}

// ID tells a line from the others that share its label, and gives nothing of it away.
func (l Line) ID() string {
	sum := sha256.Sum256([]byte(l.Label + "\x00" + l.Dice))
	return base64.RawURLEncoding.EncodeToString(sum[:6])
}

var (
	enclosed = txt.Pattern(`^[【〈《]([^】〉》]+)[】〉》]$`)
	target   = txt.Pattern(`<=?\s*([-+*/()\d]+)[a-zA-Z]?$`)
)

// Name is the label, without brackets that enclose all of it.
func (l Line) Name() string { return trim(enclosed().ReplaceAllString(l.Label, "$1")) }

// Target is the arithmetic after the <= that ends some dice, or "": 13*5 for CCB<=13*5, and 60 for CC<=60h.
func Target(dice string) string {
	found := target().FindStringSubmatch(string(label.Narrow(dice)))
	if found == nil {
		return ""
	}
	return found[1]
}

// RollsUnder reports whether some dice are compared with a target from below, whatever that target is.
func RollsUnder(dice string) bool { return slices.Contains(label.Narrow(dice), '<') }

// WithoutFactor takes the factor out of a line that is a name times a number, as CCB<={STR}*5 is. That is for where the
// name is meant as a number: STR*3 is three times STR, and not fifteen. Any other line is returned as it is.
func (l Line) WithoutFactor(name string) Line {
	factor, labelled := strings.CutPrefix(label.Key(l.Label), label.Key(name)+"*")
	product := productTarget().FindStringSubmatch(l.Dice)
	switch {
	case product != nil && (labelled && product[3] == factor || label.Key(product[2]) == label.Key("{"+name+"}")):
		l.Dice, l.Label = product[1]+product[4], name
	case labelled && wholeNumber().MatchString(factor) && numberTarget().MatchString(l.Dice): // The site has multiplied already.
		l.Dice, l.Label = l.Dice+"/"+factor, name
	}
	return l
}

var (
	productTarget = txt.Pattern(`^(.*(?:<=|≦)\s*\(?(\{[^{}]*\}|\d+))\s*[*×]\s*(\d+)(\)?)$`)
	numberTarget  = txt.Pattern(`(?:<=|≦)\s*\d+$`)
	wholeNumber   = txt.Pattern(`^[1-9]\d*$`)
)

// WithComment joins dice and a comment so that no comment can be read as more dice.
func WithComment(dice, comment string) string { return txt.Join(" # ", dice, comment) }

// These match narrowed text.
var (
	repeatWord = txt.Pattern(`^(?i)s?(?:x|rep|repeat)\d+$`)
	// program is what runs to the end of its line, whatever blanks it has.
	program = txt.Pattern(`^(?:(?:let|def|if) .*(?:=| then )|(?i:s?choice\d*) )`)
	// command is how a roll begins: as notation with a number or a name in it, or as a short word in capitals.
	command = txt.Pattern(`^(?:[-+]?[(]*(?:[a-zA-Z][a-zA-Z.:]*)?[-+(\[<>=@]*[\d{]|(?i:s?choice\d*[\[(])|[a-zA-Z]+(?:[<>]=|[(%])|s?[A-Z]{2,8}$|(?i:sc)$)`)
	// plainlyDice is enough to make a roll of a line whose label comes first.
	plainlyDice = txt.Pattern(`^(?:\d+[dD]\d|\w*[a-zA-Z][<>]=[\d{(])[!-~]*$`)
	notation    = txt.Pattern(`^[-+*/<>=(]*(?:[\d{]|[dD]\d)[!-~]*$`)
	operators   = txt.Pattern(`^(?:[-+*/]|[<>]=?|=|vs)$`)
	bareCommand = txt.Pattern(`(?:^|:)[a-zA-Z]+$`)
	namesInside = txt.Pattern(`\{[^{}]*\}`)
	// placeholder is a letter that the player is meant to overwrite, as in RESB(13-x).
	placeholder = txt.Pattern(`([-+*/(,<>=])([xXyYnN])($|[-+*/),])`)
	// openOperator is one that a bracket closes on, as in RESB(13-).
	openOperator = txt.Pattern(`([-+*/])\)`)
)

// word is a stretch of a line between blanks that are outside brackets.
type word struct {
	start, end int // in code points
	text       string
}

func words(narrow []rune) []word {
	var all []word
	start, depth := -1, 0
	finish := func(end int) {
		if start >= 0 {
			all = append(all, word{start, end, namesInside().ReplaceAllString(string(narrow[start:end]), "{}")})
		}
		start = -1
	}
	for i, r := range narrow {
		if depth == 0 && (unicode.IsSpace(r) || narrow[0] != ':' && i > 0 && beginsLabel(narrow[i-1], r)) {
			finish(i)
		}
		if start < 0 && !unicode.IsSpace(r) {
			start = i
		}
		if strings.ContainsRune("([{", r) {
			depth++
		} else if strings.ContainsRune(")]}", r) {
			depth = max(depth-1, 0)
		}
	}
	finish(len(narrow))
	return all
}

// beginsLabel reports whether a label follows dice with no blank between, as in CC<=50【目星】 and CC<=50目星.
func beginsLabel(previous, r rune) bool {
	return strings.ContainsRune("【〈《", r) || r > unicode.MaxASCII && unicode.IsLetter(r) && strings.ContainsRune("0123456789})]", previous)
}

// readLine splits a line as BCDice does, into its first word and a label, except that dice may have blanks
// round their operators. It reports false for a heading or prose.
func readLine(text string) (Line, bool) {
	typed, narrow := []rune(text), label.Narrow(text)
	all := words(narrow)
	if len(all) == 0 {
		return Line{}, false
	}
	first := 0
	if len(all) > 1 && repeatWord().MatchString(all[0].text) {
		first = 1
	}
	end := len(all)
	switch {
	case program().MatchString(string(narrow[all[first].start:])):
		marked := slices.IndexFunc(all, func(w word) bool { return w.text[0] == '#' })
		if marked > 0 {
			end = marked
		}
		return split(text, typed, all[end-1].end), true
	case IsChange(text) && strings.ContainsAny(string(narrow), "+-="), command().MatchString(all[first].text):
		end = first + 1
		for end < len(all) && continues(all[end-1].text, all[end:]) {
			end++
		}
		line := split(text, typed, all[end-1].end)
		line.Dice = markBlanks(line.Dice)
		return line, true
	case len(all) == 2 && plainlyDice().MatchString(all[1].text):
		return Line{Text: text, Dice: string(typed[all[1].start:]), Label: string(typed[:all[0].end])}, true
	}
	return Line{}, false
}

func split(text string, typed []rune, end int) Line {
	return Line{Text: text, Dice: string(typed[:end]), Label: trim(strings.TrimLeft(trim(string(typed[end:])), "#＃:："))}
}

// continues reports whether the first of the remaining words is more of the dice.
func continues(previous string, rest []word) bool {
	next := rest[0].text
	switch {
	case next[0] == ':':
		return previous[0] == ':' && strings.ContainsAny(next, "+-=")
	case operators().MatchString(next):
		return len(rest) > 1 && (notation().MatchString(rest[1].text) || next == "vs" && command().MatchString(rest[1].text))
	case previous == "vs":
		return true
	case !notation().MatchString(next) || strings.HasSuffix(next, ">"):
		return false
	}
	return isOperator(previous[len(previous)-1]) || isOperator(next[0]) || bareCommand().MatchString(previous)
}

func isOperator(b byte) bool { return strings.IndexByte("+-*/<>=", b) >= 0 }

// markBlanks writes as names the places that a palette leaves for the player to fill in.
func markBlanks(dice string) string {
	if IsChange(dice) || strings.Contains(txt.Fold(dice), "choice") {
		return dice
	}
	for range 2 { // Neighbours, as in CBR(x,y), share a comma.
		dice = placeholder().ReplaceAllString(dice, "$1{$2}$3")
	}
	dice = openOperator().ReplaceAllString(dice, "$1{"+Unnamed+"})")
	narrow := string(label.Narrow(dice))
	if isOperator(narrow[len(narrow)-1]) {
		return dice + "{" + Unnamed + "}"
	}
	return dice
}
