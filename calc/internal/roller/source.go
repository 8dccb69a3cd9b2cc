package roller

import (
	"math/rand/v2"
	"strconv"

	"saikoro/calc/internal/fault"
	"saikoro/dicelang/ast"
)

// A die of up to smallSides sides is drawn from 16 bits, so one random word serves four.
const smallSides = 1 << 10

// source is where a machine's chance comes from.
type source struct {
	generator rand.ChaCha8
	random    *rand.Rand
	bits      uint64
	chunks    int // of 16 bits, left in bits

	script   []int
	scripted bool
}

// Seed restarts the machine's generator.
func (s *source) Seed(seed [32]byte) {
	s.generator.Seed(seed)
	s.chunks = 0
	if s.random == nil {
		s.random = rand.New(&s.generator)
	}
}

// Script makes a recording machine use these faces in order, instead of drawing.
func (s *source) Script(faces []int) { s.script, s.scripted = faces, true }

// Unused counts the scripted faces that are left.
func (s *source) Unused() int { return len(s.script) }

// face draws a fair face from 1 to sides, by Lemire's multiplication with rejection.
func (s *source) face(sides int) int {
	if sides > smallSides {
		return 1 + s.random.IntN(sides)
	}
	for {
		if s.chunks == 0 {
			s.bits, s.chunks = s.generator.Uint64(), 4
		}
		product := uint32(uint16(s.bits)) * uint32(sides)
		s.bits >>= 16
		s.chunks--
		if low := product & 0xFFFF; low >= uint32(sides) || low >= 1<<16%uint32(sides) {
			return 1 + int(product>>16)
		}
	}
}

// total adds up n faces. It is face in a loop, but calls it only when it cannot do without.
func (s *source) total(n, sides int) (sum int64) {
	for range n {
		if product := uint32(uint16(s.bits)) * uint32(sides); s.chunks > 0 && sides <= smallSides && product&0xFFFF >= uint32(sides) {
			s.bits >>= 16
			s.chunks--
			sum += 1 + int64(product>>16)
		} else {
			sum += int64(s.face(sides))
		}
	}
	return sum
}

// draw is face for a term that may be recorded or scripted.
func (m *Machine) draw(sides int, span *ast.Span) int {
	m.spendDice(1, span)
	var face int
	switch {
	case !m.scripted:
		face = m.face(sides)
	case len(m.script) == 0:
		m.fail(fault.New(fault.TooFewDice), *span)
	default:
		if face, m.script = m.script[0], m.script[1:]; face < 1 || face > sides {
			m.fail(fault.New(fault.ImpossibleFace, "face", strconv.Itoa(face), "sides", strconv.Itoa(sides)), *span)
		}
	}
	if m.record != nil {
		m.record.Draws = append(m.record.Draws, Draw{Face: face, Sides: sides})
	}
	return face
}
