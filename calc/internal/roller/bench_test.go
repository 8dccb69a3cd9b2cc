package roller

import "testing"

// BenchmarkRoll sets each roll beside a Go loop that makes it from the same generator.
func BenchmarkRoll(b *testing.B) {
	for _, c := range []struct {
		input string
		inGo  func(*source) int
	}{
		{"2d6+3", func(s *source) int { return s.face(6) + s.face(6) + 3 }},
		{"5DM<=9", func(s *source) int { return emoklore(s, 5) }},
		{"4d6kh3", ability},
		{"rorschach(25%, 25%)", rorschach},
	} {
		m := machine(b, lowered(b, c.input), false)
		b.Run(c.input+"/machine", func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				m.Refill()
				m.Roll()
			}
		})
		b.Run(c.input+"/go", func(b *testing.B) {
			for b.Loop() {
				c.inGo(&m.source)
			}
		})
	}
}

func emoklore(s *source, dice int) (score int) {
	for range dice {
		switch s.face(10) {
		case 1:
			score += 2
		case 10:
			score--
		default:
			score++
		}
	}
	return score
}

func ability(s *source) int {
	a, b, c, d := s.face(6), s.face(6), s.face(6), s.face(6)
	return a + b + c + d - min(a, b, c, d)
}

func rorschach(s *source) int {
	const unharmed, lost, wounded = 0, 1, 2
	k, safety := 1, 1
	for range 4 {
		if emoklore(s, k) >= 1 {
			k++
		}
	}
	for {
		score := emoklore(s, k)
		if score >= 1 {
			k++
		}
		if score >= 3 {
			safety = min(5, safety+1)
		}
		switch a, b := s.face(8), s.face(8); {
		case a <= safety && b <= safety:
			return unharmed
		case k < 10:
		case a >= 6 && s.random.Float64() < 0.25, b >= 6 && s.random.Float64() < 0.25:
			return lost
		default:
			return wounded
		}
	}
}
