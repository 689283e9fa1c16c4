package mining

import (
	"context"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/search"
)

// A Member is one object's place in a density clustering.
type Member struct {
	Row     int32
	Cluster int32 // from 1, in the order of each cluster's first core row; 0 for noise
	Core    bool
}

// DBSCAN clusters objects by density. Two are neighbours if they meet the
// criterion, and one is core if it has minPoints neighbours, counting itself. An
// object at the border of several clusters joins that of its first core neighbour.
func DBSCAN(ctx context.Context, ix *search.Index, c distance.Criterion, minPoints int) ([]Member, error) {
	n := len(inner(ix).Objects())
	neighbors, linked := make([]int32, n), newDisjointSets(n)
	isCore := func(row int32) bool { return int(neighbors[row])+1 >= minPoints }
	// A link waits only while an end is not yet core, so fewer than n × minPoints do.
	var waiting [][2]int32
	clusterOf := func(row int32) int32 {
		if !isCore(row) {
			return -1
		}
		return linked.root(row)
	}
	for batch, err := range search.Links(ctx, ix, c, clusterOf) {
		if err != nil {
			return nil, err
		}
		for _, m := range batch {
			neighbors[m.A]++
			neighbors[m.B]++
			if isCore(m.A) && isCore(m.B) {
				linked.join(m.A, m.B)
			} else {
				waiting = append(waiting, [2]int32{m.A, m.B})
			}
		}
	}
	firstCore := map[int32]int32{}
	for _, link := range waiting {
		core, other := link[0], link[1]
		if !isCore(core) {
			core, other = other, core
		}
		first, ok := firstCore[other]
		if isCore(other) {
			linked.join(core, other)
		} else if isCore(core) && (!ok || core < first) {
			firstCore[other] = core
		}
	}

	members, clusters := make([]Member, n), int32(0)
	for row := range int32(n) {
		members[row] = Member{Row: row, Core: isCore(row)}
		if root := linked.root(row); root != row {
			members[row].Cluster = members[root].Cluster
		} else if isCore(row) {
			clusters++
			members[row].Cluster = clusters
		}
	}
	for border, core := range firstCore {
		members[border].Cluster = members[core].Cluster
	}
	return members, nil
}

// disjointSets are trees of rows, each with its least member at the root.
type disjointSets []int32

func newDisjointSets(n int) disjointSets {
	parents := make(disjointSets, n)
	for i := range parents {
		parents[i] = int32(i)
	}
	return parents
}

func (f disjointSets) root(i int32) int32 {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

func (f disjointSets) join(a, b int32) {
	a, b = f.root(a), f.root(b)
	f[max(a, b)] = min(a, b)
}
