package testclouds

import (
	"compress/gzip"
	"encoding/csv"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// DataFiles returns the real data files that match a pattern, and skips the test
// if there are none. They are not part of the repository.
func DataFiles(t testing.TB, pattern string) []string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(here), "../../../shared/data", pattern))
	if len(files) == 0 {
		t.Skip("no real data in ../shared/data")
	}
	return files
}

// Records reads a comma-separated file, which may be compressed.
func Records(t testing.TB, path string) [][]string {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var text io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		text, err = gzip.NewReader(file)
		if err != nil {
			t.Fatal(err)
		}
	}
	reader := csv.NewReader(text)
	reader.FieldsPerRecord, reader.TrimLeadingSpace = -1, true
	records, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

// Real returns the clouds of each real data set, by name. Those of birds are of latitudes
// and longitudes.
var Real = map[string]func(testing.TB) []Cloud{
	"auslan": func(t testing.TB) []Cloud {
		key := func(path string, _ []string) string { return path }
		return group(t, "auslan-powerglove/*/*.sign", []int{0, 1, 2, 3}, key)
	},
	"birds":     birds(0),
	"bird-days": birds(len("2006-01-02")),
	"weather-days": func(t testing.TB) []Cloud {
		key := func(_ string, r []string) string { return r[0] + r[2] + "/" + r[3] }
		return group(t, weatherFiles, []int{temp, dewPoint, humidity, windSpeed}, key)
	},
	"months-temp":              months(temp),
	"months-humidity":          months(humidity),
	"months-wind":              months(windSpeed),
	"months-pressure":          months(pressure),
	"months-temp-and-dewpoint": months(temp, dewPoint),
	"months-temp-and-wind":     months(temp, windSpeed),
}

const (
	weatherFiles                                  = "nyc-airport-weather/*.csv"
	temp, dewPoint, humidity, windSpeed, pressure = 5, 6, 7, 9, 12
)

// birds groups fixes by bird and by the start of their time.
func birds(timeLength int) func(testing.TB) []Cloud {
	const timestamp, lon, lat, bird = 2, 3, 4, 20
	key := func(_ string, r []string) string { return r[bird] + r[timestamp][:timeLength] }
	return func(t testing.TB) []Cloud { return group(t, "movebank-oystercatchers/*.gz", []int{lat, lon}, key) }
}

func months(columns ...int) func(testing.TB) []Cloud {
	key := func(_ string, r []string) string { return r[0] + r[2] }
	return func(t testing.TB) []Cloud { return group(t, weatherFiles, columns, key) }
}

func group(t testing.TB, pattern string, columns []int, key func(path string, record []string) string) []Cloud {
	groups := map[string]Cloud{}
	for _, path := range DataFiles(t, pattern) {
		for _, record := range Records(t, path) {
			var sample []float64
			for _, column := range columns {
				if x, err := strconv.ParseFloat(record[min(column, len(record)-1)], 64); err == nil {
					sample = append(sample, x)
				}
			}
			if len(sample) == len(columns) {
				groups[key(path, record)] = append(groups[key(path, record)], sample)
			}
		}
	}
	var clouds []Cloud
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		clouds = append(clouds, groups[name])
	}
	return clouds
}
