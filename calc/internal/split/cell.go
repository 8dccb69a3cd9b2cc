package split

import (
	"encoding/binary"
	"math/big"
	"math/bits"
)

// cell is a two's-complement integer of a fixed number of words, lowest first.
// The solver does millions of small multiply-adds, which math/big would spend
// on allocating. Cells may wrap on the way; the width holds every true coefficient.
type cell []uint64

func (c cell) isZero() bool {
	for _, word := range c {
		if word != 0 {
			return false
		}
	}
	return true
}

func (c cell) add(x cell) {
	var carry uint64
	for i := range c {
		c[i], carry = bits.Add64(c[i], x[i], carry)
	}
}

func (c cell) setNegative(x cell) {
	var borrow uint64
	for i := range c {
		c[i], borrow = bits.Sub64(0, x[i], borrow)
	}
}

// addProduct adds x times y. It is quickest when y is the smaller, and not negative.
func (c cell) addProduct(x, y cell) {
	for shift, factor := range y {
		if factor == 0 {
			continue
		}
		var carry uint64
		into := c[shift:]
		for i, word := range x[:len(into)] {
			high, low := bits.Mul64(word, factor)
			low, first := bits.Add64(low, carry, 0)
			sum, second := bits.Add64(into[i], low, 0)
			into[i], carry = sum, high+first+second
		}
	}
}

func (c cell) bigInt() *big.Int {
	bytes := make([]byte, 0, 8*len(c))
	for i := range c {
		bytes = binary.BigEndian.AppendUint64(bytes, c[len(c)-1-i])
	}
	n := new(big.Int).SetBytes(bytes)
	if c[len(c)-1]>>63 == 1 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(64*len(c))))
	}
	return n
}
