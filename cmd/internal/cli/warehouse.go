package cli

import (
	"github.com/spf13/cobra"

	"example.com/nearish/queries/warehouse"
)

func warehouseCommand() *cobra.Command {
	var query warehouse.Query
	cmd := &cobra.Command{
		Use:   "warehouse --engine spark|duckdb --from TABLE --id COLS --coords COLS --out FOLDER",
		Short: "Print the SQL with which Spark or DuckDB summarises samples",
		Example: `  nearish warehouse --engine duckdb --from "'fixes.csv'" --coords x,y --out cells | duckdb
  nearish load big.db cells --table tags --id id --moments`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			sql, err := query.SQL()
			cmd.Print(sql)
			return err
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&query.Engine, "engine", "spark", "spark or duckdb")
	flags.StringVar(&query.From, "from", "samples", "the table of samples, as `SQL`")
	flags.StringSliceVar(&query.ID, "id", []string{"id"}, "the `columns` that say which object a row belongs to")
	flags.StringSliceVar(&query.Coords, "coords", []string{"x", "y"}, "the `columns` of the coordinates")
	flags.StringVar(&query.Weight, "weight", "", "the `column` of each row's weight")
	flags.StringVar(&query.Out, "out", "",
		"the `folder` to write Parquet to, whose contents Spark replaces (default: just the SELECT)")
	return cmd
}
