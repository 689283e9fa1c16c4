package object

import (
	"example.com/nearish/core/internal/pool"
	"example.com/nearish/core/internal/space"
)

// A Builder pools samples and objects into one object. Unless it keeps samples,
// it takes bounded memory however much is added. The zero Builder is ready to use.
type Builder struct {
	// KeepSamples keeps every sample, for exact answers, instead of a summary.
	KeepSamples bool
	// Space, if set, is met by the first thing added. So with a Scaled space, samples in
	// real units make a scaled object.
	Space Space

	gathered pool.Pool
}

func (b *Builder) pool() *pool.Pool {
	b.gathered.Keep = b.KeepSamples
	b.gathered.Start(b.Space.space)
	return &b.gathered
}

// Add adds a sample. One of weight 0 is left out.
func (b *Builder) Add(weight float64, coords ...float64) error {
	if err := space.CheckCoords(coords); err != nil {
		return err
	}
	return b.pool().Add(space.OfDims(len(coords)), weight, coords)
}

// AddAll adds samples of weight 1, sooner than Add would. Sample i starts at coords[i*dims].
func (b *Builder) AddAll(coords []float64, dims int) error {
	for len(coords) > 0 {
		if err := b.Add(1, coords[:min(dims, len(coords))]...); err != nil {
			return err
		}
		coords = coords[dims:]
		coords = coords[b.gathered.AddPlain(coords, dims):]
	}
	return nil
}

// AddGeo adds a sample on Earth, as Geo describes it.
func (b *Builder) AddGeo(weight, lat, lon float64, height ...float64) error {
	return b.addOn(space.Earth, weight, lat, lon, height)
}

// AddSky adds a sample on the sky, as Sky describes it.
func (b *Builder) AddSky(weight, ra, dec float64) error {
	return b.addOn(space.Sky, weight, ra, dec, nil)
}

func (b *Builder) addOn(surface space.Geometry, weight, first, second float64, height []float64) error {
	in, position, err := surface.Embed(first, second, height)
	if err != nil {
		return err
	}
	return b.pool().Add(in, weight, position[:])
}

// Pool adds everything in an object, with its own weights multiplied by weight.
func (b *Builder) Pool(o Object, weight float64) error {
	if o.IsZero() {
		return ErrZero
	}
	return b.pool().AddRecord(o.record(), weight)
}

// Clone returns a Builder that holds the same, and carries on by itself.
func (b *Builder) Clone() *Builder {
	return &Builder{KeepSamples: b.KeepSamples, Space: b.Space, gathered: *b.gathered.Clone()}
}

// Object returns the pooled object, or the zero Object if nothing had any
// weight, and empties the Builder.
func (b *Builder) Object() Object { return Object(b.pool().Finish()) }
