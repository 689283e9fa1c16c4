package sqldriver

import "testing"

func TestANameKeepsItsParametersAndGainsTheDefaults(t *testing.T) {
	for name, want := range map[string]settings{
		"a.db":                              {innerName: "a.db?_busy_timeout=30000&_dqs=0", indexMemory: 9},
		"a.db?_timeout=1&_dqs=1&x=a+b":      {innerName: "a.db?_dqs=1&_timeout=1&x=a%20b", indexMemory: 9},
		"a.db?_timeout=1&_index_memory=100": {innerName: "a.db?_dqs=0&_index_memory=100&_timeout=1", indexMemory: 100},
	} {
		got, err := parseName(name, 9)
		if err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, err, want)
		}
	}
}

func TestABadParameterIsAnError(t *testing.T) {
	for _, name := range []string{"a.db?_index_memory=-1", "a.db?_index_memory=1GB", "a.db?x=%"} {
		if _, err := parseName(name, 9); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
