package loader

import (
	"context"
	"errors"
	"fmt"
	"strconv"
)

// A gathering is what the files hold, ready to be written.
type gathering struct {
	accumulator
	tally *tally

	// firstRows holds the row, counted over all files, of each object, until repeats
	// says that one has a second.
	firstRows []int64
	repeats   bool
}

// gather reads the rows into their objects. It changes nothing in the database.
func gather(ctx context.Context, p *plan, in *input) (*gathering, error) {
	scales, err := chooseScaling(ctx, p, in)
	if err != nil {
		return nil, err
	}
	r, err := newRecipe(&p.Options, in.reader, scales)
	if err != nil {
		return nil, err
	}
	g := &gathering{accumulator: newAccumulator(r, scales, p.table.entry.KeepSamples), tally: newTally(&p.Common)}

	// Writing reads the files again only for the other columns of objects that have one row each.
	mayReread := func() bool { return !g.repeats }
	var rowsBefore int64
	err = in.scan(ctx, r, mayReread, func(s *samples) error {
		if err := g.tally.add(s.batch, s.skips); err != nil {
			return err
		}
		if err := g.addRows(s, rowsBefore, p); err != nil {
			return err
		}
		rowsBefore += int64(s.batch.Len())
		return g.drainFull(ctx)
	})
	if err != nil {
		return nil, err
	}
	counts := &g.tally.counts
	nothingToAppend := p.Append && counts.RowsRead == counts.Skipped[Filtered]
	if len(g.ids) == 0 && !nothingToAppend {
		return nil, errors.New("no row can be used: " + counts.Summary())
	}
	return g, nil
}

func chooseScaling(ctx context.Context, p *plan, in *input) (scaling, error) {
	switch {
	case p.table.settled:
		return p.table.scaling, nil
	case p.wantsStandard():
		return standardScaling(ctx, p, in)
	}
	return p.asked, nil
}

// addRows adds a batch. Rows without an id are numbered on from the table's last.
func (g *gathering) addRows(s *samples, rowsBefore int64, p *plan) error {
	width := len(g.recipe.numbers)
	if rowsBefore == 0 {
		g.pages.chooseScale(s.values)
	}
	for row, leftOut := range s.leftOut {
		if leftOut {
			continue
		}
		if len(g.ids) == 0 {
			if err := g.start(s.axes(g.recipe, row)); err != nil {
				return err
			}
		}
		number := int32(len(g.ids))
		switch {
		case len(s.keys) == 0:
			g.ids = append(g.ids, strconv.FormatInt(p.table.lastID+rowsBefore+int64(row)+1, 10))
		case p.Time != "": // two fixes stay apart, even with the same track and time
			g.ids = append(g.ids, s.keys[row].id(s.ids))
		default:
			number = g.number(s.keys[row], s.ids)
		}
		if !g.repeats {
			g.noteRow(number, rowsBefore+int64(row))
		}
		values := s.values[row*width:][:width]
		if s.objects == nil {
			g.add(number, values)
		} else if err := g.addObject(number, s.objects[row], g.recipe.weight(values)); err != nil {
			return fmt.Errorf("%v: %w", s.batch.Place(row), err)
		}
	}
	return nil
}

func (g *gathering) noteRow(number int32, row int64) {
	if int(number) < len(g.firstRows) {
		g.repeats = true
		g.firstRows = nil
		return
	}
	g.firstRows = append(g.firstRows, row)
}
