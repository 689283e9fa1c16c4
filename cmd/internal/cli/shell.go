package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"example.com/nearish/cmd/internal/output"
	"example.com/nearish/cmd/internal/shell"
)

// shellFlags are those of the commands that run SQL.
type shellFlags struct {
	options output.Options
	params  []string
}

func (f *shellFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	f.options.Format = "box"
	for _, format := range output.Formats() {
		flags.BoolFunc(format, "print results as "+format, func(string) error {
			f.options.Format = format
			return nil
		})
	}
	flags.BoolVar(&f.options.NoHeader, "noheader", false, "leave out the column names")
	flags.BoolFunc("header", "print the column names (the default)", func(string) error {
		f.options.NoHeader = false
		return nil
	})
	flags.BoolVar(&f.options.Verbatim, "verbatim", false,
		"in CSV, put no ' before text that a spreadsheet would run as a formula")
	flags.StringArrayVar(&f.params, "param", nil, "give :name a value, as `NAME=VALUE`; may be repeated")
}

// run opens a database and a shell on it, for the length of use.
func (f *shellFlags) run(cmd *cobra.Command, database string, open openOptions, use func(*shell.Shell) error) error {
	return withConn(cmd.Context(), database, open, func(conn *sqlx.Conn) error {
		s := &shell.Shell{Conn: conn, Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(), Output: f.options}
		s.ReadOnly = open.readOnly
		s.Subcommand = func(ctx context.Context, to io.Writer, args []string) error {
			args = slices.Insert(args, 1, ":memory:") // fills the place of DB, and is not opened
			return execute(ctx, host{s}, args, strings.NewReader(""), to, s.Stderr)
		}
		for _, param := range f.params {
			name, value, ok := strings.Cut(param, "=")
			if !ok {
				return fmt.Errorf("--param is %q; want NAME=VALUE", param)
			}
			s.SetParam(name, value)
		}
		return errors.Join(use(s), s.Close())
	})
}

func shellCommand() *cobra.Command {
	var flags shellFlags
	var open openOptions
	var file string
	cmd := &cobra.Command{
		Use:   "nearish [DB] [SQL…]",
		Short: "SQL for data with error bars",
		Long: `SQL for data with error bars.

Without a command, nearish is a shell on the database DB, or on one in memory. It runs
the SQL that is given, or that of -f or of standard input, or else asks for some.`,
		Example: `  nearish generate > fixes.csv
  nearish load demo.db fixes.csv --table tags --id id --coords x,y
  nearish demo.db "SELECT * FROM dist_pairs('tags', 5, 0.9) LIMIT 5"`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || isSQL(args[0]) {
				args = slices.Insert(args, 0, ":memory:")
			}
			return flags.run(cmd, args[0], open, func(s *shell.Shell) error {
				return runInput(cmd, s, file, args[1:])
			})
		},
	}
	cmd.Flags().StringVarP(&file, "file", "f", "", "run the SQL in this `file`")
	cmd.Flags().BoolVar(&open.readOnly, "readonly", false, "open the database, and any that is attached, read-only")
	flags.add(cmd)
	for _, usual := range []string{"bail", "batch"} { // sqlite3's, for what scripts do here anyway
		cmd.Flags().Bool(usual, false, "")
		cmd.Flags().Lookup(usual).Hidden = true
	}
	return cmd
}

// isSQL reports whether the argument in the place of a database is a query.
func isSQL(arg string) bool {
	_, err := os.Stat(arg)
	words := strings.Fields(arg)
	return err != nil && len(words) > 1 && shell.StartsQuery(words[0])
}

func runInput(cmd *cobra.Command, s *shell.Shell, file string, statements []string) (err error) {
	ctx, done := cmd.Context(), false
	switch {
	case file != "" && file != "-":
		script, err := os.Open(file)
		if err != nil {
			return err
		}
		defer script.Close()
		done, err = s.RunScript(ctx, file, script)
		if err != nil {
			return err
		}
	case file == "" && len(statements) > 0:
	case shell.IsTerminal(cmd.InOrStdin()) && shell.IsTerminal(cmd.OutOrStdout()):
		return s.Interact(ctx)
	default:
		done, err = s.RunScript(ctx, "", cmd.InOrStdin())
	}
	for i := 0; i < len(statements) && !done && err == nil; i++ {
		done, err = s.RunScript(ctx, "", strings.NewReader(statements[i]))
	}
	return err
}
