package kernel

import (
	"math"
	"sync"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/gauss"
)

const (
	// tieMargin lets two parts without spread count as within a limit that they
	// equal, although their positions are rounded to single precision.
	tieMargin = 2e-6
	// An h above mostH comes from a far tail, and would put weight near zero
	// that is not there.
	leastH, mostH = 1e-16, 0.18
	leastMean     = 1e-30 // in squared units
)

// A Mixture is the distribution of the squared distance between two blocks. Each pair of parts contributes
// a gamma with that pair's mean m and variance v, in the Wilson–Hilferty form
//
//	Φ((∛(limit/m) − 1 + h) / √h),  h = v / 9m².
//
// The argument of Φ is a straight line in ∛limit. So once the lines are set, each limit costs little.
type Mixture struct {
	lines                   [block.Size]line
	rowWeights, laneWeights lanes
	rows                    int
	perCubeRoot             float64  // what makes units of the cube root of a squared length
	_                       [48]byte // so that each in a slice starts on a cache line
}

type line struct{ slope, offset lanes }

// Set makes m the mixture of two blocks, by way of their gaps. It fails where Gaps.Set does.
func (m *Mixture) Set(g *Gaps, a, b *block.Block) bool {
	m.perCubeRoot = perCubeRootOfSquare(b.Unit)
	if !g.Set(a, b) {
		return false
	}
	m.rows, m.rowWeights, m.laneWeights = a.Parts, lanes(a.Data), lanes(b.Data)
	standardize(&standardizeArgs{g.used(), &m.lines})
	return true
}

// perCubeRootOfSquare is x^−⅔ to 1e-8, in a fraction of the time of math.Cbrt. With x = 8ⁿ·c(1 + ε) and
// c from a table, that is 4⁻ⁿ·c^−⅔ (1 − 2ε/3 + 5ε²/9 − 40ε³/81).
func perCubeRootOfSquare(x float64) float64 {
	const mantissaBits, bias = 52, 1023
	bits := math.Float64bits(x)
	thirds := bits >> mantissaBits / 3 // n + bias/3
	bits -= (3*thirds - bias) << mantissaBits
	c := &cubeRoots[bits>>(mantissaBits-cubeRootBits)-bias<<cubeRootBits]
	e := math.Float64frombits(bits)*c.inverse - 1
	power := math.Float64frombits((bias + 2*bias/3 - 2*thirds) << mantissaBits)
	return power * c.value * (1 - 2.0/3*e + e*e*(5.0/9-40.0/81*e))
}

const cubeRootBits = 6

// cubeRoots has 1/c and c^−⅔, for the middles of equal steps in each octave from 1 to 8.
var cubeRoots = func() (table [3 << cubeRootBits]struct{ inverse, value float64 }) {
	const steps = 1 << cubeRootBits
	for i := range table {
		c := math.Ldexp(1+(float64(i%steps)+0.5)/steps, i/steps)
		table[i].inverse, table[i].value = 1/c, 1/math.Cbrt(c*c)
	}
	return table
}()

// Below is the weight of the pairs within a limit, of which it takes the cube root. It never decreases with that.
func (m *Mixture) Below(cubeRoot float64) float64 {
	var args sumArgs
	m.sum(&args, cubeRoot)
	return float64(args.sum)
}

// BelowByLane is Below for each part of the second block by itself.
func (m *Mixture) BelowByLane(cubeRoot float64) [block.Size]float32 {
	var args sumArgs
	m.sum(&args, cubeRoot)
	return args.byLane
}

func (m *Mixture) sum(args *sumArgs, cubeRoot float64) {
	const least, most = 2e-10, 7e12 // twice the cube root of leastMean, and that of the greatest single
	args.root = atMost(atLeast(float32(cubeRoot*m.perCubeRoot), least), most)
	args.rows, args.rowWeights, args.laneWeights = m.lines[:m.rows], &m.rowWeights, &m.laneWeights
	sumCDFs(args)
}

type standardizeArgs struct {
	rows []gapRow
	out  *[block.Size]line
}

