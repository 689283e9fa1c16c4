package kernel

// Columns is a table of numbers stored column by column: row i of column k is
// Values[k*Stride+i].
type Columns struct {
	Values []float64
	Stride int
}

// Spare is how many values Select may overwrite after the last row.
const Spare = 8

// Select sets selected[i] to weights[i] if the dot product of normal and the
// start of row i exceeds threshold, and otherwise to 0.
func (c Columns) Select(selected, weights, normal []float64, threshold float64) {
	fastest.selectRows(c, selected, weights, normal, threshold)
}

func (c Columns) selectPortable(selected, weights, normal []float64, threshold float64) {
	for i, weight := range weights {
		dot := 0.0
		for k, n := range normal {
			dot += n * c.Values[k*c.Stride+i]
		}
		selected[i] = 0
		if dot > threshold {
			selected[i] = weight
		}
	}
}

// PowerSums is the weighted sum of a column, and of its squares.
type PowerSums struct{ First, Second float64 }

// Sum fills sums, one for each of the first columns, and returns the total weight.
func (c Columns) Sum(sums []PowerSums, weights []float64) float64 {
	return fastest.sumRows(c, sums, weights)
}

func (c Columns) sumPortable(sums []PowerSums, weights []float64) (total float64) {
	for k := range sums {
		var first, second float64
		total = 0
		for i, x := range c.Values[k*c.Stride:][:len(weights)] {
			total += weights[i]
			first += weights[i] * x
			second += weights[i] * x * x
		}
		sums[k] = PowerSums{first, second}
	}
	return total
}
