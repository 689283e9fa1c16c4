package loader

// A runningVariance is the weighted mean and population variance of the values added so far.
type runningVariance struct{ weight, mean, variance float64 }

// add pools one value with those before. With shares p and q of the weight, and δ
// between their means, the variance becomes p·variance + p·q·δ².
func (v *runningVariance) add(value, weight float64) {
	if weight == 0 {
		return
	}
	total := v.weight + weight
	before, added := v.weight/total, weight/total
	delta := v.mean - value
	v.variance = before*v.variance + before*added*delta*delta
	// Stepping from the heavier side keeps the digits that matter.
	if before >= added {
		v.mean -= added * delta
	} else {
		v.mean = value + before*delta
	}
	v.weight = total
}
