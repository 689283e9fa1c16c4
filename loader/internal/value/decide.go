package value

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Evidence is what is known about a column beyond its own cells.
type Evidence struct {
	Stated
	Name     string
	Mark     byte   // as the user says, or 0
	Order    string // as the user says, or ""
	FileMark byte   // what the file's other columns show, or 0
	// FileMarkers are the spellings of missing that stand among the numbers of the file's columns.
	FileMarkers []string
	Elsewhere   *Profile // of the same column in all the files
	Target      *Target  // the column that it is appended to, or nil
}

// Stated is what the user says of one column.
type Stated struct {
	Missing *Missing
	Factor  *Factor
	Kind    Kind // or Empty
	Degrees bool // it holds latitudes or longitudes
}

// An AmbiguousError says that a column can be read in two ways.
type AmbiguousError struct{ Column, Example, Readings, Flag string }

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("column %q is ambiguous: %q could be %s; say which with %s",
		e.Column, e.Example, e.Readings, e.Flag)
}

// Decide returns the format of a column with this profile.
func (p *Profile) Decide(e Evidence) (f Format, err error) {
	f = Format{
		Mark:        cmp.Or(e.Mark, '.'),
		Missing:     e.Missing,
		Factor:      e.Factor,
		Hemispheres: e.hemispheres(),
		stated:      e.Kind,
		orderKnown:  e.Order != "",
		Unsure:      p.counts[cells] == 0 && e.Kind == Empty,
		TimeForm:    TimeForm{Clock: e.Elsewhere.counts[stamps] > 0},
	}
	if e.Order != "" {
		f.Order = Order(slices.Index(OrderNames, e.Order))
	}
	f.Kind = cmp.Or(e.Kind, p.family(&f))
	if p.counts[cells] == 0 && e.Kind == Empty && e.showsMissing(p.marker, &f) {
		f.Kind = Empty
	}
	if e.Target != nil && e.Kind == Empty {
		f.Kind = e.Target.family(f.Kind, p)
	}
	switch f.Kind {
	case Empty, Text:
	case Times:
		err = p.decideOrder(&f, e)
	default:
		err = p.decideMark(&f, e)
		p.decideNumbers(&f, e)
	}
	if err == nil && e.Factor != nil && f.Kind > Mixed && p.counts[cells] > 0 {
		err = fmt.Errorf("--factor: column %q does not hold numbers", e.Name)
	}
	if err == nil && e.Target != nil {
		err = e.Target.admit(&f, p, e)
	}
	f.Marker = p.marker
	return f, err
}

// showsMissing reports whether a marker that fills a column is seen elsewhere to stand for missing.
// M in other columns shows nothing, as it may well be male in this one.
func (e *Evidence) showsMissing(marker string, f *Format) bool {
	return e.Elsewhere.family(f) != Text || marker != "M" && slices.Contains(e.FileMarkers, marker)
}

// family returns Empty, Times, Text, or Real for numbers of any kind.
func (p *Profile) family(f *Format) Kind {
	switch {
	case p.counts[cells] == 0 && (p.marker == "" || markerOf([]byte(p.marker)) == sureMarker):
		return Empty
	case p.mostly(p.counts[times]):
		return Times
	case p.mostly(p.mostNumbers() + p.spelt(f)):
		return Real
	}
	return Text
}

// spelt is how many cells are numbers that are not written in digits alone.
func (p *Profile) spelt(f *Format) int {
	if p.areBooleans() {
		return p.counts[booleans]
	}
	return p.counts[angles] + p.counts[lettered]*count(f.Hemispheres != "")
}

func (p *Profile) areBooleans() bool {
	return p.counts[booleans] > 0 && p.counts[booleans]+p.counts[digits] == p.counts[cells]
}

var (
	latitudeName  = regexp.MustCompile(`(?i)latitude|(^|[^a-z])lat([^a-z]|$)`)
	longitudeName = regexp.MustCompile(`(?i)longitude|(^|[^a-z])(lon|long|lng)([^a-z]|$)`)
)

// hemispheres returns the letters that give a number its sign. In most columns 3W is a code, or watts.
func (e *Evidence) hemispheres() string {
	switch {
	case e.Degrees:
		return "NSEW"
	case latitudeName.MatchString(e.Name):
		return "NS"
	case longitudeName.MatchString(e.Name):
		return "EW"
	case e.Factor != nil:
		return "NSEW"
	}
	return ""
}

