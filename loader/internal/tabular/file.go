package tabular

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// A File is one of a Reader's files.
type File struct {
	Path string // as given

	// Fingerprint is that of the unpacked file, once a pass has read it.
	Fingerprint Fingerprint
	// KnownStarts holds those that the reader looks for and the file starts with, shortest first.
	KnownStarts []Fingerprint

	reader  *Reader
	options *Options
	size    int64       // 0 if it is not known
	stream  *stream     // nil for an ordinary file
	format  *fileFormat // nil until it is sniffed
	source  source      // likewise
	unit    string

	mutex   sync.Mutex // guards the next two while JSON is parsed
	columns []*Column
	names   Names

	firstRow      int64 // the number of its first row of data, if that is known
	folderColumns []*Column

	profiled, hasRows bool
}

func (f *File) place(number int64) Place { return Place{f.Path, f.unit, number} }

func (f *File) guess(what, flag string) {
	if guess := (Guess{what, flag}); !slices.Contains(f.reader.guesses, guess) {
		f.reader.guesses = append(f.reader.guesses, guess)
	}
}

// fail names the file in an error that does not already.
func (f *File) fail(err error) error {
	if _, located := errors.AsType[*BadRowError](err); err == nil || located || errors.Is(err, f.reader.ctx.Err()) {
		return err
	}
	return fmt.Errorf("%s: %w", f.Path, err)
}
