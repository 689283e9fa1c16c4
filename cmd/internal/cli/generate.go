package cli

import (
	"github.com/spf13/cobra"

	"example.com/nearish/cmd/internal/generate"
)

func generateCommand() *cobra.Command {
	var objects, samples, dims int
	var seed uint64
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Write seeded sample data as CSV",
		RunE: func(cmd *cobra.Command, _ []string) error {
			rng := generate.NewRand(seed)
			return generate.Fleet(rng, objects, dims).WriteCSV(cmd.OutOrStdout(), rng, samples)
		},
	}
	cmd.Flags().IntVar(&objects, "objects", 1000, "number of objects")
	cmd.Flags().IntVar(&samples, "samples", 200, "samples of each object")
	cmd.Flags().IntVar(&dims, "dims", 2, "dimensions")
	cmd.Flags().Uint64Var(&seed, "seed", 1, "seed")
	return cmd
}
