package figure

import "example.com/nearish/core/object"

// A Globe says that a map's axes are angles: x goes round, and y from pole to pole.
type Globe struct {
	xLabel, yLabel string
	middle         float64 // of the values of x
	unit           string  // of a distance
	perDegree      float64 // units, of y
	xAxis          int     // in an object's centre
}

// Earth is taken as a sphere of its mean radius.
var Earth = &Globe{xLabel: "longitude (°)", yLabel: "latitude (°)", unit: "m", perDegree: 111_195.08, xAxis: 1}

var sky = &Globe{xLabel: "right ascension (°)", yLabel: "declination (°)", middle: 180, unit: "arcsec", perDegree: 3600}

// GlobeOf returns that of a space, or nil if it is flat.
func GlobeOf(in object.Space) *Globe {
	switch {
	case in.OnEarth():
		return Earth
	case in.OnSky():
		return sky
	}
	return nil
}
