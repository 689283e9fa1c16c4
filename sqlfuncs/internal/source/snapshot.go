package source

import (
	"context"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A snapshot is the rows that a scan read for a statement that writes. Its later
// searches read these, because the source itself may have changed by then.
type snapshot struct {
	batches   []*batch // nil until the scan has ended
	collation sqlvalue.Collation
}

// index returns the rows as a Source.
func (s *snapshot) index(ctx context.Context) (*Source, error) {
	source := &Source{collation: s.collation}
	var memory object.Arena
	var objects []object.Object
	for _, b := range s.batches {
		for i := range b.rows {
			row := &b.rows[i]
			o, err := b.object(row, memory.Decode)
			if err != nil {
				return nil, err
			}
			source.ids = append(source.ids, row.id)
			objects = append(objects, o)
		}
	}
	return source, source.index(ctx, objects, nil)
}
