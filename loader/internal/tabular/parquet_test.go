package tabular

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// parquetWith returns a file with one column, x, and these values.
func parquetWith(t testing.TB, node parquet.Node, values ...any) string {
	var file bytes.Buffer
	w := parquet.NewWriter(&file, parquet.NewSchema("file", parquet.Group{"x": node}))
	for _, v := range values {
		if _, err := w.WriteRows([]parquet.Row{{parquet.ValueOf(v).Level(0, 0, 0)}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// withFooter returns a file whose description of itself is changed.
func withFooter(t *testing.T, file string, change func(*format.FileMetaData)) string {
	end := len(file) - 8
	start := end - int(binary.LittleEndian.Uint32([]byte(file[end:])))
	var metadata format.FileMetaData
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), []byte(file[start:end]), &metadata); err != nil {
		t.Fatal(err)
	}
	change(&metadata)
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &metadata)
	if err != nil {
		t.Fatal(err)
	}
	return file[:start] + framed(footer)
}

func framed(footer []byte) string {
	return string(binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))) + "PAR1"
}

func TestParquetTypes(t *testing.T) {
	annotated := func(logical format.LogicalTypeValue, values ...any) string {
		return withFooter(t, parquetWith(t, parquet.Leaf(parquet.FixedLenByteArrayType(2)), values...),
			func(m *format.FileMetaData) { m.Schema[1].LogicalType.Value = logical })
	}
	for _, c := range []struct{ file, want string }{
		{annotated(new(format.Float16Type), [2]byte{0, 0x3c}, [2]byte{0, 0xc1}, [2]byte{0xff, 0x7b}, [2]byte{1, 0},
			[2]byte{0, 0xfc}), "x=1 | x=-2.5 | x=65504 | x=5.960464477539063e-08 | x=-Inf"},
		{annotated(&format.DecimalType{Scale: 3, Precision: 4}, [2]byte{0xff, 0xfb}), "x=-0.005"},
		{annotated(new(format.BsonType), [2]byte{}), `error: "x" is of the type BSON`},
		{annotated(new(format.UUIDType), [2]byte{}), "error: UUID in FIXED_LEN_BYTE_ARRAY"},
		{parquetWith(t, parquet.Decimal(2, 12, parquet.Int64Type), int64(2100000000), int64(150), int64(0)),
			"x=21000000 | x=1.5 | x=0"},
		{parquetWith(t, parquet.Leaf(parquet.FloatType), float32(0.1)), "x=0.1"},
		{parquetWith(t, parquet.Leaf(parquet.BooleanType), true, false), "x=1 | x=0"},
		{parquetWith(t, parquet.Uint(32), uint32(math.MaxUint32)), "x=4294967295"},
		{parquetWith(t, parquet.Uint(64), uint64(math.MaxUint64)), "x=18446744073709551615"},
		{parquetWith(t, parquet.String(), "1.10"), "x='1.10'"},
		{parquetWith(t, parquet.Leaf(parquet.Int96Type), deprecated.Int96{5, 0, 2440589}),
			"x=<1970-01-02T00:00:00.000000005Z>"},
		{parquetWith(t, parquet.Timestamp(parquet.Nanosecond), int64(-1), int64(5e8)),
			"x=<1969-12-31T23:59:59.999999999Z> | x=<1970-01-01T00:00:00.5Z>"},
		{parquetWith(t, parquet.TimestampAdjusted(parquet.Microsecond, false), int64(1)),
			"x=<1970-01-01T00:00:00.000001>"},
		{parquetWith(t, parquet.Time(parquet.Millisecond), int32(3_600_250)), "x=<01:00:00.25>"},
		{withFooter(t, parquetWith(t, parquet.Leaf(parquet.FixedLenByteArrayType(12)),
			[12]byte{4: 1, 8: 250}, [12]byte{0: 2, 4: 3}),
			func(m *format.FileMetaData) { m.Schema[1].ConvertedType = thrift.New(deprecated.Interval) }),
			"x=86400.25 | x='P2M3DT0S'"},
	} {
		checkCells(t, Options{}, c.file, c.want)
	}
}

