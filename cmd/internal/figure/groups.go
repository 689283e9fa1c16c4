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
var ramp = []color.RGBA{{68, 1, 84, 255}, {59, 82, 139, 255}, {33, 145, 140, 255}, {94, 201, 98, 255}, {230, 200, 30, 255}}

var grey = color.RGBA{170, 170, 170, 255}

// GroupBy makes a group of each of the commonest labels or, if they are many
// numbers, of each fifth of them.
func GroupBy(labels []Label) (groups []Group, groupOf []int) {
	counts, numeric := map[Label]int{}, true
	var numbers []float64
	for _, label := range labels {
		if !label.IsNull {
			counts[label]++
			numbers, numeric = append(numbers, label.Number), numeric && label.IsNumber
		}
	}
	var find func(Label) int
	if colours := len(palette) - 1; numeric && len(counts) > colours {
		groups, find = byRange(numbers)
	} else {
		groups, find = byValue(counts, colours)
	}
	for _, label := range labels {
		group := -1
		if !label.IsNull {
			group = find(label)
		}
		if group < 0 {
			rest := Group{map[bool]string{true: "NULL", false: "others"}[label.IsNull], map[bool]color.RGBA{true: grey, false: {120, 90, 60, 255}}[label.IsNull]}
			if group = slices.Index(groups, rest); group < 0 {
				group, groups = len(groups), append(groups, rest)
			}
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
	shown := slices.SortedFunc(maps.Keys(counts), func(a, b Label) int { return cmp.Or(counts[b]-counts[a], inOrder(a, b)) })
	shown = shown[:min(len(shown), most)]
	slices.SortFunc(shown, inOrder)
	for i, label := range shown {
		groups = append(groups, Group{fmt.Sprintf("%.30s", label.Text), palette[i]})
	}
	return groups, func(label Label) int { return slices.Index(shown, label) }
}
