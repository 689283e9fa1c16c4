package pool

import (
	"example.com/nearish/core/internal/codec"
	"example.com/nearish/core/internal/parts"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/shape"
)

// planarBytes is the most that a cloud of samples in two dimensions takes. Two of them fit in
// a page of SQLite's usual size.
const planarBytes = 2000

// detailBytes is what the accuracy against a point calls for, beside some parts. A grain tells less of its
// samples with each further dimension.
func (p *Pool) detailBytes(parts int) int {
	dims := p.space.Dims()
	if dims <= 2 {
		// A pool of shapes on Earth has no room left after its parts, and takes more.
		const fewest = 640
		return max(planarBytes-codec.PartsBytes(p.space.Tag, parts), fewest)
	}
	samples := min(1280<<min(dims-3, 2), 4096)
	return samples * (dims + 1 + dims/5)
}

// fewSamples reports whether the pending samples should be kept as they are, for exact
// answers: if they take about as much room as their summary would, or are so few that two
// misplaced by a summary would be 3% of them.
func (p *Pool) fewSamples() bool {
	const few = 67
	words := len(p.coords) + len(p.weights)
	return words <= p.summaryWords() || p.pendingSamples() <= few && words <= p.planarWords()
}

func (p *Pool) summaryWords() int {
	return record.PartsWords(p.axes(), parts.Usual(p.space.Dims(), false)) * 5 / 4
}

// planarWords is the room for samples in planarBytes.
func (p *Pool) planarWords() int {
	const header = 8
	return planarBytes/record.WordBytes - record.StatisticsWords(p.axes()) - header
}

// mostDistinct is how many different samples are kept if they repeat. Readings on a grid
// do, and no summary could place the steps that they make in a probability.
func (p *Pool) mostDistinct() int {
	const mostOnALine = 400
	each := p.axes() + 1
	roomy := p.planarWords() / each
	if p.axes() == 1 {
		roomy = mostOnALine
	}
	return max(p.summaryWords()/each, min(roomy, int(p.header.Count/3*2)))
}

// shapesAtATime is how many shapes are summarised at a time. It is above the number that are kept.
const shapesAtATime = 128

// fewShapes reports whether the pending shapes and samples are few enough to keep. An
// exact answer takes the product of their numbers.
func (p *Pool) fewShapes() bool {
	const mostInAPlane, mostInAVolume, header, pointWords = 32, 52, 40, 6
	n := p.shapeCount + p.pendingSamples()
	if p.space.Dims() > 2 {
		return n <= mostInAVolume
	}
	return n <= mostInAPlane && header+len(p.shapes)+p.pendingSamples()*pointWords*record.WordBytes <= planarBytes
}

// cellsFor is how many cells to cut a shape into, by its share of the weight so far,
// times its size over the usual one.
func (p *Pool) cellsFor(share float64) int {
	inAll, fewest := 8192.0, 16
	switch dims := p.space.Dims(); {
	case dims == 2:
		inAll = 1300
	case dims <= 3:
		inAll = 2048
	case dims > parts.ManyDims:
		inAll, fewest = 512, 4
	}
	return min(max(int(inAll*share), fewest), shape.MostCells)
}
