package sqlvalue

import (
	"fmt"

	"example.com/nearish/core/object"
)

// WithPlaceHint adds the remedy to an error about objects of which only some are on Earth or on the sky.
func WithPlaceHint(err error, objects ...object.Object) error {
	if err == nil {
		return nil
	}
	remedy, flat := "", false
	for _, o := range objects {
		switch {
		case o.Space().OnEarth():
			remedy = "for a place on Earth use dist_geo(lat, lon)"
		case o.Space().OnSky():
			remedy = "for a direction on the sky use dist_sky(ra, dec)"
		case !o.IsZero():
			flat = true
		}
	}
	if remedy == "" || !flat {
		return err
	}
	return fmt.Errorf("%w; an array is plain numbers, so %s", err, remedy)
}
