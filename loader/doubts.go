package loader

import (
	"fmt"

	"example.com/nearish/loader/internal/value"
)

// doubts is what was assumed of ids and times, which are read in one pass, and that any other row may contradict.
type doubts struct {
	zones   value.Profile  // of the times of fixes or buckets
	markers map[int]string // such as NA, that were taken for missing; by part of the id
}

func (d *doubts) addMarker(part int, marker string) {
	if d.markers == nil {
		d.markers = map[int]string{}
	}
	d.markers[part] = marker
}

func (d *doubts) merge(other *doubts) {
	d.zones.Merge(&other.zones)
	for part, marker := range other.markers {
		d.addMarker(part, marker)
	}
}

// check returns an error if all the rows together can be read in two ways.
func (d *doubts) check(p *plan, ids *idList) error {
	if d.zones.MixesZones() {
		name, remedy := p.idColumns[len(p.idColumns)-1], "say"
		if p.bucket != nil && p.bucket.showsZone() {
			remedy = "first import it with"
		}
		return fmt.Errorf("column %q has times with a zone and times without; "+
			"if those without are in UTC, %s --type %[1]q=time", name, remedy)
	}
	for part, name := range p.idColumns {
		marker, met := d.markers[part]
		if !met {
			continue
		}
		for id := range ids.all() {
			if len(p.idColumns) > 1 {
				id = splitID(id)[part]
			}
			if value.LookOf([]byte(id)) == value.Word {
				return fmt.Errorf("column %q is ambiguous: %s could be missing, or an id as %q is; "+
					"say which with --missing %[1]q=%[2]s or --type %[1]q=text", name, marker, id)
			}
		}
	}
	return nil
}
