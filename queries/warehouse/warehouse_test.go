package warehouse_test

import (
	"database/sql/driver"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
	"github.com/parquet-go/parquet-go"
	"modernc.org/sqlite"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
	"example.com/nearish/loader"
	"example.com/nearish/queries/warehouse"
)

func TestTheCheckedInSQLIsCurrent(t *testing.T) {
	checkedIn, err := os.ReadFile("cells.sql")
	for _, engine := range []string{"spark", "duckdb"} {
		sql, _ := warehouse.Query{Engine: engine, From: "samples", ID: []string{"id"}, Coords: []string{"x", "y"}}.SQL()
		if err != nil || sql != string(checkedIn) {
			t.Errorf("run: go run ./cmd/nearish warehouse > queries/warehouse/cells.sql (%v)", err)
		}
	}
}

// SQLite stands in for the engines, once it has median and their spellings of three functions.
var respell = strings.NewReplacer("greatest(", "max(", "least(", "min(", "isnan(", "0 * (")

type median []float64

func (m *median) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	if x, ok := args[0].(float64); ok {
		*m = append(*m, x)
	}
	return nil
}

func (m *median) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	slices.Sort(*m)
	if len(*m) == 0 {
		return nil, nil
	}
	return (*m)[len(*m)/2], nil
}

func (*median) WindowInverse(*sqlite.FunctionContext, []driver.Value) error { return nil }
func (*median) Final(*sqlite.FunctionContext)                               {}

func init() {
	sqlite.MustRegisterFunction("median", &sqlite.FunctionImpl{NArgs: 1, Deterministic: true,
		MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) { return new(median), nil }})
}

// summarise runs the query and writes its rows to two part files, as an engine would.
func summarise(t *testing.T, db *sqlx.Conn, clouds []testclouds.Cloud) (folder string) {
	coords := []string{"a", "b", "c", "d", "e", "f"}[:len(clouds[0][0])]
	script := fmt.Sprintf("CREATE TABLE samples (id, %s);", strings.Join(coords, ", "))
	script += "INSERT INTO samples (id) VALUES (0);"
	for id, cloud := range clouds {
		for _, sample := range cloud {
			values := strings.ReplaceAll(strings.Trim(fmt.Sprint(sample), "[]"), " ", ",")
			script += fmt.Sprintf("INSERT INTO samples VALUES (%d, %s);", id, values)
		}
	}
	sql, _ := warehouse.Query{Engine: "duckdb", From: "samples", ID: []string{"id"}, Coords: coords}.SQL()
	rows, err := db.QueryxContext(t.Context(), script+respell.Replace(sql))
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	var files [2][]map[string]any
	columns := parquet.Group{}
	for n := 0; rows.Next(); n++ {
		row := map[string]any{}
		if err := rows.MapScan(row); err != nil {
			t.Fatal(err)
		}
		for name, value := range row {
			if whole, ok := value.(int64); ok {
				row[name] = float64(whole)
			}
			columns[name] = parquet.Leaf(parquet.DoubleType)
		}
		files[n%2] = append(files[n%2], row)
	}
	folder = t.TempDir()
	for i, file := range files {
		path := filepath.Join(folder, fmt.Sprintf("part-%d.parquet", i))
		if err := parquet.WriteFile(path, file, parquet.NewSchema("cells", columns)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestCellsLoadAsTheirSamplesWould(t *testing.T) {
	for _, dims := range []int{1, 2, 3, 6} {
		rng := rand.New(rand.NewPCG(1, uint64(dims)))
		var clouds []testclouds.Cloud
		for _, shape := range slices.Repeat(testclouds.Shapes, 2) {
			cloud := testclouds.Generate(rng, shape, dims, 200)
			clouds = append(clouds, cloud.Map(func(_ int, x float64) float64 { return x + 1e7 }))
		}
		withoutFix := slices.Repeat(testclouds.Cloud{make([]float64, dims)}, 3)
		clouds[0] = append(clouds[0], withoutFix...)
		objects := loadCells(t, clouds)
		if miss := meanError(t, clouds, objects); miss > 0.005 {
			t.Errorf("%d-D: the mean error is %.4f; want at most 0.005", dims, miss)
		}
	}
}

func TestCellsAreFineEnoughForPoints(t *testing.T) {
	for dims := 1; dims <= 3; dims++ {
		rng := rand.New(rand.NewPCG(2, uint64(dims)))
		var clouds []testclouds.Cloud
		for _, shape := range testclouds.Shapes {
			clouds = append(clouds, testclouds.Generate(rng, shape, dims, 1000))
		}
		var sum, count float64
		for i, o := range loadCells(t, clouds) {
			for _, sample := range clouds[i][:10] {
				point := testclouds.Cloud{sample}.Map(func(_ int, x float64) float64 { return x + 0.01 })
				truth := testclouds.AllPairs(clouds[i], point, 1e6)
				pair, _ := distance.Between(o, point.Object(t, true), distance.Auto)
				for percent := 1.0; percent < 100; percent += 7 {
					s := truth.Percentile(percent / 100)
					sum += math.Abs(pair.CDF(s) - truth.CDF(s))
					count++
				}
			}
		}
		if !(sum/count <= 0.003) {
			t.Errorf("%d-D: the mean error is %.4f; want at most 0.003", dims, sum/count)
		}
	}
}

func connect(t *testing.T) *sqlx.Conn {
	db := sqlx.MustOpen("sqlite", ":memory:")
	t.Cleanup(func() { _ = db.Close() })
	conn, err := db.Connx(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func loadCells(t *testing.T, clouds []testclouds.Cloud) (objects []object.Object) {
	conn := connect(t)
	options := loader.Options{Common: loader.Common{Table: "t"}, ID: []string{"id"}, Moments: true}
	_, err := loader.Load(t.Context(), conn, []string{summarise(t, conn, clouds)}, options)
	if err == nil {
		err = conn.SelectContext(t.Context(), &objects, "SELECT obj FROM t ORDER BY id")
	}
	if err != nil || len(objects) != len(clouds) {
		t.Fatalf("%d objects: %v", len(objects), err)
	}
	return objects
}

func meanError(t *testing.T, clouds []testclouds.Cloud, objects []object.Object) (miss float64) {
	half := len(clouds) / 2
	for i := range half {
		truth := testclouds.AllPairs(clouds[i], clouds[half+i], 1e6)
		wantMean, wantVariance := truth.MeanVariance()
		mean, variance, _ := distance.MeanVariance(objects[i], objects[half+i])
		if math.Abs(mean/wantMean-1) > 1e-6 || math.Abs(variance/wantVariance-1) > 1e-6 ||
			objects[i].Count() != int64(len(clouds[i])) {
			t.Errorf("%v: got %v and %v, want %v and %v", objects[i], mean, variance, wantMean, wantVariance)
		}
		pair, _ := distance.Between(objects[i], objects[half+i], distance.Auto)
		for percent := 1.0; percent < 100; percent++ {
			s := truth.Percentile(percent / 100)
			miss += math.Abs(pair.CDF(s)-truth.CDF(s)) / 99 / float64(half)
		}
	}
	return miss
}
