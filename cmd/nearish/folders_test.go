package main

import (
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func TestPartitionFoldersAreColumns(t *testing.T) {
	d := newDesk(t, map[string]string{
		"h/site=a%2Fb/_year=2020/1.csv":                          "id,x\n1,1\n1,2\n",
		"h/site=100%/_year=2021/2.json":                          `{"id":1,"x":3}` + "\n" + `{"id":1}`,
		"h/site=__HIVE_DEFAULT_PARTITION__/_year=2022/3.parquet": parquetOf(t, 4),
	})
	for _, files := range []string{"h", "h/*/*/*"} {
		d.run("import --table t --replace " + files)
		d.expect("SELECT x + 0.0, quote(site), quote(_year) FROM t ORDER BY x",
			",'100%',2021\n1.0,'a/b',2020\n2.0,'a/b',2020\n3.0,'100%',2021\n4.0,NULL,2022")
	}
	d.run("load h --table u --id site --coords x --where _year<2022 --missing site=100%")
	d.expect("SELECT id, dist_center(obj) FROM u", "a/b,[1.5]")
}

func TestAFolderDoesNotOverruleAColumn(t *testing.T) {
	for _, text := range []string{
		"x,Site\n1,own\n",
		strings.Repeat(`{"x":1.00000000000000000000}`+"\n", 30_000) + `{"x":1,"site":"own"}`,
	} {
		d := newDesk(t, map[string]string{"site=a/rows": text})
		if said := d.run("load site=a --table t --id site --coords x"); !strings.Contains(said, "files' own column") {
			t.Errorf("it said only: %s", said)
		}
		d.expect("SELECT id FROM t", "own")
	}
}

func TestZstdMayStartWithASkippableFrame(t *testing.T) {
	encoder, _ := zstd.NewWriter(nil)
	frame := string(encoder.EncodeAll([]byte("x\n7\n"), nil))
	for _, first := range []string{"\x50", "\x5f"} {
		d := newDesk(t, map[string]string{"a.zst": first + "\x2a\x4d\x18\x02\x00\x00\x00hi" + frame})
		d.run("import a.zst --table t")
		d.expect("SELECT x FROM t", "7")
	}
}
