package sqlvalue

import (
	"fmt"
	"strings"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// A Collation says which texts are equal, and orders the others.
type Collation uint8

// The collations that SQLite has built in.
const (
	Binary Collation = iota
	NoCase
	RTrim
)

// ParseCollation returns Binary, and an error, for one that a program has added.
func ParseCollation(name string) (Collation, error) {
	switch name {
	case glue.Binary:
		return Binary, nil
	case glue.NoCase:
		return NoCase, nil
	case glue.RTrim:
		return RTrim, nil
	}
	return Binary, fmt.Errorf("its collation is %s; want BINARY, NOCASE or RTRIM", name)
}

// Fold returns a datum that compares byte by byte as d does under the collation.
func (c Collation) Fold(d *Datum) Datum {
	folded := *d
	switch {
	case d.class != glue.Text:
	case c == RTrim:
		folded.bytes = strings.TrimRight(d.bytes, " ")
	case c == NoCase:
		folded.bytes = lowerASCII(d.bytes)
	}
	return folded
}

func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

// Compare orders two values as ORDER BY does.
func (c Collation) Compare(a, b *Datum) int {
	if c == Binary {
		return a.Compare(b)
	}
	x, y := c.Fold(a), c.Fold(b)
	return x.Compare(&y)
}

// An Equality is what = does between two columns: sqlite.org/datatype3.html#comparisons.
type Equality struct {
	asNumbers, asText bool
	collation         Collation
}

// EqualityOf returns that of left = right.
func EqualityOf(left, right glue.ColumnType) (Equality, error) {
	l, r := left.Affinity, right.Affinity
	collation, err := ParseCollation(left.Collation)
	return Equality{
		asNumbers: l.IsNumeric() || r.IsNumeric(),
		asText:    l.IsText() && r.IsNone() || l.IsNone() && r.IsText(),
		collation: collation,
	}, err
}

// Key is the same for two values that are not NULL exactly when they are equal.
func (e Equality) Key(v glue.Value) string {
	if e.asNumbers {
		v = v.Numeric()
	}
	d := Copy(v)
	if e.asText && IsNumber(v) {
		d = Datum{class: glue.Text, bytes: string(v.Bytes())}
	}
	d = e.collation.Fold(&d)
	return d.Key()
}
