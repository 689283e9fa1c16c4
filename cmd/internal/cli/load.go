package cli

import (
	"fmt"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"example.com/nearish/loader"
)

func loadCommand() *cobra.Command {
	var options loader.Options
	cmd := &cobra.Command{
		Use:   "load DB FILE… --table T --id COLS --coords COLS",
		Short: "Turn files of samples into a table of objects",
		Args:  cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withConn(cmd.Context(), args[0], openOptions{}, func(conn *sqlx.Conn) error {
				report, err := loader.Load(cmd.Context(), conn, args[1:], options)
				if err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "%d rows read, %d skipped, %d objects\n", report.RowsRead, report.RowsSkipped, report.Objects)
				}
				return err
			})
		},
	}
	addLoadFlags(cmd, &options)
	return cmd
}

func addLoadFlags(cmd *cobra.Command, options *loader.Options) {
	flags := cmd.Flags()
	flags.StringVar(&options.Table, "table", "", "the table to make")
	flags.StringSliceVar(&options.ID, "id", nil, "the columns that say which object a row belongs to")
	flags.StringSliceVar(&options.Coords, "coords", nil, "the columns of the coordinates")
	flags.StringVar(&options.Weight, "weight", "", "the column of each sample's weight")
	flags.BoolVar(&options.KeepSamples, "keep-samples", false, "keep every sample, for exact answers")
}
