package loader_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/nearish/loader"
)

func TestLoadsKeepAStoredIndexCurrent(t *testing.T) {
	d := newDatabase(t)
	rows := func(from, to, x int) string {
		text := []string{"id,x"}
		for id := from; id < to; id++ {
			text = append(text, fmt.Sprintf("a%d,%d", id, x+id))
		}
		return strings.Join(text, "\n") + "\n"
	}
	// expect checks the nearest to a place, and that the index is there and sound.
	expect := func(x int, want string) {
		t.Helper()
		var got string
		const query = "SELECT (SELECT id FROM dist_knn('t', dist_point(?), 1)) || ' ' || dist_create_index('t')"
		if err := d.GetContext(t.Context(), &got, query, x); err != nil || got != want+" 0" {
			t.Errorf("near %d: got %q, %v; want %q", x, got, err, want)
		}
	}
	options := loader.Options{ID: columns("id"), Coords: columns("x"), SD: columns("1"), Index: true}
	d.mustLoad(rows(0, 200, 0), options)
	expect(150, "a150")

	options.Index, options.Append = false, true
	d.mustLoad(rows(200, 202, 1000), options) // which the triggers follow
	expect(2000, "a201")
	d.mustLoad(rows(100, 400, 4000), options) // which is enough to build it again
	expect(4300, "a300")

	options.Append, options.Replace = false, true
	d.mustLoad(rows(0, 10, 5000), options)
	expect(0, "a0")

	_, err := loader.Import(t.Context(), d.Conn, []string{"-"},
		loader.Common{Table: "t", Replace: true, Stdin: strings.NewReader(rows(0, 3, 0))})
	if err == nil || !strings.Contains(err.Error(), `no column "obj"`) {
		t.Errorf("replacing the objects with plain rows gave %v", err)
	}
	expect(9000, "a9")
}
