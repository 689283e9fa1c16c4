package output

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"example.com/nearish/core/object"
	"example.com/nearish/core/region"
	"example.com/nearish/sqlfuncs"
)

// features writes RFC 7946 GeoJSON, with a feature for each row. Its geometry is the first column of
// geometries, or else the centre of its first geographic object. The other columns are its properties.
type features struct {
	jsonRows
	columns []string
	shapes  int               // the column of geometries, or len(columns)
	held    [][]sqlfuncs.Cell // the first rows, while their NULLs leave that column in doubt
	settled bool
	systems map[string]bool // the projections of the geometries
}

// mostHeld limits the memory that a column of NULLs costs.
const mostHeld = 10_000

func (f *features) header(text []byte, columns []string) ([]byte, error) {
	f.setKeys(append(slices.Clone(columns), "spread_m"))
	f.columns, f.shapes, f.systems = slices.Clone(columns), len(columns), map[string]bool{}
	return append(text, `{"type":"FeatureCollection","features":[`+"\n"...), nil
}

func (f *features) row(text []byte, cells []sqlfuncs.Cell) ([]byte, error) {
	shape, err := f.findShape(cells)
	if err != nil {
		return nil, err
	}
	if !f.settled && len(f.held) < mostHeld && slices.ContainsFunc(cells[:f.shapes], isNull) {
		f.hold(cells)
		return text, nil
	}
	return f.feature(f.release(text), cells, shape), nil
}

// A shape is a geometry as GeoJSON.
type shape struct {
	json      []byte
	flattened bool
}

// findShape returns the row's geometry, or nil, and learns its column from it.
func (f *features) findShape(cells []sqlfuncs.Cell) (*shape, error) {
	first := 0
	if f.settled && f.shapes < len(cells) {
		first = f.shapes
	}
	var unread error
	for i := first; i <= f.shapes && i < len(cells); i++ {
		shape, err := f.shapeOf(cells[i])
		if shape != nil {
			f.shapes = i
			return shape, nil
		}
		if err != nil {
			unread = fmt.Errorf("column %q: %w", f.columns[i], err)
		}
		if err != nil && cells[i].Type == sqlfuncs.Blob { // text may only look like a geometry
			return nil, unread
		}
	}
	if f.shapes < len(cells) || slices.ContainsFunc(cells, isNull) {
		return nil, nil
	}
	if at, _ := firstPlace(cells); at >= 0 {
		return nil, nil
	}
	return nil, cmp.Or(unread,
		errors.New("GeoJSON needs a column of geometries, or of geographic objects as dist_geo or load --latlon makes"))
}

// shapeOf returns nil, and no error, for what does not look like a geometry.
func (f *features) shapeOf(cell sqlfuncs.Cell) (*shape, error) {
	if cell.Type != sqlfuncs.Text && cell.Type != sqlfuncs.Blob || !region.Detect(cell.Bytes) {
		return nil, nil
	}
	g, err := region.Decode(cell.Bytes)
	if err != nil {
		return nil, err
	}
	f.systems[g.Projection] = true
	text, err := g.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return &shape{text, g.Flattened}, nil
}

func isNull(cell sqlfuncs.Cell) bool { return cell.Type == sqlfuncs.Null }

// firstPlace returns the first geographic object and its column, or -1.
func firstPlace(cells []sqlfuncs.Cell) (int, object.Object) {
	for i, cell := range cells {
		if cell.Type != sqlfuncs.Blob {
			continue
		}
		if o, err := object.Decode(cell.Bytes); err == nil && o.Space().OnEarth() {
			return i, o
		}
	}
	return -1, object.Object{}
}

func (f *features) hold(cells []sqlfuncs.Cell) {
	kept := slices.Clone(cells)
	for i := range kept {
		kept[i].Bytes = bytes.Clone(kept[i].Bytes)
	}
	f.held = append(f.held, kept)
}

func (f *features) release(text []byte) []byte {
	for _, cells := range f.held {
		var shape *shape
		if f.shapes < len(cells) {
			shape, _ = f.shapeOf(cells[f.shapes]) // findShape has seen it
		}
		text = f.feature(text, cells, shape)
	}
	f.held, f.settled = nil, true
	return text
}

// feature keeps the geometry's cell as a property too, unless the feature's geometry has all of it.
func (f *features) feature(text []byte, cells []sqlfuncs.Cell, shape *shape) []byte {
	if f.shapes == len(cells) {
		return f.pointFeature(text, cells)
	}
	var geometry []byte
	whole := isNull(cells[f.shapes])
	if shape != nil {
		geometry, whole = shape.json, !shape.flattened
	}
	if whole {
		return f.appendFeature(text, geometry, cells, f.shapes)
	}
	return f.appendFeature(text, geometry, cells, -1)
}

func (f *features) pointFeature(text []byte, cells []sqlfuncs.Cell) []byte {
	var point []byte
	spread := sqlfuncs.Cell{Type: sqlfuncs.Null}
	at, o := firstPlace(cells)
	if at >= 0 {
		position := o.Center()
		position[0], position[1] = position[1], position[0]
		coordinates, _ := json.Marshal(position) // they are finite
		point = fmt.Appendf(nil, `{"type":"Point","coordinates":%s}`, coordinates)
		spread = sqlfuncs.Cell{Type: sqlfuncs.Real, Real: o.Spread()}
	}
	return f.appendFeature(text, point, append(slices.Clone(cells), spread), at)
}

func (f *features) appendFeature(text, geometry []byte, properties []sqlfuncs.Cell, skip int) []byte {
	if geometry == nil {
		geometry = []byte("null")
	}
	text = fmt.Appendf(f.separate(text), `{"type":"Feature","geometry":%s,"properties":`, geometry)
	return append(f.members(text, properties, skip), '}')
}

// end names a projection that all the geometries share, since a GIS would otherwise take them for degrees.
func (f *features) end(text []byte) []byte {
	text = append(f.release(text), "\n]"...)
	for name := range f.systems {
		if name != "" && len(f.systems) == 1 {
			text = fmt.Appendf(text, `,"crs":{"type":"name","properties":{"name":%s}}`, appendString(nil, []byte(name)))
		}
	}
	return append(text, "}\n"...)
}
