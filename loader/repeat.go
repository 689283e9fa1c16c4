package loader

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/schema"
)

// A selection says which of a file's data goes into a table. The same bytes under another
// selection are other content. The catalogue stores it as JSON.
type selection struct {
	Sheet   string   `json:"sheet,omitempty"`
	Records string   `json:"records,omitempty"`
	Where   string   `json:"where,omitempty"`
	ID      []string `json:"id,omitempty"`
	Coords  []string `json:"coords,omitempty"`
	Object  string   `json:"object,omitempty"`
	Folders []string `json:"folders,omitempty"`
	Path    string   `json:"path,omitempty"` // only if it is data

	usesPath bool
}

func (c *Common) selection() selection {
	return selection{Sheet: tabular.Fold(c.Reading.Sheet), Records: c.Reading.Records}
}

func (p *plan) selection() selection {
	s := p.Common.selection()
	s.Where = strings.Join(strings.Fields(p.Where), " ")
	s.Object = strings.Join(strings.Fields(p.Object), " ")
	s.ID, s.Coords = folded(p.idColumns), folded(p.Coords)
	s.usesPath = slices.Contains(p.ID, tabular.FileColumn) || fileColumnInSQL.MatchString(p.Where+" "+p.Object)
	return s
}

var fileColumnInSQL = regexp.MustCompile(`(?i)\b` + tabular.FileColumn + `\b`)

func folded(names []string) (all []string) {
	for _, name := range names {
		all = append(all, tabular.Fold(name))
	}
	return all
}

func (s selection) of(f *tabular.File) string {
	s.Folders = f.Folders()
	if s.usesPath {
		s.Path = f.Path
	}
	text, _ := json.Marshal(s) // strings cannot fail
	return string(text)
}

func fingerprintOf(s schema.Source) tabular.Fingerprint {
	return tabular.Fingerprint{Bytes: s.Bytes, Hash: s.Hash}
}

// gaveRows reports whether a file's content is known, and any of it was used.
func gaveRows(s schema.Source) bool { return s.Hash != "" && s.RowsRead > s.RowsSkipped }

// open returns a reader of the files. expect names columns that they should have.
func (s store) open(ctx context.Context, paths, expect []string) (*tabular.Reader, error) {
	var known []tabular.Fingerprint
	if s.options.Append && !s.options.AllowRepeat {
		sources, err := schema.Sources(ctx, s.conn, s.options.Table)
		if err != nil {
			return nil, err
		}
		for _, source := range sources {
			if gaveRows(source) {
				known = append(known, fingerprintOf(source))
			}
		}
	}
	reader, err := tabular.Open(ctx, paths, s.options.Stdin, tabular.Options(s.options.Reading), expect)
	if err == nil {
		reader.LookFor(known)
	}
	return reader, err
}

// newSources returns the files that were read, as the catalogue records them. It refuses
// one that repeats another, or what the table has.
func (s store) newSources(ctx context.Context, counted *tally, taken selection) ([]schema.Source, error) {
	sources := slices.Clone(counted.sources)
	for i, f := range counted.files {
		sources[i].Bytes, sources[i].Hash = f.Fingerprint.Bytes, f.Fingerprint.Hash
		sources[i].Selection = taken.of(f)
	}
	if s.options.AllowRepeat {
		return sources, nil
	}
	earlier, err := schema.Sources(ctx, s.conn, s.options.Table)
	if err != nil {
		return nil, err
	}
	inTable, given := contentSet{}, contentSet{}
	for _, source := range earlier {
		inTable.add(source)
	}
	for i, source := range sources {
		if !gaveRows(source) {
			continue
		}
		whole := content{fingerprintOf(source), source.Selection}
		if twin, ok := given[whole]; ok {
			return nil, fmt.Errorf("%s has the same content as %s, which would count its rows twice; "+
				"leave one out, or use --allow-repeat", shownPath(source), shownPath(twin))
		}
		if twin, ok := inTable[whole]; ok {
			return nil, fmt.Errorf("table %q already has the content of %s, from %s; --allow-repeat adds it again",
				s.options.Table, shownPath(source), shownPath(twin))
		}
		for _, start := range slices.Backward(counted.files[i].KnownStarts) {
			if twin, ok := inTable[content{start, source.Selection}]; ok {
				return nil, fmt.Errorf("%s has grown: table %q already has its start, up to row %d, from %s; "+
					"append only the new rows, or load all the files with --replace (--allow-repeat adds every row)",
					shownPath(source), s.options.Table, twin.RowsRead, shownPath(twin))
			}
		}
		given.add(source)
	}
	return sources, nil
}

type content struct {
	tabular.Fingerprint
	selection string
}

type contentSet map[content]schema.Source

func (set contentSet) add(s schema.Source) {
	if gaveRows(s) {
		set[content{fingerprintOf(s), s.Selection}] = s
	}
}

func shownPath(s schema.Source) string {
	if s.Path == tabular.Stdin {
		return "standard input"
	}
	return s.Path
}
