package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reeflective/readline"

	"example.com/nearish/cmd/internal/output"
	"example.com/nearish/queries"
)

// Interact reads from the terminal until the user leaves. Ctrl-C ends a statement
// and not the shell.
func (s *Shell) Interact(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	between := make(chan os.Signal, 1) // catches a Ctrl-C that comes between statements
	signal.Notify(between, os.Interrupt)
	defer signal.Stop(between)

	editor := s.newEditor(ctx)
	fmt.Fprintln(s.Stdout, "nearish: SQL for data with error bars. Try .help or .cookbook; Tab completes.")
	for {
		text, err := editor.Readline()
		switch {
		case errors.Is(err, readline.ErrInterrupt):
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		running, stop := signal.NotifyContext(ctx, os.Interrupt)
		done, err := s.RunScript(running, "", strings.NewReader(text))
		stop()
		switch {
		case done:
			return nil
		case errors.Is(err, context.Canceled):
			fmt.Fprintln(s.Stderr, "\nInterrupted.")
		case err != nil:
			fmt.Fprintln(s.Stderr, "Error:", output.SafeLines(err.Error()))
		}
	}
}

func (s *Shell) newEditor(ctx context.Context) *readline.Shell {
	editor := readline.NewShell()
	editor.Prompt.Primary(func() string { return "nearish> " })
	// Without the meta settings, typed letters such as µ and ° are dropped.
	for setting, value := range map[string]bool{
		"convert-meta":           false,
		"input-meta":             true,
		"output-meta":            true,
		"enable-bracketed-paste": true,
		"completion-ignore-case": true,
	} {
		_ = editor.Config.Set(setting, value)
	}
	editor.AcceptMultiline = func(text []rune) bool {
		var split splitter
		for line := range strings.Lines(string(text)) {
			split.feed(line)
		}
		return split.idle()
	}
	editor.Completer = func(text []rune, cursor int) readline.Completions {
		prefix, names := s.complete(ctx, string(text[:cursor]))
		completions := readline.CompleteValues(names...)
		completions.PREFIX = prefix
		return completions
	}
	if path := historyFile(); path != "" {
		editor.History.AddFromFile("history", path)
	}
	return editor
}

// historyFile makes sure that the file is there and private. It is "" if there can be none.
func historyFile() string {
	path, chosen := os.LookupEnv("NEARISH_HISTORY")
	if home, err := os.UserHomeDir(); !chosen && err == nil {
		path = filepath.Join(home, ".nearish_history")
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return ""
	}
	defer file.Close()
	return path
}

var keywords = strings.Fields(`
	SELECT DISTINCT FROM WHERE GROUP ORDER HAVING LIMIT JOIN USING UNION CREATE TABLE VIEW INDEX
	INSERT INTO VALUES UPDATE DELETE DROP ATTACH BEGIN COMMIT ROLLBACK EXPLAIN PRAGMA BETWEEN`)

// complete returns the word that ends some text, and what it may become.
func (s *Shell) complete(ctx context.Context, text string) (prefix string, names []string) {
	line := text[strings.LastIndexByte(text, '\n')+1:]
	start := len(line)
	for start > 0 && isWordByte(line[start-1]) {
		start--
	}
	var candidates []string
	switch command, _, hasArgs := strings.Cut(line, " "); {
	case strings.HasPrefix(line, ".") && !hasArgs:
		start = 0
		candidates = commandNames()
	case command == ".mode":
		candidates = output.Formats()
	case command == ".cookbook":
		for _, recipe := range queries.Recipes() {
			candidates = append(candidates, recipe.Name)
		}
	case slices.Contains([]string{".read", ".import", ".output", ".once"}, command):
		start = strings.LastIndexByte(line, ' ') + 1
		candidates, _ = filepath.Glob(line[start:] + "*")
	default:
		candidates = slices.Concat(s.functionNames(ctx), s.tableNames(ctx), s.columnNames(ctx), keywords)
	}
	prefix = line[start:]
	for _, name := range candidates {
		if !strings.HasPrefix(strings.ToLower(name), strings.ToLower(prefix)) || name != output.Safe(name) {
			continue
		}
		plain := !strings.ContainsFunc(name, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
		quoted := strings.HasSuffix(line[:start], "'") || strings.HasSuffix(line[:start], `"`)
		if !plain && !quoted && !strings.HasPrefix(line, ".") {
			continue // it needs quotes, and is offered after one
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return prefix, slices.Compact(names)
}
