package sqlvalue

import (
	"bytes"
	"hash/maphash"
	"math"
	"strconv"

	"example.com/nearish/sqlfuncs/internal/glue"
)

var hashSeed = maphash.MakeSeed()

// LooseHash is the same for two values that SQL could find equal, under any affinity and
// any collation that it has built in.
func LooseHash(cell *glue.Cell) uint64 {
	switch cell.Type {
	case glue.Integer:
		return uint64(cell.Int)
	case glue.Real:
		return hashOfReal(cell.Real)
	case glue.Null:
		return 0
	}
	// NOCASE looks no further than a NUL.
	text, _, _ := bytes.Cut(cell.Bytes, []byte{0})
	text = bytes.TrimSpace(text)
	if len(text) > 0 && text[0] <= '9' { // as any digit, sign or point is
		if n, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			return uint64(n)
		}
		if x, err := strconv.ParseFloat(string(text), 64); err == nil || math.IsInf(x, 0) {
			return hashOfReal(x)
		}
	}
	return maphash.Bytes(hashSeed, bytes.ToLower(text))
}

func hashOfReal(x float64) uint64 {
	if isInt64(x) {
		return uint64(int64(x))
	}
	return math.Float64bits(x)
}
