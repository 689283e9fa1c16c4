package tabular

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// expand returns the files that paths, globs and folders name.
func expand(paths []string) (files []string, err error) {
	for _, path := range paths {
		matches := []string{path}
		if _, err := os.Stat(path); err != nil && path != Stdin {
			matches, _ = filepath.Glob(path) // a bad pattern is a path that does not exist
			if len(matches) == 0 {
				return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
			}
		}
		for _, match := range matches {
			if info, err := os.Stat(match); err != nil || !info.IsDir() || match == Stdin {
				files = append(files, match)
				continue
			}
			inside, err := folderFiles(match)
			if err != nil {
				return nil, err
			}
			files = append(files, inside...)
		}
	}
	seen := map[string]bool{}
	for _, file := range files {
		if seen[filepath.Clean(file)] {
			return nil, fmt.Errorf("%s is given twice, which would count its rows twice", file)
		}
		seen[filepath.Clean(file)] = true
	}
	return files, nil
}

func folderFiles(folder string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && isPartition(entry.Name()) && entry.Name()[0] != '.':
			// Its key and its value may look like anything.
		case isData(entry.Name()):
			if !entry.IsDir() {
				files = append(files, filepath.Join(folder, name))
			}
		case entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: the folder holds no data files", folder)
	}
	return files, err
}

var (
	otherStems      = strings.Fields("readme license licence datapackage thumbs desktop")
	otherExtensions = strings.Fields(".md .pdf .html .png .jpg .db .db-wal .db-shm .db-journal")
)

// isData leaves out what is hidden, such as Spark's _SUCCESS, and what describes the data.
func isData(name string) bool {
	name = strings.ToLower(name)
	extension := filepath.Ext(name)
	return !strings.ContainsAny(name[:1], "._~") &&
		!slices.Contains(otherStems, strings.TrimSuffix(name, extension)) &&
		!slices.Contains(otherExtensions, extension)
}

// An opened file is its bytes from the start, unpacked.
type opened struct {
	*bufio.Reader
	plain   *os.File // nil for a stream, or a file that is compressed
	closers []func()
}

func (o *opened) Close() {
	for _, closer := range slices.Backward(o.closers) {
		closer()
	}
}

type counter struct {
	io.Reader
	add func(int64)
}

func (c counter) Read(buffer []byte) (int, error) {
	n, err := c.Reader.Read(buffer)
	c.add(int64(n))
	return n, err
}

const bufferBytes = 64 << 10

func (f *File) open(p *pass) (*opened, error) {
	o := new(opened)
	var source io.Reader
	if f.stream != nil {
		source = f.stream.replay(p.mayReread)
	} else {
		file, err := os.Open(f.Path)
		if err != nil {
			return nil, errors.Unwrap(err) // without the path, which fail adds
		}
		source = file
		o.plain = file
		o.closers = append(o.closers, func() { file.Close() })
	}
	size := min(bufferBytes, cmp.Or(f.size, bufferBytes))
	unpacked, err := o.unpack(bufio.NewReaderSize(counter{source, p.advance}, int(size)))
	if err != nil {
		o.Close()
		return nil, err
	}
	if o.plain == nil {
		size = bufferBytes
	}
	o.Reader = bufio.NewReaderSize(f.fingerprinted(unpacked), int(size))
	return o, nil
}

// unpack reads a file through gzip or zstd, if it starts as theirs do.
func (o *opened) unpack(packed *bufio.Reader) (io.Reader, error) {
	magic, _ := packed.Peek(4) // a shorter file matches less
	switch {
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		o.plain = nil
		return gzip.NewReader(packed)
	case isZstd(magic):
		decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		o.plain = nil
		o.closers = append(o.closers, decoder.Close)
		return decoder, nil
	}
	return packed, nil
}

// isZstd knows the magic numbers of a frame and of the sixteen skippable ones (RFC 8878, section 3.1).
func isZstd(magic []byte) bool {
	if len(magic) < 4 {
		return false
	}
	number := binary.LittleEndian.Uint32(magic)
	return number == 0xfd2fb528 || number&^0xf == 0x184d2a50
}

// text decodes an opened file: as UTF-8, or as its byte-order mark or the options say.
func (f *File) text(o *opened) io.Reader {
	var decoder transform.Transformer = transform.Nop
	if encoding, err := htmlindex.Get(f.options.Encoding); err == nil && encoding != unicode.UTF8 {
		decoder = encoding.NewDecoder()
	}
	return transform.NewReader(o, unicode.BOMOverride(decoder))
}

// seekable returns the file for random access, copying it first if it has to.
func (o *opened) seekable() (*io.SectionReader, error) {
	file := o.plain
	if file == nil {
		var err error
		file, err = newSpool()
		if err != nil {
			return nil, err
		}
		o.closers = append(o.closers, func() { dropSpool(file) })
		if _, err := io.Copy(file, o.Reader); err != nil {
			return nil, err
		}
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(file, 0, info.Size()), nil
}
