package region

import (
	"context"
	"sync"

	"example.com/nearish/core/internal/inside"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/object"
)

// A Region is a Geometry that is prepared for questions. It is immutable and safe to share.
type Region inside.Region

// New prepares a geometry, and keeps no part of it.
func New(g Geometry) (*Region, error) {
	return (*Region)(inside.New(g.Points, g.Lines, g.Polygons, g.Projection)), nil
}

// Bytes is the most memory that the region comes to take.
func (r *Region) Bytes() int64 { return (*inside.Region)(r).Bytes() }

var spareMeters = sync.Pool{New: func() any { return new(Meter) }}

// Prob is the probability that an object is in the region, or within margin of it. The boundary counts.
// Like a radius, the margin is in metres on Earth, and is scaled if the object is.
func (r *Region) Prob(o object.Object, margin float64) (float64, error) {
	m := spareMeters.Get().(*Meter)
	defer spareMeters.Put(m)
	return m.Prob(r, o, margin)
}

// A Meter measures many objects against regions. It keeps scratch space, so it is not safe for
// concurrent use. The zero Meter is ready to use.
type Meter struct {
	// Context, if set, cuts long calculations short with its error.
	Context context.Context

	inner inside.Meter
}

// Prob is that of the Region.
func (m *Meter) Prob(r *Region, o object.Object, margin float64) (float64, error) {
	prob, _, err := m.Test(r, o, margin, 0, true)
	return prob, err
}

// Test reports whether Prob is at least p, and usually does so sooner. prob is meaningful only if
// it is, and if wantProb is set.
func (m *Meter) Test(r *Region, o object.Object, margin, p float64, wantProb bool) (prob float64, ok bool, err error) {
	if o.IsZero() {
		return 0, false, object.ErrZero
	}
	m.inner.Context = m.Context
	return m.inner.Test((*inside.Region)(r), record.Record(o), margin, p, wantProb)
}
