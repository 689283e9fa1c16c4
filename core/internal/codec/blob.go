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

// Where the fields of a BLOB's header start. Numbers are little-endian.
const (
	checksumAt = 4 // CRC-32C of every byte after it
	versionAt  = 8
	kindAt     = 9
	axesAt     = 10
	flagsAt    = 11
	itemsAt    = 12
	countAt    = 16
	blurAt     = 24
	// HeaderBytes is where the header ends.
	HeaderBytes = 32
)

const (
	flagWeighted = 1 << iota
	flagEarth
	flagHeights
	flagBoxes
	flagFromShapes
	knownFlags = 1<<iota - 1
)

var (
	magic      = [4]byte{0x89, 'N', 'R', 'S'}
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// ErrNotObject is returned for bytes that do not start as an object does.
var ErrNotObject = errors.New("not a nearish object")

var errHeader = errors.New("damaged object: its header is invalid")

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
	data = append(data, 0, 0, 0, 0, byte(len(f.readers)), byte(h.Kind), h.Space.Axes, flagsOf(h))
	data = binary.LittleEndian.AppendUint32(data, h.Items)
	data = binary.LittleEndian.AppendUint64(data, uint64(h.Count))
	data = binary.LittleEndian.AppendUint64(data, math.Float64bits(h.Blur))
	data = f.write(data, r)
	binary.LittleEndian.PutUint32(data[start+checksumAt:], checksum(data[start:]))
	return data
}

func flagsOf(h *record.Header) byte {
	return flagIf(h.Weighted, flagWeighted) |
		flagIf(h.Space.Geometry == space.Earth, flagEarth) |
		flagIf(h.Space.Heights, flagHeights) |
		flagIf(h.HasBoxes, flagBoxes) |
		flagIf(h.FromShapes, flagFromShapes)
}

func flagIf(condition bool, flag byte) byte {
	if condition {
		return flag
	}
	return 0
}

func writeContents(data []byte, r record.Record) []byte { return append(data, r.Contents()...) }

// Decode validates a BLOB and returns its record, in memory from room.
func Decode(data []byte, room record.Room) (record.Record, error) {
	if !IsEncoded(data) {
		return record.Record{}, ErrNotObject
	}
	if len(data) < HeaderBytes {
		return record.Record{}, fmt.Errorf("damaged object: cut short at %d bytes", len(data))
	}
	kind, version := record.Kind(data[kindAt]), int(data[versionAt])
	if int(kind) >= len(forms) {
		return record.Record{}, fmt.Errorf("damaged object, or one from a newer nearish: it is of kind %d", kind)
	}
	readers := forms[kind].readers
	if version == 0 || readers == nil {
		return record.Record{}, errHeader
	}
	if version > len(readers) {
		return record.Record{}, fmt.Errorf("damaged object, or one from a newer nearish: "+
			"it has format version %d and this release reads up to %d", version, len(readers))
	}
	r, err := readers[version-1](kind, data, room)
	switch {
	case err != nil:
		return record.Record{}, err
	case Fingerprint(data) != checksum(data):
		return record.Record{}, errors.New("damaged object: its checksum does not match")
	case !r.Plausible():
		return record.Record{}, errors.New("damaged object: its statistics are impossible")
	}
	return r, nil
}

func readVersion1(kind record.Kind, data []byte, room record.Room) (record.Record, error) {
	axes, flags := int(data[axesAt]), data[flagsAt]
	r := record.Blank(len(data)-HeaderBytes, room)
	h := r.Header()
	h.Space, h.Kind = space.OfDims(axes), kind
	h.Items = binary.LittleEndian.Uint32(data[itemsAt:])
	h.Weighted = flags&flagWeighted != 0 && kind == record.Samples
	h.HasBoxes, h.FromShapes = flags&flagBoxes != 0, flags&flagFromShapes != 0
	h.Count = int64(binary.LittleEndian.Uint64(data[countAt:]))
	h.Blur = math.Float64frombits(binary.LittleEndian.Uint64(data[blurAt:]))
	if flags&flagEarth != 0 {
		h.Space = space.Earth.Space(flags&flagHeights != 0)
	}
	if axes < 1 || axes > moments.MaxDims || axes != int(h.Space.Axes) || flags&^knownFlags != 0 ||
		h.Items < 1 || kind == record.Parts && h.Items > maxParts {
		return record.Record{}, errHeader
	}
	if want := HeaderBytes + (record.StatisticsWords(axes)+h.BodyWords())*record.WordBytes; want != len(data) {
		return record.Record{}, fmt.Errorf("damaged object: %d bytes where its header calls for %d", len(data), want)
	}
	copy(r.Contents(), data[HeaderBytes:])
	return r, nil
}
