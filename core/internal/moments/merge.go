package moments

// Merge pools other into m, as if m had been computed from the samples of both.
//
// With shares p and q of the weight, δ = μ₁ − μ₂ and g = tr Σ₁ − tr Σ₂ + (q − p)|δ|²:
//
//	Σ = pΣ₁ + qΣ₂ + pq δδᵀ
//	s = ps₁ + qs₂ + pq (gδ + 2(Σ₁ − Σ₂)δ)
//	κ = pκ₁ + qκ₂ + pq (g² + 4δᵀ(qΣ₁ + pΣ₂)δ + 4δ·(s₁ − s₂))
func (m Moments) Merge(other Moments) {
	if other.Weight() == 0 {
		return
	}
	if m.Weight() == 0 {
		copy(m.Values, other.Values)
		return
	}
	total := m.Weight() + other.Weight()
	mine, theirs := m.Weight()/total, other.Weight()/total

	// Around the pooled mean, m's samples move by theirs·δ and other's by −mine·δ.
	mean, otherMean := m.Mean(), other.Mean()
	cov, otherCov := m.Cov(), other.Cov()
	skew, otherSkew := m.Skew(), other.Skew()
	var gap, alongMine, alongTheirs, skewMine, skewTheirs float64
	for i := range mean {
		delta := mean[i] - otherMean[i]
		gap += delta * delta
		skewMine += delta * skew[i]
		skewTheirs += delta * otherSkew[i]
		skew[i] = mine*skew[i] + theirs*otherSkew[i]
	}
	both := mine * theirs
	radialGap := m.Trace() - other.Trace() + (theirs-mine)*gap
	at := 0
	for i := range mean {
		di := mean[i] - otherMean[i]
		skew[i] += both * radialGap * di
		for j := range i + 1 {
			dj := mean[j] - otherMean[j]
			pull, product := 2*both*(cov[at]-otherCov[at]), di*dj
			skew[i] += pull * dj
			if j < i {
				skew[j] += pull * di
				product *= 2
			}
			alongMine += product * cov[at]
			alongTheirs += product * otherCov[at]
			cov[at] = mine*cov[at] + theirs*otherCov[at] + both*di*dj
			at++
		}
	}
	m.SetKurt(max(0, mine*m.Kurt()+theirs*other.Kurt()+both*(radialGap*radialGap+
		4*(theirs*alongMine+skewMine+mine*alongTheirs-skewTheirs))))
	for i := range mean {
		// Stepping from the heavier side keeps the digits that matter.
		if mine >= theirs {
			mean[i] += theirs * (otherMean[i] - mean[i])
		} else {
			mean[i] = otherMean[i] + mine*(mean[i]-otherMean[i])
		}
	}
	m.SetWeight(total)
}
