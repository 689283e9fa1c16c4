package loader

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"example.com/nearish/loader/internal/tabular"
)

// A gathering is what the files hold, ready to be written.
type gathering struct {
	accumulator
	tally  *tally
	others *tabular.Excerpt // the columns that are constant within every object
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
	g := &gathering{
		accumulator: newAccumulator(r, scales, p.table.entry.KeepSamples),
		tally:       newTally(&p.Common),
		others:      in.reader.NewExcerpt(in.mayKeep),
	}
	known := newNumbering(&g.ids)
	lastID := p.table.lastID
	var numbers []int32
	var doubted doubts
	err = in.scan(ctx, r, tabular.Never, func(s *samples) error {
		if err := g.tally.add(s.batch, s.skips); err != nil {
			return err
		}
		if g.ids.len() == 0 && len(s.used) > 0 {
			if err := g.start(s); err != nil {
				return err
			}
		}
		numbers = slices.Grow(numbers[:0], len(s.used))[:len(s.used)]
		switch {
		case len(p.idColumns) == 0:
			g.numberOn(numbers, s.used, lastID)
			lastID += int64(s.batch.Len())
		case p.Time != "": // two fixes stay apart, even with the same track and time
			for i, k := range s.keys {
				numbers[i] = g.ids.add(k, s.ids)
			}
		default:
			known.number(numbers, s.keys, s.ids)
		}
		doubted.merge(&s.doubts)
		g.others.Add(s.batch, s.used, numbers)
		g.add(s, numbers)
		return g.drainFull(ctx)
	})
	if err != nil {
		return nil, err
	}
	if err := doubted.check(p, &g.ids); err != nil {
		return nil, err
	}
	counts := &g.tally.counts
	nothingToAppend := p.Append && counts.RowsRead == counts.Skipped[Filtered]
	if g.ids.len() == 0 && !nothingToAppend {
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

// numberOn gives each of a batch's rows an object of its own. Its id is its number, counted on from lastID.
func (g *gathering) numberOn(numbers, rows []int32, lastID int64) {
	var room [24]byte
	for i, row := range rows {
		k, text := keyOfEnd(strconv.AppendInt(room[:0], lastID+int64(row)+1, 10), 0)
		numbers[i] = g.ids.add(k, text)
	}
}
