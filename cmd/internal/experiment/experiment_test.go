package experiment

import (
	"fmt"
	"math"
	"testing"

	"example.com/nearish/cmd/internal/generate"
)

func TestAccuracyOfTwoShiftedUniforms(t *testing.T) {
	var actual, estimate CDF
	for i := range actual {
		actual[i] = min(1, float64(i)/40)
		estimate[i] = max(0, float64(i-10)/40)
	}
	// They share 30 bins of 40. Of the 37 edges from 2 to 38, the last 29 differ by 10/40.
	want := Accuracy{PDF: 0.75, CDF: 1 - (2+3+4+5+6+7+8+9+29*10)/40.0/37}
	if got := actual.Compare(&estimate); math.Abs(got.PDF-want.PDF)+math.Abs(got.CDF-want.CDF) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheDefaultHalvesTheErrorOfTheBestFit(t *testing.T) {
	l := &lab{ctx: t.Context(), rng: generate.NewRand(1), effort: 0.2}
	for _, row := range l.sameSamples().Tables[0].Rows {
		var ratio float64
		if _, err := fmt.Sscan(row[4].(string), &ratio); err != nil || l.err != nil || !(ratio <= 0.5) {
			t.Errorf("%v: %v, %v", row, err, l.err)
		}
	}
}
