package object

import (
	"example.com/nearish/core/internal/estimate"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
)

// A Fuser combines independent measurements of one thing into one Gaussian, weighted by inverse covariance.
// Where a Builder mixes, a Fuser narrows. It uses only each object's mean and covariance.
//
// The zero Fuser is ready to use, and a copy of one carries on by itself.
type Fuser struct {
	space space.Space
	fused estimate.Estimate
}

// Add adds a measurement. It fails, and changes nothing, if that differs from the others in a direction
// in which both are certain.
func (f *Fuser) Add(o Object) error {
	if o.IsZero() {
		return ErrZero
	}
	in, added := o.record().Space(), estimate.Of(o.record(), record.Fresh)
	if f.fused.IsZero() {
		f.space, f.fused = in.Clone(), added
		return nil
	}
	in, err := space.Meet(f.space, in)
	if err != nil {
		return err
	}
	fused, err := estimate.Fuse(f.fused, added)
	if err != nil {
		return err
	}
	f.space, f.fused = in.Clone(), fused
	return nil
}

// Object returns the estimate so far, or the zero Object if nothing was added.
func (f *Fuser) Object() (Object, error) {
	if f.fused.IsZero() {
		return Object{}, nil
	}
	center, cov := f.fused.Gaussian(f.space)
	return GaussianCov(Object(center), cov)
}
