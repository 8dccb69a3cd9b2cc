package chart

import (
	"cmp"
	"encoding/binary"
	"image"
	"image/color"
	"iter"
	"maps"
	"slices"
)

// indexed reduces a picture to its 256 commonest colours, which halves both its file and the time to write it.
// The other colours are at the edges of letters, where the nearest will do.
func indexed(picture *image.RGBA) *image.Paletted {
	const most = 256
	area := map[uint32]int{}
	for pixel, count := range runs(picture) {
		area[pixel] += count
	}
	commonest := slices.SortedFunc(maps.Keys(area), func(a, b uint32) int { return cmp.Or(area[b]-area[a], cmp.Compare(a, b)) })
	var palette color.Palette
	index := make(map[uint32]uint8, len(commonest))
	for i, pixel := range commonest {
		if i < most {
			palette = append(palette, rgb(pixel>>8))
		} else {
			i = palette.Index(rgb(pixel >> 8))
		}
		index[pixel] = uint8(i & 0xff)
	}
	reduced := image.NewPaletted(picture.Rect, palette)
	rest := reduced.Pix
	for pixel, count := range runs(picture) {
		chosen := index[pixel]
		for i := range count {
			rest[i] = chosen
		}
		rest = rest[count:]
	}
	return reduced
}

// runs yields each stretch of equal pixels: its colour as 0xRRGGBBAA, and its length.
func runs(picture *image.RGBA) iter.Seq2[uint32, int] {
	return func(yield func(uint32, int) bool) {
		for rest := picture.Pix; len(rest) > 0; {
			pixel, end := binary.BigEndian.Uint32(rest), 4
			for end < len(rest) && binary.BigEndian.Uint32(rest[end:]) == pixel {
				end += 4
			}
			if !yield(pixel, end/4) {
				return
			}
			rest = rest[end:]
		}
	}
}
