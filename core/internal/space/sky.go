package space

import (
	"fmt"
	"math"
)

// sky is the sphere on which an arcsecond has the length 1.
var sky = surface{
	spheroid: newSpheroid(3600/Degree, 0),
	names: Names{
		Adjective: "celestial", Prefix: "sky", Unit: "″",
		Where: "on the sky", Lon: "right ascension", Lat: "declination",
	},
	perDegree: 3600.001,
	middle:    180,
	lonFirst:  true,
	check:     checkDirection,
}

func checkDirection(dec, ra, _ float64) error {
	switch {
	case !(math.Abs(dec) <= 90):
		return fmt.Errorf("declination is %v; want -90 to 90 (right ascension comes first: are the two swapped?)", dec)
	case !(math.Abs(ra) <= 360):
		return fmt.Errorf("right ascension is %v; want degrees, from -360 to 360", ra)
	}
	return nil
}
