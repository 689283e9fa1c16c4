package object

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/nearish/core/internal/moments"
)

// addCell adds count samples of which only the moments and a box are known.
func (b *Builder) addCell(count int64, cell moments.Moments, low, high []float64) error {
	if err := cmp.Or(checkCell(count, cell, low, high), b.enter(&header{axes: uint8(cell.Dims)}, cell.Weight())); err != nil {
		return err
	}
	if b.KeepSamples {
		return errSamplesGone
	}
	b.count += count
	s, weight := b.summarise(cell.Mean()), cell.Weight()
	s.cover(low, high)
	part := moments.List{Dims: cell.Dims, Values: slices.Clone(cell.Values)}
	part.At(0).SetWeight(1)
	s.AddParts(cell, zeroOrigin[:cell.Dims], weight, part, zeroOrigin[:cell.Dims])
	return nil
}

// checkCell returns an error unless some samples could have these moments and this box.
func checkCell(count int64, cell moments.Moments, low, high []float64) error {
	if err := cmp.Or(checkCoords(cell.Mean()), checkCoords(low), checkCoords(high)); err != nil {
		return err
	}
	if count < 1 || !(cell.Weight() > 0) || !(cell.Kurt() >= 0) || slices.ContainsFunc(cell.Values, func(x float64) bool { return !(math.Abs(x) <= mostMoment) }) {
		return errors.New("the count and the weight must be positive, kurt not negative, and every moment finite")
	}
	for k, mean := range cell.Mean() {
		if err := checkAxis(k, mean, cell.AxisVariance(k), low[k], high[k], 0); err != nil {
			return err
		}
	}
	return nil
}

func checkAxis(k int, mean, variance, low, high, slack float64) error {
	slack += 1e-9 * (math.Abs(low) + math.Abs(high))
	if high < low || mean < low-slack || mean > high+slack || !(math.Sqrt(variance) <= (high-low)/2+slack) {
		return fmt.Errorf("on axis %d, no samples from %v to %v have the mean %v and the variance %v", k+1, low, high, mean, variance)
	}
	return nil
}
