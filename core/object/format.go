package object

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"unsafe"

	"example.com/nearish/core/internal/geo"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/shape"
)

// An encoded object is a run of little-endian 8-byte words, used in place:
//
//	header   4 words, as the struct below
//	moments  weight, μ, Σ, s, κ as float64
//	box      the low corner, then the high corner
//	body     Samples: each axis of every sample, then the weights if they differ
//	         Parts: unit, origin, then the float32 data of each kernel.Block
//	         Shapes: each shape.Shape
//
// docs/storage.md has the details.
type header struct {
	magic    [4]byte
	checksum uint32 // CRC-32C of every byte after it
	version  uint8
	kind     Kind
	axes     uint8
	flags    uint8
	items    uint32
	count    int64
	blur     float64
}

const (
	// FormatVersion is the version of the encoding that this release writes.
	FormatVersion = 1
	// MaxBytes is the size of the largest object, which is SQLite's limit on a BLOB.
	MaxBytes = 1_000_000_000
	// MaxMagnitude limits coordinates and weights, so that fourth powers stay finite.
	MaxMagnitude = 1e60

	mostLength, mostMoment = 1e3 * MaxMagnitude, 1e270

	maxParts    = 256 // more than this release writes
	headerWords = 4
	wordBytes   = 8
)

const (
	flagWeighted = 1 << iota // the samples' weights are stored
	flagGeographic
	flagHeight // a geographic object was given heights
	flagBoxes  // a shape is uniform
	flagShapes // shapes went into the object
	knownFlags = 1<<iota - 1
	spaceFlags = flagGeographic | flagHeight
)

var (
	magic      = [4]byte{0x89, 'N', 'R', 'S'}
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

func (o Object) header() *header { return (*header)(unsafe.Pointer(&o.words[0])) }

// Bytes returns the object's encoding, which must not be changed.
func (o Object) Bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(o.words))), len(o.words)*wordBytes)
}

func singles(words []float64) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(words))), 2*len(words))
}

func summaryWords(axes int) int { return headerWords + moments.Len(axes) + 2*axes }

// bodyWords is -1 for a header that describes no object.
func (h *header) bodyWords() int64 {
	axes, items := int(h.axes), int64(h.items)
	switch {
	case axes < 1 || axes > moments.MaxDims || items < 1 || h.flags&^knownFlags != 0:
		return -1
	case h.flags&flagGeographic != 0 && axes != geo.Axes:
		return -1
	case h.kind == Shapes:
		return items * int64(shape.Len(axes))
	case h.kind == Samples:
		return items * int64(axes+int(h.flags&flagWeighted))
	case h.kind == Parts && items <= maxParts:
		return int64(partsWords(axes, int(items)))
	}
	return -1
}

func partsWords(axes, parts int) int { return 1 + axes + kernel.BlocksLen(axes, parts)/2 }

// allocate returns a zeroed object with this header, to be filled in and sealed.
func (h header) allocate() Object {
	h.magic, h.version = magic, FormatVersion
	o := Object{make([]float64, summaryWords(int(h.axes))+int(h.bodyWords()))}
	*o.header() = h
	return o
}

func (o Object) checksum() uint32 { return crc32.Update(0, castagnoli, o.Bytes()[wordBytes:]) }

func (o Object) seal() Object {
	o.header().checksum = o.checksum()
	return o
}

// ErrNotObject is returned for bytes that do not start as an object does.
var ErrNotObject = errors.New("not a nearish object")

// IsEncoded reports whether data starts as an object does. It validates nothing.
func IsEncoded(data []byte) bool { return len(data) >= len(magic) && [4]byte(data) == magic }

// Decode validates an encoded object and returns a copy of it.
func Decode(data []byte) (Object, error) { return decodeInto(make([]float64, wordsFor(data)), data) }

// wordsFor is the length of the buffer that decodeInto needs for data.
func wordsFor(data []byte) int { return len(data) / wordBytes }

// decodeInto is Decode without allocation: the object lives in buffer, and lasts
// until that is written to.
func decodeInto(buffer []float64, data []byte) (Object, error) {
	if !IsEncoded(data) {
		return Object{}, ErrNotObject
	}
	if len(data) < headerWords*wordBytes {
		return Object{}, fmt.Errorf("damaged object: cut short at %d bytes", len(data))
	}
	o := Object{buffer[:wordsFor(data):wordsFor(data)]}
	copy(o.Bytes(), data)
	if err := o.validate(len(data)); err != nil {
		return Object{}, err
	}
	return o, nil
}

func (o Object) validate(size int) error {
	h := o.header()
	if h.version > FormatVersion {
		return fmt.Errorf("damaged object, or one from a newer nearish: it has format version %d and this release reads up to %d",
			h.version, FormatVersion)
	}
	body := h.bodyWords()
	if body < 0 || h.version == 0 {
		return errors.New("damaged object: its header is invalid")
	}
	if want := (int64(summaryWords(o.axes())) + body) * wordBytes; want != int64(size) {
		return fmt.Errorf("damaged object: %d bytes where its header calls for %d", size, want)
	}
	if h.checksum != o.checksum() {
		return errors.New("damaged object: its checksum does not match")
	}
	if !o.plausible() {
		return errors.New("damaged object: its statistics are impossible")
	}
	return nil
}

// plausible checks what the bounds and the index rely on. Nothing in the body
// can move an answer outside the bounds or a read outside the object.
func (o Object) plausible() bool {
	m, h := o.Moments(), o.header()
	for _, x := range m.Values {
		if !(math.Abs(x) <= mostMoment) {
			return false
		}
	}
	low, high := o.Box()
	for k, center := range m.Mean() {
		variance := m.AxisVariance(k)
		if !(-mostLength <= low[k] && low[k] <= high[k] && high[k] <= mostLength) ||
			math.Abs(center) > mostLength || variance < 0 || variance > mostLength*mostLength {
			return false
		}
	}
	return m.Weight() > 0 && m.Kurt() >= 0 && h.count > 0 && 0 <= h.blur && h.blur <= mostLength*mostLength
}
