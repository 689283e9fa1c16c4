package distance_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

// arcBetween is in arcseconds. It is Vincenty's formula on a sphere, arranged so that a short arc keeps its digits.
func arcBetween(ra1, dec1, ra2, dec2 float64) float64 {
	const degree = math.Pi / 180
	turn, rise := math.Remainder(ra2-ra1, 360)*degree, (dec2-dec1)*degree
	cos1, cos2 := math.Sin((90-math.Abs(dec1))*degree), math.Sin((90-math.Abs(dec2))*degree)
	versine := 2 * math.Pow(math.Sin(turn/2), 2)
	across := math.Hypot(cos2*math.Sin(turn), math.Sin(rise)+math.Sin(dec1*degree)*cos2*versine)
	return math.Atan2(across, math.Cos(rise)-cos1*cos2*versine) / degree * 3600
}

func TestArcsFromAMilliarcsecondTo179Degrees(t *testing.T) {
	must, rng, worst := testclouds.Must(t), rand.New(rand.NewPCG(18, 5)), 0.0
	for i := range 20_000 {
		ra, dec := 360*rng.Float64(), 180*rng.Float64()-90
		step := math.Pow(10, 8.9*rng.Float64()-6.6) // degrees
		switch i % 4 {
		case 0:
			ra = 360 - step*rng.Float64()
		case 1:
			dec = math.Copysign(90-min(step, 1)*rng.Float64(), dec)
		}
		toRA, toDec := math.Mod(ra+step*rng.Float64(), 360), max(-90, min(90, dec+step*(2*rng.Float64()-1)))
		if i%50 == 0 {
			toRA, toDec = math.Mod(ra+178.9, 360), -dec
		}
		want := arcBetween(ra, dec, toRA, toDec)
		if want < 1e-3 || want > 179*3600 {
			continue
		}
		p := pair(t, must(object.Sky(ra, dec)), must(object.Sky(toRA, toDec)), distance.Auto)
		worst = max(worst, math.Abs(p.Expected()/want-1))
		if !near(p.Expected(), want, 1e-6) || p.Within(want*(1+1e-6)) != 1 || p.Within(want*(1-1e-6)) != 0 {
			t.Fatalf("%v, %v to %v, %v is %v″, want %v", ra, dec, toRA, toDec, p.Expected(), want)
		}
	}
	t.Logf("the worst is off by %.2g of itself", worst)
}

func TestCloudsAcrossRAZeroAndThePoles(t *testing.T) {
	rng := rand.New(rand.NewPCG(18, 6))
	for name, draw := range map[string]func() []float64{
		"RA 0": func() []float64 {
			return []float64{math.Mod(360+1e-3*rng.NormFloat64(), 360), -20 + 1e-3*rng.NormFloat64()}
		},
		"north":  func() []float64 { return []float64{360 * rng.Float64(), 90 - 2e-3*rng.Float64()} },
		"south":  func() []float64 { return []float64{200 * rng.Float64(), 5*rng.Float64() - 90} },
		"a band": func() []float64 { return []float64{math.Mod(340+60*rng.Float64(), 360), 3 * rng.NormFloat64()} },
	} {
		for keep, tolerance := range map[bool]float64{true: 1e-9, false: 0.01} {
			var clouds [2]testclouds.Cloud
			var objects [2]object.Object
			for i := range clouds {
				builder := object.Builder{KeepSamples: keep}
				for range 200 {
					clouds[i] = append(clouds[i], draw())
					_ = builder.AddSky(1, clouds[i][len(clouds[i])-1][0], clouds[i][len(clouds[i])-1][1])
				}
				objects[i] = builder.Object()
			}
			r, want := objects[0].Spread(), 0.0
			for _, x := range clouds[0] {
				for _, y := range clouds[1] {
					if arcBetween(x[0], x[1], y[0], y[1]) <= r {
						want += 1.0 / 200 / 200
					}
				}
			}
			got, ra := pair(t, objects[0], objects[1], distance.Auto).Within(r), objects[0].Center()[0]
			if math.Abs(got-want) > tolerance || !(0 <= ra && ra < 360) {
				t.Errorf("%s, kept %v: P is %v, want %v; RA is %v", name, keep, got, want, ra)
			}
		}
	}
}
