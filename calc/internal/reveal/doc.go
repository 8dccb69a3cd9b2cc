// Package reveal gives the odds of a recursion over pools of dice without listing the pools.
//
// A function that cancels dice against each other has no chance in it, but 8d10 and 8d10 fall in 591 million
// pairs of ways. Such a function mostly works from the top: it looks at the highest dice, takes some out, and calls itself.
// So the faces are revealed one at a time, from the highest, by branching on how many dice of each pool show that face.
// After each face the function runs as far as it can on what is known. Where it needs more, the call that it has
// reached is the state, and the next face goes on from there. Ways that reach the same state add up their weights.
//
// # What is known of a die
//
// A die is hidden until its face is reached, current at that face, and passed afterwards. A hidden die is known
// by its rank, as "the second highest of what the first pool has yet to show", so it can be picked and taken out unseen.
// A comparison gives the set of signs that are possible, and has an answer only if they all agree (die.go).
//
// States are few because a passed die forgets its face, and keeps only its order. Neighbours in that order
// that belong to the same argument also forget whether they are equal (state.go). Nothing is guessed, so this cannot
// give a wrong answer. If the function does ask for what was forgotten, the walk starts again and remembers more: the side of
// a constant on which the dice lie, or the faces of the first few (precision.go).
//
// # Example
//
// Each die of s cancels the highest die of a that is no higher. How many are left?
//
//	def left(a, s) = if len(s) = 0 then len(a) else left(without(a, highest(only(a, <=max(s)))), without(s, highest(s)));
//	left(2d3, 1d3)
//
// At the face 3 there are four kinds of case, of 27 ways in all:
//
//	s shows 3                 9 ways  every die of a is no higher, seen or not: left(one die, none) = 1
//	s does not; a has 0 threes        stuck at <=max(s), in left([hidden, hidden], [hidden])
//	s does not; a has 1               stuck in left([passed, hidden], [hidden])
//	s does not; a has 2               stuck in left([passed, passed], [hidden])
//
// At the face 2, the first state leads to the second if a has one two and s has none. The pools 3, 1 and 2, 1 are
// one state from then on. The result is 2 when both dice pass before s shows: 1 way with s at 2, and 4 with s at 1, so 5/27.
//
// An argument such as 8d10kh5 is the first five ranks of eight hidden dice. One such as only(8d10, >=4) has
// a first state for each number of dice that meet the condition, and those dice then show only its faces (start.go).
//
// A function that works from the lowest die is walked from the lowest face. The method gives up on a refusal, on a
// value that is open, and once it has used the steps that it was given. The caller then lists the pools.
package reveal
