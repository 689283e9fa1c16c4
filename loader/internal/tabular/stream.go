package tabular

import (
	"fmt"
	"io"
	"os"
)

// A stream is an input that can be read only once, such as a pipe. What has been read
// is kept in a temporary file, for as long as it may be wanted again.
type stream struct {
	source  io.Reader
	spool   *os.File
	spooled int64
	lost    bool // some was read and not kept
}

// replay reads the stream from its start.
func (s *stream) replay(mayReread func() bool) io.Reader {
	rest := unread{s, mayReread}
	if s.spool == nil {
		return rest
	}
	return io.MultiReader(io.NewSectionReader(s.spool, 0, s.spooled), rest)
}

// unread is the part of a stream that follows its spool.
type unread struct {
	*stream
	mayReread func() bool
}

func (u unread) Read(buffer []byte) (int, error) {
	n, err := u.source.Read(buffer)
	if !u.mayReread() {
		u.lost = true
	}
	if !u.lost && n > 0 {
		if err := u.keep(buffer[:n]); err != nil {
			return 0, err
		}
	}
	return n, err
}

func (s *stream) keep(data []byte) error {
	if s.spool == nil {
		spool, err := newSpool()
		if err != nil {
			return err
		}
		s.spool = spool
	}
	if _, err := s.spool.WriteAt(data, s.spooled); err != nil {
		return fmt.Errorf("keeping a copy of the input: %w", err)
	}
	s.spooled += int64(len(data))
	return nil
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
