package grain

import (
	"math"
	"slices"

	"example.com/nearish/core/internal/divide"
	"example.com/nearish/core/internal/kd"
	"example.com/nearish/core/internal/kernel"
	"example.com/nearish/core/internal/space"
)

// A Blob is a piece of a partner that is small beside a summary's parts, and taken as round.
type Blob struct {
	Center []float64
	Spread float64 // the mean squared distance from Center
}

// A Sight is a detail as seen from a blob. It works out only the groups that a distance cuts
// through, and keeps that for other distances. It reuses its memory.
type Sight struct {
	detail Detail
	groups []seenGroup
	blob   Blob
	memory []float64 // of the groups' centres
	offset []float64
	sum    byte // of no meaning
}

type seenGroup struct {
	group
	// It is wholly beyond any distance under nearest, and wholly within any from farthest.
	nearest, farthest float64
	measured          bool
	squares           [groupSize]float64 // once measured, each grain's squared distance from the blob
}

// Set makes s a sight of a detail. From must be called next.
func (s *Sight) Set(d Detail) {
	// Each group's place follows from the one before. Touching all the data first lets the
	// processor fetch it at once, and not a group at a time.
	const cacheLine = 64
	for at := 0; at < len(d.Data); at += cacheLine {
		s.sum += d.Data[at]
	}
	axes := len(d.Origin)
	most := 1 + len(d.Data)/headerBytes(axes)
	s.detail, s.memory = d, divide.Resize(s.memory, axes*most)
	s.groups = s.groups[:0]
	for at := 0; at < len(d.Data); {
		n := len(s.groups)
		s.groups = slices.Grow(s.groups, 1)[:n+1]
		s.groups[n].center = s.memory[n*axes:][:axes]
		at = d.next(&s.groups[n].group, at)
		if at == 0 {
			s.groups = s.groups[:n]
			return
		}
	}
}

// From moves the sight to a blob.
func (s *Sight) From(b Blob) {
	s.blob = b
	blobReach := reachInWidths * math.Sqrt(b.Spread)
	for i := range s.groups {
		g := &s.groups[i]
		gap, reach := math.Sqrt(kd.Squared(g.center, b.Center)), (mostSteps+1)*g.step+blobReach
		g.nearest, g.farthest, g.measured = gap-reach-g.slack, gap+reach, false
	}
}

// Within is the weight of the grains that lies within r of the blob.
func (s *Sight) Within(r float64) (weight float64) {
	for i := range s.groups {
		g := &s.groups[i]
		if r >= g.farthest {
			weight += g.share
			continue
		}
		if !(r >= g.nearest) {
			continue
		}
		if !g.measured {
			s.measure(g)
		}
		weight += g.share * g.shareWithin(g.squares[:g.count], s.detail.Tag, s.blob.Spread, r)
	}
	return weight
}

// shareWithin is the share of a group that lies within r of a blob, given the
// squared distances between their centres.
//
// Each pair is taken as kernel.BallWidths has it. So many grains overlap that the shape of each does not tell.
// On a sphere of diameter D, the spread counts 1 − 2c/D² times in the mean, and 1 − c/D² times in the variance.
func (g *group) shareWithin(squares []float64, in space.Tag, blobSpread, r float64) float64 {
	limit, generous := r*r, (r+g.slack)*(r+g.slack)
	if g.flags&hasWidths == 0 && blobSpread == 0 {
		return g.shareOfPoints(squares, generous)
	}
	bend := in.Bend()
	along, across := kernel.BallWidths(in.Dims())
	weights, codes := g.weights[:len(squares)], g.codes[:len(squares)]
	// Listing the grains that the limit cuts first avoids branches that cannot be predicted.
	var cut [groupSize + 1]struct{ from, to, weight float64 }
	inside, cuts, squaredStep := 0, 0, g.step*g.step
	for i, c := range squares {
		t := blobSpread + spreadOfCode[codes[i]]*squaredStep
		bent := c * bend
		mean, half := c+t*(1-2*bent), math.Sqrt(t*(along*math.Abs(c*(1-bent))+across*t))
		from, to := mean-half, mean+half
		whole := count(to <= limit) | count(t == 0)&count(c <= generous)
		inside += whole * int(weights[i])
		cut[cuts].from, cut[cuts].to, cut[cuts].weight = from, to, float64(weights[i])
		cuts += count(from < limit) &^ whole
	}
	sum := float64(inside)
	for _, grain := range cut[:cuts] {
		from := (grain.from + math.Abs(grain.from)) / 2 // no square is negative
		sum += grain.weight * (limit - from) / (grain.to - from)
	}
	return sum / float64(g.totalWeight())
}

func (g *group) shareOfPoints(squares []float64, limit float64) float64 {
	inside, weights := 0, g.weights[:len(squares)]
	for i, c := range squares {
		inside += count(c <= limit) * int(weights[i])
	}
	return float64(inside) / float64(g.totalWeight())
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// measure finds the squared distance of each grain's centre from the blob's.
func (s *Sight) measure(g *seenGroup) {
	d, into := &s.detail, g.squares[:g.count]
	s.offset = divide.Resize(s.offset, len(g.center))
	offset, squared := s.offset, 0.0
	for k, x := range g.center {
		offset[k] = s.blob.Center[k] - x
		squared += offset[k] * offset[k]
	}
	clear(into)
	g.measured = true
	chart := d.Tag.Chart(g.center)
	growth := chart.Seen(offset)
	unit := g.step / 256
	for k := range d.Tag.Dims() {
		g.addQuadratic(into, k, growth*unit*unit, -2*offset[k]*unit)
	}
	if chart.Shrinks(mostSteps * g.step) {
		var lengths [groupSize]float64
		for k := range d.Tag.Dims() {
			g.addQuadratic(lengths[:g.count], k, unit*unit, 0)
		}
		for i := range into {
			into[i] *= chart.Shrinkage(lengths[i])
		}
	}
	for i := range into {
		into[i] += squared
	}
}

// addQuadratic adds ax² + bx to each grain's sum, where x is its coordinate k in 256ths of a step.
func (g *group) addQuadratic(sums []float64, k int, a, b float64) {
	steps, fractions := g.axis(k)
	steps, fractions = steps[:len(sums)], fractions[:len(sums)]
	for i := range sums {
		x := float64(int16(steps[i])<<8 | int16(fractions[i]))
		sums[i] += x * (a*x + b)
	}
}
