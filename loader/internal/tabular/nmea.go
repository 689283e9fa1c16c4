package tabular

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"example.com/nearish/loader/internal/nmea"
	"example.com/nearish/loader/internal/value"
)

// An nmeaFile is a receiver's log, with a row for each fix. One goroutine reads it, since
// a fix's date may depend on any line before it.
type nmeaFile struct {
	file    *File
	lineEnd byte
}

// nmeaColumns has the measures after time in the order of nmea.Measure.
var nmeaColumns = []string{
	"lat", "lon", "ele", "time", "sd_east", "sd_north", "sd_up", "sd_major", "sd_minor", "azimuth",
	"quality", "sat", "hdop", "geoidheight", "knots", "course", "range_rms", "seconds",
}

func sniffNMEA(f *File, sample []byte, _ bool) (source, error) {
	if f.options.Format == "" {
		f.guess("the lines are NMEA sentences, and each fix is a row", "--format")
	}
	return &nmeaFile{f, lineEndOf(sample)}, f.addColumns(nmeaColumns...)
}

func (n *nmeaFile) chunks(p *pass, yield func(chunk) bool) error {
	o, err := n.file.open(p)
	if err != nil {
		return err
	}
	defer o.Close()
	rows := &fixRows{file: n.file, yield: yield, batch: n.file.newBatch(0)}
	log := nmea.NewLog(rows.add)
	if err := n.read(n.file.text(o), log, rows); err != nil {
		return ignoreStop(err)
	}
	if log.Positions == 0 {
		return errors.New("it has no NMEA sentence with a position, which is GGA or RMC")
	}
	if log.Void > 0 {
		n.file.guess("fixes that the receiver calls void are left out", "")
	}
	rows.flush()
	return nil
}

func (n *nmeaFile) read(text io.Reader, log *nmea.Log, rows *fixRows) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, bufferBytes), MaxLineBytes)
	lines.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		end := bytes.IndexByte(data, n.lineEnd) + 1
		if end == 0 && atEnd {
			end = len(data)
		}
		if end == 0 {
			return 0, nil, nil
		}
		return end, data[:end], nil
	})
	number := int64(1)
	for ; rows.err == nil && lines.Scan(); number++ {
		line := lines.Bytes()
		if number <= int64(n.file.options.SkipLines) {
			continue
		}
		if err := log.Add(line, number); err != nil {
			isWhole := line[len(line)-1] == n.lineEnd || len(line) > 3 && line[len(line)-3] == '*'
			rows.batch.addBad(number, err.Error(), !isWhole)
			rows.flushIfFull()
		}
		if number%batchCells == 0 { // a log may go on for long without a fix
			rows.err = cmp.Or(rows.err, n.file.reader.ctx.Err())
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", number, errLongLine)
	}
	log.Close()
	return cmp.Or(rows.err, lines.Err())
}

// fixRows puts fixes in batches.
type fixRows struct {
	file  *File
	yield func(chunk) bool
	batch *Batch
	first *nmea.Fix
	err   error
}

func (r *fixRows) add(fix *nmea.Fix) {
	r.first = cmp.Or(r.first, fix)
	if r.err == nil && fix.Dated != r.first.Dated {
		r.err = fmt.Errorf("its first date comes after more than %d fixes, which is the limit", nmea.MaxUndated)
	}
	if r.err != nil {
		return
	}
	layout := time.RFC3339Nano
	if !fix.Dated {
		layout = "15:04:05.999999999"
	}
	if fix == r.first && !fix.Dated {
		r.file.guess(`there are no dates, so "time" is a time of day; "seconds" goes on past midnight`, "")
	}
	b := r.batch
	if b.Len() == 0 {
		b.firstLine = fix.Line
	}
	b.lines = append(b.lines, int32(fix.Line-b.firstLine))
	b.cells = append(b.cells, b.addFloat(fix.Lat), b.addFloat(fix.Lon),
		b.addText(fix.Numbers[nmea.Elevation], value.Number), b.addTime(fix.Time, layout))
	for _, number := range fix.Numbers[nmea.Elevation+1:] {
		b.cells = append(b.cells, b.addText(number, value.Number))
	}
	sinceFirstMidnight := fix.Time.Sub(r.first.Time.Truncate(24 * time.Hour))
	b.cells = append(b.cells, b.addFloat(float64(sinceFirstMidnight)/float64(time.Second)))
	r.flushIfFull()
}

func (r *fixRows) flushIfFull() {
	if r.err == nil && (r.batch.Len()+len(r.batch.Bad))*len(nmeaColumns) >= batchCells {
		r.flush()
	}
}

func (r *fixRows) flush() {
	b := r.batch
	b.Columns = r.file.columns
	r.batch = r.file.newBatch(0)
	if !r.yield(func() (*Batch, error) { return b, nil }) {
		r.err = errStop
	}
}
