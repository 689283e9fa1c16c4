package outline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

// A kernel is a hill of density, peak · (1 − q)⁴, where q is a quadratic form that is 1 at its rim.
// It is much like a Gaussian, but ends.
type kernel struct {
	center            r3.Vec
	along, across, up r3.Vec // q is the sum of the squares of an offset's products with these
	major, minor      float64
	peak              float64
}

// How many σ from its centre a kernel ends. The first gives it that variance, and the second
// takes in all but 0.0003 of a Gaussian.
const (
	clusterReach  = 3.46
	gaussianReach = 4
)

func newKernel(on sheet, weight float64, center r3.Vec, spread scatter, reach, mostElongation float64) kernel {
	const finestInWidths = 100 // which leaves the mesh room to follow it
	major, minor, cos, sin := spread.principal()
	major = max(reach*major, finestInWidths*on.finest(center))
	minor = max(reach*minor, finestInWidths*on.finest(center), major/mostElongation)
	local := on.frame(center)
	return kernel{
		center: center, major: major, minor: minor, peak: weight / (major * minor),
		along:  local.vector(cos/major, sin/major),
		across: local.vector(-sin/minor, cos/minor),
		up:     r3.Scale(1/major, r3.Cross(local.x, local.y)),
	}
}

// offset is that of a position from the kernel's centre, in its radii.
func (k *kernel) offset(at r3.Vec) (along, across, up float64) {
	x, y, z := at.X-k.center.X, at.Y-k.center.Y, at.Z-k.center.Z
	return x*k.along.X + y*k.along.Y + z*k.along.Z,
		x*k.across.X + y*k.across.Y + z*k.across.Z,
		x*k.up.X + y*k.up.Y + z*k.up.Z
}

func (k *kernel) form(at r3.Vec) float64 {
	along, across, up := k.offset(at)
	return along*along + across*across + up*up
}

// formsAround bounds q in a ball.
func (k *kernel) formsAround(center r3.Vec, radius float64) (least, most float64) {
	along, across, up := k.offset(center)
	along, across, up = math.Abs(along), math.Abs(across), math.Abs(up)
	long, short := radius/k.major, radius/k.minor
	beyond := func(x float64) float64 { return (x + math.Abs(x)) * x / 2 } // x² if x is positive
	least = beyond(along-long) + beyond(across-short) + beyond(up-long)
	most = (along+long)*(along+long) + (across+short)*(across+short) + (up+long)*(up+long)
	return least, most
}

func (k *kernel) density(q float64) float64 {
	square := (1 - q + math.Abs(1-q)) * (1 - q) / 2 // 0 beyond the rim, without a branch
	return k.peak * square * square
}

// heightAt is the fourth root of the density. Even at a kernel's rim it is nearly linear.
func heightAt(kernels []*kernel, at r3.Vec) float64 {
	sum := 0.0
	for _, k := range kernels {
		sum += k.density(k.form(at))
	}
	return math.Sqrt(math.Sqrt(sum))
}

// smooth returns the density of some pieces, and their probes. A Gaussian is its own kernel. The
// probes of all else are gathered into clusters, each of which is blurred as its neighbours suggest.
func smooth(on sheet, pieces []piece) (kernels []kernel, probes []probe) {
	const mostElongation = 30
	var ofGaussians []probe
	probes = make([]probe, 0, len(pieces))
	narrowest := math.Inf(1)
	for i, one := range pieces {
		one = on.adopt(one)
		turn := fraction(float64(i) * math.Sqrt2)
		if one.grain || one.uniform || len(one.axes) == 0 {
			probes = one.appendProbes(probes, on, turn)
			continue
		}
		ofGaussians = one.appendProbes(ofGaussians, on, turn)
		k := newKernel(on, one.weight, one.center, one.scatter(on.frame(one.center)), gaussianReach, mostElongation)
		kernels = append(kernels, k)
		narrowest = min(narrowest, k.minor)
	}
	clusters := gather(probes)
	for i := range clusters {
		// Beside Gaussians, a sample is the certain point that it says it is.
		kernels = append(kernels, blur(on, clusters, i, narrowest/100))
	}
	for i := range kernels {
		kernels[i].peak *= 1 + 0.02*fraction(golden*float64(i)) // so that a symmetry ties no probes
	}
	for _, c := range clusters {
		measure(on, c.members, c.center, kernels)
	}
	measure(on, ofGaussians, r3.Vec{}, kernels)
	return kernels, append(probes, ofGaussians...)
}

