package distance_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/nearish/core/distance"
	"example.com/nearish/core/object"
	"example.com/nearish/core/testclouds"
)

func sigmasApart(t *testing.T, a, b object.Object) float64 {
	t.Helper()
	sigmas, err := distance.Mahalanobis(a, b)
	if err != nil {
		t.Fatal(err)
	}
	return sigmas
}

// A measurement is a Gaussian whose axes are in some units, and the same without them.
type measurement struct {
	object object.Object
	center *mat.VecDense
	cov    *mat.SymDense
}

func newMeasurement(t *testing.T, rng *rand.Rand, units []float64) measurement {
	dims, must := len(units), testclouds.Must(t)
	m := measurement{center: mat.NewVecDense(dims, testclouds.Normal(rng, dims, 2)), cov: new(mat.SymDense)}
	m.cov.SymOuterK(1, mat.NewDense(dims, 2*dims, testclouds.Normal(rng, 2*dims*dims, 1)))
	var center, sigmas, correlations []float64
	for i, unit := range units {
		center = append(center, unit*m.center.AtVec(i))
		sigmas = append(sigmas, unit*math.Sqrt(m.cov.At(i, i)))
		for j := i + 1; j < dims; j++ {
			correlations = append(correlations, m.cov.At(i, j)/math.Sqrt(m.cov.At(i, i)*m.cov.At(j, j)))
		}
	}
	m.object = must(object.GaussianCorr(must(object.Point(center...)), sigmas, correlations))
	return m
}

// eachUnits gives axes that are alike, and axes that are up to 10¹² apart.
func eachUnits(check func(rng *rand.Rand, units []float64)) {
	rng := rand.New(rand.NewPCG(18, 1))
	for _, dims := range []int{1, 2, 3, 6, 17, 64} {
		for _, decades := range []float64{0, 0, 12, 12} {
			units := make([]float64, dims)
			for k := range units {
				units[k] = math.Pow(10, decades*(rng.Float64()-0.5))
			}
			check(rng, units)
		}
	}
}

func TestMahalanobisMatchesACholeskyFactor(t *testing.T) {
	eachUnits(func(rng *rand.Rand, units []float64) {
		a, b := newMeasurement(t, rng, units), newMeasurement(t, rng, units)
		var sum mat.SymDense
		var factor mat.Cholesky
		sum.AddSym(a.cov, b.cov)
		factor.Factorize(&sum)
		got, want := sigmasApart(t, a.object, b.object), stat.Mahalanobis(a.center, b.center, &factor)
		if !near(got, want, 1e-9) || got != sigmasApart(t, b.object, a.object) {
			t.Errorf("in units of %.2g: %v σ, want %v", units, got, want)
		}
	})
}

func TestFusingMatchesTheInformationForm(t *testing.T) {
	eachUnits(func(rng *rand.Rand, units []float64) {
		dims := len(units)
		information, pull := mat.NewDense(dims, dims, nil), mat.NewVecDense(dims, nil)
		var fuser object.Fuser
		var inverse mat.Dense
		var step mat.VecDense
		for range 4 {
			m := newMeasurement(t, rng, units)
			if fuser.Add(m.object) != nil || inverse.Inverse(m.cov) != nil {
				t.Fatal("a measurement was refused")
			}
			information.Add(information, &inverse)
			step.MulVec(&inverse, m.center)
			pull.AddVec(pull, &step)
		}
		_ = inverse.Inverse(information)
		step.MulVec(&inverse, pull)
		fused := testclouds.Must(t)(fuser.Object())
		for i, row := range fused.Covariance() {
			sigma := math.Sqrt(inverse.At(i, i))
			if got := fused.Center()[i] / units[i]; math.Abs(got-step.AtVec(i)) > 1e-9*sigma {
				t.Fatalf("%d-D: coordinate %d is %v, want %v", dims, i, got, step.AtVec(i))
			}
			for j, entry := range row {
				if got := entry / units[i] / units[j]; math.Abs(
					got-inverse.At(i, j),
				) > 1e-9*sigma*math.Sqrt(
					inverse.At(j, j),
				) {
					t.Fatalf("%d-D: covariance %d, %d is %v, want %v", dims, i, j, got, inverse.At(i, j))
				}
			}
		}
	})
}

