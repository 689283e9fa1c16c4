package functions

import (
	"bytes"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/param"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

// A cloudRow is a sample or, if it has no coordinates, an object to pool.
type cloudRow struct {
	coords []float64
	pooled object.Object
	weight float64
}

// gathers makes dist_cloud or dist_samples. These have two forms, and each row's first argument says which it is.
func gathers(keepSamples bool) func(*call) aggregateBody {
	return func(c *call) aggregateBody {
		coords := param.Coordinate.Repeated(c.params, "x") // in the form that the signature shows
		poolForm := &param.List{Centers: c.params.Centers}
		pooled := param.Object.Required(poolForm, "obj")
		weight := param.Weight.Optional(poolForm, "weight", 1)
		var row cloudRow
		readRow := func(args glue.Args) (*cloudRow, error) {
			form := c.params
			if args.Has(0) && looksLikeObject(args.At(0)) {
				form = poolForm
			}
			if null, err := c.read(form, args); null || err != nil {
				return nil, err
			}
			row = cloudRow{coords: coords.Value}
			if form == poolForm {
				row = cloudRow{pooled: pooled.Value, weight: weight.Value}
			}
			return &row, nil
		}
		writer := new(objectWriter)
		newCloud := func() tally[cloudRow] { return &cloud{&object.Builder{KeepSamples: keepSamples}, writer} }
		return (&tallying[cloudRow]{call: c, readRow: readRow, keep: keepCloudRow, newTally: newCloud, few: 1024}).start
	}
}

func looksLikeObject(v glue.Value) bool {
	if v.Type() == glue.Text {
		return bytes.HasPrefix(bytes.TrimSpace(v.Bytes()), []byte("["))
	}
	return v.Type() == glue.Blob
}

func keepCloudRow(into, row *cloudRow) (bytes int) {
	*into = cloudRow{append(into.coords[:0], row.coords...), row.pooled.Clone(), row.weight}
	return 8*len(row.coords) + row.pooled.Size()
}

type cloud struct {
	builder *object.Builder
	writer  *objectWriter
}

func (c *cloud) add(row *cloudRow) error {
	if len(row.coords) > 0 {
		return c.builder.Add(1, row.coords...)
	}
	if err := c.builder.Pool(row.pooled, row.weight); err != nil {
		return sqlvalue.WithPlaceHint(err, row.pooled, c.builder.Object())
	}
	return nil
}

func (c *cloud) clone() tally[cloudRow] { return &cloud{c.builder.Clone(), c.writer} }

func (c *cloud) finish(out glue.Result) error { return c.writer.write(out, c.builder.Object()) }
