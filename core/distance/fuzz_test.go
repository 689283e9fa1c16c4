package distance_test

import (
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

// exercise uses an object that a parser has accepted in every way that reads its body.
func exercise(t *testing.T, o object.Object, zoo []object.Object) {
	elsewhere := func(other object.Object) bool { return other.Space().Check(o.Space()) != nil }
	others := slices.DeleteFunc(slices.Clone(zoo), elsewhere)
	others = append(others, o)
	if len(others) > 3 {
		others = []object.Object{others[len(o.Bytes())/8%len(others)], others[int(o.Bytes()[4])%len(others)], o}
	}
	for _, other := range others {
		for _, method := range []distance.Method{distance.Auto, distance.DAHO} {
			pair, err := distance.Between(o, other, method)
			if err != nil && other.Space() != o.Space() {
				continue // not every object can be scaled or levelled
			}
			if err != nil {
				t.Fatal(err)
			}
			for _, r := range []float64{0, 2, o.Spread()} {
				if p := pair.Within(r); !(0 <= p && p <= 1) {
					t.Fatalf("%v gives the probability %v within %v", method, p, r)
				}
			}
			pair.PDF(pair.Quantile(0.5))
		}
	}
	if pair, err := distance.Between(o, others[0], distance.Auto); err == nil {
		pair.Expected()
	}
	var builder object.Builder
	if builder.Pool(o, 1) == nil && builder.Pool(others[0], 1) == nil {
		builder.Object()
	}
	_, _ = o.MarshalJSON()
}

func FuzzBLOB(f *testing.F) {
	zoo := testclouds.Zoo(f, rand.New(rand.NewPCG(1, 1)))
	for _, o := range zoo {
		f.Add(o.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		// With a true checksum, the damage reaches the checks behind it.
		data = slices.Clone(data)
		if len(data) > 8 {
			binary.LittleEndian.PutUint32(data[4:], crc32.Checksum(data[8:], crc32.MakeTable(crc32.Castagnoli)))
		}
		if o, err := object.Decode(data); err == nil {
			exercise(t, o, zoo)
		}
	})
}

func FuzzJSON(f *testing.F) {
	zoo := testclouds.Zoo(f, rand.New(rand.NewPCG(1, 1)))
	for _, o := range zoo {
		text, _ := o.MarshalJSON()
		f.Add(text)
	}
	f.Add([]byte(`{"nearish":1,"kind":"samples","dims":1,"samples":[[1],[4]],"weights":[1,2]}`))
	f.Add([]byte(`{"nearish":1,"kind":"parts","dims":1,"count":9,"low":[0],"high":[4],` +
		`"parts":[{"weight":1,"mean":[2],"cov":[[1]],"skew":[0],"kurt":1}]}`))
	f.Add([]byte(`{"nearish":1,"kind":"shapes","dims":1,` +
		`"shapes":[{"profile":"gaussian","weight":1,"center":[2],"sizes":[1],"axes":[[1]]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var o object.Object
		if o.UnmarshalJSON(text) != nil || o.IsZero() {
			return
		}
		if _, err := object.Decode(o.Bytes()); err != nil {
			t.Fatalf("the JSON made an object that cannot be read back: %v", err)
		}
		exercise(t, o, zoo)
	})
}