func TestSingularCovariancesAreOrdinary(t *testing.T) {
	must := testclouds.Must(t)
	onLine := func(x, y, rho float64) object.Object { // along the diagonal, with σ = √2 there
		return must(object.GaussianCorr(pointAt(t, x, y), []float64{1}, []float64{rho}))
	}
	level := must(object.Gaussian(pointAt(t, 0, 0.1), 2, 0))
	for _, c := range []struct {
		a, b   object.Object
		sigmas float64
		fused  []float64 // nil if they disagree
	}{
		{pointAt(t, 1, 2), pointAt(t, 1, 2), 0, []float64{1, 2}},
		{pointAt(t, 1, 2), pointAt(t, 1, 2.000001), math.Inf(1), nil},
		{level, pointAt(t, 3, 0.1), 1.5, []float64{3, 0.1}},
		{level, pointAt(t, 3, 0.2), math.Inf(1), nil},
		{onLine(0.1, 0.2, 1), pointAt(t, 3.1, 3.2), 3, []float64{3.1, 3.2}},
		{onLine(0.1, 0.2, 1), onLine(2.1, 2.2, 1), math.Sqrt2, []float64{1.1, 1.2}},
		{onLine(0.1, 0.2, 1), onLine(2.1, 2.3, 1), math.Inf(1), nil},
		{onLine(0, 0, 1), onLine(4, 0, -1), math.Sqrt(8), []float64{2, 2}}, // two bearings cross
	} {
		if got := sigmasApart(t, c.a, c.b); !near(got, c.sigmas, 1e-9) {
			t.Errorf("%v and %v are %v σ apart, want %v", c.a, c.b, got, c.sigmas)
		}
		var fuser object.Fuser
		_ = fuser.Add(c.a)
		err := fuser.Add(c.b)
		if got := must(fuser.Object()); (err != nil) != (c.fused == nil) ||
			err == nil && !floats.EqualApprox(got.Center(), c.fused, 1e-12) {
			t.Errorf("%v and %v fuse to %v, %v; want %v", c.a, c.b, got, err, c.fused)
		}
	}
}

// Near a place, every space is as flat as a plane, in its own real units.
func TestLikenessIsTheSameInEverySpace(t *testing.T) {
	must, rng := testclouds.Must(t), rand.New(rand.NewPCG(18, 2))
	scaled, err := object.Scaled(1000, 0.01)
	if err != nil {
		t.Fatal(err)
	}
	for name, at := range map[string]func(east, north float64) object.Object{
		"scaled":    func(east, north float64) object.Object { return must(scaled.Point(east, north)) },
		"date line": func(east, north float64) object.Object { return must(object.Geo(travel(-40, 180, east, north))) },
		"RA 0":      func(east, north float64) object.Object { return must(object.Sky(east/3600, north/3600)) },
	} {
		for range 20 {
			var here, flat object.Fuser
			var objects [2][2]object.Object
			for i := range 2 {
				east, north := rng.NormFloat64(), rng.NormFloat64()
				sigmas, rho := []float64{1 + rng.Float64(), 3 * rng.Float64()}, []float64{1.8*rng.Float64() - 0.9}
				objects[0][i] = must(object.GaussianCorr(at(east, north), sigmas, rho))
				objects[1][i] = must(object.GaussianCorr(pointAt(t, east, north), sigmas, rho))
				_, _ = here.Add(objects[0][i]), flat.Add(objects[1][i])
			}
			got, want := sigmasApart(t, objects[0][0], objects[0][1]), sigmasApart(t, objects[1][0], objects[1][1])
			fused, expected := must(here.Object()), must(flat.Object())
			off := sigmasApart(t, fused, at(expected.Center()[0], expected.Center()[1]))
			if !near(got, want, 1e-4) || off > 1e-3 ||
				!floats.EqualApprox(
					slices.Concat(fused.Covariance()...),
					slices.Concat(expected.Covariance()...),
					1e-4,
				) {
				t.Errorf("%s: %v σ, want %v; fused %v is %v σ from %v", name, got, want, fused, off, expected)
			}
		}
	}
}

func TestACloudIsMatchedByItsMeanAndCovariance(t *testing.T) {
	must, rng := testclouds.Must(t), rand.New(rand.NewPCG(18, 3))
	zoo := testclouds.Zoo(t, rng)
	standIn := func(o object.Object) object.Object {
		return must(object.GaussianCov(must(o.Space().Point(o.Center()...)), o.Covariance()))
	}
	for _, a := range zoo {
		for _, b := range zoo {
			if a.Space().Check(b.Space()) != nil || a.Spread()+b.Spread() == 0 || a.String() == b.String() {
				continue
			}
			if got, want := sigmasApart(t, a, b), sigmasApart(t, standIn(a), standIn(b)); !near(got, want, 1e-6) &&
				math.Abs(got-want) > 1e-6 {
				t.Errorf("%v and %v are %v σ apart, want %v", a, b, got, want)
			}
		}
	}
}

func energyOfSamples(a, b testclouds.Cloud) float64 {
	mean := func(a, b testclouds.Cloud) (sum float64) {
		for _, x := range a {
			for _, y := range b {
				sum += floats.Distance(x, y, 2)
			}
		}
		return sum / float64(len(a)*len(b))
	}
	return 2*mean(a, b) - mean(a, a) - mean(b, b)
}

