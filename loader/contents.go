package loader

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jmoiron/sqlx"

	"example.com/nearish/core/object"
	"example.com/nearish/schema"
)

// contents is what the objects of an existing table say of it.
type contents struct {
	some    object.Object // which shows the table's space; zero if it has no objects
	dims    []int         // of its objects: places may have 2 or 3
	scaling scaling
	origin  origin
	// doubt, if set, says why the factors of a table of format 1 are not known.
	doubt error
}

// readContents looks at the first objects of a table. Reading them all would make a small
// append to a large table slow, and each one that is pooled into is checked then.
func readContents(ctx context.Context, conn *sqlx.Conn, table string) (c contents, err error) {
	var first []object.Object
	query := "SELECT obj FROM main." + schema.Quote(table) + " WHERE obj IS NOT NULL LIMIT 100"
	if err := conn.SelectContext(ctx, &first, query); err != nil {
		return c, fmt.Errorf("reading the objects of table %q: %s", table, sqlMessage(err))
	}
	for _, o := range first {
		c.dims = append(c.dims, o.Dims())
		// Objects in real units may stand among scaled ones, and take on their scales.
		if c.some.IsZero() || inRealUnits(c.some) && !inRealUnits(o) {
			c.some = o
		}
	}
	c.origin, err = findOrigin(ctx, conn, table)
	if err != nil {
		return c, err
	}
	factors, known := c.some.Space().Scales()
	c.scaling.factors = factors
	if known {
		return c, nil
	}
	c.scaling.format1 = c.some.Space()
	c.scaling.factors, err = c.origin.format1Factors(ctx, conn, c.some.Dims())
	if errors.Is(err, errScalesLost) {
		c.doubt = err
		return c, nil
	}
	return c, err
}

func inRealUnits(o object.Object) bool {
	factors, known := o.Space().Scales()
	return known && factors == nil
}

// admit returns an error unless a new object can join the table. old is that of the same id, if any.
func (c *contents) admit(o, old object.Object) error {
	if c.some.IsZero() {
		return nil
	}
	if c.some.Space().Check(o.Space()) != nil {
		return fmt.Errorf("the table's objects are %v and the new ones are %v", c.some.Space(), o.Space())
	}
	dims := c.dims
	if !old.IsZero() {
		dims = []int{old.Dims()}
	}
	_, oldKnown := old.Space().Scales()
	switch {
	case !oldKnown && !c.scaling.unrecorded():
		return errors.New("the table mixes later objects with some of format 1, which may or may not be scaled")
	case !o.Space().OnEarth() || slices.Contains(dims, o.Dims()):
		return nil
	case o.Dims() == 2:
		return errors.New("the table's places have heights and the new ones have none; --append must match")
	}
	return errors.New("the table's places have no heights and the new ones have; --append must match")
}
