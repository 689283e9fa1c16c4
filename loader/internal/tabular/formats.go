package tabular

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/nearish/loader/internal/nmea"
)

// A fileFormat is a kind of file that can be read. It has one of open and sniff.
type fileFormat struct {
	name string // for --format
	// matches reports whether a file that starts so is of this format. It is given
	// magicBytes of a binary format, and a sample of decoded text otherwise.
	matches func(start []byte) bool
	// open finds the layout of a binary file.
	open func(*File, *opened) (source, error)
	// sniff finds the layout of text from a sample of its start, which may be the whole.
	// It asks for a longer sample with errSampleTooShort.
	sniff func(f *File, sample []byte, whole bool) (source, error)
	// lateColumns says that a column may first appear in any row.
	lateColumns bool
	// oneKind says that there are no kinds of record for --records to choose among.
	oneKind bool
	// longestRecord is in bytes, if it is not MaxLineBytes.
	longestRecord int
}

// formats is every format. The first is taken when no other matches.
var formats = []*fileFormat{
	{name: "csv", sniff: sniffDelimited},
	{
		name: "geojson", matches: looksLikeGeoJSON, sniff: sniffGeoJSON,
		lateColumns: true, longestRecord: MaxFeatureBytes,
	},
	{name: "json", matches: looksLikeJSON, sniff: sniffJSON, lateColumns: true},
	{name: "toa5", matches: looksLikeTOA5, sniff: sniffTOA5, oneKind: true},
	{name: "xlsx", matches: startsWith("PK\x03\x04"), open: openSheet, oneKind: true},
	{name: "parquet", matches: startsWith("PAR1"), open: openParquet, oneKind: true},
	{name: "gpx", matches: looksLikeXML, sniff: sniffGPX, lateColumns: true},
	{name: "nmea", matches: nmea.Detect, sniff: sniffNMEA, oneKind: true},
}

// refusals are the files that are often given and cannot be read.
var refusals = []struct {
	matches func(start []byte) bool
	advice  string
}{
	{startsWith("\xd0\xcf\x11\xe0"), "it is an old .xls or a locked workbook; save it as xlsx or CSV"},
	{startsWith("SQLite format 3"), "it is a database, not a data file; the database comes first on the command line"},
	{startsWith("\xfd7zXZ", "BZh91AY"), "only gzip and zstd are unpacked; pipe it in through xz -dc or bzip2 -dc"},
}

const magicBytes = 16

// A source is a file whose layout is known.
type source interface {
	// chunks reads the file from its first row, as part of a pass, and may be called again.
	chunks(p *pass, yield func(chunk) bool) error
}

// A chunk is the work that is left to make a batch, which any goroutine may do.
type chunk func() (*Batch, error)

func startsWith(magics ...string) func([]byte) bool {
	return func(start []byte) bool {
		return slices.ContainsFunc(magics, func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) })
	}
}

func findFormat(wanted func(*fileFormat) bool) *fileFormat {
	if i := slices.IndexFunc(formats, wanted); i >= 0 {
		return formats[i]
	}
	return nil
}

// formatNamed returns nil if there is none of that name.
func formatNamed(name string) *fileFormat {
	return findFormat(func(f *fileFormat) bool { return f.name == name })
}

func formatNames() string {
	var names []string
	for _, f := range formats {
		names = append(names, f.name)
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

func (f *File) longestRecord() int {
	if f.format == nil {
		return MaxLineBytes
	}
	return cmp.Or(f.format.longestRecord, MaxLineBytes)
}

// binaryFormatOf returns nil for what may be text.
func binaryFormatOf(start []byte) (*fileFormat, error) {
	for _, refusal := range refusals {
		if refusal.matches(start) {
			return nil, errors.New(refusal.advice)
		}
	}
	return findFormat(func(f *fileFormat) bool { return f.open != nil && f.matches(start) }), nil
}

// textFormatOf returns nil if the sample shows no format in particular.
func textFormatOf(sample []byte) *fileFormat {
	return findFormat(func(f *fileFormat) bool { return f.sniff != nil && f.matches != nil && f.matches(sample) })
}

// sniff finds the file's format and layout, by its content and not its name.
func (f *File) sniff() error {
	if f.source != nil {
		return nil
	}
	o, err := f.open(peek())
	if err != nil {
		return err
	}
	defer o.Close()
	format := formatNamed(f.options.Format)
	if format == nil {
		start, _ := o.Peek(magicBytes) // a shorter file matches less
		format, err = binaryFormatOf(start)
		if err != nil {
			return err
		}
	}
	var found source
	if format != nil && format.open != nil {
		found, err = format.open(f, o)
	} else {
		format, found, err = f.sniffText(o, format)
	}
	if err != nil {
		return err
	}
	if format.oneKind && f.options.Records != "" {
		return fmt.Errorf("--records has no use in %s, which is its --format", format.name)
	}
	f.format, f.source = format, found
	return f.addFolders()
}

// sniffText gives a format more and more of the text, until that is enough. named may be nil.
func (f *File) sniffText(o *opened, named *fileFormat) (*fileFormat, source, error) {
	const enoughLines = 20
	text := f.text(o)
	guessed := len(f.reader.guesses)
	var sample []byte
	for size := min(bufferBytes, f.readBytes()); ; size = 3 * len(sample) {
		sample = slices.Grow(sample, size)
		n, err := readFull(text, sample[len(sample):len(sample)+size])
		whole := errors.Is(err, io.EOF)
		if err != nil && !whole {
			return nil, nil, err
		}
		sample = sample[:len(sample)+n]
		longest := whole || len(sample) >= MaxLineBytes
		shown := textFormatOf(sample)
		if shown == nil { // so the layout has to be guessed from some lines
			lines := bytes.Count(sample, []byte{lineEndOf(sample)})
			if !longest && lines < enoughLines+f.options.SkipLines {
				continue
			}
			if !whole && lines == 0 {
				return nil, nil, fmt.Errorf("line 1: %w", errLongLine)
			}
		}
		format := cmp.Or(named, shown, formats[0])
		f.reader.guesses = f.reader.guesses[:guessed] // without those from a shorter sample
		found, err := format.sniff(f, sample, whole)
		if longest || !errors.Is(err, errSampleTooShort) {
			return format, found, err
		}
	}
}

// errSampleTooShort asks for more of the file.
var errSampleTooShort = errors.New("no table starts near its top; check --skip-lines and --separator")
