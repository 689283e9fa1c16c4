package codec

import (
	"encoding/json"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
	"example.com/nearish/core/internal/space"
)

const jsonVersion = 2

// jsonObject is the JSON form of an object.
type jsonObject struct {
	Format        int       `json:"nearish"`
	Kind          string    `json:"kind"`
	Dims          int       `json:"dims"`
	Geographic    bool      `json:"geographic,omitempty"`
	Celestial     bool      `json:"celestial,omitempty"`
	Scales        []float64 `json:"scales,omitempty"`
	UnknownScales bool      `json:"unknown_scales,omitempty"`
	Center        []float64 `json:"center"`
	Count         int64     `json:"count"`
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
	Detail     []byte        `json:"detail,omitempty"`
	Heights    []float64     `json:"heights,omitempty"`
	Level      *jsonObject   `json:"level,omitempty"`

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
	return jsonMoments{m.Weight(), m.Mean(), m.CovMatrix(), m.Skew(), m.Kurt()}
}

// ToJSON returns every statistic of a record.
func ToJSON(r record.Record) ([]byte, error) { return json.Marshal(jsonOf(r)) }

func jsonOf(r record.Record) *jsonObject {
	in, f := r.Space(), &forms[r.Kind()]
	j := &jsonObject{
		Format:        jsonVersion,
		Kind:          f.name,
		Dims:          in.Dims(),
		Geographic:    in.Geometry == space.Earth,
		Celestial:     in.Geometry == space.Sky,
		Center:        r.Center(),
		Scales:        in.Scales(),
		UnknownScales: in.Units == space.Unknown,
		Count:         r.Header().Count,
		jsonMoments:   momentsToJSON(r.Moments()),
		Blur:          r.Blur(),
	}
	j.Low, j.High = r.Box()
	f.toJSON(r, j)
	return j
}

func samplesToJSON(r record.Record, j *jsonObject) {
	for i := range r.Len() {
		j.Samples = append(j.Samples, make([]float64, r.Axes()))
		r.Sample(i, j.Samples[i])
		if r.Header().Weighted {
			j.Weights = append(j.Weights, r.SampleWeight(i))
		}
	}
}

func partsToJSON(r record.Record, j *jsonObject) {
	pieces, origin := r.Parts()
	j.Origin, j.Unit, j.FromShapes = origin, r.Unit(), r.Header().FromShapes
	j.Detail = r.Detail().Data
	if r.Tag().Heights {
		j.Heights, j.Level = heightsOf(r), jsonOf(r.Level())
	}
	for i := range pieces.Len() {
		j.Parts = append(j.Parts, momentsToJSON(pieces.At(i)))
	}
}

func shapesToJSON(r record.Record, j *jsonObject) {
	for i := range r.Len() {
		s := r.Shapes().At(i)
		member := jsonShape{profileNames[s.Profile()], s.Weight(), s.Center(), s.Sizes(), nil}
		for k := range s.Dims {
			member.Axes = append(member.Axes, s.Axis(k))
		}
		j.Shapes = append(j.Shapes, member)
	}
}
