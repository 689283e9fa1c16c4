package tabular

import (
	"bufio"
	"bytes"
	"cmp"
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
			if matches, _ = filepath.Glob(path); len(matches) == 0 {
				return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
			}
		}
		for _, match := range matches {
			before := len(files)
			if info, err := os.Stat(match); err != nil || !info.IsDir() || match == Stdin {
				files = append(files, match)
			} else if files, err = appendFolder(files, match); err != nil {
				return nil, err
			} else if len(files) == before {
				return nil, fmt.Errorf("%s: the folder holds no data files", match)
			}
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

func appendFolder(files []string, folder string) ([]string, error) {
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case isData(entry.Name()):
			if !entry.IsDir() {
				files = append(files, filepath.Join(folder, name))
			}
		case entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
	return files, err
}

// isData leaves out what is hidden, such as Spark's _SUCCESS, and what describes the data.
func isData(name string) bool {
	name = strings.ToLower(name)
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	return !strings.ContainsAny(name[:1], "._~") &&
		!slices.Contains([]string{"readme", "license", "licence", "datapackage", "thumbs", "desktop"}, stem) &&
		!slices.Contains([]string{".md", ".pdf", ".html", ".png", ".jpg", ".db", ".db-wal", ".db-shm", ".db-journal"}, filepath.Ext(name))
}

// A stream is an input that can be read only once, such as a pipe. What has been
// read is kept in a temporary file, until the reader says that it will not come back.
type stream struct {
	source  io.Reader
	spool   *os.File
	spooled int64
	reader  *Reader
	lost    bool // some was read and not kept
}

func (s *stream) Read(buffer []byte) (int, error) {
	n, err := s.source.Read(buffer)
	if s.lost = s.lost || s.reader.lastPass && s.reader.passing; s.lost || n == 0 {
		return n, err
	}
	if s.spool == nil {
		if s.spool, err = newSpool(); err != nil {
			return 0, err
		}
	}
	if _, err := s.spool.WriteAt(buffer[:n], s.spooled); err != nil {
		return 0, fmt.Errorf("keeping a copy of the input: %w", err)
	}
	s.spooled += int64(n)
	return n, err
}

// replay reads the stream from its start.
func (s *stream) replay() io.Reader {
	if s.spool == nil {
		return s
	}
	return io.MultiReader(io.NewSectionReader(s.spool, 0, s.spooled), s)
}

// newSpool returns a temporary file that, where the system allows, has no name to leave behind.
func newSpool() (*os.File, error) {
	file, err := os.CreateTemp("", "nearish-")
	if err == nil {
		_ = os.Remove(file.Name())
	}
	return file, err
}

func dropSpool(file *os.File) {
	if file != nil {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}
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

func (f *File) open() (*opened, error) {
	o := new(opened)
	var source io.Reader
	if f.stream != nil {
		source = f.stream.replay()
	} else {
		file, err := os.Open(f.Path)
		if err != nil {
			return nil, errors.Unwrap(err)
		}
		source, o.plain, o.closers = file, file, []func(){func() { _ = file.Close() }}
	}
	o.Reader = bufio.NewReaderSize(counter{source, f.reader.advance}, int(min(bufferBytes, cmp.Or(f.size, bufferBytes))))
	var unpacked io.Reader
	var err error
	switch magic, _ := o.Peek(4); {
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		unpacked, err = gzip.NewReader(o.Reader)
	case bytes.Equal(magic, []byte{0x28, 0xb5, 0x2f, 0xfd}):
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(o.Reader, zstd.WithDecoderConcurrency(1)); err == nil {
			unpacked, o.closers = decoder, append(o.closers, decoder.Close)
		}
	default:
		return o, nil
	}
	if err != nil {
		o.Close()
		return nil, err
	}
	o.Reader, o.plain = bufio.NewReaderSize(unpacked, bufferBytes), nil
	return o, nil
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
		if file, err = newSpool(); err != nil {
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
