package tabular

import (
	"cmp"
	"encoding/hex"
	"errors"
	"io"
	"slices"

	"github.com/zeebo/xxh3"
)

// A Fingerprint stands for some bytes, by their number and their XXH3-128 in hexadecimal.
type Fingerprint struct {
	Bytes int64
	Hash  string
}

// LookFor has each file note which of some contents it starts with. Call it before any is read.
func (r *Reader) LookFor(known []Fingerprint) {
	byLength := func(a, b Fingerprint) int { return cmp.Compare(a.Bytes, b.Bytes) }
	r.known = slices.SortedFunc(slices.Values(known), byLength)
}

// A fingerprinter hashes a file as it is read, and tells the file if it gets to the end.
type fingerprinter struct {
	source io.Reader
	file   *File
	hasher *xxh3.Hasher
	bytes  int64
	ahead  []Fingerprint // the known ones that are longer, shortest first
	starts []Fingerprint // those that have matched
}

// fingerprinted returns a reader of the same bytes, which are those of the unpacked file.
func (f *File) fingerprinted(unpacked io.Reader) io.Reader {
	if f.Fingerprint.Hash != "" {
		return unpacked
	}
	return &fingerprinter{source: unpacked, file: f, hasher: xxh3.New(), ahead: f.reader.known}
}

func (p *fingerprinter) Read(buffer []byte) (int, error) {
	n, err := p.source.Read(buffer)
	rest := buffer[:n]
	for len(p.ahead) > 0 && p.ahead[0].Bytes-p.bytes <= int64(len(rest)) {
		within := max(0, p.ahead[0].Bytes-p.bytes)
		p.add(rest[:within])
		rest = rest[within:]
		if p.ahead[0] == p.sum() {
			p.starts = append(p.starts, p.ahead[0])
		}
		p.ahead = p.ahead[1:]
	}
	p.add(rest)
	if errors.Is(err, io.EOF) {
		p.file.Fingerprint, p.file.KnownStarts = p.sum(), p.starts
	}
	return n, err
}

func (p *fingerprinter) add(data []byte) {
	_, _ = p.hasher.Write(data) // it cannot fail
	p.bytes += int64(len(data))
}

func (p *fingerprinter) sum() Fingerprint {
	hash := p.hasher.Sum128().Bytes()
	return Fingerprint{p.bytes, hex.EncodeToString(hash[:])}
}

// finishFingerprint reads through a file whose format did not, because it jumps about in it.
func (f *File) finishFingerprint() error {
	if f.Fingerprint.Hash != "" || f.stream != nil && f.stream.lost {
		return nil
	}
	o, err := f.open(peek())
	if err != nil {
		return err
	}
	defer o.Close()
	for err == nil {
		_, err = o.Discard(chunkBytes)
		err = cmp.Or(err, f.reader.ctx.Err())
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
