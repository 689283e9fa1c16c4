package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"example.com/nearish/cmd/internal/shell"
)

func cookbookCommand() *cobra.Command {
	var flags shellFlags
	var show bool
	cmd := &cobra.Command{
		Use:   "cookbook [NAME]",
		Short: "List the recipes of SQL, or run one on its own small data",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, ":memory:", openOptions{}, func(s *shell.Shell) error {
				return s.Cookbook(cmd.Context(), strings.Join(args, ""), show)
			})
		},
	}
	cmd.Flags().BoolVar(&show, "show", false, "print the recipe's SQL instead of running it")
	flags.add(cmd)
	return cmd
}
