package paged

import "example.com/nearish/core/internal/kd"

// appendPoint appends the point by which an entry is grouped: the middle of its box, and its largest size.
func (l layout) appendPoint(coords []float64, e entry) []float64 {
	from, high := len(coords), l.high(e)
	for k, low := range l.low(e) {
		coords = append(coords, (low+high[k])/2)
	}
	coords[from+l.axes+sizeAxis] = high[l.axes+sizeAxis]
	return coords
}

func (r *run) points() kd.Points {
	coords := make([]float64, 0, r.len()*r.pointWords())
	for i := range r.len() {
		coords = r.appendPoint(coords, r.at(i))
	}
	return kd.NewPoints(r.pointWords(), coords)
}

// cut reorders some points into two groups along an axis, and returns how many are in the first.
// Unless it sets large objects apart, that is a multiple of usual.
func (l layout) cut(points kd.Points, usual int) (first, axis int) {
	axis, width := points.Widest(l.axes)
	if first := points.SetApartLargest(l.axes+sizeAxis, width); first > 0 {
		return first, l.axes + sizeAxis
	}
	if width == 0 {
		axis = l.axes + rowAxis
	}
	first = kd.Half(len(points.Rows), usual)
	points.Select(axis, first)
	return first, axis
}

// group cuts some points into groups of neighbours, of at most most, and calls use with the rows of each.
func (l layout) group(points kd.Points, most, usual int, use func(rows []int32) error) error {
	n := len(points.Rows)
	if n <= most {
		return use(points.Rows)
	}
	first, _ := l.cut(points, usual)
	if err := l.group(points.Slice(0, first), most, usual, use); err != nil {
		return err
	}
	return l.group(points.Slice(first, n), most, usual, use)
}

// take sets the run to some of the entries of another.
func (r *run) take(from *run, which []int32) {
	r.layout = from.layout
	r.entries = r.entries[:0]
	for _, i := range which {
		r.entries = append(r.entries, from.at(int(i))...)
	}
}
