package experiment

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"example.com/nearish/core/object"
)

// keptSamples is as much of an object's JSON form as says where its samples are. They are
// in the axes of its statistics, which are not the user's if it is scaled or on a surface.
type keptSamples struct {
	Format        int         `json:"nearish"`
	Kind          string      `json:"kind"`
	Dims          int         `json:"dims"`
	Count         int64       `json:"count"`
	Geographic    bool        `json:"geographic,omitempty"`
	Celestial     bool        `json:"celestial,omitempty"`
	Scales        []float64   `json:"scales,omitempty"`
	UnknownScales bool        `json:"unknown_scales,omitempty"`
	Samples       [][]float64 `json:"samples"`
}

// samplesOf returns the samples that an object keeps. A shape stands for one at its centre.
func samplesOf(o object.Object) (keptSamples, error) {
	var form struct {
		keptSamples
		Shapes []struct {
			Center []float64 `json:"center"`
		} `json:"shapes"`
	}
	text, err := o.MarshalJSON()
	if err != nil {
		return keptSamples{}, err
	}
	if err := json.Unmarshal(text, &form); err != nil {
		return keptSamples{}, err
	}
	for _, shape := range form.Shapes {
		form.Samples = append(form.Samples, shape.Center)
	}
	if len(form.Samples) == 0 {
		return keptSamples{}, errors.New("the object has no samples to put a point near")
	}
	return form.keptSamples, nil
}

// pointNear returns the point midway between a sample and the nearest of a few others. That
// is as near as the samples are dense there, in a nest as on a migration.
func (k keptSamples) pointNear(rng *rand.Rand) (object.Object, error) {
	const others = 16
	pick := func() []float64 { return k.Samples[rng.IntN(len(k.Samples))] }
	sample := pick()
	nearest, least := sample, math.Inf(1)
	for range others {
		other := pick()
		if gap := floats.Distance(sample, other, 2); 0 < gap && gap < least {
			nearest, least = other, gap
		}
	}
	k.Kind, k.Count = "samples", 2
	k.Samples = [][]float64{sample, nearest}
	text, err := json.Marshal(k)
	if err != nil {
		return object.Object{}, err
	}
	var both object.Object
	if err := both.UnmarshalJSON(text); err != nil {
		return object.Object{}, err
	}
	return both.Space().Point(both.Center()...)
}
