package sqlvalue

import (
	"errors"
	"hash/maphash"
	"slices"

	"example.com/nearish/core/object"
	"example.com/nearish/sqlfuncs/internal/glue"
)

// Centers keeps the centres that one connection gives out in their objects' spaces.
//
// A centre is a plain JSON array, and its subtype says which space it is in. SQLite drops
// the subtype at the edge of a subquery, which leaves a stray. So Centers also remembers
// the text of recent centres for as long as their statement runs. An equal text proves
// too little to put an array in a space, but it is enough to refuse one.
//
// The zero Centers is ready to use.
type Centers struct {
	statements glue.Tally
	spaces     []givenSpace // by subtype, from firstSubtype
	recent     *[recentCenters]givenCenter
	clock      Time
	began      Time // when the earliest running statement gave its first centre
}

// A Time is how many centres have been remembered.
type Time uint64

type givenSpace struct {
	object.Space
	matters bool // whether plain numbers have other distances
}

type givenCenter struct {
	hash uint64
	time Time
}

const (
	firstSubtype = 128 // above the letters that SQLite uses
	mostSpaces   = 127 // the last subtype stands for any further space

	// A later centre may take an earlier one's place, but one stray fails a whole statement.
	recentCenters = 1 << 14
)

var seed = maphash.MakeSeed()

var (
	errTooManySpaces = errors.New("one statement can pass on centres from at most 127 spaces")
	errStrayPlace    = errors.New("it is the centre of a place on Earth or on the sky, which a subquery, view or " +
		"CTE has made plain numbers; call dist_center where its result is used, " +
		"or use dist_geo(c ->> 0, c ->> 1), or dist_sky likewise")
	// ErrStrayScaled is for a stray whose scales nothing else supplies.
	ErrStrayScaled = errors.New("it is the centre of a scaled object, which a subquery, view or CTE has made " +
		"plain numbers; call dist_center where its result is used, or for real units use dist_point(c ->> 0, …)")
)

// Write returns the text of a centre in a space.
func (c *Centers) Write(out glue.Result, text []byte, in object.Space) {
	if c.statements.Empty() {
		c.spaces = c.spaces[:0]
		c.began = c.clock
	}
	c.statements.Join(out)
	number := c.number(in)
	out.TextBytes(text)
	out.Subtype(uint8(firstSubtype + number))
	if number == mostSpaces || c.spaces[number].matters {
		c.remember(text, in)
	}
}

func (c *Centers) number(in object.Space) int {
	known := slices.IndexFunc(c.spaces, func(s givenSpace) bool { return s.Space == in })
	if known >= 0 {
		return known
	}
	if len(c.spaces) == mostSpaces {
		return mostSpaces
	}
	c.spaces = append(c.spaces, givenSpace{in, isCurved(in) || IsScaled(in)})
	return len(c.spaces) - 1
}

// IsScaled reports whether a space is known to have scales.
func IsScaled(in object.Space) bool {
	factors, _ := in.Scales()
	return factors != nil
}

func isCurved(in object.Space) bool { return in.OnEarth() || in.OnSky() }

// placeBit is set in the hash of a place on a surface, and clear in that of a scaled centre.
const placeBit = 1 << 63

func (c *Centers) remember(text []byte, in object.Space) {
	if c.recent == nil {
		c.recent = new([recentCenters]givenCenter)
	}
	hash := maphash.Bytes(seed, text) &^ placeBit
	if isCurved(in) {
		hash |= placeBit
	}
	c.clock++
	c.recent[hash%recentCenters] = givenCenter{hash, c.clock}
}

// Now is the time to give Stray, to ask only about later centres.
func (c *Centers) Now() Time { return c.clock }

// Stray looks for a bare array among the centres that running statements gave after some
// time. A place on a surface is an error. A scaled centre is still right beside a scaled object.
func (c *Centers) Stray(v glue.Value, after Time) (scaled bool, err error) {
	if c.statements.Empty() || c.clock == c.began || v.Type() != glue.Text || v.Subtype() >= firstSubtype {
		return false, nil
	}
	hash := maphash.Bytes(seed, v.Bytes()) &^ placeBit
	given := c.recent[hash%recentCenters]
	if given.hash&^placeBit != hash || given.time <= max(after, c.began) {
		return false, nil
	}
	if given.hash&placeBit != 0 {
		return false, errStrayPlace
	}
	return true, nil
}

// Space returns the space of a centre, or the zero Space for any other value.
func (c *Centers) Space(v glue.Value) (object.Space, error) {
	number := int(v.Subtype()) - firstSubtype
	if number < 0 {
		return object.Space{}, nil
	}
	if number >= len(c.spaces) {
		return object.Space{}, errTooManySpaces
	}
	return c.spaces[number].Space, nil
}
