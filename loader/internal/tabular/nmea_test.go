package tabular

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func sentence(bodies ...string) (lines string) {
	for _, body := range bodies {
		var sum byte
		for _, b := range []byte(body) {
			sum ^= b
		}
		lines += fmt.Sprintf("$%s*%02X\r\n", body, sum)
	}
	return lines
}

func ggaAt(clock string) string { return "GNGGA," + clock + ",4830.00,N,00915.00,W,1,,,,M,,M,," }
func rmcAt(clock, date string) string {
	return "GPRMC," + clock + ",A,4830.00,N,00915.00,W,,," + date + ",,,A"
}

// The example in Trimble's manual.
const trimbleGST = "$GPGST,172814.0,0.006,0.023,0.020,273.6,0.023,0.020,0.031*6A\n"

func TestNMEAFieldsInAnyOrder(t *testing.T) {
	lines := []string{
		trimbleGST,
		sentence("GNGGA,172814.00,3345.000,S,15107.500,E,4,08,0.9,-5.4,M,46.9,M,,"),
		sentence("GLRMC,172814,A,3345.000,S,15107.500,E,022.4,084.4,230394,003.1,W"),
		sentence("GPGSV,1,1,01,01,40,083,46"),
	}
	const want = "lat=-33.75 lon=151.125 ele=-5.4 time=<1994-03-23T17:28:14Z> sd_east=0.020 sd_north=0.023 " +
		"sd_up=0.031 sd_major=0.023 sd_minor=0.020 azimuth=273.6 quality=4 sat=08 hdop=0.9 geoidheight=46.9 " +
		"knots=022.4 course=084.4 range_rms=0.006 seconds=62894"
	rng := rand.New(rand.NewPCG(1, 1))
	for range 10 {
		rng.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		log := strings.Join(lines, "")
		for _, text := range []string{
			log, "5.00,W,1,08*47\n" + log, strings.ReplaceAll(log, "$", "2020-01-01 10:00:00,$"),
			strings.ReplaceAll(log, "\n", "\r"), strings.ReplaceAll(log, "\r\n", ",1600000000\n"),
			strings.ReplaceAll(log, "\r\n", ""), strings.ReplaceAll(log, "$", "\xb5b\x01\x00$"),
		} {
			checkCells(t, Options{}, text, want)
		}
	}
}

func TestNMEA(t *testing.T) {
	fix := func(when string, seconds float64) string {
		return fmt.Sprintf("lat=48.5 lon=-9.25 time=<%s> quality=1 seconds=%v", when, seconds)
	}
	noon, first := sentence(ggaAt("120000")), fix("12:00:00", 43200)
	for _, c := range []struct {
		text string
		want []string
	}{
		{sentence(ggaAt("235959.5"), ggaAt("000000")), []string{fix("23:59:59.5", 86399.5), fix("00:00:00", 86400)}},
		{sentence(ggaAt("235959"), ggaAt("000000"), rmcAt("000000", "010121")),
			[]string{fix("2020-12-31T23:59:59Z", 86399), fix("2021-01-01T00:00:00Z", 86400)}},
		{sentence("GPZDA,235959,31,12,2020,,", ggaAt("235959"), ggaAt("000000")),
			[]string{fix("2020-12-31T23:59:59Z", 86399), fix("2021-01-01T00:00:00Z", 86400)}},
		{sentence(ggaAt("010000"), rmcAt("010000", "010121"), ggaAt("010001"),
			ggaAt("020000"), ggaAt("020001"), rmcAt("020001", "030121")), // after two days without power
			[]string{fix("2021-01-01T01:00:00Z", 3600), fix("2021-01-01T01:00:01Z", 3601),
				fix("2021-01-03T02:00:00Z", 180000), fix("2021-01-03T02:00:01Z", 180001)}},
		{sentence("GPGGA,,,,,,0,00,99.9,,,,,,", "GPRMC,115958,V,4830.00,N,00915.00,W,,,060180,,",
			"GPGGA,115959,4830.00,N,00915.00,W,0,,,,M,,M,,") + noon, []string{first}},
		{sentence("GPGGA,120000,1000.00,N,00915.00,W,1,,,,M,,M,,") + noon + noon, []string{first}},
		{noon + "$GPGGA,1*00\n", []string{first, `(bad line 2: the checksum is "00", but the sentence gives "4B")`}},
		{noon + noon[:30], []string{first, "(ending line 2: the sentence is cut short: it has no checksum, " +
			"and earlier ones do)"}},
		{noon + noon[9:], []string{first, "(bad line 2: the sentence has lost its start)"}},
		{noon + sentence("GPGGA,120001,48.5,N,00975.00,W,1,,,,M,,M,,"),
			[]string{first, `(bad line 2: "48.5,N,00975.00,W" is not a position in degrees and minutes)`}},
		{"$" + ggaAt("120000") + "\n", []string{first}},
		{sentence("GPGSV,1,1,00"), []string{"error: no NMEA sentence with a position"}},
		{"id,raw\n1,\"$GPGGA,1\"\n2,\"$GPGGA,2\"\n", []string{"id=<1> raw=<$GPGGA,1> | id=<2> raw=<$GPGGA,2>"}},
	} {
		checkCells(t, Options{}, c.text, strings.Join(c.want, " | "))
	}
}

func TestNMEAAcrossBatchesAndDays(t *testing.T) {
	var text strings.Builder
	var want []string
	start := time.Date(2020, 2, 27, 0, 0, 0, 0, time.UTC)
	for i := range 9000 {
		at := start.Add(time.Duration(i) * 37 * time.Second)
		text.WriteString(sentence(ggaAt(at.Format("150405"))))
		if i%5000 == 4000 {
			text.WriteString(sentence(rmcAt(at.Format("150405"), at.Format("020106"))))
		}
		want = append(want,
			fmt.Sprintf("lat=48.5 lon=-9.25 time=<%s> quality=1 seconds=%d", at.Format(time.RFC3339), 37*i))
	}
	checkCells(t, Options{}, text.String(), strings.Join(want, " | "))
}

// Every fix is on Earth, and a logger's prefix changes nothing. Checksums are made right, to get past them.
func FuzzNMEA(f *testing.F) {
	f.Add(ggaAt("235959.25") + "\n" + rmcAt("000000", "010121") + "\nGPZDA,000000,01,01,2021,,")
	f.Add(ggaAt("172814") + "\n" + trimbleGST[1:len(trimbleGST)-4])
	f.Fuzz(func(t *testing.T, text string) {
		options := Options{Format: "nmea"}
		_, _ = fuzzCells(t, options, text)
		log := sentence(strings.Split(text, "\n")...)
		rows, err := fuzzCells(t, options, log)
		for _, row := range rows {
			var lat, lon float64
			_, scanErr := fmt.Sscanf(row, "lat=%g lon=%g", &lat, &lon)
			if row[0] != '(' && (scanErr != nil || !(-90 <= lat && lat <= 90 && -180 <= lon && lon <= 180)) {
				t.Fatal(row)
			}
		}
		prefixed, _ := fuzzCells(t, options, "12:00 "+strings.ReplaceAll(log, "\n$", "\n12:00 $"))
		if err == nil && !slices.Equal(rows, prefixed) {
			t.Fatalf("got %q, and with a prefix %q", rows, prefixed)
		}
	})
}
