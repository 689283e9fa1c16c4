package cli

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"example.com/nearish/cmd/internal/figure"
	"example.com/nearish/cmd/internal/output"
	"example.com/nearish/core/object"
	"example.com/nearish/core/region"
	"example.com/nearish/sqlfuncs"
)

// plotRows gathers what there is to draw.
type plotRows struct {
	colorBy, labelBy string
	columns          []string
	colorAt, labelAt int

	pair                       []object.Object
	objects                    []figure.Object
	regions                    []figure.Region
	objectColors, regionColors []figure.Label
	objectColumn               string
	seen                       map[regionKey]bool
	inDegrees                  bool // whether a GeoPackage says that its geometry is
}

// A regionKey tells regions apart, since a join gives the same one in many rows.
type regionKey struct {
	geometry xxh3.Uint128
	color    figure.Label
	text     string
}

const mostOnAMap = 200_000

func (p *plotRows) Header(columns []string) error {
	find := func(flag, wanted string) (int, error) {
		if wanted == "" {
			return -1, nil
		}
		at := slices.IndexFunc(columns, func(name string) bool { return strings.EqualFold(name, wanted) })
		if at < 0 {
			all := strings.Join(columns, ", ")
			return at, fmt.Errorf("--%s is %q, and the query's columns are %s", flag, wanted, all)
		}
		return at, nil
	}
	var colorErr, labelErr error
	p.columns = slices.Clone(columns)
	p.colorAt, colorErr = find("color", p.colorBy)
	p.labelAt, labelErr = find("label", p.labelBy)
	return errors.Join(colorErr, labelErr)
}

func (p *plotRows) Row(cells []sqlfuncs.Cell) error {
	var found []object.Object
	for i, cell := range cells {
		if cell.Type == sqlfuncs.Blob && object.IsEncoded(cell.Bytes) {
			o, err := object.Decode(cell.Bytes)
			if err != nil {
				return err
			}
			found = append(found, o)
			p.objectColumn = p.columns[i]
		}
	}
	switch {
	case len(found) == 0:
	case p.pair != nil || len(found) > 2 || len(found) == 2 && p.objects != nil:
		return errors.New("want one row with two objects, or rows with one object each")
	case len(found) == 2:
		p.pair = found
		return nil
	case len(p.objects) == mostOnAMap:
		return fmt.Errorf("a map shows at most %d objects; add a LIMIT", mostOnAMap)
	default:
		p.objects = append(p.objects, figure.Object{Object: found[0], Mark: figure.Mark{Text: p.text(cells)}})
		p.objectColors = append(p.objectColors, p.color(cells, "objects"))
	}
	return p.addRegions(cells, len(found) > 0)
}

// addRegions adds the geometries of a row. If it has an object, its label is that object's.
func (p *plotRows) addRegions(cells []sqlfuncs.Cell, hasObject bool) error {
	for i, cell := range cells {
		hasBytes := cell.Type == sqlfuncs.Text || cell.Type == sqlfuncs.Blob
		if !hasBytes || i == p.colorAt || i == p.labelAt || !region.Detect(cell.Bytes) {
			continue
		}
		key := regionKey{geometry: xxh3.Hash128(cell.Bytes), color: p.color(cells, "regions")}
		if !hasObject {
			key.text = p.text(cells)
		}
		if p.seen[key] {
			continue
		}
		p.seen[key] = true
		// A geometry that is not valid is drawn all the same, which is how its flaw is found.
		g, err := region.Decode(cell.Bytes)
		switch {
		case err != nil:
			return fmt.Errorf("column %q: %w", p.columns[i], err)
		case len(p.regions) == mostOnAMap:
			return fmt.Errorf("a map shows at most %d geometries; add a LIMIT", mostOnAMap)
		case len(g.Points)+len(g.Lines)+len(g.Polygons) > 0:
			p.regions = append(p.regions, figure.Region{Geometry: g, Mark: figure.Mark{Text: key.text}})
			p.regionColors = append(p.regionColors, key.color)
			p.inDegrees = p.inDegrees || g.Projection == "" && namesItsSystem(cell.Bytes)
		}
	}
	return nil
}

// namesItsSystem reports whether a geometry is a GeoPackage's with an srs_id, which is 0 or −1 if there is none.
func namesItsSystem(data []byte) bool {
	if !bytes.HasPrefix(data, []byte("GP")) {
		return false
	}
	id := string(data[4:8])
	return id != "\x00\x00\x00\x00" && id != "\xff\xff\xff\xff"
}

func (p *plotRows) text(cells []sqlfuncs.Cell) string {
	if p.labelAt < 0 || cells[p.labelAt].Type == sqlfuncs.Null {
		return ""
	}
	return fmt.Sprintf("%.30s", output.Readable(&cells[p.labelAt]))
}

// color returns a row's value in the column that colours the map or, if there is none, a name.
func (p *plotRows) color(cells []sqlfuncs.Cell, name string) figure.Label {
	if p.colorAt < 0 {
		return figure.Label{Text: name}
	}
	cell := &cells[p.colorAt]
	label := figure.Label{Text: output.Readable(cell), IsNull: cell.Type == sqlfuncs.Null, IsNumber: true}
	switch cell.Type {
	case sqlfuncs.Integer:
		label.Number = float64(cell.Int)
	case sqlfuncs.Real:
		label.Number = cell.Real
	default:
		label.IsNumber = false
	}
	return label
}

// group puts each object and region in the group of its colour, and returns the groups.
func (p *plotRows) group() []figure.Group {
	groups, groupOf := figure.GroupBy(slices.Concat(p.objectColors, p.regionColors))
	for i := range p.objects {
		p.objects[i].Group = groupOf[i]
	}
	for i := range p.regions {
		p.regions[i].Group = groupOf[len(p.objects)+i]
	}
	return groups
}
