// Package record is an object as the maths sees it: a run of 8-byte words that holds
// no pointer, so that millions of them cost the garbage collector nothing.
//
//	header   as the struct of that name
//	moments  weight, μ, Σ, s, κ
//	box      the low corner, then the high corner
//	body     as the file of each Kind says
//	extras   the scales, if it has them; or, if it has heights, their mean and variance
//
// Every view shares the record's memory. Only the code that makes a record may write
// through one. This layout is free to change: package codec owns what is stored.
package record

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"unsafe"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/space"
)

// A Record is one object. Only IsZero and Size may be called on the zero Record.
type Record struct{ words []float64 }

// A Header says what a record holds.
type Header struct {
	Tag   space.Tag
	Kind  Kind
	Items uint32 // samples, parts or shapes in the body

	Weighted   bool // the samples' weights differ
	HasBoxes   bool // one of the shapes is uniform
	FromShapes bool // shapes went into the object

	Grades Grades // of a summary
	// The sizes of what a summary has besides its parts.
	DetailBytes, LevelWords uint32

	Count int64 // of the samples that went into the object
	// Blur is the greatest variance of any Gaussian in the object. The box holds only
	// the centres of those.
	Blur float64
}

const (
	// WordBytes is the size of a word.
	WordBytes   = 8
	headerWords = (int(unsafe.Sizeof(Header{})) + WordBytes - 1) / WordBytes
)

// A Room provides the memory of a record, which need not be zeroed.
type Room interface{ Take(words int) []float64 }

// Fresh is the Room that allocates, and so gives zeros.
var Fresh Room = fresh{}

type fresh struct{}

func (fresh) Take(words int) []float64 { return make([]float64, words) }

// A Scratch is a Room that gives the same memory each time.
type Scratch struct{ words []float64 }

// Take is part of Room.
func (s *Scratch) Take(words int) []float64 {
	if words > len(s.words) {
		s.words = make([]float64, max(words, 2*len(s.words)))
	}
	return s.words[:words:words]
}

// StatisticsWords is the size of the moments and the box.
func StatisticsWords(axes int) int { return moments.Len(axes) + 2*axes }

// ExtraWords is the size of the extras.
func ExtraWords(in space.Tag) int {
	switch {
	case in.Units == space.Scaled:
		return int(in.Axes)
	case in.Heights:
		return 2
	}
	return 0
}

// New returns a record with this header, for the caller to fill in.
func New(h *Header, room Room) Record {
	r := Record{room.Take(headerWords + StatisticsWords(int(h.Tag.Axes)) + h.BodyWords() + ExtraWords(h.Tag))}
	*r.Header() = *h
	return r
}

// NewIn is New in zeroed memory, with the header's space and its scales filled in.
func NewIn(in space.Space, h Header) Record {
	h.Tag = in.Tag
	r := New(&h, Fresh)
	copy(r.Extras(), in.Scales())
	return r
}

// IsZero reports whether r is the zero Record.
func (r Record) IsZero() bool { return r.words == nil }

// Clone returns the same record in memory of its own.
func (r Record) Clone() Record { return Record{slices.Clone(r.words)} }

// Equal reports whether two records are the same in every bit that counts.
func (r Record) Equal(other Record) bool {
	return *r.Header() == *other.Header() && bytes.Equal(r.Contents(), other.Contents())
}

// Size is the record's memory in bytes.
func (r Record) Size() int { return len(r.words) * WordBytes }

// Header returns a view of the header.
func (r Record) Header() *Header { return (*Header)(unsafe.Pointer(&r.words[0])) }

// PrefetchStatistics starts to bring the header and the statistics into the cache, given their axes.
func (r Record) PrefetchStatistics(axes int) { r.prefetch(headerWords + StatisticsWords(axes)) }

// PrefetchParts is PrefetchStatistics, with a block of parts or as much of any other body.
func (r Record) PrefetchParts(axes int) {
	r.prefetch(headerWords + StatisticsWords(axes) + PartsWords(axes, block.Size))
}

func (r Record) prefetch(words int) {
	const most = 256 // beyond which the processor has seen the pattern for itself
	kernel.Prefetch(r.words[:min(words, most, len(r.words))])
}

// Kind says what the record keeps.
func (r Record) Kind() Kind { return r.Header().Kind }

