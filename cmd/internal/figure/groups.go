package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"maps"
	"slices"
)

// A Label is one object's value in the column that colours a map.
type Label struct {
	Text     string
	Number   float64
	IsNumber bool
	IsNull   bool
}

// ramp runs from dark to light, as viridis does.
var ramp = []color.RGBA{
	{68, 1, 84, 255}, {59, 82, 139, 255}, {33, 145, 140, 255}, {94, 201, 98, 255}, {230, 200, 30, 255},
}

// The groups of the objects that are in no other.
var (
	nullGroup  = Group{"NULL", color.RGBA{170, 170, 170, 255}}
	otherGroup = Group{"others", color.RGBA{120, 90, 60, 255}}
)

// GroupBy makes a group of each of the commonest labels or, if they are many
// numbers, of each fifth of them.
func GroupBy(labels []Label) (groups []Group, groupOf []int) {
	counts, numeric := map[Label]int{}, true
	var numbers []float64
	for _, label := range labels {
		if !label.IsNull {
			counts[label]++
			numbers = append(numbers, label.Number)
			numeric = numeric && label.IsNumber
		}
	}
	var find func(Label) int
	if colours := len(palette) - 1; numeric && len(counts) > colours {
		groups, find = byRange(numbers)
	} else {
		groups, find = byValue(counts, colours)
	}
	for _, label := range labels {
		group, rest := -1, nullGroup
		if !label.IsNull {
			group = find(label)
			rest = otherGroup
		}
		if group < 0 {
			if !slices.Contains(groups, rest) {
				groups = append(groups, rest)
			}
			group = slices.Index(groups, rest)
		}
		groupOf = append(groupOf, group)
	}
	return groups, groupOf
}

func byRange(numbers []float64) (groups []Group, find func(Label) int) {
	slices.Sort(numbers)
	var tops []float64
	for i := range ramp {
		tops = append(tops, numbers[(i+1)*len(numbers)/len(ramp)-1])
	}
	tops = slices.Compact(tops)
	for i, top := range tops {
		groups = append(groups, Group{fmt.Sprintf("up to %.4g", top), ramp[i]})
	}
	return groups, func(label Label) int {
		group, _ := slices.BinarySearch(tops, label.Number)
		return group
	}
}

func byValue(counts map[Label]int, most int) (groups []Group, find func(Label) int) {
	inOrder := func(a, b Label) int { return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Text, b.Text)) }
	commonestFirst := func(a, b Label) int { return cmp.Or(counts[b]-counts[a], inOrder(a, b)) }
	shown := slices.SortedFunc(maps.Keys(counts), commonestFirst)
	shown = shown[:min(len(shown), most)]
	slices.SortFunc(shown, inOrder)
	for i, label := range shown {
		groups = append(groups, Group{fmt.Sprintf("%.30s", label.Text), palette[i]})
	}
	return groups, func(label Label) int { return slices.Index(shown, label) }
}
