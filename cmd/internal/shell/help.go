package shell

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"example.com/nearish/sqlfuncs"
)

func (s *Shell) help(ctx context.Context, args []string) error {
	if len(args) == 0 {
		_, err := fmt.Fprint(s.out(), overview())
		return err
	}
	name := strings.TrimSuffix(args[0], "()")
	if f := cmp.Or(findFunction(name), findFunction("dist_"+name)); f != nil {
		_, err := fmt.Fprint(s.out(), functionHelp(f))
		return err
	}
	c, err := findCommand("." + strings.TrimPrefix(name, "."))
	if err != nil {
		names := append(commandNames(), s.functionNames(ctx)...)
		return withSuggestion(fmt.Errorf("no help on %s", name), names, name)
	}
	_, err = fmt.Fprintf(s.out(), "%s %s\n  %s.\n", c.name, c.usage, c.summary)
	return err
}

func overview() string {
	var text strings.Builder
	for _, c := range commands() {
		const usageWidth = 28
		usage := c.name + " " + c.usage
		if len(usage) > usageWidth {
			usage += "\n" + strings.Repeat(" ", usageWidth)
		}
		fmt.Fprintf(&text, "%-*s %s\n", usageWidth, usage, c.summary)
	}
	for _, topic := range sqlfuncs.Topics() {
		fmt.Fprintf(&text, "\n%s\n", topic.Title)
		for _, f := range topic.Functions {
			fmt.Fprintf(&text, "  %s\n", f.Signature())
		}
	}
	return text.String() + "\n.help NAME explains a function, with an example.\n"
}

func functionHelp(f *sqlfuncs.Function) string {
	text := f.Signature() + "\n"
	if f.Columns != nil {
		text += "  Columns: " + strings.Join(f.Columns, ", ") + "\n"
	}
	example := f.Example.SQL + ";"
	if strings.Contains(example, "'tags'") {
		example = sqlfuncs.ExampleTables + ";\n" + example
	}
	indent := func(lines, with string) string { return with + strings.ReplaceAll(lines, "\n", "\n"+with) + "\n" }
	return text + indent(wrap(f.Summary), "  ") + "\n" + indent(example, "  ") + indent(f.Example.Result, "  --> ")
}

func wrap(text string) (wrapped string) {
	const width = 76
	for word := range strings.FieldsSeq(text) {
		if wrapped != "" && len(wrapped)-strings.LastIndexByte(wrapped, '\n')+len(word) > width {
			wrapped += "\n"
		} else if wrapped != "" {
			wrapped += " "
		}
		wrapped += word
	}
	return wrapped
}
