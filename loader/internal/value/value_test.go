package value

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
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
	tenth, _ := ParseFactor("0.1")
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
		{Evidence{Stated: Stated{Missing: &minus200}}, "-200|-200,0|1,5", "real: <nil> <nil> 1.5"},
		{Evidence{}, "7|8|007", `text: "7" "8" "007"`},
		{Evidence{Name: "month"}, "07|12", "integer: 7 12"},
		{Evidence{}, "9007199254740993|9223372036854775807", "integer: 9007199254740993 9223372036854775807"},
		{Evidence{}, "1|9223372036854775808", `text: "1" "9223372036854775808"`},
		{Evidence{}, "9007199254740993|0.5", "mixed: 9007199254740993 0.5"},
		{Evidence{}, "1.5|2.5|3.5|007|1,5|high|M|NA", `mixed: 1.5 2.5 3.5 7 "1,5" "high" "M" <nil>`},
		{Evidence{}, "1.5|2,5|3,5|1.234", "--decimal point or --decimal comma"},
		{Evidence{}, "US|NA|MM", `text: "US" "NA" "MM"`},
		{Evidence{}, "EMEA|NA|-|N/A", `text: "EMEA" "NA" "-" <nil>`},
		{Evidence{}, "M|M", `text: "M" "M"`},
		{Evidence{}, "NA", `text: "NA"`},
		{Evidence{}, "3|2|1|0|A|M", `text: "3" "2" "1" "0" "A" "M"`},
		{Evidence{}, "12E3|5E10|7", `text: "12E3" "5E10" "7"`},
		{Evidence{}, "1E3|0.5", `real: 1000 0.5`},
		{Evidence{}, "true|FALSE|NA", "integer: 1 0 <nil>"},
		{Evidence{}, "true|false|maybe", `text: "true" "false" "maybe"`},
		{Evidence{Name: "plate"}, "5S|3W|4.5N", `text: "5S" "3W" "4.5N"`},
		{Evidence{Name: "gps_lat"}, "48.5N|S48,5|48 30 N|48:30:00S|-1", "real: 48.5 -48.5 48.5 -48.5 -1"},
		{Evidence{Name: "Longitude"}, "9.25 W|E 9", "real: -9.25 9"},
		{Evidence{}, `48°30′|-0°30'|48°30'36"S|9° 7.5' W`, "real: 48.5 -0.5 -48.51 -9.125"},
		{Evidence{}, "25°C|48°60′|-4°S", `text: "25°C" "48°60′" "-4°S"`},
		{Evidence{Stated: Stated{Factor: tenth}}, "282N|0803W|3", "real: 28.2 -80.3 0.3"},
		{Evidence{}, "21-03-28|21-03-29", "--date-order dmy or --date-order ymd"},
		{Evidence{}, "21-03-28|98-03-29", `time: "2021-03-28" "1998-03-29"`},
		{Evidence{}, "21/03/28|21/03/98", `time: "2028-03-21" "1998-03-21"`},
		{Evidence{}, "10.100.200.100|1.2.10", `text: "10.100.200.100" "1.2.10"`},
		{Evidence{}, "03/04/2020|05/04/2020", "--date-order dmy or --date-order mdy"},
		{Evidence{}, "13/04/2020|04/13/2020", "--date-order"},
		{Evidence{}, "03/04/2020|13/04/2020", `time: "2020-04-03" "2020-04-13"`},
		{Evidence{}, "3/4/20 1:05 PM|4/13/20 12:00 AM", `time: "2020-03-04 13:05:00" "2020-04-13 00:00:00"`},
		{Evidence{Order: "mdy"}, "03/04/2020", `time: "2020-03-04"`},
		{Evidence{Order: "ymd"}, "20/03/04", `time: "2020-03-04"`},
		{Evidence{}, "03.04.2020", `time: "2020-04-03"`},
		{Evidence{Order: "dmy"}, "18.00.00|10.03.04", `time: "18:00:00" "10:03:04"`},
		{Evidence{}, "10.03.04|11.03.04", "--date-order dmy or --date-order ymd or --date-order hms"},
		{Evidence{}, "02:54:02.56 21-Sep-2016|March 3rd, 2020|Tue, 03 Mar 2020 10:00:00 GMT",
			`time: "2016-09-21 02:54:02.560" "2020-03-03 00:00:00" "2020-03-03 10:00:00"`},
		{Evidence{}, "2020-03-04 10:00:00+0530|20200304T101500Z|2020/3/4|2020-02-30",
			`time: "2020-03-04 04:30:00" "2020-03-04 10:15:00" "2020-03-04 00:00:00" "2020-02-30"`},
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
		if got, ok := parseSimple(text[:n], '.'); ok {
			read++
			if err != nil || got.float() != want {
				t.Fatalf("parseSimple(%q) = %v; want %v, %v", text[:n], got, want, err)
			}
		}
	}
	if read < 50_000 {
		t.Errorf("parseSimple read only %d numbers", read)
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

func TestStoredTimesSortAsTheirInstants(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	random := func() (time.Time, string) {
		instant := time.Unix(1635638399+rng.Int64N(3), rng.Int64N(4)*[]int64{1, 5e7, 25e7}[rng.IntN(3)])
		layout := []string{time.RFC3339Nano, "2 Jan 2006 15:04:05.000000000 -0700"}[rng.IntN(2)]
		written := instant.In(time.FixedZone("", 1800*(rng.IntN(48)-24))).Format(layout)
		if read, ok, _ := new(Format).literal([]byte(written)); !ok || !read.UTC().Equal(instant) {
			t.Fatalf("%s is read as %v", written, read)
		}
		stored, _ := (&Format{Kind: Times}).Typed(Cell{Bytes: []byte(written)})
		return instant, fmt.Sprint(stored)
	}
	for range 5000 {
		a, textA := random()
		b, textB := random()
		if a.Compare(b) != strings.Compare(textA, textB) {
			t.Fatalf("%v and %v are stored as %s and %s", a, b, textA, textB)
		}
	}
}

func TestAFactorMovesTheDecimalPointExactly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		digits, exponent, shift := rng.Int64N(1<<rng.IntN(48)), -rng.IntN(20), rng.IntN(30)-15
		x, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", digits, exponent), 64)
		want, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", -3*digits, exponent+shift), 64)
		factor, _ := ParseFactor(fmt.Sprintf("-3e%d", shift))
		if got := factor.Times(x); got != want {
			t.Fatalf("%v × -3e%d = %v; want %v", x, shift, got, want)
		}
	}
}

