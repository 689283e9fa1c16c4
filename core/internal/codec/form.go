// Package codec turns records into the two stored forms, the BLOB and JSON, and back.
// docs/storage.md describes both.
//
// Each kind of object has its own version, so that changing how one is stored leaves
// the others readable by earlier releases. Decoding upgrades every released version
// to today's record, and nothing outside this package knows of versions.
package codec

import (
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
)

// A form is how one kind of object is stored.
type form struct {
	name string // in JSON
	// readers has the reader of each BLOB version, starting at 1. The last is the version written.
	readers []reader
	// write appends what follows a BLOB's header and scales.
	write    func(data []byte, r record.Record) []byte
	toJSON   func(r record.Record, into *jsonObject)
	fromJSON func(j *jsonObject, in space.Space, count int64) (record.Record, error)
}

// A reader makes today's record of a BLOB whose checksum is right.
type reader func(data []byte, room record.Room) (record.Record, error)

var forms [record.Shapes + 1]form

// A summary with heights holds another object, so the table refers to itself.
func init() {
	forms = [...]form{
		record.Samples: {"samples", []reader{readVersion1, readSamples}, writeSamples, samplesToJSON, samplesOfJSON},
		record.Parts:   {"parts", []reader{readVersion1, readParts}, writeParts, partsToJSON, partsOfJSON},
		record.Shapes:  {"shapes", []reader{readVersion1, readShapes}, writeShapes, shapesToJSON, shapesOfJSON},
	}
}

const (
	// MaxBytes is the size of the largest BLOB, which is SQLite's limit.
	MaxBytes = 1_000_000_000
	maxParts = 256 // more than this release writes
)
