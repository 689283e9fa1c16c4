package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/jmoiron/sqlx"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"example.com/nearish/cmd/internal/output"
	"example.com/nearish/cmd/internal/shell"
	"example.com/nearish/loader"
)

// What load, import and check share.

func addReadingFlags(cmd *cobra.Command, c *loader.Common) {
	o := &c.Reading
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&o.Missing, "missing", nil,
		"a `value` that stands for missing, or COLUMNS=VALUE; may be repeated")
	flags.BoolVar(&c.SkipBad, "skip-bad", false, "leave out rows that cannot be read, instead of stopping")
	flags.BoolVar(&c.AllowRepeat, "allow-repeat", false, "take content that the table, or another file, already has")
	flags.StringVar(&o.Format, "format", "",
		"csv (any delimited text), json, geojson, xlsx, parquet, gpx, nmea or toa5")
	flags.StringVar(&o.Encoding, "encoding", "",
		"such as windows-1252 (default: UTF-8, or what a byte-order mark says)")
	flags.StringVar(&o.Separator, "separator", "", "a character, or comma, semicolon, tab, bar or space")
	flags.StringVar(&o.Decimal, "decimal", "", "the decimal mark: point or comma")
	flags.StringVar(&o.DateOrder, "date-order", "", "dmy, mdy or ymd; hms reads 18.00.00 as a time of day")
	flags.StringVar(&o.Comment, "comment", "", "what starts a comment line, or none")
	flags.IntVar(&o.SkipLines, "skip-lines", 0, "how many lines come before the table")
	flags.BoolVar(&o.Header, "header", false, "the table's first line names the columns")
	flags.BoolVar(&o.NoHeader, "no-header", false, "the table's first line is data; the columns are c1, c2, …")
	flags.BoolVar(&o.PadRows, "pad-rows", false, "rows may leave out their last fields")
	flags.BoolVar(&o.KeepTotal, "keep-total", false, "a last row called Total is data")
	flags.StringVar(&o.Sheet, "sheet", "", "the sheet of a workbook")
	flags.StringVar(&o.Records, "records", "",
		"which records to read: a `member` of a JSON document, or a kind in a log or a GPX file")
	flags.StringArrayVar(&o.Factors, "factor", nil,
		"`COLUMNS=FACTOR` multiplies their numbers, as lat=0.1 reads 282N as 28.2; may be repeated")
	flags.StringArrayVar(&o.Types, "type", nil, "`COLUMNS=TYPE`: integer, real, degrees, time or text; may be repeated")
}

// A tableWriter is loader.Load or loader.Import, with its options.
type tableWriter func(ctx context.Context, conn *sqlx.Conn, files []string) (*loader.Report, error)

// writeTable gives a command the flags and the action of one that writes files to a table.
func writeTable(cmd *cobra.Command, within host, c *loader.Common, write tableWriter) {
	var listSkipped bool
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&c.Table, "table", "", "the `name` of the table to write")
	flags.BoolVar(&c.Append, "append", false, "add to the table if it exists")
	flags.BoolVar(&c.Replace, "replace", false, "overwrite the table if it exists, keeping its indexes and triggers")
	flags.BoolVar(&c.AllowOtherColumns, "allow-other-columns", false, "--append may add other columns than the table's")
	flags.BoolVar(&listSkipped, "list-skipped", false, "print each row that is left out, and why")
	addReadingFlags(cmd, c)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		out := bufio.NewWriter(cmd.OutOrStdout())
		c.Stdin = cmd.InOrStdin()
		if listSkipped {
			c.OnSkip = func(skip loader.Skip) error { return printSkip(out, skip) }
		}
		clearBar := showProgress(cmd.ErrOrStderr(), c)
		err := within.withConn(cmd.Context(), args[0], openOptions{}, func(conn *sqlx.Conn) error {
			report, err := write(cmd.Context(), conn, args[1:])
			clearBar()
			if err == nil {
				printReport(out, c.Table, report)
			}
			return err
		})
		return errors.Join(err, out.Flush())
	}
}

// showProgress draws a bar if to is a terminal, and returns what removes it.
func showProgress(to io.Writer, c *loader.Common) (remove func()) {
	if !shell.IsTerminal(to) {
		return func() {}
	}
	var bar *progressbar.ProgressBar
	c.Reading.Progress = func(done, total int64) {
		if bar == nil {
			bar = progressbar.NewOptions64(cmp.Or(total, -1),
				progressbar.OptionSetWriter(to),
				progressbar.OptionSetDescription("reading"),
				progressbar.OptionShowBytes(true),
				progressbar.OptionThrottle(100*time.Millisecond),
				progressbar.OptionSetSpinnerChangeInterval(0))
		}
		// A bar that reaches its end is done for good, and there may be another pass.
		_ = bar.Set64(max(0, done-1))
	}
	return func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
}

func printSkip(to io.Writer, skip loader.Skip) error {
	line := fmt.Sprintf("%v: %s: %s", skip.Place, skip.Reason, skip.Detail)
	_, err := fmt.Fprintln(to, output.Safe(strings.TrimSuffix(line, ": ")))
	return err
}

func printReport(to io.Writer, table string, report *loader.Report) {
	say := func(line string) { fmt.Fprintln(to, output.Safe(line)) }
	for _, guess := range report.Guesses {
		say(strings.TrimSuffix(fmt.Sprintf("guessed: %s (%s)", guess.What, guess.Flag), " ()"))
	}
	var columns, mixed []string
	for _, c := range report.Columns {
		described := c.Name
		if c.Kind != "" {
			described += " " + c.Kind
		}
		columns = append(columns, described)
		if c.Kind == "mixed" {
			mixed = append(mixed, c.Name)
		}
	}
	say("columns: " + strings.Join(columns, ", "))
	if mixed != nil {
		say("note: in " + strings.Join(mixed, ", ") +
			", what is not a plain number stays text, which avg() and sum() take as 0; see --missing")
	}
	if report.Scales != "" {
		say("scales: " + report.Scales)
	}
	if report.ScalesUnrecorded {
		say("note: objects of format 1 do not record these; their centres and query points are in scaled units")
	}
	summary := fmt.Sprintf("%s: %s", table, report.Summary())
	if report.Objects > 0 {
		summary += fmt.Sprintf(", %d %s", report.Objects, english.PluralWord(int(report.Objects), "object", "objects"))
	}
	say(summary)
}
