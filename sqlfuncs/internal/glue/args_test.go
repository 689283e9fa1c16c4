package glue

import "testing"

func TestAnArgumentMayBeAbsentBeforeOneThatIsGiven(t *testing.T) {
	args := Args{values: []uintptr{8, 0, 16}}
	for i, want := range []bool{true, false, true, false} {
		if got := args.Has(i); got != want {
			t.Errorf("Has(%d) is %v", i, got)
		}
	}
}
