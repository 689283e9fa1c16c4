package kernel

import (
	"math"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/fit"
)

// A screen decides most pairs of two blocks of whole objects, in units of the radius. So the limit is 1.
//
// It works in single precision, and so keeps margins. They suffice if a centre is off by at most 10⁻⁴, which moves
// a mean m or a deviation by 10⁻⁴(m + 1), and if rounding moves a variance by 10⁻⁵m².

// Limits on the objects of a screen.
const (
	MostScreened       = 100  // from a centre to its block's origin
	MostScreenedFourth = 1e16 // the trace squared, and κ
)

// A Verdict has a bit for each lane that is surely beyond the limit, and for each that is surely within.
type Verdict struct{ Beyond, Within uint16 }

// A Screen judges whether the probability within the limit reaches some p.
type Screen struct {
	judgeArgs
	byGamma bool
}

type judgeArgs struct {
	rows []gapRow
	out  *[block.Size]Verdict
	// By Cantelli's inequality, a mean that is √odds deviations from the limit settles the question.
	oddsOut, oddsIn float32
	// A mean below spare is within: by Markov's inequality, or for a gamma if it is beyond its curve.
	spare      float32
	curve      [7]float32
	curveError float32
}

// ScreenByBounds is for the true probability, or any that is held to the bounds of package bound.
func ScreenByBounds(p float64) Screen {
	const mostOdds = 1e12 // which no margin below lets pass
	return Screen{judgeArgs: judgeArgs{
		oddsOut: float32(min((1-p)/p, mostOdds)), oddsIn: float32(min(p/(1-p), mostOdds)),
		spare: float32(0.999 * (1 - p)),
	}}
}

// ScreenByGamma is for a fitted gamma.
func ScreenByGamma(p float64, curve fit.QuantileCurve) Screen {
	s := ScreenByBounds(p)
	s.byGamma, s.spare, s.curveError = true, float32(min(0.998/curve.MostBeyond-3e-4, 1e6)), float32(curve.Error)
	for i, coefficient := range curve.Coefficients {
		s.curve[i] = float32(coefficient)
	}
	return s
}

// Judge sets the verdict of each row.
func (s *Screen) Judge(g *Gaps, verdicts *[block.Size]Verdict) {
	args := s.judgeArgs
	args.rows, args.out = g.used(), verdicts
	if s.byGamma {
		judgeByGamma(&args)
	} else {
		judgeByBounds(&args)
	}
}

// judge tries Cantelli's inequality, and then some further test.
func (s *judgeArgs) judge(further func(row *gapRow, j int) (beyond, within bool)) {
	for i := range s.rows {
		row, verdict := &s.rows[i], Verdict{}
		for j, mean := range row.mean {
			size := mean + 1
			variance, margin := 1.01*row.variance[j]+2e-5*size*size, 3e-4*size
			over, under := mean-1-margin, 1-mean-margin
			beyond, within := over > 0 && over*over > s.oddsOut*variance, under > 0 && under*under > s.oddsIn*variance
			if !beyond && !within {
				beyond, within = further(row, j)
			}
			if beyond {
				verdict.Beyond |= 1 << j
			} else if within {
				verdict.Within |= 1 << j
			}
		}
		s.out[i] = verdict
	}
}

func sqrt32(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// judgeByBoundsPortable has the bounds of bound.At that strays do not spoil: by the variance along the line
// between the centres, and by the trace.
func judgeByBoundsPortable(s *judgeArgs) {
	s.judge(func(row *gapRow, j int) (beyond, within bool) {
		mean, centers := row.mean[j], row.centers[j]
		apart, trace := sqrt32(centers), 1.01*(mean-centers)+1e-6*(mean+1)
		if over := apart - 1.001; over > 0 {
			return over*over*centers > s.oddsOut*(1.01*row.along[j]+1e-3*trace*centers), false
		}
		apart += 1e-3
		room := 1 - apart
		return false, apart*room > trace && room*room > s.oddsIn*trace || apart*apart+trace < s.spare
	})
}

func judgeByGammaPortable(s *judgeArgs) {
	const leastRoot = 0.01 // below which rounding may be much of the variance
	s.judge(func(row *gapRow, j int) (beyond, within bool) {
		mean := row.mean[j]
		root := sqrt32(atLeast(row.variance[j], 0)) / (3*mean + 1e-6)
		if root >= fit.MostRoot {
			return false, mean < s.spare
		}
		var quantile float32
		for _, coefficient := range s.curve {
			quantile = quantile*root + coefficient
		}
		applies := root > leastRoot
		return applies && mean*(quantile-s.curveError) > 1.002, applies && mean*(quantile+s.curveError) < 0.998
	})
}
