// Command sweep times every function through Go, database/sql, the shell and the extension, on
// shapes of data that nothing was tuned for. It prints microseconds for each unit
// of work: an object, a query or a result row, as each job says.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/sqlfuncs"
)

var (
	objects   = flag.Int("objects", 100_000, "how many objects a shape has, memory allowing")
	shapeRE   = flag.String("shapes", "", "a regular expression for the shapes to run")
	jobRE     = flag.String("jobs", "", "a regular expression for the jobs to run")
	shell     = flag.String("shell", "", "the nearish binary; without it the shell is not timed")
	extension = flag.String("extension", "", "the loadable extension, to be timed in the sqlite3 program")
	growth    = flag.Bool("growth", false, "compare with a tenth of the objects: time in SQL, and memory in the -shell")
	patience  = flag.Duration("patience", 10*time.Second, "how long a job may take")
)

func main() {
	flag.Parse()
	for _, s := range shapes {
		if !regexp.MustCompile(*shapeRE).MatchString(s.name) {
			continue
		}
		if err := s.sweep(); err != nil {
			log.Fatal(err)
		}
	}
}

func (s *shape) sweep() error {
	folder, err := os.MkdirTemp("", "nearish-sweep")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	data, tenth := s.make(*objects), (*dataSet)(nil)
	err = data.store(filepath.Join(folder, "all.db"))
	if *growth && err == nil {
		tenth = s.make(*objects / 10)
		err = tenth.store(filepath.Join(folder, "tenth.db"))
	}
	if err != nil {
		return err
	}
	fmt.Printf("\n%s: %d objects, radius %.3g\n", s.name, len(data.objects), data.radius)
	if *growth {
		printRow(fmt.Sprint("times that for ", len(tenth.objects)), "time", "memory", "work")
	} else {
		printRow("µs", "Go", "SQL", "shell", "extension")
	}
	for _, j := range jobs {
		switch {
		case !regexp.MustCompile(*jobRE).MatchString(j.name):
		case *growth:
			printRow(j.name, j.growth(tenth, data)...)
		default:
			printRow(j.name, j.times(data)...)
		}
	}
	return nil
}

func printRow(name string, cells ...string) {
	fmt.Printf("%-22s", name)
	for _, cell := range cells {
		fmt.Printf(" %10s", cell)
	}
	fmt.Println()
}

func (data *dataSet) store(path string) error {
	data.path = path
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
	for i := 0; i < len(data.objects) && err == nil; i++ {
		_, err = insert.Exec(i, data.objects[i], i%365)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}
