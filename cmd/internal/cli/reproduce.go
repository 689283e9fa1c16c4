package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/nearish/cmd/internal/dbfile"
	"example.com/nearish/cmd/internal/experiment"
	"example.com/nearish/cmd/internal/figure"
	"example.com/nearish/cmd/internal/generate"
	"example.com/nearish/cmd/internal/output"
)

func reproduceCommand() *cobra.Command {
	var seed uint64
	var auslan, folder string
	var quick bool
	cmd := &cobra.Command{
		Use:   "reproduce",
		Short: "Run the paper's experiments, and print our figures beside its own",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			settings := experiment.Settings{Seed: seed, Effort: 1}
			if quick {
				settings.Effort = 0.05
			}
			if auslan == "" {
				cmd.PrintErrln("Leaving out the real data (RD): name its folder with --auslan.")
			} else {
				settings.Recordings, err = generate.ReadAuslan(auslan)
				if err != nil {
					return err
				}
			}
			if err := os.MkdirAll(folder, 0o777); err != nil {
				return err
			}
			return experiment.Reproduce(cmd.Context(), settings, func(section experiment.Section) error {
				for _, table := range section.Tables {
					if err := printTable(cmd.OutOrStdout(), table); err != nil {
						return err
					}
				}
				if len(section.Charts) == 0 {
					return nil
				}
				path := filepath.Join(folder, section.Name+".png")
				if err := dbfile.CheckOverwrite(cmd.Context(), nil, path); err != nil {
					return err
				}
				cmd.Printf("Figure: %s\n\n", path)
				return figure.SaveCharts(path, section.Charts...)
			})
		},
	}
	cmd.Flags().Uint64Var(&seed, "seed", 1, "the same seed gives the same figures, but for the times")
	cmd.Flags().StringVar(&auslan, "auslan", "", "the `folder` of the Auslan .sign files, for the data set RD")
	cmd.Flags().StringVar(&folder, "out", "figures", "the `folder` to draw the figures in")
	cmd.Flags().BoolVar(&quick, "quick", false, "repeat each experiment less, for rougher figures sooner")
	return cmd
}

func printTable(to io.Writer, table experiment.Table) error {
	fmt.Fprintln(to, table.Title)
	defer fmt.Fprintln(to)
	return output.Table(to, output.Options{Format: "box"}, table.Columns, table.Rows)
}