func standardizePortable(s *standardizeArgs) {
	for i := range s.rows {
		row, out := &s.rows[i], &s.out[i]
		for j, mean := range row.mean {
			inverseRoot := inverseCubeRoot(atLeast(mean, leastMean))
			inverse := inverseRoot * inverseRoot * (inverseRoot * (1.0 / 3))
			h := atMost(atLeast(row.variance[j]*inverse*inverse, leastH), mostH)
			start := h - 1
			if row.variance[j] <= 0 {
				start = tieMargin - 1
			}
			steepness := 1 / float32(math.Sqrt(float64(h)))
			out.slope[j], out.offset[j] = inverseRoot*steepness, start*steepness
		}
	}
}

// atLeast and atMost are quicker than max and min, which look out for NaN.
func atLeast(x, least float32) float32 {
	if x > least {
		return x
	}
	return least
}

func atMost(x, most float32) float32 {
	if x < most {
		return x
	}
	return most
}

// inverseCubeRoot guesses from a third of the exponent, to within 4%. With e = 1 − xy³ the answer
// is y(1 − e)^−⅓, of which six terms are good to 2e-7.
func inverseCubeRoot(x float32) float32 {
	y := math.Float32frombits(0x54a23000 - math.Float32bits(x)/3)
	e := 1 - x*y*(y*y)
	return y + y*e*(1.0/3+e*(2.0/9+e*(14.0/81+e*(35.0/243+e*(91.0/729)))))
}

type sumArgs struct {
	rows                    []line
	rowWeights, laneWeights *lanes
	byLane                  lanes
	root, sum               float32
}

// Φ is tabulated from −normalReach to normalReach, and is 0 or 1 beyond. Straight lines between are good to 5e-7.
const normalReach, stepsPerUnit = 6, 256

var normalTable = sync.OnceValue(func() *[2*normalReach*stepsPerUnit + 2]float32 {
	table := new([2*normalReach*stepsPerUnit + 2]float32)
	for i := range table[1:] {
		table[i+1] = float32(gauss.CDF(float64(i+1)/stepsPerUnit - normalReach))
	}
	return table
})

func sumCDFsPortable(s *sumArgs) {
	table := normalTable()
	for i := range s.rows {
		row, weight := &s.rows[i], s.rowWeights[i]
		for j, slope := range row.slope {
			at := (float64(slope)*float64(s.root) + float64(row.offset[j]) + normalReach) * stepsPerUnit
			if at >= 2*normalReach*stepsPerUnit {
				s.byLane[j] += weight
			} else if at > 0 {
				step := int(at)
				s.byLane[j] += weight * (table[step] + float32(at-float64(step))*(table[step+1]-table[step]))
			}
		}
	}
	s.sum = weigh(&s.byLane, s.laneWeights)
}

func weigh(values, weights *lanes) (sum float32) {
	for j, x := range values {
		sum += x * weights[j]
	}
	return sum
}

// MeanRoot is the weighted sum of MeanRootOf over the pairs of parts.
func (g *Gaps) MeanRoot() float64 {
	args := sumRootsArgs{rows: g.used(), rowWeights: (*lanes)(g.a.Data), laneWeights: (*lanes)(g.b.Data)}
	sumRoots(&args)
	return float64(args.sum) * g.b.Unit
}

type sumRootsArgs struct {
	rows                    []gapRow
	rowWeights, laneWeights *lanes
	byLane                  lanes
	sum                     float32
}

func sumRootsPortable(s *sumRootsArgs) {
	for i := range s.rows {
		for j, mean := range s.rows[i].mean {
			s.byLane[j] += s.rowWeights[i] * float32(MeanRootOf(float64(mean), float64(s.rows[i].variance[j])))
		}
	}
	s.sum = weigh(&s.byLane, s.laneWeights)
}

// MeanRootOf is the mean root of the gamma with a mean m and a variance v. Its shape is k = m²/v, and that mean
// is √(m/k) Γ(k + ½)/Γ(k). Here Γ(k + 1)/Γ(k + ½) is taken as (k² + k/2 + 1/8)^¼, within 0.4% from k = ½.
func MeanRootOf(mean, variance float64) float64 {
	const mostVariance = 1000 // as a share of m²; more comes from a far tail, and says little of the mean
	if !(mean > 0) {
		return 0
	}
	x := float64(atMost(atLeast(float32(variance/mean/mean), 0), mostVariance))
	return math.Sqrt(mean / math.Sqrt(1+x/2+x*x/8))
}
