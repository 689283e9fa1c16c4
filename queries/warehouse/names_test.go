package warehouse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/object"
	"example.com/nearish/loader"
	"example.com/nearish/queries/warehouse"
)

// cellsAsText runs the query on the samples 0, 2 and 7 of object 50, and returns its rows as CSV.
func cellsAsText(t *testing.T, conn *sqlx.Conn, id, axis string) string {
	from := fmt.Sprintf("(SELECT 50 AS %q, value AS %q FROM json_each('[0,2,7]'))", id, axis)
	sql, err := warehouse.Query{Engine: "duckdb", From: from, ID: []string{id}, Coords: []string{axis}}.SQL()
	if err != nil {
		t.Fatal(err)
	}
	rows, err := conn.QueryxContext(t.Context(), respell.Replace(sql))
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	names, _ := rows.Columns()
	text := strings.Join(names, ",") + "\n"
	for rows.Next() {
		values, _ := rows.SliceScan()
		text += strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ",") + "\n"
	}
	return text
}

func TestAnIDOrAnAxisMayHaveAnyName(t *testing.T) {
	conn := connect(t)
	load := func(text, id string) error {
		common := loader.Common{Table: "t", Replace: true, Stdin: strings.NewReader(text)}
		options := loader.Options{Common: common, ID: []string{id}, Moments: true}
		_, err := loader.Load(t.Context(), conn, []string{"-"}, options)
		return err
	}
	names := []string{"n", "Weight", "mean_1", "mean 2", "mean_2 (m)", "kurt", "cell_n", "w", "shell", "x_1", "id_1"}
	for i, id := range names {
		var o object.Object
		err := load(cellsAsText(t, conn, id, names[(i+5)%len(names)]), id)
		if err == nil {
			err = conn.GetContext(t.Context(), &o, "SELECT obj FROM t WHERE id = 50")
		}
		if err != nil || o.Count() != 3 || fmt.Sprintf("%.9g", o.Center()) != "[3]" {
			t.Errorf("--id %s: got %v, %v; want 3 samples around 3", id, o, err)
		}
	}
	if err := load(cellsAsText(t, conn, "id", "x"), "n"); err == nil {
		t.Error("the cells' counts were taken for ids")
	}
}
