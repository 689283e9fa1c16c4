package loader_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/nearish/loader"
)

const columnNames = "DISTINCT (SELECT group_concat(name) FROM pragma_table_info('t'))"

func byID(appending bool) loader.Options {
	return loader.Options{Common: loader.Common{Append: appending}, ID: columns("id"), Coords: columns("x")}
}

func TestConstantColumnsStay(t *testing.T) {
	many := strings.Repeat("1,1,a,7\n2,2,b,8\n1,3,a,7\n", 40_000)
	records := strings.Repeat(`{"id":1,"x":1}`+"\n"+`{"id":1,"x":2}`+"\n", 20_000)
	for name, c := range map[string]struct {
		texts                   []string
		names, expression, want string
	}{
		"all stay":  {[]string{"id,x,s,n\n" + many}, "id,s,n,obj", "s || quote(n)", "a7 b8"},
		"late row":  {[]string{"id,x,s,n\n" + many + "2,2,b,9\n"}, "id,s,obj", "s", "a b"},
		"late type": {[]string{"id,x,s,n\n" + many + "3,2,c,0.5\n"}, "id,s,n,obj", "quote(n)", "7.0 8.0 0.5"},
		"empty":     {[]string{"id,x,s,n\n1,1,a,\n1,2,,\n2,1,b,5\n"}, "id,n,obj", "quote(n)", "NULL 5"},
		"skipped":   {[]string{"id,x,s\n1,NA,z\n1,1,a\n1,2,a\n"}, "id,s,obj", "s", "a"},
		"late members": {[]string{records + `{"id":2,"x":1,"s":"b"}` + "\n" + `{"id":1,"x":1,"n":4}` + "\n"},
			"id,s,obj", "quote(s)", "NULL 'b'"},
		"files": {[]string{"id,x,s,n\n1,1,a,7\n", "N,S,x,id\n8,a,2,1\n9,b,3,2\n"}, "id,s,obj", "s", "a b"},
		"one file lacks it": {[]string{"id,x,s\n1,1,a\n", "id,x,n\n1,2,\n2,3,5\n"},
			"id,n,obj", "quote(n)", "NULL 5"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDatabase(t)
			d.mustLoadFiles(d.files(c.texts...), byID(false))
			d.expect(columnNames, c.names)
			d.expect(c.expression, c.want)
			if len(c.texts) == 1 {
				piped := newDatabase(t)
				piped.mustLoad(c.texts[0], byID(false))
				piped.expect(columnNames, c.names)
				piped.expect(c.expression, c.want)
			}
		})
	}
}

func TestAnAppendLeavesNoStaleColumn(t *testing.T) {
	d := newDatabase(t)
	d.mustLoad("id,x,s\n1,0,a\n2,0,b\n3,0,c\n", byID(false))
	d.run("ALTER TABLE t ADD note DEFAULT 'mine'")
	d.mustLoad("id,x,s\n1,10,a\n2,0,z\n4,1,d\n4,2,d\n5,1,e\n5,1,f\n", byID(true))
	d.expect("quote(x) || quote(s)", "NULL'a' 0NULL 0'c' NULL'd' 1NULL")
	d.expect("DISTINCT note", "mine")
}

func TestAnAppendFindsAColumnThatWasRenamed(t *testing.T) {
	d := newDatabase(t)
	d.mustLoad("id,x,obj\n1,0,a\n1,1,a\n2,0,b\n", byID(false))
	d.mustLoad("id,x,obj\n1,2,z\n2,1,b\n2,2,b\n3,0,007\n4,1,p\n4,2,q\n", byID(true))
	d.expect("quote(obj_2)", "NULL 'b' '007' NULL")
}

func TestAPooledTableGainsColumnsOnlyWhenTold(t *testing.T) {
	d, options := newDatabase(t), byID(true)
	d.mustLoad("id,x,s\n1,0,a\n1,1,b\n", options)
	d.mustLoad("id,x,s\n2,0,c\n", options)
	d.expect(columnNames, "id,obj")
	options.AllowOtherColumns = true
	d.mustLoad("id,x,s\n1,5,d\n3,0,e\n", options)
	d.expect("quote(s)", "NULL NULL 'e'")
}

// rowsOfIDs has a row for each of some patterns, for each number below 300.
func rowsOfIDs(patterns ...string) string {
	var text strings.Builder
	text.WriteString("id,x\n")
	for n := range 300 {
		for _, pattern := range patterns {
			fmt.Fprintf(&text, pattern+",%[1]d\n", n)
		}
	}
	return text.String()
}

func TestIDsThatTheTableHoldsEqualArePooled(t *testing.T) {
	for _, constraint := range []string{"PRIMARY KEY", ""} {
		d := newDatabase(t)
		d.run("CREATE TABLE t (id TEXT COLLATE NOCASE " + constraint + ", obj); " +
			"INSERT INTO t VALUES ('a7', dist_point(7))")
		d.mustLoad(rowsOfIDs("a%d", "A%d"), byID(true))
		d.expect("count(*) || ' ' || sum(dist_count(obj))", "300 601")
	}
}

func TestAnAppendSearchesByAnIndexThatItThenDrops(t *testing.T) {
	d := newDatabase(t)
	d.run(`CREATE TABLE t AS SELECT 7 AS id, dist_point(1) AS obj; CREATE TABLE seen (indexes);
		CREATE TRIGGER g AFTER UPDATE ON t BEGIN
			INSERT INTO seen SELECT count(*) FROM sqlite_schema WHERE sql LIKE 'CREATE INDEX %(id)';
		END`)
	d.mustLoad(rowsOfIDs("%d"), byID(true))
	d.expect("sum(dist_count(obj)) || ' ' || (SELECT group_concat(indexes) FROM seen)", "301 1")
	d.expect("DISTINCT (SELECT count(*) FROM sqlite_schema WHERE sql LIKE 'CREATE INDEX %(id)')", "0")
}

func TestAnAppendKeepsTheTablesChoiceOnConflict(t *testing.T) {
	d := newDatabase(t)
	d.run("CREATE TABLE t (id INTEGER PRIMARY KEY, x UNIQUE ON CONFLICT IGNORE, obj)")
	d.mustLoad("id,x\n1,5\n2,5\n3,6\n", byID(true))
	d.expect("group_concat(id ORDER BY id)", "1,3")

	d = newDatabase(t)
	d.run(`CREATE TABLE t (id INTEGER PRIMARY KEY, x, obj); CREATE TABLE parity (n PRIMARY KEY);
		CREATE TRIGGER g AFTER INSERT ON t BEGIN INSERT OR IGNORE INTO parity VALUES (new.id % 2); END`)
	d.mustLoad(rowsOfIDs("%d"), byID(true))
	d.expect("count(*) || ' ' || (SELECT count(*) FROM parity)", "300 2")
}

func TestAnAppendRefusesAnIDThatSQLiteWouldChange(t *testing.T) {
	for declared, id := range map[string]string{"INT": "007", "NUMERIC": "1.0", "REAL": "9007199254740993"} {
		d := newDatabase(t)
		d.run("CREATE TABLE t (id " + declared + ", obj)")
		d.expectRefusal("id,x\n7,1\n"+id+",2\n", byID(true), "would change the id")
	}
	d := newDatabase(t)
	d.run("CREATE TABLE t (id INT, obj)")
	d.mustLoad("id,x\n7,1\n1.5,2\na7,3\n", byID(true))
	d.expect("quote(id)", "7 1.5 'a7'")
}
