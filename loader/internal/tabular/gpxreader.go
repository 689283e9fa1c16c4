package tabular

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/nearish/loader/internal/value"
)

// A gpxReader is one reading of a GPX file.
type gpxReader struct {
	*gpxFile
	xml   *xmlReader
	rows  *keyedRows
	yield func(chunk) bool

	pathName            string // of the track or route
	pathNumber, segment int
	pathHasPoints       bool
	hasPoints           bool

	fields []gpxField     // of the point that is being read
	taken  map[string]int // how many of them have each name
}

type gpxField struct {
	name, text string
	form       value.Form
}

// step reads one token, or a whole element if it is a point or a name.
func (r *gpxReader) step() error {
	r.xml.renew()
	token, err := r.xml.next()
	element, starts := token.(xml.StartElement)
	if !starts {
		return err
	}
	if err := checkGPXRoot(r.xml); err != nil {
		return err
	}
	open, path := r.xml.open, pointKinds[r.kind].path
	switch kind := pointKindAt(open); {
	case kind == r.kind:
		return r.point(element)
	case kind >= 0:
		return r.passOver(kind)
	case len(open) == 2 && open[1] == path:
		r.pathNumber++
		r.pathName, r.segment, r.pathHasPoints = "", 0, false
	case len(open) == 3 && open[2] == "trkseg":
		r.segment++
	case len(open) == 3 && open[1] == path && open[2] == "name":
		if r.pathHasPoints {
			r.file.guess("a name that follows its points, which GPX forbids, is left out", "")
		}
		r.pathName, err = r.content("", false)
	}
	return err
}

// passOver tells of a point of another kind.
func (r *gpxReader) passOver(kind int) error {
	read, other := pointKinds[r.kind], pointKinds[kind]
	switch {
	case r.file.options.Records != "":
	case kind < r.kind:
		return fmt.Errorf("it has both %s and %s; choose with --records %s or --records %s",
			read.plural, other.plural, read.element, other.element)
	default:
		what := fmt.Sprintf("the rows are the %s, and the %s are left out", read.plural, other.plural)
		r.file.guess(what, "--records "+other.element)
	}
	return nil
}

// point makes a row of the element that has just started.
func (r *gpxReader) point(element xml.StartElement) error {
	line := r.xml.line()
	r.hasPoints, r.pathHasPoints = true, true
	r.fields = append(r.fields[:0], gpxField{name: "lat"}, gpxField{name: "lon"}, gpxField{name: "ele"},
		gpxField{name: "time"})
	clear(r.taken)
	if kind := pointKinds[r.kind]; kind.path != "" {
		r.add(kind.pathColumn, r.pathName)
		r.add(kind.pathColumn+"_number", strconv.Itoa(r.pathNumber))
	}
	if r.kind == 0 {
		r.add("segment", strconv.Itoa(r.segment))
	}
	r.addAttributes("", element)
	if _, err := r.content("", false); err != nil {
		return err
	}
	r.rows.lines = append(r.rows.lines, int32(min(line, math.MaxInt32)))
	for _, field := range r.fields {
		r.rows.set([]byte(field.name), r.rows.addText(field.text, field.form))
	}
	if len(r.rows.found) < batchCells && len(r.rows.text) < chunkBytes && len(r.rows.keys) <= MaxColumns {
		return nil
	}
	return r.flush()
}

// content reads to the end of the open element, and returns its own text. The elements in it become
// fields: by their path after prefix, as link.text, or by their own names alone among the extensions.
func (r *gpxReader) content(prefix string, extension bool) (string, error) {
	var text []byte
	for len(r.fields) <= MaxColumns {
		token, err := r.xml.next()
		switch token := token.(type) {
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			return string(bytes.TrimSpace(text)), nil
		case xml.StartElement:
			err = r.field(token, prefix, extension)
		}
		if err != nil {
			return "", err
		}
	}
	return "", errManyColumns
}

func (r *gpxReader) field(element xml.StartElement, prefix string, extension bool) error {
	name := prefix + element.Name.Local
	if len(name) > maxNameBytes {
		return errLongName
	}
	if !extension && pointKindOf(name) >= 0 {
		return fmt.Errorf("line %d: a GPX point is inside another element that should have ended", r.xml.line())
	}
	inner := name + "."
	r.addAttributes(inner, element)
	extension = extension || name == "extensions"
	if extension {
		inner = ""
	}
	text, err := r.content(inner, extension)
	if text != "" {
		r.add(name, text)
	}
	return err
}

func (r *gpxReader) addAttributes(prefix string, element xml.StartElement) {
	for _, a := range element.Attr[:min(len(element.Attr), MaxColumns)] {
		if a.Name.Space != "xmlns" && a.Name.Local != "xmlns" {
			r.add(prefix+a.Name.Local, strings.TrimSpace(a.Value))
		}
	}
}

// add gives the point a field. A name that comes again gets a number.
func (r *gpxReader) add(name, text string) {
	form := gpxForm(name, text)
	for r.taken[name] > 0 {
		r.taken[name]++
		name = fmt.Sprintf("%s_%d", name, r.taken[name])
	}
	r.taken[name] = 1
	r.fields = append(r.fields, gpxField{name, text, form})
}

// gpxForm is the type that the GPX schema gives a field. An extension's is not known, but
// XML spells all numbers with a point.
func gpxForm(name, text string) value.Form {
	switch name {
	case "name", "cmt", "desc", "src", "sym", "type", "fix", "url", "urlname", "link.text", "track", "route":
		return value.String
	case "lat", "lon", "ele", "course", "speed", "magvar", "geoidheight", "sat", "hdop", "vdop", "pdop":
	default:
		if !strings.Contains(text, ".") { // it may be a code, such as 007
			return value.Plain
		}
	}
	if _, err := strconv.ParseFloat(text, 64); err != nil || strings.ContainsAny(text, "xX_nN") {
		return value.Plain
	}
	return value.Number
}

func (r *gpxReader) flush() error {
	rows := r.rows
	r.rows = newKeyedRows(r.file.newBatch(0))
	if !r.yield(func() (*Batch, error) { return rows.finish(r.columns) }) {
		return errStop
	}
	return nil
}
