package loader

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/nearish/core/object"
	"example.com/nearish/loader/tabular"
	"example.com/nearish/schema"
)

// Options say which rows make which objects.
type Options struct {
	Common

	// ID names the columns that say which object a row belongs to. Without them or
	// a Bucket, each row is an object, whose id is its number.
	ID []string
	// Bucket is COLUMN=DURATION: the period that a row's time falls in is part of its id.
	Bucket string

	// One of these says what a row adds to its object.
	Coords  []string // a sample
	Object  string   // an SQL expression; it and Where need a connection of the nearish driver
	Moments bool     // a cell of samples, as the warehouse query writes them

	LatLon bool     // Coords are latitude, longitude and perhaps height
	SD     []string // σ around Coords: one column or number, or one for each axis
	Scale  []string // a factor for each of Coords, or just "standard"
	Weight string
	Where  string // an SQL condition on the rows to use

	KeepSamples bool
}

const standardScale = "standard"

func (o *Options) check() error {
	sources := 0
	for _, given := range []bool{len(o.Coords) > 0, o.Object != "", o.Moments} {
		if given {
			sources++
		}
	}
	switch axes := len(o.Coords); {
	case sources != 1:
		return errors.New("say what a row is with one of --coords, --object and --moments")
	case axes == 0 && (o.LatLon || len(o.SD) > 0 || len(o.Scale) > 0):
		return errors.New("--latlon, --sd and --scale go with --coords")
	case axes > object.MaxDims:
		return fmt.Errorf("--coords has %d columns; the limit is %d", axes, object.MaxDims)
	case o.LatLon && (axes < 2 || axes > 3):
		return errors.New("with --latlon, --coords is latitude, longitude and perhaps height")
	case o.LatLon && strings.Contains(tabular.Fold(o.Coords[0]), "lon") && strings.Contains(tabular.Fold(o.Coords[1]), "lat"):
		return fmt.Errorf("with --latlon, latitude comes first: are %q and %q swapped?", o.Coords[0], o.Coords[1])
	case o.LatLon && len(o.Scale) > 0:
		return errors.New("--scale does not go with --latlon, whose distances are in metres")
	case len(o.SD) > 1 && len(o.SD) != axes && (!o.LatLon || len(o.SD) > 3):
		return fmt.Errorf("--sd has %d values; want one, or one for each of the %d coordinates", len(o.SD), axes)
	case o.Moments && (o.KeepSamples || o.Weight != ""):
		return errors.New("--moments rows hold no samples to keep, and have their own weights")
	}
	return o.Common.check()
}

// scales returns the factors that Scale gives, or nil if the data is to decide them.
func (o *Options) scales() ([]float64, error) {
	if len(o.Scale) == 1 && o.Scale[0] == standardScale {
		return nil, nil
	}
	factors := slices.Repeat([]float64{1}, len(o.Coords))
	for i := 0; len(o.Scale) > 0 && i < len(factors); i++ {
		var err error
		factors[i], err = strconv.ParseFloat(strings.TrimSpace(o.Scale[i%len(o.Scale)]), 64)
		if err != nil || !(factors[i] > 0) || math.IsInf(factors[i], 0) || len(o.Scale) != 1 && len(o.Scale) != len(factors) {
			return nil, fmt.Errorf("--scale is %q; want %q, or a positive factor for each of the %d coordinates",
				strings.Join(o.Scale, ","), standardScale, len(factors))
		}
	}
	return append([]float64{}, factors...), nil
}

// entry is what the catalogue records of these options.
func (o *Options) entry() (entry schema.Table, err error) {
	entry = schema.Table{Name: o.Table, IDColumns: slices.Clone(o.ID), Axes: o.Coords, KeepSamples: o.KeepSamples}
	if o.Bucket != "" {
		entry.IDColumns = append(entry.IDColumns, o.Bucket)
	}
	entry.Scales, err = o.scales()
	return entry, err
}

// agree returns the entry to append under, or an error if the new rows would mean
// something other than the old.
func (o *Options) agree(entry schema.Table, recorded *schema.Table) (schema.Table, error) {
	differs := func(flag string, was any) (schema.Table, error) {
		return entry, fmt.Errorf("table %q was loaded with %s %v, and --append must match", o.Table, flag, was)
	}
	scaled := slices.ContainsFunc(recorded.Scales, func(factor float64) bool { return factor != 1 })
	switch {
	case !sameRoles(entry.IDColumns, recorded.IDColumns) || !sameBucket(entry.IDColumns, recorded.IDColumns):
		return differs("an id made of", recorded.IDColumns)
	case len(entry.Axes) > 0 && len(recorded.Axes) > 0 && !sameRoles(entry.Axes, recorded.Axes):
		return differs("--coords", recorded.Axes)
	case scaled && len(entry.Axes) == 0, len(o.Scale) > 0 && entry.Scales != nil && !slices.Equal(entry.Scales, recorded.Scales):
		return differs("--scale", recorded.Scales)
	case entry.KeepSamples && !recorded.KeepSamples:
		return differs("no", "--keep-samples")
	}
	return *recorded, nil
}

// sameRoles allows a column to have been renamed, but not to have moved.
func sameRoles(names, recorded []string) bool {
	for i, name := range names {
		same := func(other string) bool { return tabular.Fold(other) == tabular.Fold(name) }
		if i < len(recorded) && !same(recorded[i]) && slices.ContainsFunc(recorded, same) {
			return false
		}
	}
	return len(names) == len(recorded)
}

func sameBucket(id, recorded []string) bool {
	if len(id) == 0 {
		return true
	}
	now, _ := parseBucket(id[len(id)-1])
	before, _ := parseBucket(recorded[len(recorded)-1])
	return now.period == before.period
}
