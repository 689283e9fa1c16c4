package kernel

import "example.com/nearish/core/internal/block"

// Balls are round pieces, each with a weight, a spread and then a centre. The spread is the mean
// squared distance from that.
type Balls struct {
	Dims int
	// Few has the values of one ball after another. Many has those of block.Size at a time, value by value.
	Few, Many []float32
}

// BallWidths returns two numbers for balls in d dimensions whose centres are √c apart, and whose spreads add up to t.
// Their squared distance has the mean c + t and the variance 4ct/d + κ. It is taken as uniform, with the κ of a
// uniform ball, which is 4t²/d(d + 4). Its half-width squared is three variances, or t·(along·c + across·t).
func BallWidths(dims int) (along, across float64) {
	d := float64(dims)
	return 3 * 4 / d, 3 * 4 / (d * (d + 4))
}

// Within is the weight of the pairs, one of the few and one of the many, within a squared distance.
func (b *Balls) Within(limit float32) float64 {
	along, across := BallWidths(b.Dims)
	args := ballsArgs{
		few: b.Few, many: b.Many, dims: b.Dims,
		count: len(b.Few) / (2 + b.Dims), groups: len(b.Many) / (block.Size * (2 + b.Dims)),
		limit: limit, along: float32(along), across: float32(across),
	}
	sumBalls(&args)
	return float64(args.sum)
}

type ballsArgs struct {
	few, many                 []float32
	dims, count, groups       int
	limit, along, across, sum float32
}

func sumBallsPortable(b *ballsArgs) {
	size := 2 + b.dims
	for group := range b.groups {
		many := b.many[group*size*block.Size:]
		var shares lanes
		for i := range b.count {
			ball := b.few[i*size:][:size]
			var centers lanes
			for k, x := range ball[2:] {
				for j, y := range (*lanes)(many[(2+k)*block.Size:]) {
					centers[j] += (x - y) * (x - y)
				}
			}
			for j, spread := range (*lanes)(many[block.Size:]) {
				c, t := centers[j], ball[1]+spread
				half := sqrt32(t * (b.along*c + b.across*t))
				from, to := atLeast(c+t-half, 0), c+t+half
				if to <= b.limit {
					shares[j] += ball[0]
				} else if from < b.limit {
					shares[j] += ball[0] * ((b.limit - from) / (to - from))
				}
			}
		}
		b.sum += weigh(&shares, (*lanes)(many))
	}
}
