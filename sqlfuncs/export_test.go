package sqlfuncs

import (
	"testing"

	"github.com/jmoiron/sqlx"
)

// CachedSources names the indexes that a database's one connection keeps.
func CachedSources(t *testing.T, db *sqlx.DB) (names string) {
	on, err := db.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer on.Close()
	_ = on.Raw(func(raw any) error {
		for _, entry := range raw.(*conn).cache.entries {
			if entry.source != nil {
				names += entry.name.table
			}
		}
		return nil
	})
	return names
}
