package object

import (
	"slices"

	"example.com/nearish/core/arena"
	"example.com/nearish/core/internal/geo"
	"example.com/nearish/core/internal/moments"
)

// Limits on objects.
const (
	MaxDims   = moments.MaxDims
	MaxHeight = geo.MaxHeight
)

// A Decoder decodes one object after another into the same memory, so that it does not
// allocate. Each object lasts only until the next call. The zero Decoder is ready to use.
type Decoder struct {
	buffer []float64
	latest Object
}

// Decode is like the function of that name. It also reports whether the object is the
// one that the previous call returned, in which case it had no work to do.
func (d *Decoder) Decode(data []byte) (o Object, same bool, err error) {
	if !d.latest.IsZero() && slices.Equal(data, d.latest.Bytes()) {
		return d.latest, true, nil
	}
	d.buffer = slices.Grow(d.buffer[:0], wordsFor(data))
	d.latest, err = decodeInto(d.buffer, data)
	return d.latest, false, err
}

// An Arena decodes many objects into a few large blocks of memory, which is faster than
// Decode. A block is freed when none of its objects is in use. The zero Arena is ready to use.
type Arena struct {
	memory arena.Arena[float64]
}

// Decode is like the function of that name.
func (a *Arena) Decode(data []byte) (Object, error) {
	return decodeInto(a.memory.Take(wordsFor(data)), data)
}

// Size is how many bytes of memory the object takes.
func (o Object) Size() int { return len(o.words) * wordBytes }

// AppendBinary appends the object's encoding to data.
func (o Object) AppendBinary(data []byte) ([]byte, error) { return append(data, o.Bytes()...), nil }

// Covariance returns the covariance matrix. On Earth its axes are east, north and up.
func (o Object) Covariance() [][]float64 {
	m := o.Moments()
	if !o.Space().Geographic {
		return momentsToJSON(m).Cov
	}
	frame, cov := geo.Frame(geo.Point(m.Mean())), make([][]float64, o.Dims())
	for i := range cov {
		cov[i] = make([]float64, len(cov))
		for j := range cov {
			for k := range m.Dims {
				for l := range m.Dims {
					cov[i][j] += frame[i][k] * frame[j][l] * m.Cov()[moments.Triangle(max(k, l))+min(k, l)]
				}
			}
		}
	}
	return cov
}

// OnEarth reports whether the space is that of places on Earth.
func (s Space) OnEarth() bool { return s.Geographic }

// A Cell is some samples of which only the moments and a box are known.
type Cell struct {
	Count           int64
	Weight          float64
	Mean, Cov, Skew []float64
	Kurt            float64
	Low, High       []float64
}

func (c Cell) moments() moments.Moments {
	return moments.Moments{Dims: len(c.Mean), Values: slices.Concat([]float64{c.Weight}, c.Mean, c.Cov, c.Skew, []float64{c.Kurt})}
}

// Check returns an error unless some samples could have these moments and this box.
func (c Cell) Check() error { return checkCell(c.Count, c.moments(), c.Low, c.High) }

// AddCell adds the samples of a cell.
func (b *Builder) AddCell(c Cell) error { return b.addCell(c.Count, c.moments(), c.Low, c.High) }
