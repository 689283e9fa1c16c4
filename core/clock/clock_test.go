package clock

import (
	"testing"
	"time"
)

func TestPeriods(t *testing.T) {
	for text, want := range map[string]Period{
		"1.001s": {Length: 1001 * time.Millisecond},
		"2w":     {Length: 14 * day},
		"0.5y":   {Months: 6},
		"2.5":    {Width: 2.5},
		"0ms":    {},
	} {
		if got, ok := ParsePeriod(text); !ok || got != want {
			t.Errorf("%s: got %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "s", "-1s", "1 s", "1x", "0.5mo", "1e-10s", "1e9d"} {
		if got, ok := ParsePeriod(text); ok {
			t.Errorf("%q: got %v, want a refusal", text, got)
		}
	}
}

func TestDatesAgreeWithPackageTime(t *testing.T) {
	for _, text := range []string{"1969-12-31T23:59:59.000000001Z", "2024-02-29T00:15:00.25+05:45"} {
		want, _ := time.Parse(time.RFC3339Nano, text)
		got, ok := ParseDate([]byte(text))
		if !ok || got != (Time{ticks: want.Unix(), billionths: int32(want.Nanosecond())}) {
			t.Errorf("%s: got %v, %v; want %v", text, got, ok, want)
		}
	}
}
