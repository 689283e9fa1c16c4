"""What only a real host can show of the extension. Run it as: python3 test_hosting.py PATH/nearish.so"""
import multiprocessing
import os
import sqlite3
import sys
import tempfile
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

EXTENSION = sys.argv.pop(1)
LINE = "CREATE TABLE t AS SELECT value AS id, dist_point(value) AS obj FROM generate_series(1, {})"
NEAREST = "SELECT id FROM dist_knn('t', '[0]', 1)"


def connect(path=":memory:", **options):
    db = sqlite3.connect(path, isolation_level=None, **options)
    db.enable_load_extension(True)
    db.load_extension(EXTENSION)
    return db


def one(db, sql, *arguments):
    return db.execute(sql, arguments).fetchone()[0]


def distance(_):
    return one(connect(), "SELECT dist_expected('[0]', '[3]')")


class Hosting(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = os.path.join(folder.name, "a.db")

    def line(self, rows, path=":memory:", **options):
        db = connect(path, **options)
        self.addCleanup(db.close)
        db.execute(LINE.format(rows))
        return db

    def expect_nearest(self, db, want):
        for _ in range(15):  # until it has an index again
            self.assertEqual(one(db, NEAREST), want)

    def test_an_index_is_kept_between_statements(self):
        db = self.line(50)
        self.expect_nearest(db, 1)
        reads = []
        db.set_trace_callback(reads.append)
        self.expect_nearest(db, 1)
        self.assertEqual([sql for sql in reads if "source." in sql], [])
        db.execute("DELETE FROM t WHERE id = 1")
        self.assertEqual(one(db, NEAREST), 2)
        self.assertNotEqual([sql for sql in reads if "source." in sql], [])

    def test_changes_that_no_statement_makes(self):
        for path in ":memory:", self.path:
            db, other = self.line(50, path), self.line(50)
            self.expect_nearest(db, 1)
            with db.blobopen("t", "obj", 7) as blob:
                blob.write(one(db, "SELECT dist_point(0)"))
            self.expect_nearest(db, 7)
            other.backup(db)
            self.expect_nearest(db, 1)
            # An old SQLite crashes on any table function that it knew before a deserialize, its own json_each too.
            for nearest in (2, 3) if sqlite3.sqlite_version_info >= (3, 50) else ():
                other.execute("UPDATE t SET obj = dist_point(99) WHERE id < ?", [nearest])
                db.deserialize(other.serialize())
                self.expect_nearest(db, nearest)

    def test_a_deserialized_database_is_searched(self):
        db = connect()
        db.deserialize(self.line(9).serialize())
        self.expect_nearest(db, 1)

    def test_an_authorizer_has_its_say(self):
        db = self.line(50)
        self.expect_nearest(db, 1)
        db.set_authorizer(lambda action, table, *_: sqlite3.SQLITE_DENY if table == "t" else sqlite3.SQLITE_OK)
        self.assertRaisesRegex(sqlite3.Error, "prohibited|not authorized", one, db, NEAREST)

    def test_open_rows_do_not_meet_later_writes(self):
        for k in "", ", 3000":
            db = self.line(3000)
            rows = db.execute(f"SELECT id FROM dist_knn('t', '[0]'{k})")
            first = rows.fetchmany(2)
            db.execute("DELETE FROM t WHERE id % 2")
            self.assertEqual(first + rows.fetchall(), [(i,) for i in range(1, 3001)])

    def test_a_subquery_searches_once(self):
        db = self.line(3000)
        reads = []
        db.set_trace_callback(reads.append)
        db.execute("BEGIN IMMEDIATE")  # so that no index is kept
        self.assertEqual(one(db, "SELECT id FROM t WHERE NOT EXISTS (SELECT 1 FROM dist_pairs('t', 1, 1) WHERE a = id)"), 3000)
        self.assertLess(len(reads), 100)

    def test_a_name_in_doubt_is_refused(self):
        db = self.line(5)
        db.executescript("""ATTACH ':memory:' AS old; CREATE TABLE old.t AS SELECT 9 AS id, '[1]' AS obj;
            CREATE VIEW old.inner AS SELECT id FROM dist_knn('t', '[0]', 1); CREATE VIEW old.v AS SELECT * FROM "inner";""")
        self.assertEqual(one(db, NEAREST), 1)
        self.assertRaisesRegex(sqlite3.Error, "two databases", one, db, "SELECT * FROM old.v")
        self.assertRaisesRegex(sqlite3.Error, "CTE", one, db, "WITH t AS (SELECT 1) " + NEAREST)

    def test_an_interrupt_stops_a_long_search(self):
        db = connect()
        db.executescript("""CREATE TABLE t AS SELECT value % 300 AS id, dist_samples(sin(value), cos(value * 0.7)) AS obj
                FROM generate_series(1, 900000) GROUP BY 1;
            CREATE TABLE big AS SELECT dist_samples(sin(value), cos(3 * value), sin(7 * value), cos(11 * value)) AS obj
                FROM generate_series(1, 400000)""")
        for sql in ("SELECT count(*) FROM dist_pairs('t', 1.3, 0.5) WHERE prob > 2",
                    "SELECT * FROM dist_dbscan('t', 1.3, 0.5, 999)", "SELECT dist_expected(obj, obj) FROM big"):
            threading.Timer(0.1, db.interrupt).start()
            began = time.monotonic()
            self.assertRaisesRegex(sqlite3.OperationalError, "^interrupted$", one, db, sql)
            self.assertLess(time.monotonic() - began, 10)  # each would take a minute or so
            self.assertEqual(one(db, "SELECT count(*) FROM dist_range('t', '[0, 0]', 9, 1)"), 300)

    def test_an_interrupted_build_leaves_nothing(self):
        db = self.line(600_000, self.path)
        threading.Timer(0.05, db.interrupt).start()
        self.assertRaisesRegex(sqlite3.OperationalError, "interrupted", one, db, "SELECT dist_create_index('t')")
        self.assertFalse(db.in_transaction)
        self.assertEqual(one(db, "SELECT count(*) FROM sqlite_schema"), 1)

    def test_rows_may_be_read_on_one_thread_after_another(self):
        db = self.line(20_000, check_same_thread=False)
        for stored in False, True:
            if stored:
                db.execute("SELECT dist_create_index('t')")
            for call, count in ("dist_pairs('t', 1, 1)", 19_999), ("dist_knn('t', '[0]')", 20_000), \
                    ("dist_range('t', '[0]', 15000, 1)", 15_000):
                rows, found = db.execute("SELECT * FROM " + call), []
                for _ in range(21):
                    with ThreadPoolExecutor(1) as pool:
                        found += pool.submit(rows.fetchmany, 1000).result()
                self.assertEqual(len(set(found)), count)

    def test_many_connections_on_many_threads(self):
        db = self.line(500, self.path)
        db.executescript("PRAGMA journal_mode = wal; SELECT dist_create_index('t')")

        def work(turn):
            own = connect(self.path, timeout=60)
            own.execute("PRAGMA synchronous = off")
            own.execute("INSERT INTO t VALUES (?, dist_point(?))", [-turn, 1000 + 10 * turn])
            found = one(own, "SELECT id FROM dist_knn('t', dist_point(?), 1)", 1000 + 10 * turn)
            pairs = one(own, "SELECT count(*) FROM dist_pairs('t', 1, 1)")
            own.close()
            return found, pairs

        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(work, range(200))), [(-turn, 499) for turn in range(200)])

    def test_closing_really_closes(self):
        for uses in NEAREST, "INSERT INTO t VALUES (0, '[0]')", "SELECT * FROM dist_pairs('t', 1, 1)":
            db = connect(self.path)
            db.executescript(f"PRAGMA journal_mode = wal; DROP TABLE IF EXISTS t; {LINE.format(9)}")
            db.execute("SELECT dist_create_index('t')")
            db.execute(uses).fetchone()
            db.close()
            self.assertFalse(os.path.exists(self.path + "-wal"))

    def test_loading_again_changes_nothing(self):
        db = self.line(9)
        rows = db.execute("SELECT * FROM dist_pairs('t', 1, 1)")
        db.load_extension(EXTENSION)
        db.execute("SELECT load_extension(?)", [EXTENSION])
        self.assertEqual(len(rows.fetchall()), 8)

    def test_a_forked_child_gets_an_error(self):
        db = self.line(9)
        rows = db.execute("SELECT * FROM dist_pairs('t', 1, 1)")
        child = os.fork()
        if child == 0:
            refused = 0
            for attempt in rows.fetchall, connect, lambda: one(db, NEAREST), lambda: one(db, "SELECT dist_dims('[1]')"):
                try:
                    attempt()
                except sqlite3.Error as error:
                    refused += "forked" in str(error)
            db.close()
            os._exit(refused)
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), 4)
        self.assertEqual(len(rows.fetchall()), 8)

    def test_a_spawned_child_gets_its_answer(self):
        distance(None)
        sys.argv.insert(1, EXTENSION)
        with multiprocessing.get_context("spawn").Pool(2) as pool:
            self.assertEqual(pool.map(distance, range(2)), [3, 3])


if __name__ == "__main__":
    unittest.main()