type nestedPoint struct {
	X    *int64   `parquet:"x,optional" json:"x"`
	Tags []string `parquet:"tags,list"  json:"tags"`
}

type nestedRow struct {
	Matrix [][]int64       `parquet:"matrix"`
	Points []nestedPoint   `parquet:"points,list"`
	Counts map[int64]int64 `parquet:"counts"`
}

func randomList[T any](rng *rand.Rand, item func() T) []T {
	list := make([]T, rng.IntN(4))
	for i := range list {
		list[i] = item()
	}
	return list
}

func nestedFile(t testing.TB, count int) (file, want string) {
	rng := rand.New(rand.NewPCG(1, 1))
	numbers := func() []int64 { return randomList(rng, func() int64 { return rng.Int64N(100) }) }
	point := func() nestedPoint {
		tags := randomList(rng, func() string { return []string{"", "1", `a"b`}[rng.IntN(3)] })
		return nestedPoint{[]*int64{nil, new(int64(7))}[rng.IntN(2)], tags}
	}
	list := parquet.List(parquet.Int(64))
	schema := parquet.NewSchema("file", parquet.Group{
		"matrix": parquet.List(list), "points": parquet.List(parquet.SchemaOf(nestedPoint{})),
		"counts": parquet.Map(parquet.Int(64), parquet.Int(64)),
	})
	var buffer bytes.Buffer
	w := parquet.NewWriter(&buffer, schema, parquet.PageBufferSize(512), parquet.MaxRowsPerRowGroup(15_000))
	var rows []string
	for range count {
		row := nestedRow{randomList(rng, numbers), randomList(rng, point), map[int64]int64{}}
		for _, count := range numbers() { // one key, as the order of several would vary
			row.Counts[5] = count
		}
		if err := w.Write(row); err != nil {
			t.Fatal(err)
		}
		matrix, _ := json.Marshal(row.Matrix)
		points, _ := json.Marshal(row.Points)
		counts, _ := json.Marshal(row.Counts)
		rows = append(rows, fmt.Sprintf("counts='%s' matrix='%s' points='%s'", counts, matrix, points))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return buffer.String(), strings.Join(rows, " | ")
}

func TestParquetListsAndMapsAreTheirJSON(t *testing.T) {
	file, want := nestedFile(t, 16_000)
	checkCells(t, Options{}, file, want)
}

// listSchema is an optional LIST called x, with these fields below it, each the only child of the last.
func listSchema(t testing.TB, fields ...string) *parquetSchema {
	elements := []format.SchemaElement{{NumChildren: thrift.New[int32](1)}}
	for _, field := range append([]string{"optional x"}, fields...) {
		repetition, name, _ := strings.Cut(field, " ")
		kinds := map[string]format.FieldRepetitionType{"optional": format.Optional, "repeated": format.Repeated}
		elements = append(elements, format.SchemaElement{
			Name: name, RepetitionType: thrift.New(kinds[repetition]), NumChildren: thrift.New[int32](1),
		})
	}
	elements[1].ConvertedType = thrift.New(deprecated.List)
	last := &elements[len(elements)-1]
	last.NumChildren, last.Type = thrift.Null[int32]{}, thrift.New(format.Int32)
	schema, err := newParquetSchema(elements)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// assemble takes pairs of a repetition level and a definition level. Each value that is present is 1.
func assemble(schema *parquetSchema, levels ...byte) (text string, ok bool) {
	var values []parquet.Value
	for ; len(levels) > 1; levels = levels[2:] {
		v := parquet.NullValue()
		if int(levels[1]) == schema.leaves[0].definition {
			v = parquet.Int32Value(1)
		}
		values = append(values, v.Level(int(levels[0]), int(levels[1]), 0))
	}
	a := assembler{unread: [][]parquet.Value{values}}
	a.column(new(Batch), schema.columns[0])
	return string(a.json), !a.broken && len(a.unread[0]) == 0
}

// The layouts are those of the backward-compatibility rules in the specification.
func TestParquetListLayouts(t *testing.T) {
	for _, c := range []struct {
		fields string
		levels []byte
		want   string
	}{
		{"repeated list,optional element", []byte{0, 0}, "null"},
		{"repeated list,optional element", []byte{0, 1}, "[]"},
		{"repeated list,optional element", []byte{0, 2}, "[null]"},
		{"repeated bag,optional item", []byte{0, 3, 1, 2}, "[1,null]"},
		{"repeated element", []byte{0, 2, 1, 2}, "[1,1]"},
		{"repeated array,required a", []byte{0, 2}, `[{"a":1}]`},
		{"repeated x_tuple,required a", []byte{0, 2}, `[{"a":1}]`},
		{"repeated list,repeated a", []byte{0, 3, 2, 3, 1, 2}, `[{"a":[1,1]},{"a":[]}]`},
	} {
		if got, ok := assemble(listSchema(t, strings.Split(c.fields, ",")...), c.levels...); got != c.want || !ok {
			t.Errorf("%s, %v: got %s, %v; want %s", c.fields, c.levels, got, ok, c.want)
		}
	}
}

func TestParquetRowsOfVeryDifferentSizes(t *testing.T) {
	var values []any
	var want []string
	for i := range 300 {
		text := strings.Repeat(fmt.Sprint(i%10), 1+i%7/6*300_000)
		values = append(values, text)
		want = append(want, "x='"+text+"'")
	}
	checkCells(t, Options{}, parquetWith(t, parquet.String(), values...), strings.Join(want, " | "))
}

func TestForgedParquet(t *testing.T) {
	file := parquetWith(t, parquet.Int(64), int64(1), int64(2))
	rows := func(n int64) string {
		return withFooter(t, file, func(m *format.FileMetaData) { m.RowGroups[0].NumRows = n })
	}
	// The first page starts with its type and its unpacked size, which takes one byte.
	largePage := withFooter(t, file[:7]+"\xfe\xff\xff\xff\x0f"+file[8:],
		func(m *format.FileMetaData) { m.RowGroups[0].Columns[0].MetaData.TotalCompressedSize += 4 })
	for text, want := range map[string]string{
		rows(1 << 60): "fewer rows", rows(1): "more rows", rows(0): "more rows", rows(-1): "negative",
		file[:len(file)-1]: "cut short", largePage: "which is the limit",
		"PAR1" + framed([]byte("\x29\xfc\xff\xff\xff\xff\x07")): "damaged", // a schema of 2³¹ fields
		"PAR1" + framed(bytes.Repeat([]byte{0x1c}, 100)):        "damaged", // a struct in a struct in …
	} {
		checkCells(t, Options{}, text, "error: "+want)
	}
}

// Levels either are refused, or give JSON that has every value.
func FuzzParquetLevels(f *testing.F) {
	schema := listSchema(f, "repeated list", "optional element", "repeated a", "optional b")
	f.Add([]byte{0, 5, 2, 4, 1, 3, 1, 2, 1, 5})
	f.Fuzz(func(t *testing.T, levels []byte) {
		present := 0
		for i := range levels {
			levels[i] %= 6
			if i%2 == 1 && levels[i] == 5 {
				present++
			}
		}
		text, ok := assemble(schema, levels...)
		if ok && (!json.Valid([]byte(text)) || strings.Count(text, "1") != present) {
			t.Fatal(text)
		}
	})
}

func FuzzParquet(f *testing.F) {
	nested, _ := nestedFile(f, 5)
	f.Add(nested)
	f.Add(parquetWith(f, parquet.Encoded(parquet.String(), &parquet.RLEDictionary), "a", "b", "a"))
	f.Add(parquetWith(f, parquet.Compressed(parquet.Decimal(2, 9, parquet.Int32Type), &parquet.Snappy), int32(1)))
	f.Fuzz(func(t *testing.T, file string) { _, _ = fuzzCells(t, Options{Format: "parquet"}, file) })
}
