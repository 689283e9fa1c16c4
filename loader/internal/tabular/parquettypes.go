package tabular

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"example.com/nearish/loader/internal/value"
)

// A cellWriter turns a Parquet value that is not null into a cell.
type cellWriter func(*Batch, parquet.Value) span

// maxDecimalDigits is far more than the 76 of Arrow's widest decimal.
const maxDecimalDigits = 300

// writerFor returns the writer for a leaf's type.
func writerFor(n *parquetNode) (cellWriter, error) {
	e := n.element
	isInteger := e.Type.V == format.Int32 || e.Type.V == format.Int64
	hasBytes := func(length int32) bool { return e.Type.V == format.FixedLenByteArray && e.TypeLength.V == length }
	var write cellWriter
	var fits bool // the physical type is one that the logical type may have
	switch logical := logicalTypeOf(e).(type) {
	case nil, *format.StringType, *format.EnumType, *format.JsonType, *format.NullType,
		*format.GeometryType, *format.GeographyType:
		write, fits = writePhysical, true
		if e.ConvertedType.V == deprecated.Interval {
			write, fits = writeInterval, hasBytes(12)
		}
	case *format.IntType:
		write, fits = writePhysical, isInteger
		if !logical.IsSigned {
			write = writeUnsigned
		}
	case *format.Float16Type:
		write, fits = writeHalf, hasBytes(2)
	case *format.DecimalType:
		write = decimalWriter(int(logical.Scale))
		fits = 0 <= logical.Scale && logical.Scale <= maxDecimalDigits && (isInteger || e.Type.V >= format.ByteArray)
	case *format.UUIDType:
		write, fits = writeUUID, hasBytes(16)
	case *format.DateType:
		write, fits = timeWriter(24*time.Hour, time.DateOnly), isInteger
	case *format.TimeType:
		write, fits = clockWriter(logical.Unit.Value.Duration()), isInteger
	case *format.TimestampType:
		layout := "2006-01-02T15:04:05.999999999"
		if logical.IsAdjustedToUTC {
			layout = time.RFC3339Nano
		}
		write, fits = timeWriter(logical.Unit.Value.Duration(), layout), isInteger
	}
	if !fits {
		annotation := cmp.Or(e.LogicalType.String(), fmt.Sprint("number ", e.ConvertedType.V))
		return nil, n.unsupported(fmt.Sprintf("%s in %v", annotation, e.Type.V))
	}
	return write, nil
}

func writePhysical(b *Batch, v parquet.Value) span {
	from := len(b.text)
	switch v.Kind() {
	case parquet.Double:
		return b.addFloat(v.Double())
	case parquet.Float:
		return b.addFloat(widened(v.Float()))
	case parquet.Boolean:
		return b.addText(booleanText(v.Boolean()), value.Number)
	case parquet.Int32, parquet.Int64:
		b.text = strconv.AppendInt(b.text, integerOf(v), 10)
		return b.spanFrom(from, value.Number)
	case parquet.Int96: // Spark's timestamp: nanoseconds in the day, then the Julian day
		const julianDayOf1970 = 2440588
		parts := v.Int96()
		t := time.Unix((int64(parts[2])-julianDayOf1970)*86400, int64(parts[1])<<32|int64(parts[0]))
		return b.addTime(t, time.RFC3339Nano)
	default:
		if data := v.ByteArray(); utf8.Valid(data) {
			b.text = append(b.text, data...)
		} else {
			b.text = fmt.Appendf(b.text, "x'%x'", data)
		}
		return b.spanFrom(from, value.String)
	}
}

// widened is the number that was meant: the shortest decimal, 0.1 and not 0.10000000149, or a whole number as it is.
func widened(narrow float32) float64 {
	x := float64(narrow)
	if x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		return x
	}
	var room [24]byte
	x, _ = strconv.ParseFloat(string(strconv.AppendFloat(room[:0], x, 'e', -1, 32)), 64)
	return x
}

func integerOf(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func writeUnsigned(b *Batch, v parquet.Value) span {
	n, from := v.Uint64(), len(b.text)
	if v.Kind() == parquet.Int32 {
		n = uint64(v.Uint32())
	}
	b.text = strconv.AppendUint(b.text, n, 10)
	return b.spanFrom(from, value.Number)
}

// writeHalf reads IEEE 754's binary16: a sign, an exponent e of 5 bits and a fraction f of 10.
// The value is (1024 + f) × 2^(e−25), or f × 2^−24 if e is 0.
func writeHalf(b *Batch, v parquet.Value) span {
	bits := binary.LittleEndian.Uint16(v.ByteArray())
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	x := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		x = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		x = math.Inf(1)
	case exponent == 31:
		x = math.NaN()
	}
	if bits>>15 == 1 {
		x = -x
	}
	return b.addFloat(x)
}

func writeUUID(b *Batch, v parquet.Value) span {
	id := v.ByteArray()
	return b.addText(fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:]), value.String)
}

// writeInterval gives seconds. Months have no fixed length, so with them it gives a duration of ISO 8601.
func writeInterval(b *Batch, v parquet.Value) span {
	part := func(i int) int64 { return int64(binary.LittleEndian.Uint32(v.ByteArray()[4*i:])) }
	seconds := func(milliseconds int64) string { return scaledText(strconv.FormatInt(milliseconds, 10), 3) }
	months, days, milliseconds := part(0), part(1), part(2)
	if months > 0 {
		return b.addText(fmt.Sprintf("P%dM%dDT%sS", months, days, seconds(milliseconds)), value.String)
	}
	return b.addText(seconds(days*86_400_000+milliseconds), value.Number)
}

func timeWriter(unit time.Duration, layout string) cellWriter {
	return func(b *Batch, v parquet.Value) span {
		n := integerOf(v)
		t := time.Unix(n*int64(unit/time.Second), 0)
		if perSecond := int64(time.Second / unit); perSecond > 1 {
			t = time.Unix(n/perSecond, n%perSecond*int64(unit))
		}
		return b.addTime(t, layout)
	}
}

func clockWriter(unit time.Duration) cellWriter {
	return func(b *Batch, v parquet.Value) span {
		return b.addText(clockText(time.Duration(integerOf(v))*unit), value.Plain)
	}
}

func decimalWriter(scale int) cellWriter {
	return func(b *Batch, v parquet.Value) span {
		if kind := v.Kind(); kind == parquet.Int32 || kind == parquet.Int64 {
			return b.addText(scaledText(strconv.FormatInt(integerOf(v), 10), scale), value.Number)
		}
		// In two's complement, k bits whose highest is set stand for their value less 2^k.
		data := v.ByteArray()
		n := new(big.Int).SetBytes(data)
		if k := 8 * len(data); k > 0 && n.BitLen() == k {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(k)))
		}
		if n.BitLen() > 4*maxDecimalDigits { // no float holds it, and its digits would be slow to find
			return b.addFloat(math.Inf(n.Sign()))
		}
		return b.addText(scaledText(n.String(), scale), value.Number)
	}
}
