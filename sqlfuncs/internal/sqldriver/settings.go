package sqldriver

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// settings are what the name of a database asks for.
type settings struct {
	innerName   string // to give the modernc driver
	inMemory    bool
	indexMemory int64
}

func parseName(name string, defaultIndexMemory int64) (settings, error) {
	path, query, _ := strings.Cut(name, "?")
	params, err := url.ParseQuery(query)
	if err != nil {
		return settings{}, fmt.Errorf("parameters of %q: %w", name, err)
	}
	s := settings{inMemory: path == ":memory:" || path == "", indexMemory: defaultIndexMemory}
	if params.Has("_index_memory") {
		given := params.Get("_index_memory")
		s.indexMemory, err = strconv.ParseInt(given, 10, 64)
		if err != nil || s.indexMemory < 0 {
			return settings{}, fmt.Errorf("_index_memory is %q; want a number of bytes", given)
		}
	}
	if !params.Has("_dqs") {
		params.Set("_dqs", "0")
	}
	// The timeout may also come as _pragma=busy_timeout(…).
	mentionsTimeout := strings.Contains(strings.ToLower(query), "busy_timeout")
	if !mentionsTimeout && !params.Has("_busy_timeout") && !params.Has("_timeout") {
		params.Set("_busy_timeout", "30000")
	}
	if s.inMemory {
		vfs, err := glue.MemoryVFS()
		if err != nil {
			return settings{}, err
		}
		path = "file:" + rand.Text()
		params.Set("vfs", vfs)
		// The log would otherwise stay as large as the largest transaction.
		params.Add("_pragma", "journal_size_limit(8388608)")
	}
	// SQLite reads a URI's + as itself.
	s.innerName = path + "?" + strings.ReplaceAll(params.Encode(), "+", "%20")
	return s, nil
}
