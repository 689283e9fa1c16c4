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
	o.Reader = bufio.NewReaderSize(counter{source, p.advance}, int(size))
	if err := o.unpack(); err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

// unpack makes the file read through gzip or zstd, if it starts as theirs do.
func (o *opened) unpack() error {
	var unpacked io.Reader
	magic, _ := o.Peek(4) // a shorter file matches less
	switch {
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		decoder, err := gzip.NewReader(o.Reader)
		if err != nil {
			return err
		}
		unpacked = decoder
	case bytes.Equal(magic, []byte{0x28, 0xb5, 0x2f, 0xfd}):
		decoder, err := zstd.NewReader(o.Reader, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		o.closers = append(o.closers, decoder.Close)
		unpacked = decoder
	default:
		return nil
	}
	o.Reader = bufio.NewReaderSize(unpacked, bufferBytes)
	o.plain = nil
	return nil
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
