package value

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Target is a column of a table that exists. It decides the type of what is appended to it.
type Target struct {
	declared string
	affinity Kind // what SQLite converts to: Integer, Real, Text, Mixed for NUMERIC, or Empty for nothing
	kind     Kind // of its values; Empty if nothing shows it
	form     TimeForm
}

// storedTime is a time as it is stored now, or was in ISO 8601. Its groups are what
// follows the date, and an offset.
var storedTime = regexp.MustCompile(`^(?:\d{4}-\d\d-\d\d([T ]|$))?(?:\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|([+-]\d\d:\d\d))?)?$`)

// NewTarget describes a column from its declared type and some of its values.
func NewTarget(declared string, samples []any) *Target {
	t := &Target{declared: declared, affinity: affinityOf(declared)}
	numbers, times := 0, 0
	for _, sample := range samples {
		text, isText := sample.(string)
		numbers += count(!isText)
		if parts := storedTime.FindStringSubmatch(text); text != "" && parts != nil {
			times++
			t.form.Clock = t.form.Clock || parts[1] == " "
			t.form.iso = t.form.iso || parts[1] == "T"
			t.form.offsets = t.form.offsets || parts[2] != ""
		}
	}
	switch {
	case 2*times > len(samples):
		t.kind = Times
	case t.affinity == Integer || t.affinity == Real:
		t.kind = t.affinity
	case numbers > 0 && t.affinity != Text:
		t.kind = Mixed
	case len(samples) > 0:
		t.kind = Text
	}
	return t
}

// sqlNumber matches the text that SQLite converts to a number.
var sqlNumber = regexp.MustCompile(`^\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*$`)

// Alters reports whether the column would store some text as a number that is written otherwise, as 007 is 7.
func (t *Target) Alters(text string) bool {
	if t.affinity == Text || t.affinity == Empty {
		return false
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && t.affinity != Real {
		return strconv.FormatInt(n, 10) != text
	}
	x, _ := strconv.ParseFloat(text, 64)
	return sqlNumber.MatchString(text) && strconv.FormatFloat(x, 'f', -1, 64) != text
}

// affinityOf follows sqlite.org/datatype3.html, section 3.1.
func affinityOf(declared string) Kind {
	declared = strings.ToUpper(declared)
	has := func(part string) bool { return strings.Contains(declared, part) }
	switch {
	case has("INT"):
		return Integer
	case has("CHAR") || has("CLOB") || has("TEXT"):
		return Text
	case has("BLOB") || declared == "":
		return Empty
	case has("REAL") || has("FLOA") || has("DOUB"): //nolint:misspell // as SQLite has it
		return Real
	}
	return Mixed
}

// family is what to read new cells as, given what they would be taken for by themselves.
func (t *Target) family(own Kind, p *Profile) Kind {
	switch {
	case t.kind == Times && (own == Times || p.counts[times] > 0 || p.counts[cells] == 0):
		return Times
	case t.kind >= Times, t.kind == Empty && t.affinity == Text && own != Times:
		return Text
	case t.kind == Empty:
		return own
	}
	return Real
}

// admit gives a format the column's form of times, and refuses what SQLite would change on storing it.
func (t *Target) admit(f *Format, p *Profile, e Evidence) error {
	if t.kind == Times {
		f.TimeForm = t.form
	}
	var problem string
	switch isNumeric := t.affinity != Text && t.affinity != Empty; {
	case t.affinity == Text && f.Kind != Empty && f.Kind <= Mixed:
		problem = "the new rows are said to hold numbers"
	case isNumeric && f.Kind >= Times && p.mostNumbers() > 0 && e.Kind != Times:
		problem = "it would turn codes such as 007 into numbers; if they are numbers, say so with --type"
	case (t.affinity == Integer || t.affinity == Real) && f.Kind >= Mixed:
		problem = "some of the new values are not numbers; name them with --missing if they stand for no value"
	case t.affinity == Real && p.counts[huge] > 0 && e.Kind != Real:
		problem = "it would round the new integers; if it may, say so with --type"
	default:
		return nil
	}
	return fmt.Errorf("column %q of the table is %s, and %s; or load all the files together with --replace",
		e.Name, t.declared, problem)
}
