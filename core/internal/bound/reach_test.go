package bound

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestNoGammaReachesItsProbabilityFromBeyondTheDeviations(t *testing.T) {
	for _, prob := range []float64{1e-6, 0.01, 0.3, 0.499, 0.5, 0.7, 0.9, 0.999} {
		reach := NewReach(1, prob, true)
		for shape := 1e-4; shape < 1e5; shape *= 1.02 {
			limit := shape - reach.Deviations()*math.Sqrt(shape)
			if got := (distuv.Gamma{Alpha: shape, Beta: 1}).CDF(limit); got >= prob {
				t.Fatalf("the shape %v has %v below %v deviations; want under %v", shape, got, reach.Deviations(), prob)
			}
		}
	}
}