func (p *Profile) decideMark(f *Format, e Evidence) error {
	own := cmp.Or(p.Mark(), e.Elsewhere.Mark())
	f.Mark = cmp.Or(e.Mark, own, e.FileMark, '.')
	f.MarkUnseen = cmp.Or(e.Mark, own, e.FileMark) == 0 && p.counts[declared] < p.counts[cells]
	f.Grouped = p.counts[grouped+count(f.Mark == ',')] > 0 || e.Mark != 0
	var example string
	switch {
	case e.Mark != 0:
	case p.counts[only+point] > 0 && p.counts[only+comma] > 0:
		example = cmp.Or(p.doubtful[comma], p.doubtful[point])
	case own != 0:
	case e.FileMark == ',':
		example = p.doubtful[point]
	case e.FileMark == 0 || p.doubtful[point] != "":
		example = p.doubtful[comma]
	}
	if example != "" {
		return &AmbiguousError{e.Name, example, "a fraction or thousands", "--decimal point or --decimal comma"}
	}
	return nil
}

// In columns of these names, 07 is a number and not a code.
var timeParts = strings.Fields("yy yr year mm mo mon month dd dy day hh hr hour mi mn min minute ss sec second week")

func (p *Profile) decideNumbers(f *Format, e Evidence) {
	n, mark := &p.counts, count(f.Mark == ',')
	f.booleans = p.areBooleans()
	if e.Kind != Empty {
		return
	}
	isTimePart := slices.Contains(timeParts, strings.ToLower(strings.TrimRight(e.Name, "_0123456789")))
	fractions := n[reals+mark] + p.spelt(f)*count(!f.booleans)
	hasCodes := n[codes] > 0 && (n[codes] > n[padded] || !isTimePart) &&
		(fractions == 0 || p.mostly(n[codes]) || n[quoted] > 0)
	hasWords := n[numbers+mark]+p.spelt(f) < n[cells]
	wantsNumbers := e.Factor != nil || e.Target != nil && e.Target.kind != Empty
	f.huge = n[huge] > 0
	switch {
	case hasCodes && e.Factor == nil, n[quoted] > 0 && n[declared] == 0 && !wantsNumbers:
		f.Kind = Text
	case hasWords && n[digits] == n[numbers+mark] && fractions == 0 && !wantsNumbers:
		f.Kind = Text // classes, such as 3, 2, 1, A and B; as text, digits still compare as numbers do
	case hasWords:
		f.Kind = Mixed
	case fractions > 0 || e.Factor != nil:
		f.Kind = Real
	default:
		f.Kind = Integer
	}
}

// fittingOrders returns those of some orders that read every time.
func (p *Profile) fittingOrders(some []Order) []Order {
	return slices.DeleteFunc(slices.Clone(some), func(order Order) bool {
		return p.counts[inOrder+int(order)] < p.counts[ordered]
	})
}

func (p *Profile) decideOrder(f *Format, e Evidence) error {
	if p.counts[ordered] == 0 {
		return nil
	}
	fitting := p.fittingOrders([]Order{DayFirst, MonthFirst, YearFirst, Clock})
	// A date order from the user leaves alone a column that can only be clocks.
	if e.Order != "" && !slices.Equal(fitting, []Order{Clock}) {
		return nil
	}
	if len(fitting) == 0 {
		return fmt.Errorf("column %q mixes times in different orders; say which holds with --date-order", e.Name)
	}
	if everywhere := e.Elsewhere.fittingOrders(fitting); len(everywhere) > 0 {
		fitting = everywhere
	}
	example := p.doubtfulTime
	dotted := strings.Count(example, ".") >= 2 && !strings.ContainsAny(example, "/-")
	if dotted && fitting[0] == DayFirst { // 03.04.2020 is never month first
		fitting = slices.DeleteFunc(fitting, func(order Order) bool { return order == MonthFirst })
	}
	f.Order, f.orderKnown = fitting[0], true
	f.Unsure = len(fitting) > 1
	f.OrderGuessed = len(fitting) == 1
	if len(fitting) == 1 || example == "" {
		return nil
	}
	var readings, flags []string
	for _, order := range fitting {
		readings = append(readings, orderMeanings[order])
		flags = append(flags, "--date-order "+OrderNames[order])
	}
	return &AmbiguousError{e.Name, example, strings.Join(readings, " or "), strings.Join(flags, " or ")}
}

// CheckZones returns an error if some of the times state a zone and others do not, as
// they cannot then be put in order.
func (p *Profile) CheckZones(name string) error {
	if !p.MixesZones() {
		return nil
	}
	return fmt.Errorf("column %q has times with a zone and times without; say --type %[1]q=time "+
		"if those without are in UTC, or --type %[1]q=text to keep all as they are written", name)
}
