package sqlfuncs_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/jmoiron/sqlx"
)

// A member is one connection of a pool.
type member struct {
	t *testing.T
	*sqlx.Conn
}

func members(t *testing.T, db *sqlx.DB, count int) []member {
	all := make([]member, count)
	for i := range all {
		conn, err := db.Connx(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		all[i] = member{t, conn}
	}
	return all
}

func (m member) run(sql string) { sqlx.MustExecContext(m.t.Context(), m, sql) }

// state says whether the connection has an index of a table, and how much memory its pool's indexes take.
func (m member) state(table string) (indexed bool, bytes int64) {
	err := m.Raw(func(raw any) error {
		indexed = slices.Contains(raw.(interface{ KeptSources() []string }).KeptSources(), table)
		bytes = raw.(interface{ IndexMemory() int64 }).IndexMemory()
		return nil
	})
	if err != nil {
		m.t.Error(err)
	}
	return indexed, bytes
}

// search checks some searches of a table against plain SQL, and returns the state.
func (m member) search(table string, times int) (indexed bool, bytes int64) {
	m.t.Helper()
	for range times {
		expect(m.t, onConn{Conn: m.Conn}, `SELECT (SELECT id FROM dist_knn(?, '[0]', 1)) IS
			(SELECT id FROM `+table+" ORDER BY dist_mean(obj, '[0]'), id)", "1", table)
	}
	return m.state(table)
}

// An index of 200 points on a line takes about 55 kB.
const roomForOne = 90_000

func openPool(t *testing.T, budget int) *sqlx.DB {
	db := open(t, fmt.Sprintf("%s/a.db?_journal=wal&_sync=off&_index_memory=%d", t.TempDir(), budget))
	db.MustExec(numbered("t", 200, "dist_point(n)") + ";" + numbered("u", 200, "dist_point(-n)"))
	return db
}

func TestSixteenConnectionsShareOneIndex(t *testing.T) {
	for _, budget := range []int{roomForOne, 1 << 30} {
		pool := members(t, openPool(t, budget), 16)
		var group sync.WaitGroup
		for _, m := range pool {
			group.Go(func() {
				for range 5 {
					if _, bytes := m.search("t", 1); bytes > int64(budget) {
						t.Errorf("%d bytes are taken of %d", bytes, budget)
					}
				}
			})
		}
		group.Wait()
		for i, m := range pool {
			if indexed, bytes := m.search("t", 1); !indexed || bytes > roomForOne {
				t.Errorf("connection %d: indexed %v, in %d bytes", i, indexed, bytes)
			}
		}
	}
}

func TestEveryKindOfObjectIsShared(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	all := slices.Concat(populations(t, rng, 40, false), populations(t, rng, 40, true), mixed(t, rng))
	for i, objects := range all {
		db := open(t, ":memory:")
		store(t, db, "l", objects)
		var taken [2]int64
		for j, m := range members(t, db, 2) {
			m.run("SELECT count(*) FROM dist_pairs('l', 0, 1)")
			_, taken[j] = m.state("l")
		}
		if taken[0] == 0 || taken[1] != taken[0] {
			t.Errorf("population %d: one connection takes %d bytes, and two take %d", i, taken[0], taken[1])
		}
	}
}

func TestAnIndexIsNotSharedWithAConnectionThatSeesOtherRows(t *testing.T) {
	for _, difference := range []string{
		"CREATE TEMP TABLE t AS SELECT id + 1 AS id, obj FROM main.t",
		"CREATE TEMP TABLE t AS SELECT id, dist_point(201 - rowid) AS obj FROM main.t",
		"BEGIN; INSERT INTO t VALUES (-1, '[0]')",
		"BEGIN; DELETE FROM t WHERE rowid = 200",
	} {
		pool := members(t, openPool(t, 1<<30), 2)
		pool[0].search("t", 2)
		pool[1].run(difference)
		for range 3 {
			for _, m := range pool {
				const hasAllRows = "SELECT count(*) = (SELECT count(*) FROM t) FROM dist_outliers('t', 1, 999)"
				expect(t, onConn{Conn: m.Conn}, hasAllRows, "1")
				m.search("t", 2)
			}
		}
	}
}

func TestAnIndexInUseKeepsItsRoomAndAnIdleOneGivesItUp(t *testing.T) {
	pool := members(t, openPool(t, roomForOne), 2)
	pool[0].search("t", 2)
	for range 40 {
		second, _ := pool[1].search("u", 1)
		first, _ := pool[0].search("t", 1)
		if !first || second {
			t.Fatalf("t is indexed: %v, and u: %v", first, second)
		}
	}
	if indexed, bytes := pool[1].search("u", 26); !indexed || bytes > roomForOne {
		t.Errorf("u is indexed: %v, in %d bytes", indexed, bytes)
	}
}

func TestAClosedConnectionGivesItsRoomBack(t *testing.T) {
	db := openPool(t, roomForOne)
	db.SetMaxIdleConns(0)
	pool := members(t, db, 2)
	_, before := pool[0].search("t", 2)
	_ = pool[0].Close()
	if _, after := pool[1].state("t"); before == 0 || after != 0 {
		t.Errorf("%d bytes were taken, and %d still are", before, after)
	}
}

func TestAChangingTableIsScannedUntilItRests(t *testing.T) {
	for _, writer := range []int{1, 2} {
		pool := members(t, openPool(t, 1<<30), 3)
		pool[0].search("t", 2) // and then stays idle
		for round := range 12 {
			pool[writer].run(fmt.Sprintf("INSERT INTO t VALUES (%d, dist_point(0))", -round))
			if indexed, _ := pool[1].search("t", 1+round); indexed {
				t.Fatalf("%d searches after a write have built an index", 1+round)
			}
		}
		if _, bytes := pool[1].state("t"); bytes != 0 {
			t.Errorf("a stale index still takes %d bytes", bytes)
		}
		if indexed, _ := pool[1].search("t", 1); !indexed {
			t.Error("a table at rest has no index")
		}
		pool[2].run("DELETE FROM u")
		if indexed, _ := pool[1].search("t", 2); !indexed {
			t.Error("a commit to another table has cost the index")
		}
		pool[writer].run("DELETE FROM t WHERE id < 0")
		pool[1].run("SELECT count(*) FROM t, dist_range('t', t.obj, 1, 1)")
		if indexed, _ := pool[1].state("t"); !indexed {
			t.Error("a correlated call has no index")
		}
	}
}
