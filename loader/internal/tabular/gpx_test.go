package tabular

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const walk = `<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1" xmlns:g="urn:g">
<metadata><name>File</name><time>2020-01-01T00:00:00Z</time></metadata>
<wpt lat="1.5" lon="2.5"><name>007</name><link href="u"><text>Hut</text></link></wpt>
<rte><name>Plan</name><rtept lat="3.5" lon="4.5"/></rte>
<trk><name><![CDATA[Süd & back]]></name><link href="v"><text>x</text></link>
 <trkseg><trkpt lon="9.250" lat="48.125"><time>2020-01-02T03:04:05.5Z</time><ele> 312 </ele><speed>1.5</speed>
  <extensions><g:Ext><g:speed>1.625</g:speed><g:hr>90</g:hr></g:Ext></extensions></trkpt></trkseg>
 <trkseg><trkpt lat="-48.5" lon="9"/></trkseg></trk>
<trk><trkseg><trkpt lat="1" lon="2"/></trkseg></trk>
</gpx>`

const walkRows = "lat=48.125 lon=9.250 ele=312 time=<2020-01-02T03:04:05.5Z> track='Süd & back' track_number=<1> " +
	"segment=<1> speed=1.5 speed_2=1.625 hr=<90> | " +
	"lat=-48.5 lon=9 track='Süd & back' track_number=<1> segment=<2> | lat=1 lon=2 track_number=<2> segment=<1>"

func TestGPX(t *testing.T) {
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	utf16, _ := encoder.String(strings.Replace(walk, "UTF-8", "UTF-16", 1))
	const point = `<wpt lat="1" lon="2"/>`
	for _, c := range []struct{ records, text, want string }{
		{"", walk, walkRows},
		{"", utf16, walkRows},
		{"", strings.NewReplacer("UTF-8", "ISO-8859-1", "ü", "\xfc").Replace(walk), walkRows},
		{"", strings.ReplaceAll(walk, "ü", "\xfc"), "error: --encoding"},
		{"wpt", walk, "lat=1.5 lon=2.5 name='007' link.href=<u> link.text='Hut'"},
		{"rtept", walk, "lat=3.5 lon=4.5 route='Plan' route_number=<1>"},
		{"trk", walk, "error: want trkpt, rtept or wpt"},
		{"", "<gpx>" + point + "</gpx>\n<gpx>" + point + "</gpx>", "lat=1 lon=2 | lat=1 lon=2"},
		{"trkpt", "<gpx>" + point + "</gpx>", "error: no GPX track points"},
		{"", "<gpx>" + point + "\n<wpt lat=", "lat=1 lon=2 | (bad line 2: the XML is cut short)"},
		{"", "<gpx>" + point + "</trk>", "error: XML syntax error on line 1"},
		{"", `<?xml version="1.0"?><log><fix x="1"/></log>`, "error: XML that starts with <log>"},
		{"", "<log>\n<x>1</x>\n</log>\n", "error: XML"},
		{"", "<!DOCTYPE html>\n<html></html>", "error: XML"},
		{"", "<TICKER>,<CLOSE>\nA,1\n", "<TICKER>=<A> <CLOSE>=<1>"},
		{"", "<gpx>" + strings.Repeat("<a>", 100), "error: which is the limit"},
	} {
		checkCells(t, Options{Records: c.records}, c.text, c.want)
	}
	checkGuess(t, walk, "the waypoints are left out")
	checkGuess(t, walk, "the route points are left out")
}

func TestGPXAcrossSamplesAndBatches(t *testing.T) {
	const points = 12_000
	var text strings.Builder
	text.WriteString("<gpx>" + strings.Repeat(`<wpt lat="0" lon="0"/>`, 4000) + "<trk><name>A</name><trkseg>")
	var want []string
	for i := range points {
		fmt.Fprintf(&text, `<trkpt lat="1" lon="2"><ele>%d</ele></trkpt>`, i)
		want = append(want, fmt.Sprintf("lat=1 lon=2 ele=%d track='A' track_number=<1> segment=<1>", i))
	}
	checkCells(t, Options{}, text.String()+"</trkseg></trk></gpx>", strings.Join(want, " | "))
}

func TestAnEndlessGPXPointIsRefused(t *testing.T) {
	input := io.MultiReader(strings.NewReader("<gpx><wpt><name>"), endless('a'))
	_, _, err := cellsOf(t, Options{Records: "wpt"}, input)
	if err == nil || !strings.Contains(err.Error(), "which is the limit") {
		t.Error(err)
	}
}

// A file that is read has a row for each track point that encoding/xml finds.
func FuzzGPX(f *testing.F) {
	f.Add(walk)
	f.Add(`<gpx><trk><trkseg><trkpt lat="1" lon="2"><a b="c"><a>1</a></a></trkpt><trkpt/></trkseg></trk></gpx>`)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = fuzzCells(t, Options{}, text)
		rows, err := fuzzCells(t, Options{Format: "gpx", Records: "trkpt"}, text)
		var document struct {
			Points []struct{} `xml:"trk>trkseg>trkpt"`
		}
		if err == nil && xml.Unmarshal([]byte(text), &document) == nil && len(rows) < len(document.Points) {
			t.Fatalf("got %d rows for %d points", len(rows), len(document.Points))
		}
	})
}
