package param

import (
	"bytes"
	"errors"
	"sync"
	"unsafe"

	"example.com/nearish/core/region"
	"example.com/nearish/sqlfuncs/internal/glue"
	"example.com/nearish/sqlfuncs/internal/sqlvalue"
)

var errWantGeometry = errors.New("want a geometry: WKT or GeoJSON text, or a WKB or GeoPackage BLOB")

// Geometry is text or a BLOB, of which a Preparer makes a region. Value lasts only for the call.
var Geometry Type[glue.Value] = func(into *Arg[glue.Value]) reader {
	return func(v glue.Value) error {
		into.Value = v
		if sqlvalue.IsNumber(v) {
			return errWantGeometry
		}
		return nil
	}
}

// A Preparer gives the region of an argument of the type Geometry.
type Preparer struct {
	Arg    *Arg[glue.Value]
	latest prepared
}

type prepared struct {
	source []byte
	region *region.Region
}

// Region returns that of the latest argument.
func (p *Preparer) Region() (*region.Region, error) {
	source := p.Arg.Value.Bytes()
	if p.latest.region != nil && bytes.Equal(source, p.latest.source) {
		return p.latest.region, nil
	}
	found, err := regions.find(source)
	if err != nil {
		return nil, argumentError(p.Arg.position, p.Arg.name, sqlvalue.Describe(p.Arg.Value), err)
	}
	p.latest = found
	return found.region, nil
}

// RegionFor is Region for a scalar function. It is quick even if the geometry is large.
func (p *Preparer) RegionFor(call glue.Result) (*region.Region, error) {
	const worthRemembering = 4 << 10
	if len(p.Arg.Value.Bytes()) < worthRemembering {
		return p.Region()
	}
	if known, ok := call.Recall(p.Arg.position, p.Arg.Value).(*region.Region); ok {
		return known, nil
	}
	r, err := p.Region()
	if err == nil {
		call.Remember(p.Arg.position, p.Arg.Value, r)
	}
	return r, err
}

// regions are those that the process has lately prepared. A join meets the same ones for each of its
// objects, and a service for each of its queries.
var regions regionCache

type regionCache struct {
	mutex    sync.RWMutex
	bySource map[string]prepared
	bytes    int64
}

const mostRegionBytes = 256 << 20

func (p prepared) size() int64 {
	const overhead = 128
	return int64(len(p.source)) + p.region.Bytes() + overhead
}

func (c *regionCache) find(source []byte) (prepared, error) {
	c.mutex.RLock()
	found, ok := c.bySource[string(source)]
	c.mutex.RUnlock()
	if ok {
		return found, nil
	}
	geometry, err := region.Parse(source)
	if err != nil {
		return found, err
	}
	found.region, err = region.New(geometry)
	if err != nil {
		return found, err
	}
	found.source = bytes.Clone(source)
	c.add(found)
	return found, nil
}

// add makes room by dropping any others. Dropping the oldest would leave nothing for a join that
// goes round more regions than fit.
func (c *regionCache) add(added prepared) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if _, there := c.bySource[string(added.source)]; there {
		return
	}
	c.bytes += added.size()
	for source, other := range c.bySource {
		if c.bytes <= mostRegionBytes {
			break
		}
		c.bytes -= other.size()
		delete(c.bySource, source)
	}
	if c.bySource == nil {
		c.bySource = map[string]prepared{}
	}
	c.bySource[unsafe.String(unsafe.SliceData(added.source), len(added.source))] = added // which never changes
}
