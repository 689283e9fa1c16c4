package decimals

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var versions = map[string]func([]float64, int, *Column){
	"portable": readPortable,
	"fastest":  func(values []float64, stride int, c *Column) { c.Read(values, stride) },
}

// columnOf lays the cells end to end, so that reading past one meets the next.
func columnOf(cells []string, mark byte) *Column {
	const flags = 1 << 31
	c := &Column{Stride: 2, Len: len(cells), Mark: mark, Flags: flags}
	for _, cell := range cells {
		from := len(c.Text)
		c.Text = append(c.Text, cell...)
		c.Spans = append(c.Spans, [2]uint32{uint32(from), uint32(len(c.Text)) | flags}, [2]uint32{})
	}
	c.Text = append(c.Text, make([]byte, 24)...)
	return c
}

var (
	decimal      = regexp.MustCompile(`^-?[0-9]+(\.[0-9]*)?$`)
	shortDecimal = regexp.MustCompile(`^-?[0-9]{1,7}(\.[0-9]{1,6})?$`)
)

func check(t *testing.T, cells []string, mark byte) {
	t.Helper()
	for name, read := range versions {
		values := make([]float64, 3*len(cells))
		read(values, 3, columnOf(cells, mark))
		for i, cell := range cells {
			withPoint := strings.NewReplacer(string(mark), ".", ".", "?").Replace(cell)
			want, _ := strconv.ParseFloat(withPoint, 64)
			got := values[3*i]
			right := decimal.MatchString(withPoint) && math.Float64bits(got) == math.Float64bits(want)
			if !right && (!math.IsNaN(got) || shortDecimal.MatchString(withPoint)) {
				t.Fatalf("%s: %q with the mark %c is read as %v", name, cell, mark, got)
			}
		}
	}
}

func TestDecimalsAreReadAsParseFloatReadsThem(t *testing.T) {
	const alphabet = "0123456789012345678901234567890123456789..,,--+e /:\xb0"
	rng := rand.New(rand.NewPCG(1, 2))
	cells := make([]string, 50_000)
	for i := range cells {
		for range rng.IntN(19) {
			cells[i] += alphabet[rng.IntN(len(alphabet)):][:1]
		}
	}
	check(t, cells, '.')
	check(t, cells, ',')
}

func TestOtherFlagsAndTheEndOfTheTextAreLeftAlone(t *testing.T) {
	for name, read := range versions {
		c := columnOf([]string{"1", strings.Repeat(" ", 30) + "2", "3"}, '.')
		c.Spans[0][1] ^= 1 << 30
		c.Text = c.Text[:33:33]
		values := make([]float64, 3)
		read(values, 1, c)
		if !math.IsNaN(values[0]) || !math.IsNaN(values[2]) {
			t.Errorf("%s gives %v", name, values)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("-12.5", "0,25")
	f.Fuzz(func(t *testing.T, first, second string) {
		check(t, []string{first, second}, '.')
		check(t, []string{first, second}, ',')
	})
}
