package outline

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// A cluster is some neighbouring probes.
type cluster struct {
	members []probe
	weight  float64
	center  r3.Vec
	widest  r3.Vec  // the axis along which it spreads most
	urgency float64 // of cutting it
}

func newCluster(members []probe) cluster {
	c := cluster{members: members}
	// Measuring from a member leaves equal positions with exactly no spread.
	origin := members[0].position
	var sum, squares r3.Vec
	for i := range members {
		weight, v := members[i].weight, r3.Sub(members[i].position, origin)
		c.weight += weight
		sum = r3.Add(sum, r3.Scale(weight, v))
		squares = r3.Add(squares, r3.Scale(weight, r3.Vec{X: v.X * v.X, Y: v.Y * v.Y, Z: v.Z * v.Z}))
	}
	mean := r3.Scale(1/c.weight, sum)
	c.center = r3.Add(origin, mean)
	variance := 0.0
	for _, axis := range [...]r3.Vec{{X: 1}, {Y: 1}, {Z: 1}} {
		if along := r3.Dot(squares, axis)/c.weight - r3.Dot(mean, axis)*r3.Dot(mean, axis); along > variance {
			variance, c.widest = along, axis
		}
	}
	// So low a power of the variance gives clusters to a nest as well as to a migration.
	c.urgency = c.weight * math.Sqrt(math.Sqrt(math.Sqrt(variance)))
	return c
}

const mostClusters = 96

// gather reorders probes into clusters. Each cut is at a mean, which soon sets strays apart.
func gather(probes []probe) []cluster {
	if len(probes) == 0 {
		return nil
	}
	clusters := append(make([]cluster, 0, mostClusters), newCluster(probes))
	for len(clusters) < mostClusters {
		next := &clusters[0]
		for i := range clusters {
			if clusters[i].urgency > next.urgency {
				next = &clusters[i]
			}
		}
		if next.urgency == 0 {
			break
		}
		mean := r3.Dot(next.center, next.widest)
		low, high := partition(next.members, func(p *probe) bool { return r3.Dot(p.position, next.widest) < mean })
		if len(low) == 0 || len(high) == 0 {
			next.urgency = 0
			continue
		}
		*next = newCluster(low)
		clusters = append(clusters, newCluster(high))
	}
	return clusters
}

// partition reorders probes into those that pass a test and the rest.
func partition(probes []probe, passes func(*probe) bool) (passed, rest []probe) {
	n := 0
	for i := range probes {
		if passes(&probes[i]) {
			probes[i], probes[n] = probes[n], probes[i]
			n++
		}
	}
	return probes[:n], probes[n:]
}
