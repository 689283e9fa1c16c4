package object

import (
	"encoding/json"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
)

const jsonVersion = 1

// jsonObject is the JSON form of an object, as docs/storage.md describes it.
type jsonObject struct {
	Format     int       `json:"nearish"`
	Kind       string    `json:"kind"`
	Dims       int       `json:"dims"`
	Geographic bool      `json:"geographic,omitempty"`
	Center     []float64 `json:"center"`
	Count      int64     `json:"count"`
	jsonMoments
	Low  []float64 `json:"low"`
	High []float64 `json:"high"`
	Blur float64   `json:"blur,omitempty"`

	Samples [][]float64 `json:"samples,omitempty"`
	Weights []float64   `json:"weights,omitempty"`

	Origin     []float64     `json:"origin,omitempty"`
	FromShapes bool          `json:"from_shapes,omitempty"`
	Unit       float64       `json:"unit,omitempty"`
	Parts      []jsonMoments `json:"parts,omitempty"`

	Shapes []jsonShape `json:"shapes,omitempty"`
}

type jsonShape struct {
	Profile string      `json:"profile"`
	Weight  float64     `json:"weight"`
	Center  []float64   `json:"center"`
	Sizes   []float64   `json:"sizes"`
	Axes    [][]float64 `json:"axes"`
}

var profileNames = []string{shape.Gaussian: "gaussian", shape.Uniform: "uniform"}

type jsonMoments struct {
	Weight float64     `json:"weight"`
	Mean   []float64   `json:"mean"`
	Cov    [][]float64 `json:"cov"`
	Skew   []float64   `json:"skew"`
	Kurt   float64     `json:"kurt"`
}

func momentsToJSON(m moments.Moments) jsonMoments {
	cov := make([][]float64, m.Dims)
	for i := range cov {
		for j := range cov {
			cov[i] = append(cov[i], m.Cov()[moments.Triangle(max(i, j))+min(i, j)])
		}
	}
	return jsonMoments{m.Weight(), m.Mean(), cov, m.Skew(), m.Kurt()}
}

// MarshalJSON returns every stored statistic.
func (o Object) MarshalJSON() ([]byte, error) {
	if o.IsZero() {
		return []byte("null"), nil
	}
	form := jsonObject{
		Format: jsonVersion, Kind: o.Kind().String(), Dims: o.Dims(), Geographic: o.Space().Geographic, Center: o.Center(),
		Count: o.Count(), jsonMoments: momentsToJSON(o.Moments()), Blur: o.Blur(),
	}
	form.Low, form.High = o.Box()
	switch o.Kind() {
	case Samples:
		for i := range o.Len() {
			form.Samples = append(form.Samples, make([]float64, o.axes()))
			o.Sample(i, form.Samples[i])
			if o.header().flags&flagWeighted != 0 {
				form.Weights = append(form.Weights, o.SampleWeight(i))
			}
		}
	case Parts:
		pieces, origin := o.Parts()
		form.Origin, form.Unit, form.FromShapes = origin, o.body()[0], o.header().flags&flagShapes != 0
		for i := range pieces.Len() {
			form.Parts = append(form.Parts, momentsToJSON(pieces.At(i)))
		}
	case Shapes:
		for i := range o.Len() {
			s := o.Shapes().At(i)
			member := jsonShape{Profile: profileNames[s.Profile()], Weight: s.Weight(), Center: s.Center(), Sizes: s.Sizes()}
			for k := range s.Dims {
				member.Axes = append(member.Axes, s.Axis(k))
			}
			form.Shapes = append(form.Shapes, member)
		}
	}
	return json.Marshal(form)
}
