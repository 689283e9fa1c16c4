package loader

import (
	"context"
	"os"
	"slices"
	"strings"

	"example.com/nearish/loader/internal/tabular"
)

// RejoinNames mends the lists of columns that were cut at every comma, as a command line's are,
// where the files have a name such as "Air, C". It looks only if a comma had a space after it,
// and never into a pipe. What is wrong with the files is left for Load to report.
func (o *Options) RejoinNames(ctx context.Context, paths []string) {
	startsWithSpace := func(name string) bool { return strings.HasPrefix(name, " ") }
	pieces := slices.Concat(o.ID, o.Coords, o.SD)
	if !slices.ContainsFunc(pieces, startsWithSpace) || slices.ContainsFunc(paths, isPipe) {
		return
	}
	reader, err := tabular.Open(ctx, paths, nil, tabular.Options(o.Reading), nil)
	if err != nil {
		return
	}
	defer reader.Close()
	if first, err := reader.FirstWithRows(); err == nil && first != nil {
		o.ID, o.Coords, o.SD = first.Rejoin(o.ID), first.Rejoin(o.Coords), first.Rejoin(o.SD)
	}
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return path == tabular.Stdin || err == nil && !info.IsDir() && !info.Mode().IsRegular()
}
