package cli

import (
	"context"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"example.com/nearish/loader"
)

func importCommand(within host) *cobra.Command {
	var options loader.Common
	cmd := &cobra.Command{
		Use:   "import DB FILE… --table T",
		Short: "Copy the rows of files into a typed table",
		Long: `Copy the rows of files into a typed table, all or nothing, for building objects in SQL.

It reads the same files as load. Missing values become NULL, true and false 1 and 0, and
times what datetime() writes, in UTC if they had a zone. Codes such as 007 stay as they are.`,
		Example: "  nearish import air.db AirQualityUCI.csv --table air --missing -200",
		Args:    databaseAndFiles,
	}
	run := func(ctx context.Context, conn *sqlx.Conn, files []string) (*loader.Report, error) {
		return loader.Import(ctx, conn, files, options)
	}
	writeTable(cmd, within, &options, run)
	return cmd
}
