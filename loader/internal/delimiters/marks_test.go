package delimiters

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMarkAndItsTwinFindTheSameBytes(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	text := make([]byte, 64*50)
	for _, separator := range []byte{',', ';', '\t', '|'} {
		want := make([]uint64, 50)
		for i := range text {
			text[i] = byte(rng.IntN(256 >> rng.IntN(3)))
			if text[i] == separator || text[i] <= '"' {
				want[i/64] |= 1 << (i % 64)
			}
		}
		for _, mark := range []func([]uint64, []byte, byte){Mark, markPortable} {
			got := slices.Repeat([]uint64{7}, len(want))
			mark(got, text, separator)
			if !slices.Equal(got, want) {
				t.Errorf("%q: got %x, want %x", separator, got, want)
			}
		}
	}
}
