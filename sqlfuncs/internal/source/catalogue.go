package source

import (
	"context"

	"example.com/nearish/core/arena"
	"example.com/nearish/core/object"
	"example.com/nearish/core/search"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// buildCatalogue reads all the rows of a source whose name is Matched, and decodes them on all cores.
func buildCatalogue(ctx context.Context, rows *Reader) (*Source, error) {
	s := &Source{collation: rows.collation()}
	s.Catalogue = &search.Catalogue{Order: s.CompareIDs}
	for b, err := range rows.inBatches(ctx, rows.catalogue) {
		if err != nil {
			return nil, err
		}
		if len(b.rows) > 0 {
			example, _ := b.object(&b.rows[0], object.Decode) // it has been decoded once
			if s.first.IsZero() {
				s.first = example
			}
			if err := s.Catalogue.Append(b.catalogue); err != nil {
				return nil, sqlvalue.WithPlaceHint(err, s.first, example)
			}
		}
		s.ids = arena.Double(s.ids, len(b.rows))
		for i := range b.rows {
			s.ids = append(s.ids, b.rows[i].id)
			s.bytes += int64(b.rows[i].id.Size())
		}
		b.catalogue = nil
		spareBatches.Put(b)
	}
	s.bytes += s.Catalogue.Bytes()
	return s, nil
}

// catalogue gives a batch its own. It must not touch the connection.
func (r *Reader) catalogue(_ context.Context, b *batch) error {
	b.catalogue = new(search.Catalogue)
	b.catalogue.Grow(len(b.rows))
	return r.decodeEach(b, reusing(&b.decoder), func(_ *batchRow, o object.Object) error {
		err := b.catalogue.Add(o)
		if err != nil {
			first, _ := b.object(&b.rows[0], object.Decode)
			return sqlvalue.WithPlaceHint(err, first, o)
		}
		return nil
	})
}
