package experiment

import (
	"errors"
	"testing"

	"example.com/nearish/cmd/internal/generate"
	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
)

func TestCheckTriesPointsAmongTheSamplesInEverySpace(t *testing.T) {
	scaled, err := object.Scaled(1000, 0.5)
	rng := generate.NewRand(1)
	for name, space := range map[string]object.Space{"flat": {}, "scaled": scaled, "earth": {}} {
		var objects []object.Object
		for range 2 {
			b := object.Builder{KeepSamples: true, Space: space}
			for range 2000 {
				x, y := 50+rng.NormFloat64()/100, 179.99+rng.NormFloat64()/100
				if name == "earth" {
					err = errors.Join(err, b.AddGeo(1, x, y))
				} else {
					err = errors.Join(err, b.Add(1, x, y))
				}
			}
			objects = append(objects, b.Object())
		}
		samples, errSamples := samplesOf(objects[0])
		point, errPoint := samples.pointNear(rng)
		pair, errPair := distance.Between(objects[0], point, distance.Exact)
		tables, errCheck := Check(t.Context(), objects, 1)
		if err := errors.Join(err, errSamples, errPoint, errPair, errCheck); err != nil {
			t.Fatal(name, err)
		}
		if pair.Within(objects[0].Spread()/2) == 0 {
			t.Errorf("%s: %v is not among the samples of %v", name, point, objects[0])
		}
		if auto := tables[1].Rows[0][1].(float64); !(0 < auto && auto < 0.005) {
			t.Errorf("%s: against points, %v", name, tables[1].Rows[0])
		}
	}
}
