package tabular

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// jsonNesting follows the brackets and quotes of one value, to find its end. It checks
// nothing else, so that the checking can be shared among the cores.
type jsonNesting struct {
	depth           int
	quoted, escaped bool
}

// follow returns how much of the next piece of text belongs to the value, and whether
// that is the last of it. It gives up past MaxJSONDepth.
func (n *jsonNesting) follow(text []byte) (length int, ended bool) {
	for i, b := range text {
		switch {
		case n.escaped:
			n.escaped = false
		case n.quoted:
			n.escaped = b == '\\'
			n.quoted = b != '"'
			if !n.quoted && n.depth == 0 {
				return i + 1, true
			}
		case b == '"':
			n.quoted = true
		case b == '[' || b == '{':
			n.depth++
			if n.depth > MaxJSONDepth {
				return i, false
			}
		case n.depth == 0 && (b == ']' || b == '}' || b == ',' || b <= ' '):
			return i, true
		case b == ']' || b == '}':
			n.depth--
			if n.depth == 0 {
				return i + 1, true
			}
		}
	}
	return len(text), false
}

// A jsonScanner steps through documents of any size. encoding/json would stop at NaN,
// and hold in memory each member that it passes over.
type jsonScanner struct {
	*bufio.Reader
	longest int // the most bytes of a value that is kept
}

func newJSONScanner(text io.Reader) *jsonScanner {
	return &jsonScanner{bufio.NewReaderSize(text, bufferBytes), MaxLineBytes}
}

var errUnclosedJSON = errors.New("bad JSON: the file ends, and an object or the array is not closed")

// next skips space, and returns the byte that follows without taking it.
func (s *jsonScanner) next() (byte, error) {
	for {
		b, err := s.ReadByte()
		if errors.Is(err, io.EOF) {
			return 0, errUnclosedJSON
		}
		if err != nil {
			return 0, err
		}
		if b != ' ' && b != '\n' && b != '\r' && b != '\t' && b != '\x1e' {
			return b, s.UnreadByte()
		}
	}
}

// take takes the next byte, which must be one of some.
func (s *jsonScanner) take(allowed string) (byte, error) {
	b, err := s.next()
	if err != nil {
		return 0, err
	}
	if strings.IndexByte(allowed, b) < 0 {
		return 0, fmt.Errorf("bad JSON: %q where one of %q should be", b, allowed)
	}
	return s.ReadByte()
}

// value takes a value. Unless into is nil, it appends it there, on one line.
func (s *jsonScanner) value(into *[]byte) error {
	if _, err := s.next(); err != nil {
		return err
	}
	var nesting jsonNesting
	for size := 0; ; {
		_, err := s.Peek(1)
		if errors.Is(err, io.EOF) {
			return errUnclosedJSON
		}
		if err != nil {
			return err
		}
		text, _ := s.Peek(s.Buffered())
		length, ended := nesting.follow(text)
		size += length
		switch {
		case nesting.depth > MaxJSONDepth:
			return errTooDeep
		case size == 0:
			return fmt.Errorf("bad JSON: %q where a value should be", text[0])
		case into != nil && size > s.longest:
			return errLongerThan(s.longest)
		case into != nil:
			*into = appendOnOneLine(*into, text[:length])
		}
		if _, err := s.Discard(length); err != nil || ended {
			return err
		}
	}
}

// appendOnOneLine puts tabs for line feeds, since JSON allows them in just the same places.
func appendOnOneLine(to, text []byte) []byte {
	for line := range bytes.Lines(text) {
		to = append(to, line...)
		if to[len(to)-1] == '\n' {
			to[len(to)-1] = '\t'
		}
	}
	return to
}

// documents calls each before every value at the top of the text. It must take the value.
func (s *jsonScanner) documents(each func() error) error {
	for {
		_, err := s.next()
		if errors.Is(err, errUnclosedJSON) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := each(); err != nil {
			return err
		}
	}
}

// items takes an array or an object, and calls each to take what is between its commas.
func (s *jsonScanner) items(each func() error) error {
	opener, err := s.take("[{")
	if err != nil {
		return err
	}
	followers := ",]"
	if opener == '{' {
		followers = ",}"
	}
	b, err := s.next()
	if err == nil && b == followers[1] {
		_, err = s.ReadByte()
		return err
	}
	for b = ','; b == ',' && err == nil; b, err = s.take(followers) {
		if err := each(); err != nil {
			return err
		}
	}
	return err
}

// key takes a member's name and its colon.
func (s *jsonScanner) key() (name string, err error) {
	var text []byte
	if err := s.value(&text); err != nil {
		return "", err
	}
	if err := json.Unmarshal(text, &name); err != nil {
		return "", fmt.Errorf("bad JSON: %.60q is not the name of a member", text)
	}
	_, err = s.take(":")
	return name, err
}

// find takes a value, and returns the text of what is at a path within it, or nil.
func (s *jsonScanner) find(path []string) (found []byte, err error) {
	if len(path) == 0 {
		err = s.value(&found)
		return found, err
	}
	if first, _ := s.next(); first != '{' { // value meets any error again
		return nil, s.value(nil)
	}
	err = s.items(func() error {
		name, err := s.key()
		if err != nil || name != path[0] {
			return cmp.Or(err, s.value(nil))
		}
		found, err = s.find(path[1:])
		return err
	})
	return found, err
}

// A recordSearch looks through documents for the member that holds the records.
type recordSearch struct {
	*jsonScanner
	wanted string       // a dotted path, or ""
	record func() error // takes a record of that member

	found  bool
	others []string // some other members that are arrays of objects
}

// within takes the value that is at a path.
func (s *recordSearch) within(path string, depth int) error {
	first, err := s.next()
	switch {
	case err != nil:
		return err
	case depth > MaxJSONDepth:
		return errTooDeep
	case path != "" && path == s.wanted:
		return s.records(first)
	case first == '{':
		return s.items(func() error { return s.member(path, depth) })
	case first != '[':
		return s.value(nil)
	case path == "" || strings.HasPrefix(s.wanted, path+"."):
		return s.items(func() error { return s.within(path, depth+1) })
	}
	return s.items(func() error {
		const mostListed = 20
		b, err := s.next()
		if b == '{' && len(s.others) < mostListed && !slices.Contains(s.others, path) {
			s.others = append(s.others, path)
		}
		return cmp.Or(err, s.value(nil))
	})
}

func (s *recordSearch) member(parent string, depth int) error {
	path, err := s.key()
	if err != nil {
		return err
	}
	if parent != "" {
		path = parent + "." + path
	}
	if len(path) > maxNameBytes {
		return errLongName
	}
	return s.within(path, depth+1)
}

// records takes the wanted member, which starts with the byte first.
func (s *recordSearch) records(first byte) error {
	s.found = true
	switch first {
	case '[':
		return s.items(s.record)
	case '{':
		return s.record()
	case 'n':
		return s.value(nil)
	}
	return fmt.Errorf("the member %q, which --records names, is neither an array nor an object", s.wanted)
}