// Space is the space that the statistics are in.
// It shares the record's memory.
func (r Record) Space() space.Space {
	tag := r.Tag()
	if tag.Units == space.Scaled {
		return tag.WithScales(r.Extras())
	}
	return space.Space{Tag: tag}
}

// Tag is that of the Space.
func (r Record) Tag() space.Tag { return r.Header().Tag }

// Extras returns a view of the extras.
func (r Record) Extras() []float64 { return r.words[len(r.words)-ExtraWords(r.Tag()):] }

// Site says where the object is in a curved space.
func (r Record) Site() space.Site {
	site := space.Site{Center: r.Moments().Mean()}
	if r.Tag().Heights {
		site.Height, site.HeightVariance = r.Extras()[0], r.Extras()[1]
	}
	return site
}

// Center is the mean position as users see it.
func (r Record) Center() []float64 {
	center := r.Space().Coordinates(r.Moments().Mean())
	if r.Tag().Heights {
		center[2] = r.Site().Height // the mean of far-flung positions lies deep below that
	}
	return center
}

// Axes is the number of axes of the statistics.
func (r Record) Axes() int { return int(r.Header().Tag.Axes) }

// Len is the number of samples, parts or shapes that the record keeps.
func (r Record) Len() int { return int(r.Header().Items) }

// Blur is as in the Header.
func (r Record) Blur() float64 { return r.Header().Blur }

// HasBoxes is as in the Header.
func (r Record) HasBoxes() bool { return r.Header().HasBoxes }

// Moments returns the object's exact moments.
func (r Record) Moments() moments.Moments {
	axes := r.Axes()
	return moments.Moments{Dims: axes, Values: r.words[headerWords:][:moments.Len(axes)]}
}

// Box returns the corners of a box that holds every sample.
func (r Record) Box() (low, high []float64) {
	axes := r.Axes()
	box := r.words[headerWords+moments.Len(axes):]
	return box[:axes], box[axes : 2*axes]
}

// Statistics returns the moments and the box together.
func (r Record) Statistics() []float64 { return r.words[headerWords:][:StatisticsWords(r.Axes())] }

// Body returns a view of the body.
func (r Record) Body() []float64 {
	return r.words[headerWords+StatisticsWords(r.Axes()) : len(r.words)-ExtraWords(r.Tag())]
}

// Contents returns the bytes of everything after the header.
func (r Record) Contents() []byte { return View[byte](r.words[headerWords:]) }

// View returns the same memory as values of another type.
func View[T byte | float32](words []float64) []T {
	length := len(words) * WordBytes / int(unsafe.Sizeof(T(0)))
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), length)
}

// Compare orders records by centre, and those with one centre arbitrarily.
func Compare(a, b Record) int {
	if order := slices.Compare(a.Moments().Mean(), b.Moments().Mean()); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Kind(), b.Kind()), bytes.Compare(a.Contents(), b.Contents()))
}

// MostMoment limits any one of the moments.
const MostMoment = 1e270

// Plausible checks what the bounds and the index rely on. Nothing in the body can
// move an answer outside the bounds or a read outside the record.
func (r Record) Plausible() bool {
	const mostLength = 1e3 * space.MaxMagnitude
	m, h := r.Moments(), r.Header()
	var largest uint64 // a size's bits sort as it does, with NaN above all
	for _, x := range m.Values {
		largest = max(largest, math.Float64bits(x)<<1)
	}
	if largest > math.Float64bits(MostMoment)<<1 {
		return false
	}
	low, high := r.Box()
	for k, center := range m.Mean() {
		variance := m.AxisVariance(k)
		if !(-mostLength <= low[k] && low[k] <= high[k] && high[k] <= mostLength) ||
			math.Abs(center) > mostLength || variance < 0 || variance > mostLength*mostLength {
			return false
		}
	}
	if h.Tag.Units == space.Scaled && space.CheckScales(r.Extras()) != nil {
		return false
	}
	if h.Tag.Heights && !(math.Abs(r.Site().Height) <= mostLength && 0 <= r.Site().HeightVariance) {
		return false
	}
	return m.Weight() > 0 && m.Kurt() >= 0 && h.Count > 0 && 0 <= h.Blur && h.Blur <= mostLength*mostLength
}

// EmptyBox makes a box that holds nothing, ready to be widened.
func EmptyBox(low, high []float64) {
	for k := range low {
		low[k], high[k] = math.Inf(1), math.Inf(-1)
	}
}
