package tabular

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"example.com/nearish/loader/internal/value"
)

// profileRows is how many rows a column's format is first guessed from.
const profileRows = 4096

func profilesOf(b *Batch, rows int) []value.Profile {
	profiles := make([]value.Profile, len(b.Columns))
	for row := range min(rows, b.Len()) {
		for i, c := range b.Columns {
			profiles[i].Add(b.Cell(row, i), c.stated.Missing)
		}
	}
	return profiles
}

// profileStart profiles the file's first rows, unless all have been.
func (f *File) profileStart() (err error) {
	if f.profiled {
		return nil
	}
	f.profiled = true
	readErr := f.source.chunks(peek(), func(parse chunk) bool {
		var b *Batch
		b, err = parse()
		if err != nil {
			return false
		}
		for i, profile := range profilesOf(b, profileRows) {
			b.Columns[i].profile = profile
		}
		f.hasRows = b.Len() > 0
		return !f.hasRows
	})
	return errors.Join(readErr, err)
}

// survey profiles every row of every file.
func (r *Reader) survey() error {
	if r.surveyed {
		return nil
	}
	type profiled struct {
		batch    *Batch
		profiles []value.Profile
	}
	r.surveyed = true
	prepare := func(*File) (func(*Batch) (profiled, error), error) {
		return func(b *Batch) (profiled, error) { return profiled{b, profilesOf(b, b.Len())}, nil }, nil
	}
	totals := map[*Column]*value.Profile{}
	for p, err := range Each(r, Always, prepare) {
		if err != nil {
			return err
		}
		p.batch.File.hasRows = p.batch.File.hasRows || p.batch.Len() > 0
		for i, c := range p.batch.Columns {
			if totals[c] == nil {
				c.rank = len(totals)
				totals[c] = new(value.Profile)
			}
			totals[c].Merge(&p.profiles[i])
		}
	}
	r.adopt(totals)
	return nil
}

// adopt gives columns the profiles of all their cells.
func (r *Reader) adopt(totals map[*Column]*value.Profile) {
	r.everywhere = map[string]*value.Profile{}
	for _, f := range r.files {
		f.profiled = true
		for _, c := range f.allColumns() {
			if totals[c] != nil {
				c.profile = *totals[c]
			}
			if r.everywhere[Fold(c.Name)] == nil {
				r.everywhere[Fold(c.Name)] = new(value.Profile)
			}
			r.everywhere[Fold(c.Name)].Merge(&c.profile)
		}
	}
}

// A Field is a column of a file and how to read it. Its Column is nil for FileColumn.
type Field struct {
	Column *Column
	value.Format
}

// Position is where the field is in a batch, or -1 if it is not there.
func (f *Field) Position(b *Batch) int { return slices.Index(b.Columns, f.Column) }

// Numbers sets every stride-th of values to the field's number in each row of a batch, in which it has a
// position. It appends to others the rows that have none from low to high, for which Number says why.
func (f *Field) Numbers(b *Batch, position int, values []float64, stride int, low, high float64, others []int) []int {
	b.shortNumbers(position, f.Mark, values, stride)
	if f.Missing != nil || f.Factor != nil {
		for row := range b.Len() {
			x := &values[row*stride]
			if math.IsNaN(*x) || f.Missing.HasNumber(*x) {
				*x = math.NaN()
			} else {
				*x = f.Factor.Times(*x)
			}
		}
	}
	for row := range b.Len() {
		if x := values[row*stride]; low <= x && x <= high {
			continue
		}
		x, status := f.Number(b.Cell(row, position))
		values[row*stride] = x
		if status != value.OK || x < low || x > high {
			others = append(others, row)
		}
	}
	return others
}

// Fields finds some columns and decides their formats, from the file's first rows
// or, if those leave a doubt, from all the rows of all the files. It is for the
// prepare function of Each. A file without rows has nil fields.
func (f *File) Fields(names []string) ([]Field, error) {
	if err := f.profileStart(); err != nil || !f.hasRows {
		return nil, err
	}
	fields, err := f.fields(names)
	_, ambiguous := errors.AsType[*value.AmbiguousError](err)
	_, absent := errors.AsType[*NoColumnError](err)
	unsure := slices.ContainsFunc(fields, func(field Field) bool {
		return field.Unsure || field.MarkUnseen && f.mayHaveDecimalCommas()
	})
	if (ambiguous || unsure || absent && f.format.lateColumns) && !f.reader.surveyed {
		if f.reader.spoiled() {
			lacksOrder := func(field Field) bool { return field.Unsure && field.Kind == value.Times }
			if slices.ContainsFunc(fields, lacksOrder) {
				err = errors.New("its first dates do not show their order; say it with --date-order")
			}
			return fields, err
		}
		if err := f.reader.survey(); err != nil {
			return nil, err
		}
		return f.fields(names)
	}
	return fields, err
}

