// Package warehouse writes the SQL with which Spark or DuckDB summarises samples
// that are too many for one machine. cells.sql is its output for two dimensions.
package warehouse

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"
	"text/template"

	"example.com/nearish/core/object"
)

//go:embed cells.sql.tmpl
var source string

// A Query says which table to summarise, and where to.
type Query struct {
	Engine     string // spark or duckdb
	From       string // SQL, as it follows FROM in that engine
	ID, Coords []string
	Weight     string // a column, or "" for none
	Out        string // the folder for the Parquet files, or "" for just the SELECT
}

type column struct {
	N      int
	Source string
}

// A fineness says how an object is divided.
type fineness struct {
	step  float64 // the width of a square of the grid, in typical distances
	cells int     // no cell has much more than one part in this many of the weight
}

// finenesses are by dimensions. Beyond those a grid would have as many squares as samples,
// so cells are orthants of the first axes.
var finenesses = map[int]fineness{1: {0.4, 128}, 2: {1, 128}, 3: {1.5, 96}}

// A cut divides along axis N what the columns Within have in common.
type cut struct {
	N, Previous int
	Within      string
}

const mostGridAxes = 6

// SQL returns the statement.
func (q Query) SQL() (string, error) {
	if q.Engine != "spark" && q.Engine != "duckdb" {
		return "", fmt.Errorf("--engine is %q; want spark or duckdb", q.Engine)
	}
	if len(q.ID) == 0 || len(q.Coords) == 0 || len(q.Coords) > object.MaxDims {
		return "", fmt.Errorf("want --id, and 1 to %d --coords", object.MaxDims)
	}
	prefix, err := q.prefix()
	if err != nil {
		return "", err
	}
	ids, axes := q.columns(q.ID), q.columns(q.Coords)
	grid := axes[:min(len(axes), mostGridAxes)]
	fine := finenesses[len(axes)]
	square := numbered("id", ids) + ", shell, " + numbered("g", grid)
	cell := square
	var cuts []cut
	if fine.cells > 0 {
		for _, axis := range axes {
			cuts = append(cuts, cut{axis.N, axis.N - 1, cell})
			cell += fmt.Sprint(", h_", axis.N)
		}
	}
	data := map[string]any{
		"From":   q.From,
		"IDs":    ids,
		"Axes":   axes,
		"Grid":   grid,
		"Step":   fine.step,
		"Cells":  fine.cells,
		"Cuts":   cuts,
		"Square": square,
		"Weight": "1",
		"ID":     numbered("id", ids),
		"Cell":   cell,
		"Prefix": prefix,
		"Before": "",
		"After":  "",
	}
	if q.Weight != "" {
		data["Weight"] = q.quote(q.Weight)
	}
	switch {
	case q.Out == "":
	case q.Engine == "spark":
		folder := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(q.Out)
		data["Before"] = "INSERT OVERWRITE DIRECTORY '" + folder + "' USING parquet\n"
	default:
		folder := strings.ReplaceAll(q.Out, "'", "''")
		data["Before"] = "COPY (\n"
		data["After"] = "\n) TO '" + folder + "' (FORMAT parquet, PER_THREAD_OUTPUT)"
	}
	var text strings.Builder
	err = template.Must(template.New("cells").Parse(source)).Execute(&text, data)
	return text.String(), err
}

var (
	// load --moments matches a name without its letter case, its spacing and a unit in brackets.
	ignored     = regexp.MustCompile(`[\s\pZ_.-]|[(\[].*`)
	momentNames = regexp.MustCompile(`(?i)^(cell)?(n|weight|kurt|(mean|cov|skew|low|high)\d+)$`)
)

// prefix returns what starts the names of a cell's moments: "cell_" if an id could be taken for one.
func (q Query) prefix() (string, error) {
	var plain, prefixed string
	for _, id := range q.ID {
		match := momentNames.FindStringSubmatch(ignored.ReplaceAllString(id, ""))
		switch {
		case match == nil:
		case match[1] == "":
			plain = id
		default:
			prefixed = id
		}
	}
	switch {
	case plain == "":
		return "", nil
	case prefixed == "":
		return "cell_", nil
	}
	return "", fmt.Errorf("--id has both %q and %q, which leaves the moments no names; rename one in --from",
		plain, prefixed)
}

func (q Query) columns(names []string) (columns []column) {
	for i, name := range names {
		columns = append(columns, column{i + 1, q.quote(name)})
	}
	return columns
}

// quote leaves alone what is plainly a name, so that the SQL suits both engines.
func (q Query) quote(name string) string {
	if name == "id" || len(name) == 1 && 'a' <= name[0] && name[0] <= 'z' {
		return name
	}
	mark := map[string]string{"spark": "`", "duckdb": `"`}[q.Engine]
	return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
}

func numbered(prefix string, columns []column) string {
	var names []string
	for _, c := range columns {
		names = append(names, fmt.Sprint(prefix, "_", c.N))
	}
	return strings.Join(names, ", ")
}
