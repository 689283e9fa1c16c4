package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"example.com/nearish/cmd/internal/dbfile"
	"example.com/nearish/cmd/internal/output"
	"example.com/nearish/queries"
)

// A command is one dot command.
type command struct {
	name, usage, summary string
	fewest, most         int // arguments; the last takes the rest of the line if most is negative
	run                  func(s *Shell, ctx context.Context, args []string) error
}

func commands() []command {
	return []command{
		{".help", "[NAME]", "List the commands and functions, or explain one", 0, 1, (*Shell).help},
		{".tables", "[PATTERN]", "List tables and views, by a LIKE pattern", 0, 1, (*Shell).tables},
		{".schema", "[PATTERN]", "Show the SQL that made them", 0, 1, (*Shell).schema},
		{".mode", "[" + strings.Join(output.Formats(), "|") + "]",
			"Show or set the output format", 0, 1, (*Shell).mode},
		{".headers", "on|off", "Print column names", 1, 1, (*Shell).headers},
		{".timer", "on|off", "Print how long each statement takes", 1, 1, (*Shell).setTimer},
		{".output", "[FILE]", "Print to a file, or to the screen again", 0, 1, (*Shell).output},
		{".once", "FILE", "Print the next result to a file", 1, 1, (*Shell).outputOnce},
		{".read", "FILE", "Run a script", 1, 1, (*Shell).read},
		{".parameter", "list | clear | set NAME VALUE | unset NAME",
			"Manage the values of :name in SQL", 0, 3, (*Shell).parameter},
		{".import", "FILE… TABLE [FLAGS]",
			"Copy files into a typed table, as nearish import does", 2, 99, (*Shell).importFiles},
		{".plot", "[FLAGS] SQL", "Draw a pair's distance or a map, as nearish plot does", 1, -1, (*Shell).plot},
		{".cookbook", "[NAME] [--show]", "List the recipes, run one, or show its SQL", 0, 2, (*Shell).cookbook},
		{".quit", "", "Leave; so do .exit and Ctrl-D", 0, 0, (*Shell).quit},
	}
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

// findCommand also takes the start of a name, if only one has it.
func findCommand(name string) (command, error) {
	name = strings.TrimSuffix(name, ";")
	if name == ".exit" {
		name = ".quit"
	}
	found := slices.DeleteFunc(commands(), func(c command) bool { return !strings.HasPrefix(c.name, name) })
	if len(found) != 1 {
		err := fmt.Errorf("unknown command %s; .help lists them", name)
		return command{}, withSuggestion(err, commandNames(), name)
	}
	return found[0], nil
}

func (s *Shell) runCommand(ctx context.Context, line string) error {
	name, rest, _ := nextWord(line)
	c, err := findCommand(name)
	if err != nil {
		return err
	}
	var args []string
	for rest = strings.TrimSuffix(rest, ";"); rest != ""; {
		word, after, err := nextWord(rest)
		if c.most < 0 && StartsQuery(word) {
			word, after, err = rest, "", nil
		}
		if err != nil {
			return err
		}
		args = append(args, word)
		rest = after
	}
	if len(args) < c.fewest || c.most >= 0 && len(args) > c.most {
		return fmt.Errorf("usage: %s %s", c.name, c.usage)
	}
	return c.run(s, ctx, args)
}

// StartsQuery reports whether a word is the first of a query.
func StartsQuery(word string) bool {
	return slices.Contains([]string{"SELECT", "WITH", "VALUES"}, strings.ToUpper(word))
}

// nextWord takes a word, which may be in quotes, off the front of a line.
func nextWord(line string) (word, rest string, err error) {
	if quote := line[:1]; quote == `"` || quote == "'" {
		word, rest, closed := strings.Cut(line[1:], quote)
		if !closed {
			return "", "", errors.New("a quote is never closed")
		}
		return word, strings.TrimSpace(rest), nil
	}
	end := strings.IndexAny(line+" ", " \t")
	return line[:end], strings.TrimSpace(line[end:]), nil
}

var switchWords = map[string]bool{"on": true, "yes": true, "1": true, "off": false, "no": false, "0": false}

func setSwitch(setting *bool, word string) error {
	on, known := switchWords[strings.ToLower(word)]
	if !known {
		return fmt.Errorf("want on or off, not %q", word)
	}
	*setting = on
	return nil
}

func (s *Shell) headers(_ context.Context, args []string) error {
	on := !s.Output.NoHeader
	err := setSwitch(&on, args[0])
	s.Output.NoHeader = !on
	return err
}

func (s *Shell) setTimer(_ context.Context, args []string) error { return setSwitch(&s.timer, args[0]) }

// modeAliases are sqlite3's names for the formats.
var modeAliases = map[string]string{"table": "box", "column": "box", "jsonlines": "jsonl", "lines": "line"}

func (s *Shell) mode(_ context.Context, args []string) error {
	if len(args) == 0 {
		_, err := fmt.Fprintln(s.out(), s.Output.Format)
		return err
	}
	name := strings.ToLower(args[0])
	name = cmp.Or(modeAliases[name], name)
	err := output.CheckFormat(name)
	if err == nil {
		s.Output.Format = name
	}
	return err
}

func (s *Shell) output(ctx context.Context, args []string) (err error) {
	if err := s.Close(); err != nil || len(args) == 0 || args[0] == "stdout" {
		return err
	}
	if err := dbfile.CheckOverwrite(ctx, s.Conn, args[0]); err != nil {
		return err
	}
	s.redirect, err = os.Create(args[0])
	return err
}

func (s *Shell) outputOnce(ctx context.Context, args []string) error {
	err := s.output(ctx, args)
	s.once = s.redirect != nil
	return err
}

func (s *Shell) read(ctx context.Context, args []string) error {
	const deepest = 25
	if s.depth == deepest {
		return fmt.Errorf("scripts are nested more than %d deep", deepest)
	}
	script, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer script.Close()
	s.depth++
	defer func() { s.depth-- }()
	return s.runScript(ctx, args[0], script)
}

func (s *Shell) parameter(_ context.Context, args []string) error {
	switch action := strings.Join(args[:min(1, len(args))], ""); {
	case action == "set" && len(args) == 3:
		s.SetParam(args[1], args[2])
	case action == "unset" && len(args) == 2:
		delete(s.params, strings.TrimLeft(args[1], ":@$"))
	case action == "clear":
		clear(s.params)
	case action == "init": // as sqlite3's scripts say
	case action == "list" || action == "":
		var rows [][]any
		for _, name := range slices.Sorted(maps.Keys(s.params)) {
			rows = append(rows, []any{name, s.params[name]})
		}
		return output.Table(s.out(), output.Options{Format: "box"}, []string{"name", "value"}, rows)
	default:
		return errors.New("usage: .parameter list | clear | set NAME VALUE | unset NAME")
	}
	return nil
}

func (s *Shell) importFiles(ctx context.Context, args []string) error {
	args = slices.DeleteFunc(args, func(arg string) bool { return arg == "--csv" || arg == "-csv" }) // as sqlite3 needs
	flags := slices.IndexFunc(append(args, "--"), func(arg string) bool { return strings.HasPrefix(arg, "--") })
	if !slices.Contains(args, "--table") {
		if flags < 2 {
			return errors.New("usage: .import FILE… TABLE [FLAGS]")
		}
		args = slices.Insert(args, flags-1, "--table")
	}
	return s.Subcommand(ctx, s.out(), append([]string{"import"}, args...))
}

func (s *Shell) plot(ctx context.Context, args []string) error {
	return s.Subcommand(ctx, s.out(), append([]string{"plot"}, args...))
}

func (*Shell) quit(context.Context, []string) error { return errQuit }

func (s *Shell) cookbook(ctx context.Context, args []string) error {
	names := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--show" })
	return s.Cookbook(ctx, strings.Join(names, " "), len(names) < len(args))
}

// Cookbook lists the recipes if name is empty, and otherwise shows or runs one.
func (s *Shell) Cookbook(ctx context.Context, name string, show bool) error {
	if name == "" {
		for _, recipe := range queries.Recipes() {
			fmt.Fprintf(s.out(), "%-10s %s\n", recipe.Name, recipe.Title)
		}
		return nil
	}
	recipe, err := findRecipe(name)
	if err != nil {
		return err
	}
	if show {
		_, err := fmt.Fprint(s.out(), recipe.SQL)
		return err
	}
	return s.runScript(ctx, recipe.Name+".sql", strings.NewReader(recipe.SQL))
}

func findRecipe(name string) (queries.Recipe, error) {
	var names []string
	for _, recipe := range queries.Recipes() {
		if recipe.Name == strings.TrimSuffix(name, ".sql") {
			return recipe, nil
		}
		names = append(names, recipe.Name)
	}
	return queries.Recipe{}, fmt.Errorf("no recipe %q; the cookbook has %s", name, strings.Join(names, ", "))
}
