package distance

import (
	"sync"

	"example.com/nearish/core/internal/estimate"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
	"example.com/nearish/core/object"
)

type comparison struct {
	a, b record.Scratch
	gap  estimate.Gap
}

var spareComparisons = sync.Pool{New: func() any { return new(comparison) }}

// Mahalanobis is how many σ apart two measurements are: √(δᵀS⁻¹δ), with δ the difference of their centres
// and S the sum of their covariances. It is infinite if they differ in a direction in which neither varies.
func Mahalanobis(a, b object.Object) (float64, error) {
	if a.IsZero() || b.IsZero() {
		return 0, object.ErrZero
	}
	first, second := record.Record(a), record.Record(b)
	if _, err := space.Meet(first.Space(), second.Space()); err != nil {
		return 0, err
	}
	c := spareComparisons.Get().(*comparison)
	defer spareComparisons.Put(c)
	c.gap.Set(estimate.Of(first, &c.a), estimate.Of(second, &c.b))
	return c.gap.Sigmas(), nil
}

// Energy is the energy distance 2E‖A − B‖ − E‖A − A′‖ − E‖B − B′‖, in which A′ and B′ are independent copies.
// It is 0 only for the same distribution. The pair's own method plays no part.
func (p *Pair) Energy() float64 { return p.distribution().Energy() }
