// Package memfile keeps files in memory, with the locks and the shared memory that SQLite asks of a file.
package memfile

import (
	"sync"
	"sync/atomic"
)

// A Directory names files. Each lasts for as long as it is open.
type Directory struct {
	mutex sync.Mutex
	files map[string]*file
}

// A file grows in chunks, so that it is never copied.
type file struct {
	mutex   sync.RWMutex
	chunks  []*[chunkSize]byte // zero beyond size
	size    int64
	handles map[*Handle]struct{}

	regions  []uintptr
	barriers atomic.Uint32
}

const chunkSize = 1 << 16

// A Handle is an open file. It belongs to one goroutine at a time.
type Handle struct {
	*file
	directory *Directory
	name      string

	level             Level
	shared, exclusive Slots
	mapped            bool
}

// Open makes the file if there is none. One without a name is private.
func (d *Directory) Open(name string) *Handle {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.files == nil {
		d.files = map[string]*file{}
	}
	f := d.files[name]
	if f == nil {
		f = &file{handles: map[*Handle]struct{}{}}
	}
	if name != "" {
		d.files[name] = f
	}
	h := &Handle{file: f, directory: d, name: name}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.handles[h] = struct{}{}
	return h
}

// Close gives up the handle's locks too.
func (h *Handle) Close() {
	h.directory.mutex.Lock()
	defer h.directory.mutex.Unlock()
	h.mutex.Lock()
	defer h.mutex.Unlock()
	delete(h.handles, h)
	if len(h.handles) == 0 {
		delete(h.directory.files, h.name)
	}
}

// Size is the length of the file.
func (f *file) Size() int64 {
	f.mutex.RLock()
	defer f.mutex.RUnlock()
	return f.size
}

// Read reports whether the file was long enough. Beyond its end it gives zeros.
func (f *file) Read(into []byte, offset int64) bool {
	f.mutex.RLock()
	defer f.mutex.RUnlock()
	end := offset + int64(len(into))
	for len(into) > 0 && offset < f.size {
		n := copy(into, f.chunkFrom(offset))
		into = into[n:]
		offset += int64(n)
	}
	clear(into)
	return end <= f.size
}

// Write lengthens the file if need be.
func (f *file) Write(data []byte, offset int64) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.grow(offset + int64(len(data)))
	for len(data) > 0 {
		n := copy(f.chunkFrom(offset), data)
		data = data[n:]
		offset += int64(n)
	}
}

// Truncate sets the length of the file.
func (f *file) Truncate(size int64) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.grow(size)
	kept := (size + chunkSize - 1) / chunkSize
	clear(f.chunks[kept:])
	f.chunks = f.chunks[:kept]
	if size%chunkSize != 0 {
		clear(f.chunkFrom(size))
	}
	f.size = size
}

func (f *file) grow(size int64) {
	f.size = max(f.size, size)
	for int64(len(f.chunks))*chunkSize < size {
		f.chunks = append(f.chunks, new([chunkSize]byte))
	}
}

func (f *file) chunkFrom(offset int64) []byte { return f.chunks[offset/chunkSize][offset%chunkSize:] }
