// Command sweep times every function through Go, database/sql and the shell, on
// shapes of data that nothing was tuned for. It prints microseconds for each unit
// of work: an object, a query or a result row, as each job says.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs"
)

var (
	objects  = flag.Int("objects", 100_000, "how many objects a shape has, memory allowing")
	shapeRE  = flag.String("shapes", "", "a regular expression for the shapes to run")
	jobRE    = flag.String("jobs", "", "a regular expression for the jobs to run")
	shell    = flag.String("shell", "", "the nearish binary; without it the shell is not timed")
	patience = flag.Duration("patience", 10*time.Second, "how long a job may take")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	folder, err := os.MkdirTemp("", "nearish-sweep")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	for _, s := range shapes {
		if !regexp.MustCompile(*shapeRE).MatchString(s.name) {
			continue
		}
		data := s.make(*objects)
		path := filepath.Join(folder, s.name+".db")
		if err := store(path, data.objects); err != nil {
			return err
		}
		fmt.Printf("\n%s: %d objects, radius %.3g\n", s.name, len(data.objects), data.radius)
		printRow("µs", "Go", "SQL", "shell")
		for _, j := range jobs {
			if regexp.MustCompile(*jobRE).MatchString(j.name) {
				j.report(path, data)
			}
		}
		_ = os.Remove(path)
	}
	return nil
}

func store(path string, objects []object.Object) error {
	db := sqlx.MustOpen(sqlfuncs.DriverName, path+"?_sync=off&_pragma=page_size(16384)")
	defer db.Close()
	tx := db.MustBegin()
	tx.MustExec(`CREATE TABLE t (id INTEGER PRIMARY KEY, obj, day);
		CREATE VIEW none AS SELECT * FROM t LIMIT 0;
		CREATE VIEW some AS SELECT * FROM t LIMIT 1000;
		CREATE VIEW few AS SELECT * FROM t LIMIT 20;
		CREATE VIEW pair AS SELECT x.obj AS a, y.obj AS b, x.id
			FROM t AS x JOIN t AS y ON y.id = x.id + 1 WHERE x.id % 2 = 0 LIMIT 2000`)
	insert, err := tx.Prepare("INSERT INTO t VALUES (?, ?, ?)")
	for i := 0; i < len(objects) && err == nil; i++ {
		_, err = insert.Exec(i, objects[i], i%365)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}

func (j *job) report(path string, data *dataSet) {
	sql := strings.NewReplacer("$region", data.region, "$r", fmt.Sprint(data.radius)).Replace(j.sql)
	db := sqlx.MustOpen(sqlfuncs.DriverName, path)
	defer db.Close()
	db.SetMaxOpenConns(1)
	var units float64
	bySQL := func(ctx context.Context) error { return db.GetContext(ctx, &units, sql) }
	db.MustExec("SELECT 1 FROM none") // opens the connection
	if j.indexed {
		db.MustExec("SELECT * FROM dist_join('t', 'none', 0, 1)")
	}
	cells := []string{"", measure(bySQL, &units), ""}
	if j.inGo != nil && cells[1] != tooSlow {
		cells[0] = measure(func(ctx context.Context) error { return j.inGo(ctx, data) }, &units)
	}
	if *shell != "" {
		byShell := func(ctx context.Context) error { return exec.CommandContext(ctx, *shell, path, sql).Run() }
		cells[2] = measure(byShell, &units)
	}
	printRow(j.name, cells[0], cells[1], cells[2])
}

func printRow(name, inGo, inSQL, inShell string) {
	fmt.Printf("%-22s %10s %10s %10s\n", name, inGo, inSQL, inShell)
}

const tooSlow = "too slow"

func measure(work func(context.Context) error, units *float64) string {
	ctx, cancel := context.WithTimeout(context.Background(), *patience)
	defer cancel()
	start := time.Now()
	switch err := work(ctx); {
	case ctx.Err() != nil:
		return tooSlow
	case err != nil:
		return "refused"
	}
	return fmt.Sprintf("%.3g", time.Since(start).Seconds()*1e6/max(*units, 1))
}
