package dbfile

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"
)

// suffixes make the names of a database's files: itself, its write-ahead log, the log's index and its journal.
var suffixes = []string{"", "-wal", "-shm", "-journal"}

// CheckOverwrite returns an error if writing to a path would harm a database, whether that is one
// of a connection's or any other. conn may be nil.
func CheckOverwrite(ctx context.Context, conn *sqlx.Conn, path string) error {
	var open []struct {
		Seq        int
		Name, File string
	}
	if conn != nil {
		if err := conn.SelectContext(ctx, &open, "PRAGMA database_list"); err != nil {
			return err
		}
	}
	refusal := fmt.Errorf("%s is a database or a part of one, and will not be overwritten", path)
	target := followLinks(path)
	// Open databases come first, and are not read: closing one of their files would drop SQLite's locks.
	for _, database := range open {
		for _, suffix := range suffixes {
			if database.File != "" && samePlace(target, database.File+suffix) {
				return refusal
			}
		}
	}
	for _, suffix := range suffixes {
		if database, ok := strings.CutSuffix(target, suffix); ok && isDatabase(database) {
			return refusal
		}
	}
	return nil
}

// followLinks returns the file that creating a path would write, even if that does not exist yet.
func followLinks(path string) string {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.Split(path)
			target = folder + target // Join would cancel a ".." against a folder that is itself a link
		}
		path = target
	}
	return path
}

// samePlace reports whether two paths are one file, or would be once it was made.
func samePlace(a, b string) bool {
	folderA, nameA := filepath.Split(a)
	folderB, nameB := filepath.Split(b)
	return sameFile(a, b) || nameA == nameB && sameFile(folderA+".", folderB+".")
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func isDatabase(path string) bool {
	const magic = "SQLite format 3\x00"
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(magic))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == magic
}
