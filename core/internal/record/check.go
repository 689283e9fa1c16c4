package record

import (
	"fmt"
	"math"

	"example.com/nearish/core/internal/space"
)

// CheckSizes returns an error unless a shape can have these sizes. what names one.
func CheckSizes(what string, sizes ...float64) error {
	for _, size := range sizes {
		if !(0 <= size && size <= space.MaxMagnitude) {
			return fmt.Errorf("a %s is %v; want a number from 0 to %g", what, size, space.MaxMagnitude)
		}
	}
	return nil
}

// CheckAxis returns an error unless samples from low to high on axis k can have this mean
// and variance, to within slack. Their deviation is at most half their range.
func CheckAxis(k int, mean, variance, low, high, slack float64) error {
	slack += 1e-9 * (math.Abs(low) + math.Abs(high))
	if high < low || mean < low-slack || mean > high+slack || !(math.Sqrt(variance) <= (high-low)/2+slack) {
		return fmt.Errorf("on axis %d, no samples from %v to %v have the mean %v and the variance %v",
			k+1, low, high, mean, variance)
	}
	return nil
}
