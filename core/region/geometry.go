// Package region gives the probability that an uncertain object is in a room, a reserve or a corridor,
// and the outline of where it may be.
package region

// A Point is x and y in an object's first two axes, in real units. On Earth it is a longitude and a latitude,
// and on the sky a right ascension and a declination.
type Point = [2]float64

// A Geometry is points, lines and polygons, and stands for all of them together. Its edges are
// straight in x and y, also on Earth.
type Geometry struct {
	Points []Point
	Lines  [][]Point
	// Each polygon is its outer ring and then its holes, wound either way. A ring ends where it starts.
	Polygons [][][]Point
	// Projection names the system of its coordinates, if its source says that they are not degrees.
	Projection string
	// Flattened says that its source had a Z or an M too.
	Flattened bool

	checked uint64 // its fingerprint when it was found sound, so that a later change is noticed
}
