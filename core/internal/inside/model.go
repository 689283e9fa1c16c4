package inside

import "example.com/nearish/core/internal/record"

// UsesGrains reports whether a summary is measured by its grains, and not by its parts.
func UsesGrains(o record.Record) bool {
	var m Meter
	return o.HasDetail() && (o.Tag().Dims() == 2 || m.grainsAreFiner(o))
}