func checkEnergy(t *testing.T, a, b testclouds.Cloud) (errorOfSummaries float64) {
	t.Helper()
	want, keptA, keptB := energyOfSamples(a, b), a.Object(t, true), b.Object(t, true)
	if got := pair(t, keptA, keptB, distance.Auto).Energy(); !near(got, want, 1e-9) {
		t.Errorf("%v and %v: got %v, want %v", keptA, keptB, got, want)
	}
	got := pair(t, a.Object(t, false), b.Object(t, false), distance.Auto).Energy()
	share := math.Abs(got-want) / (keptA.Spread() + keptB.Spread() + 1e-7*want)
	if share > 0.02 {
		t.Errorf("summaries of %v and %v: got %v, want %v", keptA, keptB, got, want)
	}
	return share
}

func TestEnergyMatchesBruteForce(t *testing.T) {
	worst := 0.0
	eachCloudPair(
		t,
		func(_ *rand.Rand, a, b testclouds.Cloud) { worst = max(worst, checkEnergy(t, a[:min(len(a), 400)], b)) },
	)
	t.Logf("summaries are off by at most %.2g of the two spreads", worst)
}

func TestEnergyOnRealData(t *testing.T) {
	for name, load := range testclouds.Real {
		clouds, worst := load(t), 0.0
		clouds = slices.DeleteFunc(clouds, func(c testclouds.Cloud) bool { return len(c) > 4000 })
		for i := 1; i < min(len(clouds), 5); i++ {
			worst = max(worst, checkEnergy(t, clouds[i-1], clouds[i]))
		}
		t.Logf("%s: summaries are off by at most %.2g of the two spreads", name, worst)
	}
}

func TestEnergyOfShapes(t *testing.T) {
	must := testclouds.Must(t)
	// The mean length of a round Gaussian in three dimensions, whose centre is at a distance.
	ofBall := func(gap, sigma float64) float64 {
		z := gap / sigma
		return sigma * (math.Sqrt(2/math.Pi)*math.Exp(-z*z/2) + (z+1/z)*math.Erf(z/math.Sqrt2))
	}
	// And of a centred one in a plane: the mean of a Rayleigh length, times that of its stretch over all directions.
	ofEllipse := func(a, b float64) float64 {
		stretch := func(angle float64) float64 { return math.Hypot(a*math.Cos(angle), b*math.Sin(angle)) }
		return math.Sqrt(math.Pi/2) * quad.Fixed(stretch, 0, math.Pi/2, 400, nil, 0) / (math.Pi / 2)
	}
	inSquare := (2 + math.Sqrt2 + 5*math.Asinh(1)) / 15 // between two points of the unit square
	toCorner := (math.Sqrt2 + math.Asinh(1)) / 3
	pole := must(object.Sky(0, 90))
	chi64 := math.Sqrt2 * math.Gamma(32.5) / math.Gamma(32)
	origin := func(dims int) object.Object { return pointAt(t, make([]float64, dims)...) }
	for _, c := range []struct {
		a, b object.Object
		want float64
	}{
		{must(object.Gaussian(origin(3), 3)), must(object.Gaussian(pointAt(t, 2, 3, 6), 4)),
			2*ofBall(7, 5) - 4*(3+4)/math.SqrtPi},
		{must(object.Gaussian(origin(2), 3, 0.5)), must(object.Gaussian(origin(2), 4, 1.2)),
			2*ofEllipse(5, 1.3) - math.Sqrt2*(ofEllipse(3, 0.5)+ofEllipse(4, 1.2))},
		{must(object.Gaussian(origin(64), 1)), origin(64), (2 - math.Sqrt2) * chi64},
		{must(object.Box(pointAt(t, 0.5, 0.5), 0.5)), origin(2), 2*toCorner - inSquare},
		{must(object.Box(origin(1), 1)), must(object.Box(pointAt(t, 10), 3)), 2*10 - 2.0/3 - 2},
		{must(object.Gaussian(pole, 2)), pole, (2 - math.Sqrt2) * ofEllipse(2, 2)},
	} {
		if got := pair(t, c.a, c.b, distance.Auto).Energy(); !near(got, c.want, 1e-9) {
			t.Errorf("%v and %v: got %v, want %v", c.a, c.b, got, c.want)
		}
	}
}

func TestEnergyOfEveryKindMatchesSimulation(t *testing.T) {
	rng := rand.New(rand.NewPCG(18, 4))
	mean := func(a, b testclouds.Model) (sum float64) {
		const draws = 20_000
		for range draws {
			sum += floats.Distance(a.Draw(rng), b.Draw(rng), 2) / draws
		}
		return sum
	}
	var models []testclouds.Model
	var selves []float64
	for _, kind := range testclouds.Kinds {
		model := testclouds.NewModel(t, rng, kind, testclouds.Normal(rng, 2, 1), 1)
		models, selves = append(models, model), append(selves, mean(model, model))
	}
	for i, a := range models {
		for j, b := range models[:i] {
			got, want := pair(t, a.Object, b.Object, distance.Auto).Energy(), 2*mean(a, b)-selves[i]-selves[j]
			if math.Abs(got-want) > 0.03*(a.Object.Spread()+b.Object.Spread()) {
				t.Errorf("%v and %v: got %v, want %v", a.Object, b.Object, got, want)
			}
		}
	}
}
