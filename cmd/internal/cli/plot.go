package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"example.com/nearish/cmd/internal/dbfile"
	"example.com/nearish/cmd/internal/figure"
	"example.com/nearish/cmd/internal/output"
	"example.com/nearish/cmd/internal/shell"
	"example.com/nearish/core/distance"
)

type plotOptions struct {
	out, color, label, unit string
	methods, axes           []string
	share                   float64
	squared, earth          bool
	globe                   *figure.Globe // of the tables that the query names
}

func plotCommand(within host) *cobra.Command {
	var o plotOptions
	cmd := &cobra.Command{
		Use:   "plot DB SQL",
		Short: "Draw the distance between two objects, or a map of many",
		Long: `Draw what a query gives, in the terminal or as a picture.

One row with two objects gives the density and the CDF of their distance. Rows with
one object each give a map of their centres and outlines, on the first two axes. The map
also shows every geometry in the rows: WKT, GeoJSON, WKB or a GeoPackage's.`,
		Example: `  nearish plot w.db "SELECT a.obj, b.obj FROM days a, days b ` +
			`WHERE a.id = 'JFK/7/4' AND b.id = 'LGA/7/4'"
  nearish plot w.db "SELECT obj, month FROM days" --color month --out days.png
  nearish plot b.db "SELECT obj, id FROM birds UNION ALL SELECT geometry, name FROM sites" --label id`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !(0 < o.share && o.share <= 1) {
				return fmt.Errorf("--outline is %v; want a share above 0 and at most 1, such as 0.95", o.share)
			}
			ctx := cmd.Context()
			return within.withConn(ctx, args[0], openOptions{mustExist: true}, func(conn *sqlx.Conn) error {
				if o.out != "" {
					if err := dbfile.CheckOverwrite(ctx, conn, o.out); err != nil {
						return err
					}
				}
				rows := &plotRows{colorBy: o.color, labelBy: o.label, seen: map[regionKey]bool{}}
				if err := within.stream(ctx, conn, args[1], rows); err != nil {
					return err
				}
				o.consultCatalogue(ctx, conn, args[1], rows)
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
	cmd.Flags().StringVar(&o.label, "label", "", "the `column` to write beside each object or region")
	cmd.Flags().Float64Var(&o.share, "outline", figure.OneSigma, "the `share` of an object that its outline holds")
	cmd.Flags().Lookup("outline").DefValue = "0.39, as a 1σ ellipse does"
	cmd.Flags().BoolVar(&o.earth, "earth", false, "take a map of geometries alone as longitude and latitude")
	cmd.Flags().StringVar(&o.unit, "unit", "", "the unit of the coordinates, for the axes")
	cmd.Flags().StringSliceVar(&o.axes, "axes", nil, "the `names` of a map's axes, in place of the catalogue's")
	return cmd
}

// draw returns the drawing as text, or saves it.
func (o *plotOptions) draw(ctx context.Context, rows *plotRows, colour bool) (text string, err error) {
	if rows.pair == nil {
		return o.drawMap(ctx, rows)
	}
	unit := output.Safe(cmp.Or(o.unit, unknownUnit))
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

const unknownUnit = "data units"

func (o *plotOptions) drawMap(ctx context.Context, rows *plotRows) (text string, err error) {
	m := &figure.Map{
		XLabel: o.axisLabel(0), YLabel: o.axisLabel(1), Legend: output.Safe(o.color),
		Groups: rows.group(), Share: o.share, Globe: o.globe,
	}
	if o.earth || rows.inDegrees {
		m.Globe = figure.Earth
	}
	if err := m.Place(ctx, rows.objects, rows.regions); err != nil {
		return "", err
	}
	if o.out != "" {
		return "", m.Save(o.out)
	}
	return m.Text(), nil
}

func (o *plotOptions) axisLabel(axis int) string {
	name, unit := fmt.Sprint("axis ", axis+1), cmp.Or(o.unit, unknownUnit)
	if axis < len(o.axes) {
		name, unit = o.axes[axis], o.unit
	}
	if unit != "" {
		name += " (" + unit + ")"
	}
	return output.Safe(name)
}
