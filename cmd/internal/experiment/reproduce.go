package experiment

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/nearish/cmd/internal/generate"
	"example.com/nearish/core/distance"
)

// Settings say how to reproduce the paper.
type Settings struct {
	Seed uint64
	// Recordings make the data set RD. Without them its experiments are left out.
	Recordings []generate.Recording
	// Effort scales the number of repeats; 1 is in full.
	Effort float64
}

// Reproduce runs the experiments of the paper's sections IV-A to IV-G, and one
// on the default method, and passes each to report as it ends.
func Reproduce(ctx context.Context, settings Settings, report func(Section) error) error {
	experiments := []func(*lab) Section{
		(*lab).cost, (*lab).samples, (*lab).dimensions, (*lab).cases,
		(*lab).certainty, (*lab).orientations, (*lab).hybrid, (*lab).sameSamples,
	}
	for i, experiment := range experiments {
		rng := generate.NewRand(settings.Seed<<8 + uint64(i))
		l := &lab{ctx: ctx, rng: rng, recordings: settings.Recordings, effort: settings.Effort}
		section := experiment(l)
		if l.err == nil {
			l.err = report(section)
		}
		if l.err != nil {
			return l.err
		}
	}
	return nil
}

// The paper uses ten objects, and so 45 pairs.
const paperObjects = 10

// A dataSet is one of the paper's, with the number of samples that it suggests.
type dataSet struct {
	name    string
	samples int
	trials  func() []trial
	paper   published
}

func (l *lab) dataSets() []dataSet {
	sd1 := dataSet{"SD1", 200, func() []trial { return l.some(allPairs(generate.SD1(l.rng, paperObjects))) },
		published{distance.DAGS: "0.90/0.948", distance.DAGO: "0.90/0.943"}}
	if l.recordings == nil {
		return []dataSet{sd1}
	}
	rd := dataSet{"RD", 250, func() []trial {
		set, err := generate.RD(l.rng, l.recordings, paperObjects)
		l.fail(err)
		return l.some(allPairs(set))
	}, published{distance.DAGS: "0.92/0.968", distance.DAGO: "0.92/0.962"}}
	return []dataSet{rd, sd1}
}

func toFloats(counts []int) (values []float64) {
	for _, n := range counts {
		values = append(values, float64(n))
	}
	return values
}

func (l *lab) samples() Section {
	section, headline := Section{Name: "b-samples"}, comparisonTable("IV-B. At the suggested number of samples")
	counts := []int{100, 150, 200, 250, 300, 400}
	for _, set := range l.dataSets() {
		outcomes := l.run(l.repeat(5, set.trials), counts...)
		section.addSweep("IV-B. "+set.name, "samples", toFloats(counts), outcomes)
		suggested := outcomes[slices.Index(counts, set.samples)]
		headline.compare(fmt.Sprintf("%s, %d", set.name, set.samples), suggested, set.paper)
		if set.name == "RD" {
			// The paper does not say which readings it took, but all those it shows are this close.
			const farthestShown = 4
			near := slices.DeleteFunc(suggested, func(o outcome) bool { return o.mean > farthestShown*farthestShown })
			headline.compare("RD, within 4", near, set.paper)
		}
	}
	section.Tables = append(section.Tables, *headline)
	return section
}

func (l *lab) sd2(dims int) []trial {
	return l.some(allPairs(generate.SD2(l.rng, paperObjects, dims)))
}

func (l *lab) dimensions() Section {
	section, ends := Section{Name: "c-dimensions"}, comparisonTable("IV-C. SD2 beside the paper")
	dims := []int{2, 3, 4, 5, 6}
	var outcomes [][]outcome
	for _, n := range dims {
		outcomes = append(outcomes, l.run(l.sd2(n), 100)...)
	}
	section.addSweep("IV-C. SD2, 100 samples", "dimensions", toFloats(dims), outcomes)
	counts := []int{20, 50, 100, 200}
	section.addSweep("IV-C. SD2, 6 dimensions", "samples", toFloats(counts), l.run(l.sd2(6), counts...))
	ends.compare("2-D", outcomes[0],
		published{distance.DAPRS: "0.95/0.98", distance.DAGS: "0.95/0.98", distance.DAGO: "0.888/0.958"})
	ends.compare("6-D", outcomes[4],
		published{distance.DAPRS: "0.95/0.98", distance.DAGS: "0.95/0.98", distance.DAGO: "0.821/0.937"})
	// DAGO suffers only where the axes depend on each other, which SD2 as described barely does.
	for _, n := range []int{2, 6} {
		chains := generate.Set{Axes: make([]string, n)}
		for range paperObjects {
			chains.Sources = append(chains.Sources, generate.Chain(l.rng, n))
		}
		ends.compare(fmt.Sprintf("%d-D, chained", n), l.run(l.some(allPairs(chains)), 100)[0], nil)
	}
	section.Tables = append(section.Tables, *ends)
	return section
}

// grids returns trials on two SD1 objects of one size, apart along x. The paper's
// "distance" between centres is squared, as all its distances are.
func (l *lab) grids(squaredApart, width, height float64) []trial {
	return l.repeat(20, func() []trial {
		size := []float64{width, height}
		a := generate.Grid(l.rng, []float64{0, 0}, size)
		b := generate.Grid(l.rng, []float64{math.Sqrt(squaredApart), 0}, size)
		return []trial{{a, b, 2}}
	})
}

func (l *lab) readings(a, b []float64) []trial {
	return l.repeat(20, func() []trial {
		return []trial{{generate.Reading(l.rng, a), generate.Reading(l.rng, b), len(a)}}
	})
}

