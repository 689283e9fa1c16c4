package object_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

func TestJSONLosesNoBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	objects := testclouds.Zoo(t, rng)
	for _, shape := range testclouds.Shapes {
		for _, offset := range []float64{0, 1e9} {
			moved := func(_ int, x float64) float64 { return x + offset }
			cloud := testclouds.Generate(rng, shape, 1+rng.IntN(4), 700).Map(moved)
			objects = append(objects, cloud.Object(t, false), cloud.Object(t, true))
		}
	}
	for _, o := range objects {
		var back object.Object
		text, err := json.Marshal(o)
		if err == nil {
			err = json.Unmarshal(text, &back)
		}
		if err != nil || !bytes.Equal(back.Bytes(), o.Bytes()) {
			t.Errorf("%v came back as %v: %v", o, back, err)
		}
	}
}

func TestBadJSONNamesItsCause(t *testing.T) {
	const (
		samples = `"kind":"samples","dims":1,"samples":[[1],[3]]`
		parts   = `"kind":"parts","dims":1,"count":2,"parts":[{"weight":1,"mean":[0],"cov":[[1]],"skew":[0],"kurt":0}]`
	)
	for members, want := range map[string]string{
		samples + `,"nearish":3`:     "version is 3",
		samples + `,"weights":[1]`:   "2 samples and 1 weights",
		samples + `,"weights":[1,0]`: "positive",
		samples + `,"dims":2`:        "a sample has 1 numbers; want 2",
		samples + `,"count":"many"`:  "count cannot be a JSON string",
		samples + `,"weight":2,"mean":[5],"cov":[[1]],"skew":[0],"kurt":0`: "do not agree",
		`"kind":"samples","dims":1,"samples":[[null]]`:                     "no null",
		parts: `"low"`,

		parts + `,"low":[1],"high":[-1]`: "no samples from 1 to -1",
		parts + `,"low":[5],"high":[6]`:  "no samples from 5 to 6",

		`"kind":"shapes","dims":1,"shapes":[{"weight":1,"center":[0],"sizes":[1],"axes":[[2]]}]`: "unit vectors",
	} {
		err := new(object.Object).UnmarshalJSON([]byte(`{"nearish":1,` + members + "}"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %v\nwant %s", members, err, want)
		}
	}
}

func TestADetailThatSpellsNullIsRead(t *testing.T) {
	// In 32 dimensions the base 64 of a detail is so long that one in a few hundred does.
	for seed := uint64(39); ; seed++ {
		o := testclouds.Generate(rand.New(rand.NewPCG(seed, 1)), testclouds.Shapes[0], 32, 400).Object(t, false)
		text, _ := json.Marshal(o)
		if !bytes.Contains(text, []byte("null")) {
			continue
		}
		var back object.Object
		if err := back.UnmarshalJSON(text); err != nil || !bytes.Equal(back.Bytes(), o.Bytes()) {
			t.Errorf("%v came back as %v: %v", o, back, err)
		}
		return
	}
}
