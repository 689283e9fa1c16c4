//go:build unix

package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/jmoiron/sqlx"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"example.com/nearish/sqlfuncs"
)

// A fix is a place and the covariance of its error in metres east, north and up, straight from a file's columns.
type fix struct{ Lat, Lon, Height, EE, NN, UU, EN, EU, NU float64 }

// sampler draws Earth-centred positions, by formulas that share nothing with package geo.
func (f fix) sampler(t *testing.T, rng *rand.Rand) func() []float64 {
	const tiny = 1e-14 // makes a flat covariance positive definite
	normal, ok := distmv.NewNormal(make([]float64, 3),
		mat.NewSymDense(3, []float64{f.EE + tiny, f.EN, f.EU, f.EN, f.NN + tiny, f.NU, f.EU, f.NU, f.UU + tiny}), rng)
	if !ok {
		t.Fatalf("%+v is no covariance", f)
	}
	sinLat, cosLat := math.Sincos(f.Lat * math.Pi / 180)
	sinLon, cosLon := math.Sincos(f.Lon * math.Pi / 180)
	const eccentricity2 = 6.69437999014e-3
	n := 6378137 / math.Sqrt(1-eccentricity2*sinLat*sinLat)
	return func() []float64 {
		e := normal.Rand(nil)
		outward := (n+f.Height+e[2])*cosLat - e[1]*sinLat
		z := (n*(1-eccentricity2)+f.Height+e[2])*sinLat + e[1]*cosLat
		return []float64{outward*cosLon - e[0]*sinLon, outward*sinLon + e[0]*cosLon, z}
	}
}

// Each table of docs/datasets.md that has an error on every row, a radius, and the same row as a fix.
var places = []struct {
	table  string
	radius float64
	fix    string
}{
	{"quakes", 8000, `SELECT latitude AS lat, longitude AS lon,
		pow(1e3 * horizontalError, 2) AS ee, pow(1e3 * horizontalError, 2) AS nn
		FROM quake_rows WHERE id = ?`},
	{"seals", 1500, `SELECT lat, lon, a * s * s + b * c * c AS ee, a * c * c + b * s * s AS nn, (a - b) * s * c AS en
		FROM (SELECT Latitude AS lat, Longitude AS lon,
			pow("Error Semi-major axis", 2) / 2 AS a, pow("Error Semi-minor axis", 2) / 2 AS b,
			sin(radians("Error Ellipse orientation")) AS s, cos(radians("Error Ellipse orientation")) AS c
			FROM seal_rows WHERE rowid = ?)`},
	{"rtk", 0.02, `SELECT "latitude(deg)" AS lat, "longitude(deg)" AS lon, "height(m)" AS height,
		pow("sde(m)", 2) AS ee, pow("sdn(m)", 2) AS nn, pow("sdu(m)", 2) AS uu,
		"sdne(m)" * abs("sdne(m)") AS en, "sdeu(m)" * abs("sdeu(m)") AS eu, "sdun(m)" * abs("sdun(m)") AS nu
		FROM rtk_rows WHERE rowid = ?`},
}

// checkPlaces holds a self-join and a range query on each table to simulation.
func checkPlaces(t *testing.T, path string) {
	db, rng := sqlx.MustOpen(sqlfuncs.DriverName, path), rand.New(rand.NewPCG(1, 1))
	defer db.Close()
	for _, place := range places {
		var pairs []struct {
			A, B         any
			Prob, Ranged float64
		}
		const query = `SELECT a, b, prob, (SELECT prob
				FROM dist_range('%[1]s', (SELECT obj FROM %[1]s WHERE id = a), ?1, 0.05) WHERE id = b) AS ranged
			FROM (SELECT * FROM dist_pairs('%[1]s', ?1, 0.05)
				WHERE prob < 0.95 ORDER BY prob * 1e6 - floor(prob * 1e6) LIMIT 100)`
		err := db.Select(&pairs, fmt.Sprintf(query, place.table), place.radius)
		if err != nil {
			t.Fatal(place.table, err)
		}
		const draws = 20_000
		checked, worst := 0, 0.0
		for _, pair := range pairs {
			var a, b fix
			if db.Get(&a, place.fix, pair.A) != nil || db.Get(&b, place.fix, pair.B) != nil {
				continue
			}
			drawA, drawB, within := a.sampler(t, rng), b.sampler(t, rng), 0.0
			for range draws {
				if floats.Distance(drawA(), drawB(), 2) <= place.radius {
					within++
				}
			}
			checked++
			worst = max(worst, math.Abs(within/draws-pair.Prob), math.Abs(within/draws-pair.Ranged))
		}
		t.Logf("%s: %d pairs, worst difference %.4f", place.table, checked, worst)
		if checked < 10 || worst > 4.5*0.5/math.Sqrt(draws) {
			t.Errorf("%s does not agree with simulation", place.table)
		}
	}
}
