package codec

import (
	"encoding/binary"
	"math"
	"slices"

	"example.com/nearish/core/internal/block"
	"example.com/nearish/core/internal/moments"
	"example.com/nearish/core/internal/record"
	"example.com/nearish/core/internal/space"
)

// An opening is a BLOB of version 2, read up to where the kinds differ.
type opening struct {
	cursor
	header record.Header
	single bool
	scales []byte
}

func (o *opening) open(data []byte) error {
	if err := commonHeader(&o.header, data); err != nil {
		return err
	}
	tag, flags := &o.header.Tag, data[flagsAt]
	switch flags & (flagEarth | flagHeights | flagScaled | flagUnknownUnits | flagSky) {
	case 0:
	case flagScaled:
		tag.Units = space.Scaled
	case flagUnknownUnits:
		tag.Units = space.Unknown
	case flagEarth, flagEarth | flagHeights:
		*tag = space.Earth.Space(flags&flagHeights != 0).Tag
	case flagSky:
		*tag = space.Sky.Space(false).Tag
	default:
		return errHeader
	}
	o.single = flags&flagSingle != 0
	if tag.Axes != data[axesAt] || o.single && (o.header.Items != 1 || o.header.Weighted) {
		return errHeader
	}
	o.rest, o.header.Count = data[headerBytes:], 1
	if !o.single {
		o.header.Count = o.int64()
	}
	if tag.Units == space.Scaled {
		o.scales = o.bytes(int(tag.Axes) * record.WordBytes)
	}
	return nil
}

// newRecord returns the record for the header, with its scales.
func (o *opening) newRecord(room record.Room) record.Record {
	r := record.New(&o.header, room)
	copy(record.View[byte](r.Extras()), o.scales)
	return r
}

// heightsOf is the mean and variance of the heights, if the object has any.
func heightsOf(r record.Record) []float64 {
	if !r.Tag().Heights {
		return nil
	}
	return r.Extras()
}

func writeSamples(data []byte, r record.Record) []byte {
	if !isSingle(r) {
		data = appendWords(data, heightsOf(r)...)
		data = appendWords(data, r.Statistics()...)
	}
	return appendWords(data, r.Body()...)
}

func readSamples(data []byte, room record.Room) (record.Record, error) {
	var o opening
	if err := o.open(data); err != nil {
		return record.Record{}, err
	}
	r := o.newRecord(room)
	if o.single {
		o.words(r.Body())
		r.DescribePoint()
		return r, o.end()
	}
	o.words(heightsOf(r))
	o.words(r.Statistics())
	o.words(r.Body())
	return r, o.end()
}

func writeShapes(data []byte, r record.Record) []byte {
	for i := range r.Len() {
		data = AppendShape(data, r.Tag(), r.Shapes().At(i))
	}
	return data
}

func readShapes(data []byte, room record.Room) (record.Record, error) {
	var o opening
	if err := o.open(data); err != nil {
		return record.Record{}, err
	}
	r := o.newRecord(room)
	for i := range r.Len() {
		o.shape(r.Tag(), r.Shapes().At(i))
	}
	if err := o.end(); err != nil {
		return record.Record{}, err
	}
	r.DescribeShapes()
	return r, nil
}

// PartsBytes is the size of a summary's BLOB without its detail, or its level twin.
func PartsBytes(in space.Tag, parts int) int {
	const countAndBlur, sizesAndGrades = 2, 5 * 4
	axes := int(in.Axes)
	words := countAndBlur + record.ExtraWords(in) + record.StatisticsWords(axes) + 1 + axes
	return headerBytes + sizesAndGrades + words*record.WordBytes + 4*parts*moments.Len(axes)
}

// eachRun calls visit with the memory of a summary's unit, origin and parts, but for the
// unused places of its last block.
func eachRun(r record.Record, visit func(run []byte)) {
	axes, rest := r.Axes(), r.Len()%block.Size
	body := record.View[byte](r.Body()[:record.PartsWords(axes, r.Len())])
	if rest == 0 {
		visit(body)
		return
	}
	last := len(body) - 4*block.Len(axes)
	visit(body[:last])
	for field := range slices.Chunk(body[last:], 4*block.Size) {
		visit(field[:4*rest])
	}
}

func writeParts(data []byte, r record.Record) []byte {
	var level []byte
	if r.Tag().Heights {
		level = Append(nil, r.Level())
	}
	data = binary.LittleEndian.AppendUint32(data, uint32(len(level)))
	data = append(data, level...)
	data = binary.LittleEndian.AppendUint32(data, r.Header().DetailBytes)
	data = appendWords(data, r.Blur())
	grades := r.Grades()
	for _, grade := range [...]float32{grades.Fine, grades.Coarse, grades.Soft} {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(grade))
	}
	data = appendWords(data, heightsOf(r)...)
	data = appendWords(data, r.Statistics()...)
	eachRun(r, func(run []byte) { data = append(data, run...) })
	return append(data, r.Detail().Data...)
}

func readParts(data []byte, room record.Room) (record.Record, error) {
	var o opening
	if err := o.open(data); err != nil {
		return record.Record{}, err
	}
	level, err := readLevel(o.bytes(int(o.uint32())), o.header.Tag)
	if err != nil {
		return record.Record{}, err
	}
	o.header.LevelWords = uint32(level.Size() / record.WordBytes)
	o.header.DetailBytes = o.uint32()
	o.header.Blur = o.float64()
	o.header.Grades = record.Grades{Fine: o.float32(), Coarse: o.float32(), Soft: o.float32()}
	if int64(o.header.DetailBytes) > int64(len(o.rest)) {
		return record.Record{}, errLength
	}
	r := o.newRecord(room)
	o.words(heightsOf(r))
	o.words(r.Statistics())
	if r.Len()%block.Size != 0 {
		clear(r.Body())
	}
	eachRun(r, func(run []byte) { copy(run, o.bytes(len(run))) })
	r.SetDetail(o.bytes(int(o.header.DetailBytes)))
	r.SetLevel(level)
	return r, o.end()
}

// readLevel reads the twin that a summary has if, and only if, it has heights.
func readLevel(data []byte, of space.Tag) (record.Record, error) {
	if !of.Heights && len(data) == 0 {
		return record.Record{}, nil
	}
	if !of.Heights || len(data) < headerBytes || data[flagsAt]&(flagEarth|flagHeights) != flagEarth {
		return record.Record{}, errHeader
	}
	return Decode(data, record.Fresh)
}
