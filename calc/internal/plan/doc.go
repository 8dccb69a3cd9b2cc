// Package plan rewrites a core program into the form that the exact engine evaluates.
//
// # Why a plan
//
// Operands that share no variable are independent, so the engine can combine their distributions whole. A let
// ties its uses together, and the engine must then evaluate its body once for each value:
//
//	P(let x = a; body) = Σ over v of   P(a = v) · P(body, with x = v)
//
// Nested lets multiply these cases, and a let of a pool has one for each way that its dice can fall. The arguments
// of a recursive function multiply its states likewise. So each rewriting here removes cases, and keeps the
// distribution and the refusals as they were.
//
//   - A value that is used once moves to where it is used, so there is nothing to branch on. If it
//     might not be used, a Check still looks for its refusals. One that is only compared with constants has a case for each range (let.go).
//   - A function that does not recur is written out, so that the other rewritings see through it (inline.go).
//   - A named pool is replaced by the questions that are asked of it. While the body of its let is planned, each
//     question is a draft, to which more may be applied. The finished ones become one Joint node, and the engine branches
//     on their answers and not on the dice (pools.go). operand.go handles a question whose operand is not known before the dice.
//     Sums of answers are one question, and any other pool in a question is an operand (ask.go). hands.go does the same for cards.
//   - Faces of a pool that nothing tells apart become one face, wherever the pool is passed (merge.go).
//   - Kept dice of which it matters only which match are known by the sizes of their sets (symmetry.go).
//   - An accumulator, an argument that is only added to and returned, is taken out of the state:
//     f(n, total) becomes total + f(n, 0) (accumulator.go).
//   - Arguments that a function cannot tell apart, such as all `hp <= 0`, become one state (guard.go).
//
// Equal nodes are one [Node], which lists the variables that it reads. The engine remembers a node's distribution
// by the values of just those, so a part of a body is not evaluated again for a variable that it ignores.
//
// # Example
//
//	let p = 4d6; let b = d4; count(p, >=5) + max(p) + b
//
// As written, this has 126 pools times 4 bonuses, or 504 cases. But b is used once, and p is asked only a sum. So the plan is
//
//	Unpack [s] from Joint(4d6: count >=5 + max); s + d4
//
// The Joint has 9 outcomes: 1 to 4 with no die of 5 or more, and else 6 to 10.
// The d4 is added to each as a distribution. The mean is 4/3 + 6797/1296 + 5/2 = 11765/1296.
package plan
