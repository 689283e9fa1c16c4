package tabular

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
)

// A gpxFile is the points of one kind in a GPX 1.0 or 1.1 file (topografix.com/gpx.asp).
type gpxFile struct {
	file    *File
	columns *keyedColumns
	kind    int // in pointKinds
}

// A pointKind is an element that is a point.
type pointKind struct {
	element, plural string
	path            string // the element that strings such points together, if any
	pathColumn      string
}

// pointKinds are in the order of preference.
var pointKinds = []pointKind{
	{"trkpt", "track points", "trk", "track"},
	{"rtept", "route points", "rte", "route"},
	{"wpt", "waypoints", "", ""},
}

func pointKindOf(element string) int {
	return slices.IndexFunc(pointKinds, func(k pointKind) bool { return k.element == element })
}

var (
	xmlStart = regexp.MustCompile(`^\s*<(\?xml|!--|(?i:!doctype)|gpx[\s>])`)
	tagStart = regexp.MustCompile(`^\s*<[\pL_][\w:.-]*(\s+[\w:.-]+\s*=|/>|>[^<]*</|>\s*<)`)
)

// looksLikeXML is not misled by a header such as <DATE> <CLOSE>, whose tags never end.
func looksLikeXML(sample []byte) bool {
	start := sample[:min(len(sample), 1024)]
	return xmlStart.Match(start) ||
		tagStart.Match(start) && (bytes.Contains(sample, []byte("</")) || bytes.Contains(sample, []byte("/>")))
}

func sniffGPX(f *File, sample []byte, whole bool) (source, error) {
	g := &gpxFile{file: f, columns: newKeyedColumns(f), kind: pointKindOf(f.options.Records)}
	if f.options.Records != "" {
		if g.kind < 0 {
			return nil, fmt.Errorf("--records is %q; for GPX, want trkpt, rtept or wpt", f.options.Records)
		}
		return g, nil
	}
	// Waypoints and routes come before tracks.
	x := newXMLReader(bytes.NewReader(sample), f.options.Encoding != "")
	best := len(pointKinds)
	for best > 0 {
		x.renew()
		token, err := x.next()
		if errors.Is(err, errUnclosedXML) && !whole && len(sample) < MaxLineBytes {
			return nil, errSampleTooShort
		}
		if err != nil { // a fault is met again when the file is read
			break
		}
		if _, starts := token.(xml.StartElement); !starts {
			continue
		}
		if err := checkGPXRoot(x); err != nil {
			return nil, err
		}
		if kind := pointKindAt(x.open); kind >= 0 {
			best = min(best, kind)
		}
	}
	g.kind = best % len(pointKinds)
	return g, nil
}

func checkGPXRoot(x *xmlReader) error {
	if x.open[0] == "gpx" {
		return nil
	}
	return fmt.Errorf("it is XML that starts with <%.60s>, and the only XML that can be read is GPX", x.open[0])
}

// pointKindAt returns the kind of the point that has just started, or -1. Extensions have their own elements.
func pointKindAt(open []string) int {
	if slices.Contains(open, "extensions") {
		return -1
	}
	return pointKindOf(open[len(open)-1])
}

func (g *gpxFile) chunks(p *pass, yield func(chunk) bool) error {
	o, err := g.file.open(p)
	if err != nil {
		return err
	}
	defer o.Close()
	r := &gpxReader{
		gpxFile: g,
		xml:     newXMLReader(g.file.text(o), g.file.options.Encoding != ""),
		rows:    newKeyedRows(g.file.newBatch(0)),
		yield:   yield,
		taken:   map[string]int{},
	}
	for err == nil {
		err = r.step()
	}
	switch {
	case errors.Is(err, errUnclosedXML):
		r.rows.addBad(r.xml.line(), err.Error(), false)
	case !errors.Is(err, io.EOF):
		return ignoreStop(err)
	case !r.hasPoints:
		return fmt.Errorf("it has no GPX %s; --records chooses among trkpt, rtept and wpt", pointKinds[g.kind].plural)
	}
	return ignoreStop(r.flush())
}
