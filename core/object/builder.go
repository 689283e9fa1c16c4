package object

import (
	"math"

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

// AddEach adds samples of weight 1 to several builders, sooner than Add would.
// Sample i starts at coords[i*dims] and belongs to builders[owners[i]].
func AddEach(builders []Builder, owners []uint8, coords []float64, dims int) error {
	limit := pool.Limit(dims)
	for _, x := range coords[:len(owners)*dims] {
		if !(math.Abs(x) <= MaxMagnitude) {
			limit = 0 // so that Add finds the sample and says what is wrong
		}
	}
	for i, owner := range owners {
		b, sample := &builders[owner], coords[i*dims:][:dims]
		if b.gathered.TryAdd(sample, limit) {
			continue
		}
		if err := b.Add(1, sample...); err != nil {
			return err
		}
	}
	return nil
}

// AddGeo adds a sample on Earth, as Geo describes it.
func (b *Builder) AddGeo(weight, lat, lon float64, height ...float64) error {
	in, position, err := space.Earth.Embed(lat, lon, height)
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

// Object returns the pooled object, or the zero Object if nothing had any
// weight, and empties the Builder.
func (b *Builder) Object() Object { return Object(b.pool().Finish()) }
