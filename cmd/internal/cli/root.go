// Package cli is the nearish command line, with a file for each subcommand.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/nearish/cmd/internal/output"
	"example.com/nearish/loader"
)

// Run runs a command line and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends what is waiting for input
	err := execute(ctx, host{}, args, stdin, stdout, stderr)
	switch {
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

func execute(ctx context.Context, within host, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	root := shellCommand()
	root.AddCommand(loadCommand(within), importCommand(within), plotCommand(within), checkCommand(),
		generateCommand(), reproduceCommand(), cookbookCommand(), warehouseCommand())
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Version = version()
	root.InitDefaultVersionFlag()
	root.InitDefaultHelpFlag()
	root.SetIn(stdin)
	out := &output.Watched{To: stdout}
	root.SetOut(out)
	root.SetErr(stderr)
	if err := checkCommandName(root, args); err != nil {
		return err
	}
	root.SetArgs(respell(root, args))
	err := root.ExecuteContext(ctx)
	return cmp.Or(err, out.Err)
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// checkCommandName keeps a misspelt subcommand from being made a database.
func checkCommandName(root *cobra.Command, args []string) error {
	if len(args) == 0 || strings.ContainsAny(args[0], `./\:- `) {
		return nil
	}
	names := []string{"help", "completion", cobra.ShellCompRequestCmd, cobra.ShellCompNoDescRequestCmd}
	for _, command := range root.Commands() {
		names = append(names, command.Name())
	}
	if _, err := os.Stat(args[0]); err == nil || slices.Contains(names, args[0]) {
		return nil
	}
	if near := loader.Suggest(names, args[0]); near != "" && len(args) != 2 {
		return fmt.Errorf("unknown command %q (did you mean %s?); for a database of that name, write ./%[1]s",
			args[0], near)
	}
	return nil
}

// respell takes sqlite3's spellings, such as -csv, and keeps SQL that starts with
// a comment from being read as a flag.
func respell(root *cobra.Command, args []string) []string {
	args = append([]string{}, args...)
	for i, arg := range args {
		if name, ok := strings.CutPrefix(arg, "-"); ok && len(name) > 1 && root.Flags().Lookup(name) != nil {
			args[i] = "-" + arg
		} else if startsWithComment(arg) {
			args[i] = " " + arg
		}
	}
	return args
}

func startsWithComment(arg string) bool {
	flag, _, _ := strings.Cut(arg, "=")
	return strings.HasPrefix(arg, "-- ") || strings.HasPrefix(arg, "--") && strings.Contains(flag, "\n")
}
