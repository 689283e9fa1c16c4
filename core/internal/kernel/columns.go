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
	_ = selected[len(weights)+Spare-1]
	values := c.Values[:(len(normal)-1)*c.Stride+len(weights)]
	selectRows(&selectArgs{selected, weights, normal, values, c.Stride, threshold})
}

type selectArgs struct {
	selected, weights, normal, values []float64
	stride                            int
	threshold                         float64
}

func selectRowsPortable(s *selectArgs) {
	for i, weight := range s.weights {
		dot := 0.0
		for k, n := range s.normal {
			dot += n * s.values[k*s.stride+i]
		}
		s.selected[i] = 0
		if dot > s.threshold {
			s.selected[i] = weight
		}
	}
}

// PowerSums is the weighted sum of a column, and of its squares.
type PowerSums struct{ First, Second float64 }

// Sum fills sums, one for each of the first columns, and returns the total weight.
func (c Columns) Sum(sums []PowerSums, weights []float64) float64 {
	args := columnsArgs{sums: sums, weights: weights, stride: c.Stride}
	args.values = c.Values[:(len(sums)-1)*c.Stride+len(weights)]
	sumColumns(&args)
	return args.total
}

type columnsArgs struct {
	sums            []PowerSums
	weights, values []float64
	stride          int
	total           float64
}

func sumColumnsPortable(c *columnsArgs) {
	for k := range c.sums {
		var total, first, second float64
		for i, x := range c.values[k*c.stride:][:len(c.weights)] {
			total += c.weights[i]
			first += c.weights[i] * x
			second += c.weights[i] * x * x
		}
		c.total, c.sums[k] = total, PowerSums{first, second}
	}
}
