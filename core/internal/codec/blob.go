package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
)

// Where the fields of a BLOB's header start, in every version. Numbers are little-endian.
const (
	checksumAt  = 4 // CRC-32C of every byte after it
	versionAt   = 8
	kindAt      = 9
	axesAt      = 10
	flagsAt     = 11
	itemsAt     = 12
	headerBytes = 16
)

const (
	flagWeighted = 1 << iota
	flagEarth
	flagHeights
	flagSky
	flagFromShapes
	flagScaled
	flagUnknownUnits
	flagSingle // one point or shape, whose count and weight are 1
)

var (
	magic      = [4]byte{0x89, 'N', 'R', 'S'}
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// ErrNotObject is returned for bytes that do not start as an object does.
var ErrNotObject = errors.New("not a nearish object")

var (
	errHeader     = errors.New("damaged object: its header is invalid")
	errLength     = errors.New("damaged object: its length is not what its header calls for")
	errImpossible = errors.New("damaged object: its statistics are impossible")
)

// IsEncoded reports whether data starts as an object does.
func IsEncoded(data []byte) bool { return len(data) >= len(magic) && [4]byte(data) == magic }

// Fingerprint is the same for equal BLOBs, and seldom for any others.
func Fingerprint(data []byte) uint32 {
	if len(data) < versionAt {
		return 0
	}
	return binary.LittleEndian.Uint32(data[checksumAt:])
}

func checksum(data []byte) uint32 { return crc32.Update(0, castagnoli, data[versionAt:]) }

// Append appends a record's BLOB to data.
func Append(data []byte, r record.Record) []byte {
	h, start := r.Header(), len(data)
	f := &forms[h.Kind]
	data = append(data, magic[:]...)
	data = append(data, 0, 0, 0, 0, byte(len(f.readers)), byte(h.Kind), h.Tag.Axes, flagsOf(r))
	data = binary.LittleEndian.AppendUint32(data, h.Items)
	if !isSingle(r) {
		data = binary.LittleEndian.AppendUint64(data, uint64(h.Count))
	}
	data = appendWords(data, r.Space().Scales()...)
	data = f.write(data, r)
	binary.LittleEndian.PutUint32(data[start+checksumAt:], checksum(data[start:]))
	return data
}

func isSingle(r record.Record) bool {
	return r.Header().Count == 1 && r.Len() == 1 && r.Kind() != record.Parts && r.Moments().Weight() == 1
}

func flagsOf(r record.Record) byte {
	h := r.Header()
	return flagIf(h.Weighted, flagWeighted) |
		flagIf(h.Tag.Geometry == space.Earth, flagEarth) |
		flagIf(h.Tag.Geometry == space.Sky, flagSky) |
		flagIf(h.Tag.Heights, flagHeights) |
		flagIf(h.FromShapes, flagFromShapes) |
		flagIf(h.Tag.Units == space.Scaled, flagScaled) |
		flagIf(h.Tag.Units == space.Unknown, flagUnknownUnits) |
		flagIf(isSingle(r), flagSingle)
}

func flagIf(condition bool, flag byte) byte {
	if condition {
		return flag
	}
	return 0
}

func appendWords(data []byte, words ...float64) []byte {
	return append(data, record.View[byte](words)...)
}

// Decode validates a BLOB and returns its record, in memory from room.
func Decode(data []byte, room record.Room) (record.Record, error) {
	if !IsEncoded(data) {
		return record.Record{}, ErrNotObject
	}
	if len(data) < headerBytes {
		return record.Record{}, fmt.Errorf("damaged object: cut short at %d bytes", len(data))
	}
	kind, version := record.Kind(data[kindAt]), int(data[versionAt])
	if int(kind) >= len(forms) {
		return record.Record{}, fmt.Errorf("damaged object, or one from a newer nearish: it is of kind %d", kind)
	}
	readers := forms[kind].readers
	switch {
	case version == 0 || readers == nil:
		return record.Record{}, errHeader
	case version > len(readers):
		return record.Record{}, fmt.Errorf("damaged object, or one from a newer nearish: "+
			"it has format version %d and this release reads up to %d", version, len(readers))
	case Fingerprint(data) != checksum(data):
		return record.Record{}, fmt.Errorf("damaged object: its checksum does not match its %d bytes", len(data))
	}
	r, err := readers[version-1](data, room)
	if err != nil {
		return record.Record{}, err
	}
	if !r.Plausible() {
		return record.Record{}, errImpossible
	}
	return r, nil
}

// A cursor reads through a BLOB. Past the end it gives zeros, and remembers that.
type cursor struct {
	rest   []byte
	broken bool
}

func (c *cursor) bytes(n int) []byte {
	if n < 0 || n > len(c.rest) {
		c.rest, c.broken = nil, true
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) words(into []float64) {
	if len(into) > 0 {
		copy(record.View[byte](into), c.bytes(len(into)*record.WordBytes))
	}
}

// number returns the bytes of a number of up to 8.
func (c *cursor) number(size int) []byte {
	if taken := c.bytes(size); taken != nil {
		return taken
	}
	return zeros[:]
}

var zeros [8]byte

func (c *cursor) byte() byte       { return c.number(1)[0] }
func (c *cursor) uint32() uint32   { return binary.LittleEndian.Uint32(c.number(4)) }
func (c *cursor) int64() int64     { return int64(binary.LittleEndian.Uint64(c.number(8))) }
func (c *cursor) float32() float32 { return math.Float32frombits(c.uint32()) }
func (c *cursor) float64() float64 { return math.Float64frombits(uint64(c.int64())) }

func (c *cursor) end() error {
	if c.broken || len(c.rest) > 0 {
		return errLength
	}
	return nil
}

// commonHeader reads the fields that every version has. It sees that the BLOB has a number
// for each axis of each item, so that a forged count cannot claim much memory.
func commonHeader(h *record.Header, data []byte) error {
	axes, flags := int(data[axesAt]), data[flagsAt]
	h.Tag.Axes, h.Kind = uint8(axes), record.Kind(data[kindAt])
	h.Items = binary.LittleEndian.Uint32(data[itemsAt:])
	h.FromShapes = flags&flagFromShapes != 0
	h.Weighted = flags&flagWeighted != 0 && h.Kind == record.Samples
	if axes < 1 || axes > moments.MaxDims || h.Items < 1 || h.Kind == record.Parts && h.Items > maxParts {
		return errHeader
	}
	if int64(h.Items)*int64(axes)*record.WordBytes > int64(len(data)) {
		return errLength
	}
	return nil
}
