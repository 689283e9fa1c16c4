package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"example.com/nearish/cmd/internal/experiment"
	"example.com/nearish/core/object"
	"example.com/nearish/loader"
	"example.com/nearish/schema"
)

func checkCommand() *cobra.Command {
	var options loader.Options
	var pairs int
	cmd := &cobra.Command{
		Use:   "check {FILE… --id COLS --coords COLS | DB --table T}",
		Short: "Measure each method's error and speed on your own samples",
		Long: `Measure each method's error against the exact answer, and its speed, on your own samples.
Each object is tried against its nearest neighbour, and against points near its own samples.

Give files and the flags that would load them, or a database and a table whose
objects keep their samples.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			database, files := ":memory:", args
			switch {
			case pairs < 1:
				return errors.New("--pairs must be 1 or more")
			case len(options.Coords) > 0 || options.Object != "":
				options.Table = "samples"
				options.KeepSamples = true
				options.Stdin = cmd.InOrStdin()
			case len(args) == 1 && options.Table != "":
				database, files = args[0], nil
			default:
				return errors.New("give files with --id and --coords, or one database with --table")
			}
			return withConn(cmd.Context(), database, openOptions{mustExist: true}, func(conn *sqlx.Conn) error {
				if files != nil {
					options.RejoinNames(cmd.Context(), files)
					if _, err := loader.Load(cmd.Context(), conn, files, options); err != nil {
						return err
					}
				}
				objects, err := tableObjects(cmd.Context(), conn, options.Table)
				if err != nil {
					return err
				}
				tables, err := experiment.Check(cmd.Context(), objects, pairs)
				if err != nil {
					return withHint(err)
				}
				for _, table := range tables {
					if err := printTable(cmd.OutOrStdout(), table); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
	addObjectFlags(cmd, &options)
	addReadingFlags(cmd, &options.Common)
	cmd.Flags().StringVar(&options.Table, "table", "", "the `name` of the table to check")
	cmd.Flags().IntVar(&pairs, "pairs", 300, "how many objects to test")
	return cmd
}

func tableObjects(ctx context.Context, conn *sqlx.Conn, table string) (objects []object.Object, err error) {
	query := fmt.Sprintf("SELECT obj FROM %s WHERE obj IS NOT NULL", schema.Quote(table))
	err = conn.SelectContext(ctx, &objects, query)
	return objects, err
}
