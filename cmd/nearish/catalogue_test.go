package main

import (
	"testing"

	"github.com/jmoiron/sqlx"
)

// withoutNearish runs SQL in a SQLite that lacks nearish's functions.
func (d desk) withoutNearish(sql string) {
	db := sqlx.MustOpen("sqlite", "test.db")
	defer db.Close()
	db.MustExec(sql)
}

var tracksAndWeather = map[string]string{
	"a.csv": "id,x\n1,0\n1,2\n", "a2.csv": "id,x\n1,4\n",
	"b.csv": "site,temp\n1,50\n1,60\n", "b2.csv": "site,temp\n1,70\n",
}

const (
	addTracks  = "load --append --id id --coords x "
	addWeather = "load --append --id site --coords temp "
)

func TestTheCatalogueFollowsItsTables(t *testing.T) {
	const swap = "ALTER TABLE a RENAME TO x; ALTER TABLE b RENAME TO a; ALTER TABLE x RENAME TO b"
	for _, c := range []struct{ change, tracks, weather, unknown string }{
		{"ALTER TABLE a RENAME TO c; CREATE TABLE a AS SELECT * FROM c", "c", "b", "a"},
		{swap + "; VACUUM", "b", "a", ""},
		{"DROP TABLE b; ALTER TABLE a RENAME TO B", "b", "", ""},
		{`DROP TABLE b; CREATE TABLE b ("id" INTEGER NOT NULL PRIMARY KEY, "obj" BLOB);
			INSERT INTO b SELECT * FROM a`, "a", "", "b"},
	} {
		d := newDesk(t, tracksAndWeather)
		d.run(addTracks + "a.csv --table a --keep-samples")
		d.run(addWeather + "b.csv --table b")
		d.withoutNearish(c.change)
		d.refuse(addTracks+"a.csv --table "+c.tracks, "already has")
		d.refuse(addWeather+"b2.csv --table "+c.tracks, "was loaded with --id [id]")
		d.run(addTracks + "a2.csv --keep-samples --table " + c.tracks)
		d.expect("SELECT path FROM nearish_sources WHERE table_name = '"+c.tracks+"'", "a.csv\na2.csv")
		if c.weather != "" {
			d.refuse(addWeather+"b2.csv --keep-samples --table "+c.weather, "no --keep-samples")
		}
		if c.unknown != "" {
			d.run("load b.csv --append --id site --coords site --table " + c.unknown)
		}
	}
}

func deskWithDatabase(t *testing.T, name string) desk {
	fixture := read(t, "testdata/"+name)
	d := newDesk(t, tracksAndWeather)
	d.put("test.db", fixture)
	return d
}

// catalogue-2.sqlite has the table a, from a.csv with --keep-samples, and rows, imported from b.csv.
func TestACatalogueOfVersion2Opens(t *testing.T) {
	d := deskWithDatabase(t, "catalogue-2.sqlite")
	d.refuse(addTracks+"a.csv --table a", "already has")
	d.refuse("import b.csv --table rows --append", "already has")
	d.run(addTracks + "a2.csv --table a --keep-samples")
	d.expect("SELECT dist_count(obj) FROM a", "3")
}

func TestACatalogueOfVersion1IsMigrated(t *testing.T) {
	d := deskWithDatabase(t, "scaled-in-format-1.sqlite")
	d.refuse(addWeather+"b.csv --table scaled", "was loaded with --id [id]")
	d.expect("SELECT version FROM nearish_schema; ALTER TABLE larger RENAME TO moved", "1")
	d.run(addWeather + "b.csv --table larger")
	d.run(addTracks + "a.csv --table plain --replace --append=false")
	for _, table := range []string{"moved", "scaled"} {
		d.run(addTracks + "a.csv --table " + table)
	}
	d.expect("SELECT version FROM nearish_schema; SELECT count(*), count(mark) FROM nearish_sources", "2\n6,6")
	d.expect(allSpreads+"scaled WHERE id = 1", "1000.0")
	d.expect("SELECT scales FROM nearish_tables WHERE name = 'moved'", "[10]")

	// The scales of a table of format 1 are still a doubt for its copy when it is gone.
	d.expect("CREATE TABLE copied AS SELECT * FROM scaled; DROP TABLE scaled; DROP TABLE moved", "")
	d.run(addWeather + "b2.csv --table larger")
	d.refuse(addTracks+"a2.csv --table copied", "give its factors with --scale")
}
