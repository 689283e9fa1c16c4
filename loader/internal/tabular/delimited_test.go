package tabular

import (
	"fmt"
	"strings"
	"testing"
)

const (
	toa5 = `"TOA5","site","CR1000"
"TIMESTAMP","RECORD","Temp","Mode"
"TS","RN","Deg C",""
"","","Avg","Smp"
"2020-01-01 00:00:00",1,4.5,"NAN"
"2020-01-01 24:00:00",2,"NAN","off"
`
	toa5Table = "TIMESTAMP RECORD Temp Mode\n2020-01-01 00:00:00 1 4.5 <nil>\n2020-01-02 00:00:00 2 <nil> off"
	mixedLog  = "# \n# Version: 3, Platform: 14\n# Raw,Clock,Svid\n#\n# Fix,Lat,Lon\n" +
		"Raw,1000,7\nFix,48.5,9.25\nNMEA,$GPGSV,\"1\nFixed,1,2\nFix,48.6,9.26\n"
)

func TestLoggersAndOddLayouts(t *testing.T) {
	nuls := strings.Repeat("\x00", 600)
	for _, c := range []struct {
		options    Options
		text, want string
	}{
		{Options{}, toa5, toa5Table},
		{Options{}, strings.ReplaceAll(strings.ReplaceAll(toa5, `"`, ""), ",", ";"), toa5Table},
		{Options{}, toa5 + strings.Replace(toa5, "CR1000", "CR6", 1), toa5Table + toa5Table[26:]},
		{Options{}, toa5[:30], "four lines"},
		{Options{Format: "toa5"}, clean, `does not start with "TOA5"`},
		{Options{}, mixedLog, "--records: Raw, Fix"},
		{Options{Records: "fix"}, mixedLog, "Fix Lat Lon\nFix 48.5 9.25\nFix 48.6 9.26"},
		{Options{Records: "Fix"}, clean, "names its fields"},
		{Options{}, "# Site,North\n# Day,3\nSite,x\na,1\n", "Site x\na 1"},
		{Options{}, "x y\n1 4.5 7\n2 5.5 8\n", "c1 x y\n1 4.5 7\n2 5.5 8"},
		{Options{}, "\"x\"\t\"y\"\n\"b\"\t4.5\t7\n\"a\"\t5.5\t8\n", "c1 x y\nb 4.5 7\na 5.5 8"},
		{Options{}, "x,gust,sex,y\n1,MM,M,M\nMM,MM,M,2\n", "x gust sex y\n1 <nil> M <nil>\n<nil> <nil> M 2"},
		{Options{}, "id,x\n1,1,5\n2,2,5\n", "3 fields where there are 2"},
		{Options{}, "x\n7 4.5\n3 5.5\n", "--separator"},
		{Options{}, "a,b,c\n1,2,3\n4,5\n6,7\n7,8,9\n", "--pad-rows"},
		{Options{PadRows: true}, "1,2\n3,4\n5,6,7\n8,9", "c1 c2 c3\n1 2 <nil>\n3 4 <nil>\n5 6 7\n8 9 <nil>"},
		{Options{}, "a,b\n1,2\n" + nuls, "a b\n1 2"},
		{Options{}, "a,b\n1,2\n" + nuls + "3,4\n", "a b\n1 2\n3 4"},
		{Options{}, "a,b\n1,2\n3,4" + nuls, "a b\n1 2\n(line 3 is left out)"},
		{Options{}, "a,b\n1,2\n3,4" + nuls + "5\n6,7\n", "line 3: it is broken by NUL"},
		{Options{}, "t\n2020-01-01 10:00Z\n2020-01-01 11:00\n", "times with a zone and times without"},
		{Options{Types: []string{"t=time"}}, "t\n2020-01-01 10:00+01\n2020-01-01 11:00\n",
			"t\n2020-01-01 09:00:00\n2020-01-01 11:00:00"},
		{Options{Types: []string{"y=degrees"}}, "y,p\n3W,3W\n", "y p\n-3 3W"},
		{Options{Factors: []string{"Air, C=0.1"}, Missing: []string{"999"}}, "\"Air, C\",n\n282,1\n999,2\n",
			"Air, C n\n28.2 1\n<nil> 2"},
		{Options{Factors: []string{"x=0"}}, clean, "--factor is"},
		{Options{Factors: []string{"id=2"}}, clean, "does not hold numbers"},
		{Options{Factors: []string{"z=2"}}, clean, `no column "z"`},
	} {
		got := dumpText(t, c.options, c.text)
		if got != c.want && (!strings.HasPrefix(got, "error: ") || !strings.Contains(got, c.want)) {
			t.Errorf("%.60q\ngot  %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestATotalIsFoundWhereverAChunkEnds(t *testing.T) {
	row := strings.Repeat("r", 253) + ",1\n"
	for rows := chunkBytes/len(row) - 2; rows <= chunkBytes/len(row)+1; rows++ {
		table := "name,value\n" + strings.Repeat(row, rows)
		for _, blanks := range []int{0, 20_000} {
			got := dumpText(t, Options{}, table+"Total,9\n"+strings.Repeat(",\n", blanks))
			if !strings.HasSuffix(got, fmt.Sprintf("r 1\n(line %d is left out)", rows+2)) {
				t.Errorf("after %d rows the total is data", rows)
			}
		}
		if got := dumpText(t, Options{}, table+"Total,8\n"+row+"Total,9\n"); !strings.HasSuffix(got, "Total 9") {
			t.Errorf("after %d rows a category is left out", rows)
		}
	}
}

func TestTheWidestRowMayComeLate(t *testing.T) {
	got := dumpText(t, Options{PadRows: true}, strings.Repeat("1,2\n", chunkBytes/3)+"3,4,5\n")
	if !strings.HasSuffix(got, "1 2 <nil>\n3 4 5") {
		t.Errorf("got %.100s", got)
	}
}
