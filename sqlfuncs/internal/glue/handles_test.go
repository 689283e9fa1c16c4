package glue

import (
	"sync"
	"testing"
)

func TestHandlesKeepTheirValuesWhileTheTableGrows(t *testing.T) {
	var table handles[int]
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			kept := map[uintptr]*int{}
			for range 500 {
				value := new(int)
				kept[table.add(value)] = value
				table.remove(table.add(new(int)))
			}
			for handle, value := range kept {
				if handle == 0 || table.get(handle) != value {
					t.Errorf("handle %d is 0, or has lost its value", handle)
				}
			}
		})
	}
	group.Wait()
}
