package lower

import (
	"math/big"

	"saikoro/calc/internal/core"
	"saikoro/calc/internal/fault"
	"saikoro/dicelang"
	"saikoro/dicelang/ast"
)

// trait is what a sum has among its terms, so that `1d100<=65%` can be refused.
type trait struct {
	percent *ast.Number
	dice    bool
}

func (e *env) asDiceTotal(n core.Node) core.Node {
	e.traits[n] = trait{dice: true}
	return n
}

// inherit gives n the traits of its terms.
func (e *env) inherit(n core.Node, terms ...core.Node) core.Node {
	var all trait
	for _, term := range terms {
		one := e.traits[term]
		if all.dice = all.dice || one.dice; one.percent != nil {
			all.percent = one.percent
		}
	}
	if all != (trait{}) {
		e.traits[n] = all
	}
	return n
}

func (e *env) checkPercent(x ast.Node, left, right core.Node) {
	a, b := e.traits[left], e.traits[right]
	if a.percent != nil && b.dice {
		a, b = b, a
	}
	if a.dice && b.percent != nil {
		plain := new(big.Rat).Mul(b.percent.Value, big.NewRat(100, 1))
		number := dicelang.Format(&ast.Number{Value: plain, Decimal: !plain.IsInt()})
		e.refuse(x, fault.PercentWithDice, "percent", dicelang.Format(b.percent), "number", number)
	}
}

func (e *env) checkComparison(x *ast.Comparison, left, right core.Node) {
	e.checkPercent(x.Condition.Value, left, right)
	e.noteTarget(x)
}
