package cli

import "github.com/spf13/cobra"

func warehouseCommand() *cobra.Command { return &cobra.Command{Use: "warehouse"} }
