package region

// unite returns polygons that cover what these valid ones do, and meet only at points. It cuts the edges
// where they meet, and keeps the pieces that have cover on one side alone. The union in simplefeatures
// fails, or is wrong, when a vertex is a rounding error away from an edge, as along a shared border.
func unite(polygons [][][]Point) ([][][]Point, error) {
	if areApart(polygons) {
		return polygons, nil
	}
	pieces, err := cutWhereTheyMeet(sweptEdges(polygons))
	if err != nil {
		return nil, err
	}
	return joinBorders(bordersOf(pieces)), nil
}

func areApart(polygons [][][]Point) bool {
	if len(polygons) < 2 {
		return true
	}
	found, _ := findFlaw(polygons...)
	return found == noFlaw
}

// A border is an edge of the union, which is on its left.
type border struct {
	start, end Point
	floor      *border // if the union is below it, an earlier border of the same polygon
	polygon    int     // from 1, once it is in a ring
}

// bordersOf returns them in the order of a sweep.
func bordersOf(pieces []sweptEdge) (borders []*border) {
	floors := map[*sweptEdge]*border{} // a border of the polygon that is above each piece
	for stop := range sweep(pieces) {
		floor := floors[stop.below]
		for _, e := range stop.leaving {
			switch above, below := e.cover > 0, e.cover > e.step; {
			case above && !below:
				floor = &border{start: e.from, end: e.to}
				borders = append(borders, floor)
			case below && !above:
				borders = append(borders, &border{start: e.to, end: e.from, floor: floor})
			}
			floors[e] = floor
		}
	}
	return borders
}

// joinBorders makes rings of them. A ring is a hole if the union is below its first border.
func joinBorders(borders []*border) (polygons [][][]Point) {
	starting := map[Point][]*border{}
	for _, b := range borders {
		starting[b.start] = append(starting[b.start], b)
	}
	for _, first := range borders {
		if first.polygon != 0 {
			continue
		}
		polygon := len(polygons) + 1
		if first.floor != nil {
			polygon = first.floor.polygon
		} else {
			polygons = append(polygons, nil)
		}
		ring := []Point{first.start}
		for b := first; b.polygon == 0; b = b.sharpestLeft(starting[b.end]) {
			b.polygon = polygon
			ring = append(ring, b.end)
		}
		polygons[polygon-1] = append(polygons[polygon-1], ring)
	}
	return polygons
}

// sharpestLeft returns the one of the borders from b's end that goes on round the same polygon.
func (b *border) sharpestLeft(onward []*border) *border {
	turnsLeft := func(next *border) bool { return sideOf(b.start, b.end, next.end) > 0 }
	best := onward[0]
	for _, next := range onward[1:] {
		if turnsLeft(next) != turnsLeft(best) {
			if turnsLeft(next) {
				best = next
			}
		} else if sideOf(b.end, best.end, next.end) > 0 {
			best = next
		}
	}
	return best
}
