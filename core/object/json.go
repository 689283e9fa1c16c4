package object

import (
	"encoding/json"

	"example.com/nearish/core/moments"
)

// jsonObject is the JSON form of an object, as docs/storage.md describes it.
type jsonObject struct {
	Format int    `json:"nearish"`
	Kind   string `json:"kind"`
	Count  int64  `json:"count"`
	jsonMoments
	Low  []float64 `json:"low"`
	High []float64 `json:"high"`

	Samples [][]float64 `json:"samples,omitempty"`
	Weights []float64   `json:"weights,omitempty"`

	Origin []float64     `json:"origin,omitempty"`
	Parts  []jsonMoments `json:"parts,omitempty"`
}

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
	form := jsonObject{Format: FormatVersion, Kind: o.Kind().String(), Count: o.Count(), jsonMoments: momentsToJSON(o.Moments())}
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
		for _, block := range o.Blocks(nil) {
			form.Origin = block.Origin
			for i := range block.Parts {
				part := moments.New(o.axes())
				block.Unpack(i, part)
				form.Parts = append(form.Parts, momentsToJSON(part))
			}
		}
	}
	return json.Marshal(form)
}
