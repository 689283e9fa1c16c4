package kernel

import "example.com/nearish/core/internal/block"

// A table is one version of every kernel.
type table struct {
	name       string
	parts      func(a, b *block.Block, limit float64) float64
	count      func(a, b Samples, dims int, limit float64) (inside, outside float64)
	selectRows func(c Columns, selected, weights, normal []float64, threshold float64)
	sumRows    func(c Columns, sums []PowerSums, weights []float64) float64
	valueRange func(values []float64) (low, high float64)
	positives  func(words []uint64, values []float64)
}

var portable = table{
	"portable", PartsPrecise, countPortable, Columns.selectPortable, Columns.sumPortable,
	rangePortable, positivesPortable,
}

// fastest is the table that suits the processor. A file for each architecture sets it.
var fastest = portable