// FuzzCell checks a cell's readings against the standard library's, and against each other.
func FuzzCell(f *testing.F) {
	for _, seed := range []string{
		"-1.5e3", "1.234,5", "007", "NA", "true", "2020-03-04T10:00:00.50+05:30", "3/4/20 1:05 PM", "18.00.00",
		"Tue Mar  3 10:00:00 2020", "2022090106", `48°30'15.2"N`, "S 9,25", "9999-12-31 24:00",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cell := Cell{Bytes: []byte(text)}
		checkNumber(t, cell)
		checkTime(t, cell)
		var p Profile
		p.Add(cell, nil)
		format, err := p.Decide(Evidence{Name: "lat", Elsewhere: &p})
		typed, ok := format.Typed(cell)
		if err == nil && ok && typed == nil && text != "" && markerOf(cell.Bytes) != sureMarker {
			t.Fatalf("%q alone became NULL", text)
		}
	})
}

func checkNumber(t *testing.T, cell Cell) {
	text := string(cell.Bytes)
	format := Format{Mark: '.', Hemispheres: "NS"}
	x, status := format.Number(cell)
	want, err := strconv.ParseFloat(text, 64)
	if err == nil && strings.Trim(text, "+-.0123456789eE") == "" && (status != OK || x != want) {
		t.Fatalf("%q is read as %v; want %v", text, x, want)
	}
	if a, ok := parseAngle(cell.Bytes); ok && a.hemisphere == 'N' {
		south, status := format.Number(Cell{Bytes: []byte(strings.Replace(text, "N", "S", 1))})
		if status != OK || south != -x || x < 0 {
			t.Fatalf("%q is %v, and its mirror image %v", text, x, south)
		}
	}
}

func checkTime(t *testing.T, cell Cell) {
	for order := range orders {
		read, _, ok := parseTime(cell.Bytes, order)
		if !ok || !read.HasDate {
			continue
		}
		stored := string(TimeForm{Clock: true}.Append(nil, &read))
		if again, err := time.Parse(time.DateTime, stored); err != nil || !again.Equal(read.UTC()) {
			t.Fatalf("%q is %v, and is stored as %s", cell.Bytes, read.UTC(), stored)
		}
		want, err := time.Parse(time.RFC3339, string(cell.Bytes))
		if err == nil && !want.Equal(read.UTC()) {
			t.Fatalf("%q is read as %v", cell.Bytes, read.UTC())
		}
	}
}
