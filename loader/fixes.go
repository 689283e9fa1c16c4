package loader

import (
	"context"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"

	"example.com/nearish/loader/internal/tabular"
	"example.com/nearish/loader/internal/value"
	"example.com/nearish/schema"
)

// With Options.Time each row is a fix. Until it is written, its time is the last part of its id.

const (
	timeName = "time"
	// fixesMark follows the column of the times among the catalogue's id columns.
	fixesMark = "=fix"
)

func holdsFixes(entry schema.Table) bool {
	id := entry.IDColumns
	return len(id) > 0 && strings.HasSuffix(id[len(id)-1], fixesMark)
}

// appendFixTime appends a cell as a plain number, or as SQLite writes times. It adds its zone to zones.
func appendFixTime(text []byte, field *tabular.Field, cell value.Cell, zones *value.Profile) ([]byte, value.Status) {
	x, status := field.Number(cell)
	if status == value.OK && field.Kind != value.Times && !math.IsInf(x, 0) {
		// A float64 would round a count of nanoseconds.
		if n, err := strconv.ParseInt(string(cell.Text()), 10, 64); err == nil && field.Factor == nil {
			return strconv.AppendInt(text, n, 10), value.OK
		}
		return strconv.AppendFloat(text, x, 'f', -1, 64), value.OK
	}
	t, status := field.Time(cell)
	if status != value.OK {
		return text, status
	}
	if !field.StatedAsTimes() {
		zones.AddZone(&t)
	}
	return value.TimeForm{}.Append(text, &t), value.OK
}

// splitFix returns the track and the time in a fix's id. The track is made of some columns.
func splitFix(id string, columns int) (track, time string) {
	last := strings.LastIndexByte(id, '/')
	track, time = id[:last], id[last+1:]
	if columns == 1 {
		track = splitID(track)[0] // an id of one part has no escapes
	}
	return track, time
}

func tracks(ids iter.Seq[string], columns int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for id := range ids {
			if track, _ := splitFix(id, columns); !yield(track) {
				return
			}
		}
	}
}

// timeKind tells apart what appendFixTime writes.
func timeKind(text string) value.Kind {
	switch {
	case strings.ContainsAny(text[1:], "-:"):
		return value.Times
	case idKind(text) == value.Integer:
		return value.Integer
	}
	return value.Real
}

func timeValue(text string) any {
	kind := timeKind(text)
	if kind != value.Real {
		return idValue(text, kind)
	}
	x, _ := strconv.ParseFloat(text, 64)
	return x
}

// timeColumn returns the column for the times of some fixes, which came from the column source.
func timeColumn(source string, ids iter.Seq[string]) (column, error) {
	c := column{name: timeName}
	var first string
	for id := range ids {
		time := id[strings.LastIndexByte(id, '/')+1:]
		kind := timeKind(time)
		if first == "" {
			first = time
		} else if (kind == value.Times) != (c.kind == value.Times) {
			return c, fmt.Errorf("--time: column %q mixes numbers and dates, as in %s and %s", source, first, time)
		}
		c.kind = max(c.kind, kind)
	}
	return c, nil
}

// checkTimesMatch keeps numbers and dates from being appended to each other.
func checkTimesMatch(ctx context.Context, target store, time column) error {
	declared, err := target.declaredType(ctx, timeName)
	if err != nil {
		return err
	}
	hasNumbers := declared == "INTEGER" || declared == "REAL"
	if hasNumbers && time.kind == value.Times {
		return fmt.Errorf("the times of table %q are numbers and the new ones are dates", target.options.Table)
	}
	if declared == "TEXT" && (time.kind == value.Integer || time.kind == value.Real) {
		return fmt.Errorf("the times of table %q are dates and the new ones are numbers", target.options.Table)
	}
	return nil
}
