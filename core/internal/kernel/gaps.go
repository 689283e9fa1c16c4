package kernel

import (
	"math"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/moments"
)

// lanes has a number for each part of a block.
type lanes = [block.Size]float32

// A gapRow is the moments.Gap between one part and each of a block, in that block's units.
type gapRow struct{ mean, variance, centers, along lanes }

// Gaps are those between each part of one block, a row, and each of another, a lane. It reuses its memory.
type Gaps struct {
	rows *[block.Size]gapRow // apart, so that they start on a cache line
	a, b *block.Block

	shift    [moments.MaxDims]float32
	rescaled []float32
}

// Set reports false if single precision would underflow or overflow. a should have the smaller Unit.
func (g *Gaps) Set(a, b *block.Block) bool {
	const leastScale, mostScale, mostShift = 0x1p-28, 0x1p4, 0x1p32
	scale, dims := a.Unit/b.Unit, len(a.Origin)
	if !(leastScale <= scale && scale <= mostScale || scale == 0) {
		return false
	}
	for k, origin := range a.Origin {
		units := (origin - b.Origin[k]) / b.Unit
		if !(math.Abs(units) < mostShift) {
			return false
		}
		g.shift[k] = float32(units)
	}
	size := block.Len(dims)
	if len(g.rescaled) < size {
		g.rows, g.rescaled = new([block.Size]gapRow), make([]float32, size)
	}
	g.a, g.b = a, b
	s := float32(scale)
	// Other kernels take four rows at a time, so none of those may be left from before.
	gaps(&gapsArgs{
		a: a.Data[:size], b: b.Data[:size], rescaled: g.rescaled, shift: g.shift[:], out: g.rows,
		rows: min((a.Parts+3)&^3, block.Size), dims: dims, triangle: moments.Triangle(dims),
		powers: [...]float32{s, s * s, s * s * s, s * s * s * s},
	})
	return true
}

func (g *Gaps) used() []gapRow { return g.rows[:g.a.Parts] }

type gapsArgs struct {
	a, b, rescaled, shift []float32
	out                   *[block.Size]gapRow
	rows, dims, triangle  int
	zero                  int        //nolint:unused // the assembly starts a count from it
	powers                [4]float32 // of a's unit in b's
}

// gapsPortable takes a field at a time, so that its inner loops are short and have no bounds to check.
func gapsPortable(g *gapsArgs) {
	if g.dims == 2 {
		gapsInPlane(g)
		return
	}
	const meanAt = 1
	covAt, skewAt := meanAt+g.dims, meanAt+g.dims+g.triangle
	ofB := func(field int) *lanes { return (*lanes)(g.b[field*block.Size:]) }
	deltas := g.rescaled
	for i := range g.rows {
		ofA := func(field, degree int) float32 { return g.a[field*block.Size+i] * g.powers[degree-1] }
		var centers, trace, along, rest lanes
		for k, cov := 0, covAt; k < g.dims; k++ {
			delta := (*lanes)(deltas[k*block.Size:])
			mean, means, skew, skews := ofA(meanAt+k, 1)+g.shift[k], ofB(meanAt+k), ofA(skewAt+k, 3), ofB(skewAt+k)
			for j := range delta {
				d := mean - means[j]
				delta[j], centers[j], rest[j] = d, centers[j]+d*d, rest[j]+d*(skew-skews[j])
			}
			for earlier := 0; earlier <= k; earlier, cov = earlier+1, cov+1 {
				own, others, before := ofA(cov, 2), ofB(cov), (*lanes)(deltas[earlier*block.Size:])
				times, onDiagonal := float32(2), float32(0)
				if earlier == k {
					times, onDiagonal = 1, 1
				}
				for j, other := range others {
					along[j] += times * (own + other) * before[j] * delta[j]
					rest[j] += times * own * other
					trace[j] += onDiagonal * (own + other)
				}
			}
		}
		out, kurt := &g.out[i], ofA(skewAt+g.dims, 4)
		out.centers, out.along = centers, along
		for j, other := range ofB(skewAt + g.dims) {
			out.mean[j], out.variance[j] = centers[j]+trace[j], 4*(along[j]+rest[j])+(kurt+other)
		}
	}
}

// gapsInPlane is gapsPortable unrolled for the commonest case.
func gapsInPlane(g *gapsArgs) {
	const n = block.Size
	const x, y, xx, xy, yy, skewX, skewY, kurt = n, 2 * n, 3 * n, 4 * n, 5 * n, 6 * n, 7 * n, 8 * n
	a, b, power := (*[9 * n]float32)(g.a), (*[9 * n]float32)(g.b), g.powers
	for i := range min(g.rows, n) {
		ax, ay := a[x+i]*power[0]+g.shift[0], a[y+i]*power[0]+g.shift[1]
		axx, axy, ayy := a[xx+i]*power[1], a[xy+i]*power[1], a[yy+i]*power[1]
		aSkewX, aSkewY, aKurt := a[skewX+i]*power[2], a[skewY+i]*power[2], a[kurt+i]*power[3]
		out := &g.out[i]
		for j := range n {
			dx, dy := ax-b[x+j], ay-b[y+j]
			bothX, bothY, centers := axx+b[xx+j], ayy+b[yy+j], dx*dx+dy*dy
			along := dx*(bothX*dx+2*(axy+b[xy+j])*dy) + bothY*dy*dy
			rest := axx*b[xx+j] + 2*axy*b[xy+j] + ayy*b[yy+j] + dx*(aSkewX-b[skewX+j]) + dy*(aSkewY-b[skewY+j])
			out.mean[j], out.variance[j] = centers+bothX+bothY, 4*(along+rest)+(aKurt+b[kurt+j])
			out.centers[j], out.along[j] = centers, along
		}
	}
}
