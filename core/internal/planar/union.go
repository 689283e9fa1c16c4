package planar

import "slices"

type interval struct{ from, to float64 }

// A union is intervals that are apart and in order.
type union []interval

// find returns the place of the first interval that does not end before x.
func (u union) find(x float64) int {
	low, high := 0, len(u)
	for low < high {
		if middle := (low + high) / 2; u[middle].to < x {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func (u union) holds(v interval) bool {
	i := u.find(v.from)
	return i < len(u) && u[i].from <= v.from && v.to <= u[i].to
}

// with returns the union with one more interval, in the same memory.
func (u union) with(v interval) union {
	if !(v.from < v.to) {
		return u
	}
	first := u.find(v.from)
	end := first
	for end < len(u) && u[end].from <= v.to {
		end++
	}
	if end == first {
		u = append(u, v)
		copy(u[first+1:], u[first:])
		u[first] = v
		return u
	}
	if v.from < u[first].from {
		u[first].from = v.from
	}
	u[first].to = u[end-1].to
	if v.to > u[first].to {
		u[first].to = v.to
	}
	if end > first+1 {
		return slices.Delete(u, first+1, end)
	}
	return u
}
