package output

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs"
)

// features writes RFC 7946 GeoJSON: for each row a point at the centre of its
// first geographic object, with the other columns and spread_m as properties.
type features struct{ jsonRows }

func (f *features) header(text []byte, columns []string) ([]byte, error) {
	f.setKeys(append(slices.Clone(columns), "spread_m"))
	return append(text, `{"type":"FeatureCollection","features":[`+"\n"...), nil
}

func (f *features) row(text []byte, cells []sqlfuncs.Cell) ([]byte, error) {
	geometry, at, spread := "null", -1, sqlfuncs.Cell{Type: sqlfuncs.Null}
	for i := 0; i < len(cells) && at < 0; i++ {
		if cells[i].Type != sqlfuncs.Blob {
			continue
		}
		if o, err := object.Decode(cells[i].Bytes); err == nil && o.Space().OnEarth() {
			position := o.Center()
			position[0], position[1] = position[1], position[0]
			coordinates, _ := json.Marshal(position) // they are finite
			geometry = fmt.Sprintf(`{"type":"Point","coordinates":%s}`, coordinates)
			at, spread = i, sqlfuncs.Cell{Type: sqlfuncs.Real, Real: o.Spread()}
		}
	}
	if at < 0 && !slices.ContainsFunc(cells, func(c sqlfuncs.Cell) bool { return c.Type == sqlfuncs.Null }) {
		return nil, errors.New("GeoJSON needs a column of geographic objects, as dist_geo or load --latlon makes")
	}
	text = fmt.Appendf(f.separate(text), `{"type":"Feature","geometry":%s,"properties":`, geometry)
	return append(f.members(text, append(slices.Clone(cells), spread), at), '}'), nil
}

func (*features) end(text []byte) []byte { return append(text, "\n]}\n"...) }
