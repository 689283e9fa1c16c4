package sqlvalue

import (
	"fmt"

	"example.com/nearish/core/object"
)

// WithEarthHint adds the remedy to an error about objects of which only some are on Earth.
func WithEarthHint(err error, objects ...object.Object) error {
	if err == nil {
		return nil
	}
	var onEarth, flat bool
	for _, o := range objects {
		if o.Space().OnEarth() {
			onEarth = true
		} else if !o.IsZero() {
			flat = true
		}
	}
	if !onEarth || !flat {
		return err
	}
	return fmt.Errorf("%w; an array is plain numbers, so for a place on Earth use dist_geo(lat, lon)", err)
}
