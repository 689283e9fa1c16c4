package tree

// Label gives each row a label, so that a search can pass over a node whose objects all have
// the same one. 0 is no label. It must be called before the index is shared.
func (ix *Index) Label(labelOf func(row int32) int32) {
	for _, f := range []*Forest{ix.common, ix.moved} {
		if f == nil {
			continue
		}
		for _, g := range f.Groups {
			f.label(g.Root, labelOf)
		}
	}
}

func (f *Forest) label(n *Node, labelOf func(row int32) int32) {
	if !n.IsLeaf() {
		f.label(n.Left, labelOf)
		f.label(n.Right, labelOf)
		if n.Left.SharesLabel(n.Right) {
			n.label = n.Left.label
		}
		return
	}
	first := labelOf(f.Row(n.From))
	for i := n.From + 1; i < n.To; i++ {
		if labelOf(f.Row(i)) != first {
			return
		}
	}
	n.label = first
}

// SharesLabel reports whether all the objects of two nodes are known to have one label.
func (n *Node) SharesLabel(other *Node) bool { return n.label != 0 && n.label == other.label }
