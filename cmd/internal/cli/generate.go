package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/nearish/cmd/internal/generate"
	"example.com/nearish/core/object"
)

func generateCommand() *cobra.Command {
	var objects, samples, dims int
	var seed uint64
	var auslan string
	var timed bool
	cmd := &cobra.Command{
		Use:   "generate [fleet | sd1 | sd2 | rd]",
		Short: "Write seeded sample data as CSV",
		Long: `Write seeded sample data as CSV, with a column id and a column for each axis.

  fleet   position tags with two-lobed clouds and stray fixes (the default)
  sd1     the paper's rectangles with random grids, in 2 dimensions
  sd2     the paper's mixtures of four Gaussians
  rd      the paper's glove readings, in 4 dimensions; needs --auslan`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			const mostParameters = 1e9
			parameters := float64(objects) * float64(dims*dims+16)
			if objects < 1 || samples < 1 || dims < 1 || dims > object.MaxDims || parameters > mostParameters {
				return fmt.Errorf("want --samples of 1 or more, --dims from 1 to %d, "+
					"and --objects from 1 to %g / (dims² + 16)", object.MaxDims, mostParameters)
			}
			rng := generate.NewRand(seed)
			var set generate.Set
			switch name := strings.ToLower(cmp.Or(strings.Join(args, ""), "fleet")); name {
			case "fleet":
				set = generate.Fleet(rng, objects, dims)
			case "sd1":
				set = generate.SD1(rng, objects)
			case "sd2":
				set = generate.SD2(rng, objects, dims)
			case "rd":
				if auslan == "" {
					return errors.New("rd needs --auslan, the folder of the Auslan .sign files")
				}
				recordings, err := generate.ReadAuslan(auslan)
				if err != nil {
					return err
				}
				set, err = generate.RD(rng, recordings, objects)
				if err != nil {
					return err
				}
			default:
				return fmt.Errorf("unknown data set %q; want fleet, sd1, sd2 or rd", name)
			}
			if cmd.Flags().Changed("dims") && dims != len(set.Axes) {
				return fmt.Errorf("--dims is %d, but this data set has %d dimensions", dims, len(set.Axes))
			}
			return set.WriteCSV(cmd.Context(), cmd.OutOrStdout(), rng, samples, timed)
		},
	}
	cmd.Flags().IntVar(&objects, "objects", 1000, "number of objects")
	cmd.Flags().IntVar(&samples, "samples", 200, "samples of each object")
	cmd.Flags().IntVar(&dims, "dims", 2, "dimensions of fleet or sd2")
	cmd.Flags().BoolVar(&timed, "times", false, "add a column second, which counts each object's samples from 0")
	cmd.Flags().Uint64Var(&seed, "seed", 1, "the same seed gives the same data")
	cmd.Flags().StringVar(&auslan, "auslan", "", "the `folder` of the Auslan .sign files")
	return cmd
}
