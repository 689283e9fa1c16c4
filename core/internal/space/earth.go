package space

import (
	"fmt"
	"math"
)

// The greatest height and depth on Earth, in metres. Deeper down, the normals from
// different places cross.
const (
	MaxHeight = 1e9
	MaxDepth  = 6e6
)

// earth is the WGS-84 ellipsoid. It has Earth-centred axes in metres, so it has no date line and no poles.
var earth = surface{
	spheroid: newSpheroid(6378137, 1/298.257223563),
	names: Names{
		Adjective: "geographic", Prefix: "geo", Unit: " m",
		Where: "on Earth", Lon: "longitude", Lat: "latitude",
	},
	perDegree:  111_700,
	hasHeights: true,
	check:      checkPlace,
}

func checkPlace(lat, lon, height float64) error {
	switch {
	case !(math.Abs(lat) <= 90):
		return fmt.Errorf("latitude is %v; want -90 to 90 (latitude comes first: are the two swapped?)", lat)
	case !(math.Abs(lon) <= 360):
		return fmt.Errorf("longitude is %v; want degrees, from -360 to 360", lon)
	case !(-MaxDepth <= height && height <= MaxHeight):
		return fmt.Errorf("height is %v; want metres, from %g to %g", height, -MaxDepth, MaxHeight)
	}
	return nil
}
