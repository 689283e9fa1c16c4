package value

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// read decides a column's format and returns its kind and values.
func read(e Evidence, cells ...string) string {
	var p Profile
	for _, cell := range cells {
		p.Add(Cell{Bytes: []byte(cell)}, e.Missing)
	}
	e.Elsewhere = &p
	f, err := p.Decide(e)
	if err != nil {
		return err.Error()
	}
	result := Join([]Format{f}).String() + ":"
	for _, cell := range cells {
		typed, _ := f.Typed(Cell{Bytes: []byte(cell)})
		result += fmt.Sprintf(" %#v", typed)
	}
	return result
}

func TestColumns(t *testing.T) {
	var minus200 Missing
	minus200.Add("-200")
	for _, c := range []struct {
		evidence    Evidence
		cells, want string
	}{
		{Evidence{}, "1|-2|+3|NA||MM", "integer: 1 -2 3 <nil> <nil> <nil>"},
		{Evidence{}, "1.5|.5|2.|−1e3|1.0D+02|inf", "real: 1.5 0.5 2 -1000 100 +Inf"},
		{Evidence{}, "1,5|1.234,5|2", "real: 1.5 1234.5 2"},
		{Evidence{}, "1,234.5|1 000|2'000", "real: 1234.5 1000 2000"},
		{Evidence{}, "1,234|1,234,567", "integer: 1234 1234567"},
		{Evidence{}, "1.234|2.345", "real: 1.234 2.345"},
		{Evidence{}, "1,234|12", "--decimal point or --decimal comma"},
		{Evidence{FileMark: ','}, "1.234|12", "--decimal comma"},
		{Evidence{FileMark: ','}, "1,234|12", "real: 1.234 12"},
		{Evidence{Mark: '.'}, "1,234|12", "integer: 1234 12"},
		{Evidence{Missing: &minus200}, "-200|-200,0|1,5", "real: <nil> <nil> 1.5"},
		{Evidence{}, "7|8|007", `text: "7" "8" "007"`},
		{Evidence{Name: "month"}, "07|12", "integer: 7 12"},
		{Evidence{}, "9007199254740993|9223372036854775807", "integer: 9007199254740993 9223372036854775807"},
		{Evidence{}, "1|9223372036854775808", `text: "1" "9223372036854775808"`},
		{Evidence{}, "9007199254740993|0.5", "mixed: 9007199254740993 0.5"},
		{Evidence{}, "1.5|2.5|3.5|007|1,5|high", `mixed: 1.5 2.5 3.5 "007" "1,5" "high"`},
		{Evidence{}, "US|NA|MM", `text: "US" "NA" "MM"`},
		{Evidence{}, "calm|NA|-", `text: "calm" <nil> "-"`},
		{Evidence{}, "10.100.200.100|1.2.10", `text: "10.100.200.100" "1.2.10"`},
		{Evidence{}, "03/04/2020|05/04/2020", "--date-order dmy or --date-order mdy"},
		{Evidence{}, "13/04/2020|04/13/2020", "--date-order"},
		{Evidence{}, "03/04/2020|13/04/2020", `time: "2020-04-03" "2020-04-13"`},
		{Evidence{}, "3/4/20 1:05 PM|4/13/20 12:00 AM", `time: "2020-03-04T13:05:00" "2020-04-13T00:00:00"`},
		{Evidence{Order: "mdy"}, "03/04/2020", `time: "2020-03-04"`},
		{Evidence{Order: "ymd"}, "20/03/04", `time: "2020-03-04"`},
		{Evidence{}, "03.04.2020", `time: "2020-04-03"`},
		{Evidence{Order: "dmy"}, "18.00.00|10.03.04", `time: "18:00:00" "10:03:04"`},
		{Evidence{}, "10.03.04|11.03.04", "--date-order dmy or --date-order hms"},
		{Evidence{}, "02:54:02.56 21-Sep-2016|March 3rd, 2020|Tue, 03 Mar 2020 10:00:00 GMT",
			`time: "2016-09-21T02:54:02.56" "2020-03-03" "2020-03-03T10:00:00Z"`},
		{Evidence{}, "2020-03-04 10:00:00+0530|20200304T101500Z|2020/3/4|2020-02-30",
			`time: "2020-03-04T10:00:00+05:30" "2020-03-04T10:15:00Z" "2020-03-04" "2020-02-30"`},
	} {
		got := read(c.evidence, strings.Split(c.cells, "|")...)
		if got != c.want && (c.want[0] != '-' || !strings.HasSuffix(got, c.want)) {
			t.Errorf("%s\ngot  %s\nwant %s", c.cells, got, c.want)
		}
	}
}

func TestQuickNumbersEqualTheLibrarys(t *testing.T) {
	rng, read := rand.New(rand.NewPCG(1, 1)), 0
	for range 300_000 {
		var text [24]byte
		for i := range text {
			text[i] = "01234567890123456789012345678901234567890123456789....--,e:/\xb0"[rng.IntN(61)]
		}
		n := rng.IntN(16)
		want, err := strconv.ParseFloat(string(text[:n]), 64)
		if got, ok := Short(&text, uint(n), '.'); ok {
			read++
			if err != nil || got != want {
				t.Fatalf("Short(%q) = %v; want %v, %v", text[:n], got, want, err)
			}
		}
		if got, ok := parseSimple(text[:n], '.'); ok && (err != nil || got.float() != want) {
			t.Fatalf("parseSimple(%q) = %v; want %v, %v", text[:n], got, want, err)
		}
	}
	if read < 50_000 {
		t.Errorf("Short read only %d numbers", read)
	}
}

func TestADeclaredNumberIsNotReadAsText(t *testing.T) {
	for _, mark := range []byte{0, '.', ','} {
		var p Profile
		for text, want := range map[string]any{"2.125": 2.125, "1e3": 1000.0, "-7": int64(-7), "NaN": nil} {
			cell := Cell{[]byte(text), Number}
			p.Add(cell, nil)
			f, err := p.Decide(Evidence{Mark: mark, FileMark: ',', Elsewhere: &p})
			if got, _ := f.Typed(cell); err != nil || got != want || p.Mark() != 0 {
				t.Errorf("%s with the mark %q: got %#v, %v", text, mark, got, err)
			}
		}
	}
}
