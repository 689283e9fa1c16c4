package mining

import (
	"math"
	"slices"

	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
)

// positions are some of one object, with weights that add up to 1.
type positions struct {
	axes            int
	coords, weights []float64
}

func (p *positions) at(i int) []float64 { return p.coords[i*p.axes:][:p.axes] }

// add returns the room for one more.
func (p *positions) add(weight float64) []float64 {
	p.weights = append(p.weights, weight)
	p.coords = slices.Grow(p.coords, p.axes)[:len(p.coords)+p.axes]
	return p.at(len(p.weights) - 1)
}

func (p *positions) reset(axes int) { p.axes, p.coords, p.weights = axes, p.coords[:0], p.weights[:0] }

// A whereabouts gives the positions of one object at a time.
type whereabouts struct {
	positions
	sampler *record.Sampler
	dice    *record.Dice
}

func (w *whereabouts) set(o record.Record, row int32) {
	w.sampler, w.dice, w.axes = record.NewSampler(o), record.NewDice(uint64(row)), o.Axes()
}

// takeAll takes every position of an object that has few, and reports whether it is one.
func (w *whereabouts) takeAll() bool {
	const most = 512
	points := w.sampler.Points()
	if points == 0 || points > most {
		return false
	}
	w.reset(w.axes)
	for i := range points {
		position, prob := w.sampler.Point(i)
		copy(w.add(prob), position)
	}
	return true
}

// takeLattice takes so many positions, from a lattice with a random shift. stretch is as in Sampler.Draw.
func (w *whereabouts) takeLattice(size int, stretch float64) {
	w.reset(w.axes)
	var room [moments.MaxDims]float64
	point := room[:w.axes]
	for k := range point {
		point[k] = w.dice.Uniform()
	}
	shift, share := w.dice.Uniform(), 1/float64(size)
	for i := range size {
		for k, x := range point {
			x += latticeSteps[k]
			point[k] = x - float64(int(x))
		}
		w.sampler.Draw(w.add(share), (float64(i)+shift)*share, point, stretch)
	}
}

// latticeSteps are the square roots of the primes, whose multiples fill a cube evenly.
var latticeSteps = func() (steps [moments.MaxDims]float64) {
	for n, found := 2, 0; found < len(steps); n++ {
		divisor := 2
		for n%divisor != 0 {
			divisor++
		}
		if divisor == n {
			steps[found], found = math.Sqrt(float64(n)), found+1
		}
	}
	return steps
}()

// mean averages a probability over the object. of gives its mean and its range over the positions in hand.
//
// It takes ever larger lattices until they agree. Their variance falls about as size^−1.5, which weights them.
func (w *whereabouts) mean(of func(*positions) (mean, width float64)) (mean float64) {
	const firstSize, fewestLattices, mostPositions, allowed = 64, 4, 1 << 14, 0.0025
	if w.takeAll() {
		mean, _ = of(&w.positions)
		return mean
	}
	var weights, squares, widest, taken float64
	for lattices := 1; ; lattices++ {
		size := firstSize << max((lattices-fewestLattices+1)/2, 0)
		w.takeLattice(size, 1)
		estimate, width := of(&w.positions)
		weight := math.Pow(float64(size), 1.5)
		weights, widest, taken = weights+weight, max(widest, width), taken+float64(size)
		change := estimate - mean
		mean += change * weight / weights
		squares += weight * change * (estimate - mean)
		// Few lattices may agree by chance. So the variance is raised as in Student's t, and no one position may tell.
		variance := squares / weights / (float64(lattices) - 3)
		agree := lattices >= fewestLattices && variance <= allowed*allowed && widest <= allowed*taken
		if agree || taken >= mostPositions {
			return mean
		}
	}
}