func (l *lab) cases() Section {
	section, table := Section{Name: "d-cases"}, comparisonTable("IV-D. The three cases")
	for _, c := range []struct {
		name    string
		trials  []trial
		samples int
		paper   [5]string // for the first five methods
	}{
		{"RD 1", l.readings([]float64{1, -3, 13, 0}, []float64{1, -3, 13, 0}), 250,
			[5]string{"0.982/0.990", "0.860/0.949", "0.824/0.940", "0.957/0.976", "0.932/0.971"}},
		{"SD1 1", l.grids(1108, 56, 56), 200,
			[5]string{"0.971/0.997", "0.807/0.918", "0.812/0.915", "0.951/0.972", "0.944/0.967"}},
		{"RD 2", l.readings([]float64{1, -3, 13, 0}, []float64{1, -2, 14, 0}), 250,
			[5]string{"0.985/0.991", "0.876/0.955", "0.820/0.937", "0.962/0.972", "0.958/0.968"}},
		{"SD1 2", l.grids(1108, 21, 21), 200,
			[5]string{"0.989/0.997", "0.875/0.949", "0.883/0.946", "0.948/0.967", "0.937/0.965"}},
		{"RD 3", l.readings([]float64{28, 35, 13, 0}, []float64{31, 34, 14, 0}), 250,
			[5]string{"0.980/0.992", "0.944/0.988", "0.941/0.986", "0.967/0.990", "0.965/0.987"}},
		{"SD1 3", l.grids(932, 14, 14), 200,
			[5]string{"0.985/0.996", "0.935/0.985", "0.918/0.973", "0.962/0.989", "0.960/0.989"}},
	} {
		outcomes := l.run(c.trials, c.samples)[0]
		paper := published{}
		for i, figures := range c.paper {
			paper[methods[i]] = figures
		}
		table.compare(c.name, outcomes, paper)
		section.addCurves("IV-D. "+strings.Replace(c.name, " ", ", case ", 1), outcomes)
	}
	section.Tables = append(section.Tables, *table)
	return section
}

func (l *lab) certainty() Section {
	section := Section{Name: "e-certainty"}
	sweep := func(title string, squaredApart, sides []float64) {
		var certainties []float64
		var outcomes [][]outcome
		for i, side := range sides {
			variance := side * side / 6 // of a uniform square, over both axes
			certainties = append(certainties, squaredApart[i]/variance)
			outcomes = append(outcomes, l.run(l.grids(squaredApart[i], side, side), 200)...)
		}
		section.addSweep(title, "relative certainty", certainties, outcomes)
	}
	sweep("IV-E. Side 14, moving apart", []float64{4, 30, 100, 230, 500, 932}, slices.Repeat([]float64{14}, 6))
	sweep("IV-E. Fixed centres, side 56 to 14", slices.Repeat([]float64{1108}, 6), []float64{56, 42, 35, 28, 21, 14})
	return section
}

// The thin rectangles of section IV-F. Their length is illegible in our copy of the paper.
const thinLength, thinWidth = 5, 0.1

func (l *lab) perpendicular(squaredApart float64) []trial {
	return l.grids(squaredApart, thinWidth, thinLength)
}

func (l *lab) orientations() Section {
	section := Section{Name: "f-orientations"}
	table := comparisonTable("IV-F. Thin objects along and across the line between them")
	for i, apart := range []float64{1, 9, 25} {
		along := l.run(l.grids(apart, thinLength, thinWidth), 200)[0]
		across := l.run(l.perpendicular(apart), 200)[0]
		table.compare(fmt.Sprint("parallel, ", apart), along, published{
			distance.DAGS:  []string{"0.702", "0.861", "0.932"}[i] + "/>0.90",
			distance.DAGmS: []string{"0.922", "0.925", "0.930"}[i] + "/>0.90",
		})
		table.compare(fmt.Sprint("perpendicular, ", apart), across,
			published{distance.DAGS: "0.69", distance.DAGmS: "0.71"})
		section.addCurves(fmt.Sprint("IV-F. Parallel, squared distance ", apart), along)
		section.addCurves(fmt.Sprint("IV-F. Perpendicular, squared distance ", apart), across)
	}
	section.Tables = append(section.Tables, *table)
	return section
}

// hybrid moves SD2 objects close together, because at random their k is in the hundreds.
func (l *lab) hybrid() Section {
	trials := l.repeat(150, func() (trials []trial) {
		for dims := 2; dims <= 4; dims++ {
			center, apart := make([]float64, dims), 22*math.Pow(l.rng.Float64(), 1.3)
			for k := range center {
				center[k] = apart / math.Sqrt(float64(dims))
			}
			a := generate.Mixture(l.rng, make([]float64, dims))
			b := generate.Mixture(l.rng, center)
			trials = append(trials, trial{a, b, dims})
		}
		return trials
	})
	limits := []float64{2, 4, 8, 12, 16, 24, 36, 50}
	byShape := make([][]outcome, len(limits))
	var all []outcome
	for _, o := range l.run(trials, 200)[0] {
		if bin, _ := slices.BinarySearch(limits, o.shape); bin < len(limits) {
			byShape[bin] = append(byShape[bin], o)
			all = append(all, o)
		}
	}
	section, table := Section{Name: "g-hybrid"}, comparisonTable("IV-G. Over all k up to 50")
	section.addSweep("IV-G. SD2, 2 to 4 dimensions", "k up to", limits, byShape)
	table.compare("SD2", all, published{distance.DAHS: ">0.90/>0.95"})
	section.Tables = append(section.Tables, *table)
	return section
}
