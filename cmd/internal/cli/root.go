// Package cli is the nearish command line, with a file for each subcommand.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"example.com/nearish/cmd/internal/output"
	"example.com/nearish/cmd/internal/shell"
)

// Run runs a command line and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := shellCommand()
	root.AddCommand(loadCommand(), importCommand(), generateCommand(), checkCommand(), reproduceCommand())
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "nearish: interrupted")
		return 130
	default:
		fmt.Fprintln(stderr, "nearish:", output.SafeLines(err.Error()))
		return 1
	}
}

func shellCommand() *cobra.Command {
	var file string
	var csv bool
	cmd := &cobra.Command{
		Use:  "nearish [DB] [SQL]",
		Args: cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withConn(cmd.Context(), args[0], openOptions{}, func(conn *sqlx.Conn) error {
				s := &shell.Shell{Conn: conn, Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(), Output: output.Options{Format: "box"}}
				if csv {
					s.Output.Format = "csv"
				}
				if len(args) > 1 {
					return s.RunScript(cmd.Context(), "", strings.NewReader(args[1]))
				}
				if file == "" {
					return s.RunScript(cmd.Context(), "", cmd.InOrStdin())
				}
				script, err := os.Open(file)
				if err != nil {
					return err
				}
				defer script.Close()
				return s.RunScript(cmd.Context(), file, script)
			})
		},
	}
	cmd.Flags().StringVarP(&file, "file", "f", "", "run the SQL in this file")
	cmd.Flags().BoolVar(&csv, "csv", false, "print CSV")
	return cmd
}
