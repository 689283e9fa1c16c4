package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"example.com/nearish/cmd/internal/dbfile"
	"example.com/nearish/cmd/internal/figure"
	"example.com/nearish/cmd/internal/output"
	"example.com/nearish/cmd/internal/shell"
	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs"
)

type plotOptions struct {
	out, color, unit string
	methods, axes    []string
	squared          bool
}

func plotCommand(within host) *cobra.Command {
	var o plotOptions
	cmd := &cobra.Command{
		Use:   "plot DB SQL",
		Short: "Draw the distance between two objects, or a map of many",
		Long: `Draw what a query gives, in the terminal or as a picture.

One row with two objects gives the density and the CDF of their distance. Rows with
one object each give a map of the centres and their 1σ ellipses, on the first two axes.`,
		Example: `  nearish plot w.db "SELECT a.obj, b.obj FROM days a, days b ` +
			`WHERE a.id = 'JFK/7/4' AND b.id = 'LGA/7/4'"
  nearish plot w.db "SELECT obj, month FROM days" --color month --out days.png`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			return within.withConn(ctx, args[0], openOptions{mustExist: true}, func(conn *sqlx.Conn) error {
				if o.out != "" {
					if err := dbfile.CheckOverwrite(ctx, conn, o.out); err != nil {
						return err
					}
				}
				rows := &plotRows{colorBy: o.color}
				if err := within.stream(ctx, conn, args[1], rows); err != nil {
					return err
				}
				colour := shell.IsTerminal(cmd.OutOrStdout()) && os.Getenv("NO_COLOR") == ""
				text, err := o.draw(ctx, rows, colour)
				cmd.Print(text)
				return withHint(err)
			})
		},
	}
	cmd.Flags().StringVar(&o.out, "out", "", "draw in this .png or .svg `file`, not in the terminal")
	cmd.Flags().StringSliceVar(&o.methods, "methods", []string{"auto", "dagms", "dags"},
		"the `methods` to overlay for a pair")
	cmd.Flags().BoolVar(&o.squared, "squared", false, "show a pair's squared distance, as the paper does")
	cmd.Flags().StringVar(&o.color, "color", "", "the `column` to colour a map by")
	cmd.Flags().StringVar(&o.unit, "unit", "data units", "the unit of the coordinates, for the axes")
	cmd.Flags().StringSliceVar(&o.axes, "axes", []string{"axis 1", "axis 2"}, "the `names` of a map's axes")
	return cmd
}

// draw returns the drawing as text, or saves it.
func (o *plotOptions) draw(ctx context.Context, rows *plotRows, colour bool) (text string, err error) {
	unit := output.Safe(o.unit)
	if rows.pair == nil {
		groups, groupOf := figure.GroupBy(rows.labels)
		m, err := figure.NewMap(rows.objects, groups, groupOf, func(axis int) string {
			return fmt.Sprintf("%s (%s)", output.Safe(append(o.axes, "", "")[axis]), unit)
		})
		if err != nil {
			return "", err
		}
		m.Legend = output.Safe(o.color)
		if o.out != "" {
			return "", m.Save(o.out)
		}
		return m.Text(), nil
	}
	methods := make([]distance.Method, max(1, len(o.methods)))
	for i, name := range o.methods {
		methods[i], err = distance.ParseMethod(name)
		if err != nil {
			return "", fmt.Errorf("--methods has %q: %w", name, err)
		}
	}
	charts, err := figure.PairCharts(ctx, rows.pair[0], rows.pair[1], methods, o.squared, unit)
	if err != nil {
		return "", err
	}
	if o.out != "" {
		return "", figure.SaveCharts(o.out, charts...)
	}
	return charts[0].Text(colour) + "\n" + charts[1].Text(colour), nil
}

// plotRows gathers what there is to draw.
type plotRows struct {
	colorBy string
	colorAt int
	pair    []object.Object
	objects []object.Object
	labels  []figure.Label
}

func (p *plotRows) Header(columns []string) error {
	p.colorAt = slices.IndexFunc(columns, func(name string) bool { return strings.EqualFold(name, p.colorBy) })
	if p.colorBy != "" && p.colorAt < 0 {
		return fmt.Errorf("--color is %q, and the query's columns are %s", p.colorBy, strings.Join(columns, ", "))
	}
	return nil
}

func (p *plotRows) Row(cells []sqlfuncs.Cell) error {
	const mostObjects = 200_000
	var found []object.Object
	for _, cell := range cells {
		if cell.Type == sqlfuncs.Blob && object.IsEncoded(cell.Bytes) {
			o, err := object.Decode(cell.Bytes)
			if err != nil {
				return err
			}
			found = append(found, o)
		}
	}
	switch {
	case len(found) == 0:
	case p.pair != nil || len(found) > 2 || len(found) == 2 && p.objects != nil:
		return errors.New("want one row with two objects, or rows with one object each")
	case len(found) == 2:
		p.pair = found
	case len(p.objects) == mostObjects:
		return fmt.Errorf("a map shows at most %d objects; add a LIMIT", mostObjects)
	default:
		p.objects = append(p.objects, found[0])
		p.labels = append(p.labels, p.label(cells))
	}
	return nil
}

func (p *plotRows) label(cells []sqlfuncs.Cell) figure.Label {
	if p.colorBy == "" {
		return figure.Label{Text: "objects"}
	}
	cell := &cells[p.colorAt]
	label := figure.Label{Text: output.Readable(cell), IsNull: cell.Type == sqlfuncs.Null, IsNumber: true}
	switch cell.Type {
	case sqlfuncs.Integer:
		label.Number = float64(cell.Int)
	case sqlfuncs.Real:
		label.Number = cell.Real
	default:
		label.IsNumber = false
	}
	return label
}