// measure sets the coordinates and the heights of some probes, which are around a centre.
func measure(on sheet, probes []probe, center r3.Vec, kernels []kernel) {
	squared := 0.0
	for i := range probes {
		squared = max(squared, r3.Norm2(r3.Sub(probes[i].position, center)))
	}
	var room [mostClusters]*kernel
	near, radius := room[:0], math.Sqrt(squared)
	for i := range kernels {
		if least, _ := kernels[i].formsAround(center, radius); least < 1 {
			near = append(near, &kernels[i])
		}
	}
	for i := range probes {
		probes[i].coords = on.coords(probes[i].position)
		probes[i].height = heightAt(near, probes[i].position)
	}
}

func pointersTo(kernels []kernel) []*kernel {
	pointers := make([]*kernel, len(kernels))
	for i := range kernels {
		pointers[i] = &kernels[i]
	}
	return pointers
}

// blur returns the kernel of a cluster: its own scatter, and that of the clusters around it. So a
// kernel is small in a nest, and long and narrow on a track. A lone sample gets the σ that is given.
func blur(on sheet, clusters []cluster, i int, lone float64) kernel {
	const mostElongation, innermost = 6, 0.9
	const fewestInARoost, apart = 6, 6 // members, and times its radius to the next cluster
	own := &clusters[i]
	center := on.position(on.coords(own.center))
	local := on.frame(center)
	var spread, doubt scatter
	for _, member := range own.members {
		x, y := local.components(r3.Sub(member.position, center))
		spread.add(member.weight/own.weight, x, y)
		doubt.addScatter(member.weight/own.weight, doubtful(member.doubt))
	}
	near := neighbours(clusters, own.center)
	switch trace := spread.xx + spread.yy; {
	case trace == 0 && !math.IsInf(lone, 0):
		spread = scatter{xx: lone * lone, yy: lone * lone}
	case len(own.members) >= fewestInARoost && trace > doubt.xx+doubt.yy &&
		len(near) > 1 && r3.Norm2(near[1]) > apart*apart*trace:
		spread.addScatter(1, spread) // a roost on its own, of which its neighbours say nothing
	default:
		spread.addScatter(1, scatterOf(near, local))
	}
	spread.addScatter(1, doubt)
	k := newKernel(on, own.weight, center, spread, clusterReach, mostElongation)
	farthest := 0.0
	for _, member := range own.members {
		farthest = max(farthest, math.Sqrt(k.form(member.position)))
	}
	if farthest > innermost { // no level could take in a probe that is beyond every rim
		k = newKernel(on, own.weight, center, spread, clusterReach*farthest/innermost, mostElongation)
	}
	return k
}

// neighbours returns the offsets of the clusters that are nearest to a position, up to any wide gap.
func neighbours(clusters []cluster, of r3.Vec) []r3.Vec {
	const fewest, wideGap = 4, 4
	most := max(int(1.3*math.Sqrt(float64(len(clusters)))), fewest)
	near := make([]r3.Vec, 0, most+1)
	for i := range clusters {
		offset := r3.Sub(clusters[i].center, of)
		if len(near) == most && r3.Norm2(offset) >= r3.Norm2(near[most-1]) {
			continue
		}
		at := len(near)
		for at > 0 && r3.Norm2(near[at-1]) > r3.Norm2(offset) {
			at--
		}
		near = slices.Insert(near, at, offset)
		near = near[:min(len(near), most)]
	}
	limit := wideGap * wideGap * r3.Norm2(near[min(fewest, len(near))-1])
	return slices.DeleteFunc(near, func(v r3.Vec) bool { return r3.Norm2(v) > limit })
}

// scatterOf is that of some offsets about their mean.
func scatterOf(offsets []r3.Vec, in frame) (s scatter) {
	share := 1 / float64(len(offsets))
	var mean r3.Vec
	for _, v := range offsets {
		mean = r3.Add(mean, r3.Scale(share, v))
	}
	for _, v := range offsets {
		x, y := in.components(r3.Sub(v, mean))
		s.add(share, x, y)
	}
	return s
}
