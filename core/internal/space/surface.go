package space

import (
	"fmt"

	"gonum.org/v1/gonum/spatial/r3"
)

// A Geometry is a sort of space.
type Geometry uint8

// The geometries. Every one but Flat has its entry in surfaces.
const (
	Flat Geometry = iota
	Earth
	Sky
)

var surfaces = [...]*surface{Earth: &earth, Sky: &sky}

// A surface is all that is particular to one curved geometry.
type surface struct {
	spheroid
	names      Names
	perDegree  float64 // at least the length of any degree
	middle     float64 // of the longitudes that users see
	lonFirst   bool    // among their coordinates
	hasHeights bool
	// check returns an error unless users may give a position.
	check func(lat, lon, height float64) error
}

// Names are the words for a curved geometry.
type Names struct {
	Adjective string // as in "a geographic object"
	Prefix    string // of a position
	Unit      string // of a distance, with any space before it
	Where     string // as in "an object on Earth"
	Lon, Lat  string
}

// Space is the space of a curved geometry, for objects with or without heights.
func (g Geometry) Space(heights bool) Space {
	return Space{Tag: Tag{Geometry: g, Axes: 3, Heights: heights}}
}

// Embed returns the space and the position of two angles, in the order that users know, and optionally a height.
func (g Geometry) Embed(first, second float64, height []float64) (Space, [3]float64, error) {
	if len(height) > 1 {
		err := fmt.Errorf("%d coordinates; want latitude, longitude and at most a height", 2+len(height))
		return Space{}, [3]float64{}, err
	}
	var above [1]float64
	copy(above[:], height)
	lat, lon := surfaces[g].reorder(first, second)
	if err := surfaces[g].check(lat, lon, above[0]); err != nil {
		return Space{}, [3]float64{}, err
	}
	return g.Space(len(height) > 0), toArray(surfaces[g].embed(lat, lon, above[0])), nil
}

// reorder turns a latitude and a longitude into the order that users know, or back.
func (s *surface) reorder(first, second float64) (float64, float64) {
	if s.lonFirst {
		return second, first
	}
	return first, second
}

// show is locate, with the longitude in the range that users know.
func (s *surface) show(position r3.Vec, wantHeight bool) (lat, lon, height float64) {
	lat, lon, height = s.locate(position, wantHeight)
	if lon < s.middle-180 {
		lon = RoundedAngle(lon + 360)
	}
	return lat, lon, height
}

// MapPoint returns the longitude and the latitude of a position on a level surface, as users see them.
func (t Tag) MapPoint(position r3.Vec) [2]float64 {
	lat, lon, _ := t.surface().show(position, false)
	return [2]float64{lon, lat}
}

// AtMapPoint is the inverse of MapPoint.
func (t Tag) AtMapPoint(point [2]float64) r3.Vec { return t.surface().embed(point[1], point[0], 0) }

// Middle is that of the longitudes that users see, which are within 180 of it.
func (t Tag) Middle() float64 { return t.surface().middle }

// PerDegree is at least the length of any degree of a surface.
func (t Tag) PerDegree() float64 { return t.surface().perDegree }

// Curved reports whether the space is a surface.
func (t Tag) Curved() bool { return t.Geometry != Flat }

// Level reports whether the space is a surface that objects cannot leave.
func (t Tag) Level() bool { return t.Curved() && !t.Heights }

func (t Tag) surface() *surface { return surfaces[t.Geometry] }

// Names are empty in a flat space.
func (t Tag) Names() Names {
	if !t.Curved() {
		return Names{}
	}
	return t.surface().names
}

// foot returns the position on the surface that lies straight below or above another.
// It goes by way of the rounded angles, and so is the very place that they would give.
func (t Tag) foot(position r3.Vec) r3.Vec {
	lat, lon, _ := t.surface().locate(position, true)
	return t.surface().embed(lat, lon, 0)
}

func toVector(p []float64) r3.Vec { return r3.Vec{X: p[0], Y: p[1], Z: p[2]} }

func toArray(v r3.Vec) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

func store(into []float64, v r3.Vec) { into[0], into[1], into[2] = v.X, v.Y, v.Z }
