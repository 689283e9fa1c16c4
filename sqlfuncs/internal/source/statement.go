package source

import "example.com/nearish/core/object"

// A Statement is the sources as one table function in one statement sees them. It
// keeps the source that it first got, so it is not disturbed by its own changes.
type Statement struct {
	provider *Provider
	pinned   map[Name]*Source
	searched bool
}

// mostPinned is enough for a join. A name that changes from row to row must not pile up more.
const mostPinned = 2

// NewStatement returns a Statement that has seen no source yet.
func (p *Provider) NewStatement() *Statement {
	return &Statement{provider: p, pinned: map[Name]*Source{}}
}

// Indexed returns a source with its index.
func (s *Statement) Indexed(name Name) (*Source, error) {
	if pinned := s.pinned[name]; pinned != nil {
		return pinned, nil
	}
	current, err := s.provider.indexed(name)
	if err != nil {
		return nil, err
	}
	if len(s.pinned) >= mostPinned {
		clear(s.pinned)
	}
	s.pinned[name] = current
	return current, nil
}

// Examples returns an object from each source that Indexed has lately given.
func (s *Statement) Examples() []object.Object {
	var examples []object.Object
	for _, pinned := range s.pinned {
		examples = append(examples, pinned.first)
	}
	return examples
}

// ScanIfCheaper is for a search that can do without an index. One scan costs less
// than indexing, so it returns a Reader, whose objects each last until the next.
// Once a second search shows that an index will pay, it returns nil.
func (s *Statement) ScanIfCheaper(name Name) (*Reader, error) {
	if s.searched {
		return nil, nil
	}
	s.searched = true
	return s.provider.scanIfCheaper(name)
}
