// Package dbfile names the files of databases, and keeps them from being written by mistake.
package dbfile

import (
	"net/url"
	"path/filepath"
	"strings"
)

// URI is the driver's name for a database. Any path is taken literally, unless it starts with "file:".
func URI(path string) string {
	switch {
	case path == ":memory:":
		return "file::memory:" // private to the one connection, and of any size
	case strings.HasPrefix(path, "file:"):
		return path
	}
	return "file:" + (&url.URL{Path: filepath.ToSlash(filepath.Clean(path))}).EscapedPath()
}

// ReadOnlyURI is like URI, but overrules any mode that the path asks for.
func ReadOnlyURI(path string) string {
	uri, _, _ := strings.Cut(URI(path), "#") // SQLite ignores what follows
	if strings.Contains(uri, "?") {
		return uri + "&mode=ro"
	}
	return uri + "?mode=ro"
}
