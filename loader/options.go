package loader

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/nearish/core/object"
	"example.com/nearish/loader/internal/tabular"
)

// Options say which rows make which objects.
type Options struct {
	Common

	// ID names the columns that say which object a row belongs to. Without them or
	// a Bucket, each row is an object, whose id is its number.
	ID []string
	// Bucket is COLUMN=DURATION: the period that a row's time falls in is part of its id.
	Bucket string
	// Time names a column of times. Each row is then a fix, and is not pooled: the table has
	// a row for each, with its track as the id and a column called time.
	Time string

	// One of these says what a row adds to its object.
	Coords  []string // a sample
	Object  string   // an SQL expression; it and Where need a connection of the nearish driver
	Moments bool     // a cell of samples, as the warehouse query writes them

	LatLon bool     // Coords are latitude, longitude and perhaps height
	RADec  bool     // Coords are right ascension and declination, in degrees
	SD     []string // σ around Coords: one column or number, or one for each axis
	Weight string
	Where  string // an SQL condition on the rows to use

	Scale     []string // a factor for each axis or one for all, or just "standard"
	ScaleLike string   // instead of Scale, a table whose scales to use

	KeepSamples bool
	Index       bool // give the table a stored index; it needs a connection of the nearish driver
}

const standardScale = "standard"

// wantsStandard reports whether every axis is to have a standard deviation of 1.
func (o *Options) wantsStandard() bool { return len(o.Scale) == 1 && o.Scale[0] == standardScale }

func (o *Options) check() error {
	sources := 0
	for _, given := range []bool{len(o.Coords) > 0, o.Object != "", o.Moments} {
		if given {
			sources++
		}
	}
	axes := len(o.Coords)
	switch {
	case sources != 1:
		return errors.New("say what a row is with one of --coords, --object and --moments")
	case o.Time != "" && len(o.ID) == 0:
		return errors.New("--time needs --id, the columns that say which track a fix belongs to")
	case o.Time != "" && (o.Bucket != "" || o.Moments):
		return errors.New("--time keeps each row as a fix, so it does not go with --bucket or --moments")
	case axes == 0 && (o.LatLon || o.RADec || len(o.SD) > 0):
		return errors.New("--radec, --latlon and --sd go with --coords")
	case len(o.Scale) > 0 && o.ScaleLike != "":
		return errors.New("--scale and --scale-like contradict each other")
	case axes > object.MaxDims:
		return fmt.Errorf("--coords has %d columns; the limit is %d", axes, object.MaxDims)
	case o.LatLon && (axes < 2 || axes > 3):
		return errors.New("with --latlon, --coords is latitude, longitude and perhaps height")
	case o.LatLon && mentions(o.Coords[0], "lon") && mentions(o.Coords[1], "lat"):
		return fmt.Errorf("with --latlon, latitude comes first: are %q and %q swapped?", o.Coords[0], o.Coords[1])
	case o.LatLon && len(o.Scale) > 0:
		return errors.New("--scale does not go with --latlon, whose distances are in metres")
	case o.RADec && (o.LatLon || len(o.Scale) > 0):
		return errors.New("--radec, whose distances are in arcseconds, goes with neither --latlon nor --scale")
	case o.RADec && axes != 2:
		return errors.New("with --radec, --coords is right ascension and declination")
	case o.RADec && mentions(o.Coords[0], "de") && mentions(o.Coords[1], "ra") && !mentions(o.Coords[0], "ra"):
		return fmt.Errorf("with --radec, right ascension comes first: are %q and %q swapped?", o.Coords[0], o.Coords[1])
	case len(o.SD) > 1 && len(o.SD) != axes && (!o.LatLon || len(o.SD) > 3):
		return fmt.Errorf("--sd has %d values; want one, or one for each of the %d coordinates", len(o.SD), axes)
	case o.Moments && (o.KeepSamples || o.Weight != ""):
		return errors.New("--moments rows hold no samples to keep, and have their own weights")
	}
	return o.Common.check()
}

func mentions(name, word string) bool { return strings.Contains(tabular.Fold(name), word) }

// statedScaling returns the factors that Scale states, if it states any.
func (o *Options) statedScaling() (stated scaling, err error) {
	if o.wantsStandard() {
		return stated, nil
	}
	rightCount := len(o.Scale) == 1 || len(o.Coords) == 0 || len(o.Scale) == len(o.Coords)
	for _, text := range o.Scale {
		factor, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if !rightCount || err != nil || !(factor > 0) || math.IsInf(factor, 0) {
			return stated, fmt.Errorf("--scale is %q; want %q, or a positive factor for each coordinate "+
				"or one for all (--scale-like takes a table)", strings.Join(o.Scale, ","), standardScale)
		}
		stated.factors = append(stated.factors, factor)
	}
	return stated, nil
}
