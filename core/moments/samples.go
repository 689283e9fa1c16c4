package moments

// SetSamples makes m the moments of some samples, measured from origin. Sample
// i has weight weights[i] and its coordinates at coords[i*dims:]; which lists
// the samples to use and must not be empty.
func (m Moments) SetSamples(coords, weights []float64, which []int32, origin []float64) {
	clear(m.Values)
	dims := m.Dims
	mean, cov, skew := m.Mean(), m.Cov(), m.Skew()

	// Measuring from a sample leaves equal samples with exactly no spread.
	total, heaviest := 0.0, which[0]
	for _, i := range which {
		total += weights[i]
		if weights[i] > weights[heaviest] {
			heaviest = i
		}
	}
	base := coords[int(heaviest)*dims:][:dims]
	for _, i := range which {
		share := weights[i] / total
		for k, x := range coords[int(i)*dims:][:dims] {
			mean[k] += share * (x - base[k])
		}
	}

	var centred [MaxDims]float64
	var seen, radialMean, kurt float64
	for _, i := range which {
		share := weights[i] / total
		radial, at := 0.0, 0
		for k, x := range coords[int(i)*dims:][:dims] {
			u := x - base[k] - mean[k]
			centred[k] = u
			radial += u * u
			for _, earlier := range centred[:k+1] {
				cov[at] += share * u * earlier
				at++
			}
		}
		for k := range skew {
			skew[k] += share * radial * centred[k]
		}
		// Welford's update: E|U|⁴ − (E|U|²)² would cancel on a ring.
		if share > 0 {
			step := radial - radialMean
			moved := share / (seen + share) * step
			kurt += seen * step * moved
			radialMean += moved
			seen += share
		}
	}
	for k := range mean {
		mean[k] += base[k] - origin[k]
	}
	m.SetWeight(total)
	m.SetKurt(kurt)
}
