package sqlfuncs_test

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
)

var kills = flag.Int("kills", 5, "how many writers of an indexed table to kill")

const writerVariable = "NEARISH_TEST_WRITER"

// scribble makes one transaction of random writes to table t, and undoes some or all of them.
func scribble(t *testing.T, db *sqlx.DB, rng *rand.Rand) {
	const somewhere = "dist_gaussian(dist_point(?2, ?3), ?4)"
	writes := []string{
		"INSERT INTO t VALUES (?1, " + somewhere + ") ON CONFLICT DO UPDATE SET obj = excluded.obj",
		"REPLACE INTO t VALUES (?1, " + somewhere + ")",
		"UPDATE t SET obj = dist_point(?2 + id % 7, ?3 + ?4) WHERE id BETWEEN ?1 AND ?1 + 40",
		"DELETE FROM t WHERE id IN (?1, ?1 + 1) AND ?4 > 1",
		"SAVEPOINT s",
		"ROLLBACK TO s",
	}
	tx := db.MustBegin()
	tx.MustExec("SAVEPOINT s")
	for range rng.IntN(20) {
		tx.MustExec(pick(rng, writes), rng.IntN(600), 20*rng.Float64(), 20*rng.Float64(), 2*rng.Float64())
	}
	end := tx.Commit
	if rng.IntN(4) == 0 {
		checkSomewhere(t, tx, rng)
		end = tx.Rollback
	}
	if err := end(); err != nil {
		t.Error(err)
	}
}

func checkSomewhere(t *testing.T, db sqlx.Queryer, rng *rand.Rand) {
	if difference, err := apart(db, "t", 20*rng.Float64(), 20*rng.Float64()); difference != "" || err != nil {
		t.Errorf("the index and the scan are apart: %s %v", difference, err)
	}
}

// TestIndexAndScanAgreeUnderWritersAndKills runs itself again as the process that writes until it is killed.
func TestIndexAndScanAgreeUnderWritersAndKills(t *testing.T) {
	var seed uint64
	var name string
	if _, err := fmt.Sscanf(os.Getenv(writerVariable), "%d %q", &seed, &name); err == nil {
		db, rng := open(t, name), rand.New(rand.NewPCG(seed, 0))
		for !t.Failed() {
			scribble(t, db, rng)
			fmt.Println("wrote")
		}
		return
	}
	t.Parallel()
	// With so small a cache, a transaction writes to the file before it commits.
	name = filepath.Join(t.TempDir(), "t.db") +
		"?_txlock=immediate&_pragma=journal_mode(wal)&_pragma=synchronous(off)&_pragma=cache_size(5)"
	db := open(t, name)
	db.MustExec("CREATE TABLE t (id UNIQUE, obj);" + grid("t") + "SELECT dist_create_index('t')")

	var others sync.WaitGroup
	var done atomic.Bool
	for i := range uint64(3) {
		others.Go(func() {
			for rng := rand.New(rand.NewPCG(i, 1)); !done.Load() && !t.Failed(); time.Sleep(5 * time.Millisecond) {
				checkSomewhere(t, db, rng)
				if i == 0 {
					scribble(t, db, rng)
				}
			}
		})
	}
	rng := rand.New(rand.NewPCG(2, 2))
	for seed := range *kills {
		after := time.Duration(rng.IntN(40_000)) * time.Microsecond
		writeAndKill(t, fmt.Sprintf("%s=%d %q", writerVariable, seed, name), after)
		checkSomewhere(t, db, rng)
	}
	done.Store(true)
	others.Wait()
	expect(t, db, "PRAGMA integrity_check", "ok")
	expect(t, db, "SELECT count(*) FROM dist_knn('t', '[0, 0]')", mustQuery(t, db, "SELECT count(*) FROM t"))
	expect(t, db, "SELECT dist_create_index('t')", "0")
}

func writeAndKill(t *testing.T, variable string, after time.Duration) {
	writer := exec.Command(os.Args[0], "-test.run", t.Name())
	writer.Env = append(os.Environ(), variable)
	out, err := writer.StdoutPipe()
	if err == nil {
		err = writer.Start()
	}
	if err != nil {
		t.Error(err)
		return
	}
	lines := bufio.NewScanner(out)
	for first := true; lines.Scan(); first = false {
		if lines.Text() != "wrote" {
			t.Errorf("the other process: %s", lines.Text())
		}
		if first {
			time.AfterFunc(after, func() { _ = writer.Process.Kill() })
		}
	}
	if err := writer.Wait(); err == nil {
		t.Error("the other process ended by itself")
	}
}