// mayHaveDecimalCommas reports whether the file's separator is one that goes with them.
func (f *File) mayHaveDecimalCommas() bool {
	d, ok := f.source.(*delimited)
	return ok && (d.separator == ';' || d.separator == '\t')
}

// spoiled reports whether a pipe has been read that cannot be read again.
func (r *Reader) spoiled() bool {
	return slices.ContainsFunc(r.files, func(f *File) bool { return f.stream != nil && f.stream.lost })
}

func (f *File) fields(names []string) (fields []Field, err error) {
	for _, name := range names {
		field, err := f.field(name)
		if err != nil {
			return nil, err
		}
		fields = append(fields, field)
	}
	return fields, nil
}

func (f *File) field(name string) (Field, error) {
	columns := f.allColumns()
	i, err := find(columns, name)
	switch {
	case err == nil:
		return f.decide(columns[i], nil)
	case name == FileColumn:
		return Field{Format: value.Format{Kind: value.Text}}, nil
	}
	return Field{}, err
}

func (f *File) decide(c *Column, target *value.Target) (Field, error) {
	evidence := value.Evidence{
		Name:        c.Name,
		Stated:      c.stated,
		Target:      target,
		Mark:        f.options.decimalMark(),
		Order:       f.options.DateOrder,
		FileMark:    f.mark(),
		FileMarkers: f.markers(),
		Elsewhere:   cmp.Or(f.reader.everywhere[Fold(c.Name)], &c.profile),
	}
	format, err := c.profile.Decide(evidence)
	if err != nil {
		return Field{}, err
	}
	if format.Mark == ',' && f.options.Decimal == "" {
		f.guess("numbers have decimal commas", "--decimal")
	}
	if format.Grouped && f.options.Decimal == "" {
		f.guess(fmt.Sprintf("the numbers in %q separate their thousands", c.Name), "--decimal")
	}
	if format.OrderGuessed && f.options.DateOrder == "" {
		order := value.OrderNames[format.Order]
		f.guess(fmt.Sprintf("the times in %q are in the order %s", c.Name, order), "--date-order")
	}
	if format.IsMarker(value.Cell{Bytes: []byte(format.Marker)}) {
		f.guess(fmt.Sprintf("%s is a missing value", format.Marker), "--type COLUMN=text")
	} else if format.Marker != "" && c.stated.Kind == value.Empty {
		f.guess(fmt.Sprintf("%s in %q is text, and not a missing value", format.Marker, c.Name), "--missing")
	}
	return Field{c, format}, nil
}

// mark is the decimal mark that all the file's columns agree on, or 0.
func (f *File) mark() (agreed byte) {
	for _, c := range f.columns {
		if mark := c.profile.Mark(); mark != 0 && agreed != 0 && mark != agreed {
			return 0
		} else if mark != 0 {
			agreed = mark
		}
	}
	return agreed
}

// markers are the spellings of missing that stand among the file's numbers.
func (f *File) markers() (markers []string) {
	for _, c := range f.columns {
		if marker := c.profile.Marker(); marker != "" && !slices.Contains(markers, marker) {
			markers = append(markers, marker)
		}
	}
	return markers
}

// FirstWithRows returns the first file that has any rows, or nil.
func (r *Reader) FirstWithRows() (*File, error) {
	for _, f := range r.files {
		err := f.sniff()
		if err == nil {
			err = f.profileStart()
		}
		if f.hasRows || err != nil {
			return f, f.fail(err)
		}
	}
	return nil, nil
}

// CheckRules returns an error if a column that --missing, --type or --factor names is
// in no file. It is for after the files have been read.
func (r *Reader) CheckRules() error {
	for _, rule := range slices.Concat(r.options.Missing, r.options.Types, r.options.Factors) {
		names, _ := splitRule(rule)
		for _, f := range r.files {
			names = f.Rejoin(names)
		}
		for _, name := range names {
			var err error
			found := slices.ContainsFunc(r.files, func(f *File) bool {
				_, err = find(f.allColumns(), name)
				return err == nil
			})
			if !found {
				return fmt.Errorf("in %q: %w", rule, err)
			}
		}
	}
	return nil
}

func (c *Column) checkName() error {
	if !utf8.ValidString(c.Name) {
		return fmt.Errorf("the column name %q %s", c.Name, notUTF8)
	}
	return nil
}
