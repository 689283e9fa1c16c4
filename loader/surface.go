package loader

import (
	"fmt"

	"example.com/nearish/core/object"
)

// A surface is what the coordinates of a row mean, if they are angles.
type surface struct {
	axes  []surfaceAxis
	point func(coords []float64) (object.Object, error)
	add   func(b *object.Builder, weight float64, coords []float64) error
}

type surfaceAxis struct {
	low, high float64
	want      string
}

var earth = surface{
	axes: []surfaceAxis{
		{-90, 90, "a latitude from -90 to 90 (are latitude and longitude swapped?)"},
		{-360, 360, "a longitude in degrees"},
		{-object.MaxDepth, object.MaxHeight,
			fmt.Sprintf("a height in metres, from %.0f to %.0f", -object.MaxDepth, object.MaxHeight)},
	},
	point: func(c []float64) (object.Object, error) { return object.Geo(c[0], c[1], c[2:]...) },
	add: func(b *object.Builder, weight float64, c []float64) error {
		return b.AddGeo(weight, c[0], c[1], c[2:]...)
	},
}

var sky = surface{
	axes: []surfaceAxis{
		{-360, 360, "a right ascension in degrees"},
		{-90, 90, "a declination from -90 to 90 (are right ascension and declination swapped?)"},
	},
	point: func(c []float64) (object.Object, error) { return object.Sky(c[0], c[1]) },
	add:   func(b *object.Builder, weight float64, c []float64) error { return b.AddSky(weight, c[0], c[1]) },
}

// surface returns the one that Coords are on, or nil.
func (o *Options) surface() *surface {
	switch {
	case o.LatLon:
		return &earth
	case o.RADec:
		return &sky
	}
	return nil
}
