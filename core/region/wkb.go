package region

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// WKB is read here because the libraries allocate whatever a count asks for, and nest without limit.
// A geometry is a byte for the byte order, a 32-bit type, and then coordinates or counted parts.
// ISO adds 1000 to the type for Z and 2000 for M; PostGIS's EWKB sets flags instead.
const (
	wkbPoint      = 1
	wkbLine       = 2
	wkbPolygon    = 3
	wkbCollection = 7 // 4 to 6 are collections too, of one type each

	ewkbZ    = 1 << 31
	ewkbM    = 1 << 30
	ewkbSRID = 1 << 29

	shortestWKB = 9 // a header, and a count of 0
)

var errCutShort = errors.New("it is cut short")

// A wkbReader reads zeros after its first error.
type wkbReader struct {
	rest       []byte
	order      binary.ByteOrder
	dimensions int
	err        error
}

func startsWKB(data []byte) bool {
	if len(data) < shortestWKB || data[0] > 1 {
		return false
	}
	r := wkbReader{rest: data}
	r.header()
	return r.err == nil
}

func (g *Geometry) readWKB(data []byte) error {
	r := wkbReader{rest: data}
	r.geometry(g, 0)
	if len(r.rest) > 0 {
		return fmt.Errorf("%d bytes follow its end", len(r.rest))
	}
	return r.err
}

func (r *wkbReader) fail(err error) {
	if r.err == nil {
		r.err, r.rest = err, nil
	}
}

func (r *wkbReader) take(n int) []byte {
	if len(r.rest) < n {
		r.fail(errCutShort)
		return make([]byte, n)
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// count reads a number of items, each of at least size bytes.
func (r *wkbReader) count(size int) int {
	n := r.order.Uint32(r.take(4))
	if uint64(n) > uint64(len(r.rest)/size) {
		r.fail(errCutShort)
		return 0
	}
	return int(n)
}

func byteOrder(mark byte) binary.ByteOrder {
	if mark&1 == 0 {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func (r *wkbReader) header() (kind, srid int) {
	mark := r.take(1)[0]
	r.order = byteOrder(mark)
	code := r.order.Uint32(r.take(4))
	iso := int(code &^ (ewkbZ | ewkbM | ewkbSRID))
	kind, extra := iso%1000, iso/1000
	if mark > 1 || kind == 0 || kind >= len(typeNames) || extra > 3 {
		r.fail(fmt.Errorf("byte order %d and type %d are not those of a geometry", mark, code))
		return 0, 0
	}
	r.dimensions = 2
	if code&ewkbZ != 0 || extra&1 != 0 {
		r.dimensions++
	}
	if code&ewkbM != 0 || extra&2 != 0 {
		r.dimensions++
	}
	if code&ewkbSRID != 0 {
		srid = int(int32(r.order.Uint32(r.take(4))))
	}
	return kind, srid
}

func (r *wkbReader) geometry(g *Geometry, depth int) {
	kind, srid := r.header()
	g.Flattened = g.Flattened || r.dimensions > len(Point{})
	if g.Projection == "" {
		g.Projection = projectionOf(srid)
	}
	switch {
	case r.err != nil:
	case depth > maxNesting:
		r.fail(errNesting)
	case kind == wkbPoint:
		if p := r.point(); !math.IsNaN(p[0]) || !math.IsNaN(p[1]) { // two NaNs are POINT EMPTY
			g.Points = append(g.Points, p)
		}
	case kind == wkbLine:
		g.addLine(r.line())
	case kind == wkbPolygon:
		rings := make([][]Point, r.count(4))
		for i := range rings {
			rings[i] = r.line()
		}
		g.addPolygon(rings)
	case kind <= wkbCollection:
		for n := r.count(shortestWKB); n > 0 && r.err == nil; n-- {
			r.geometry(g, depth+1)
		}
	default:
		r.fail(unsupportedType(typeNames[kind]))
	}
}

func (r *wkbReader) point() Point {
	position := r.take(8 * r.dimensions)
	return Point{math.Float64frombits(r.order.Uint64(position)), math.Float64frombits(r.order.Uint64(position[8:]))}
}

func (r *wkbReader) line() []Point {
	points := make([]Point, r.count(8*r.dimensions))
	for i := range points {
		points[i] = r.point()
	}
	return points
}
