package tabular

import (
	"fmt"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// A parquetNode is a field of a schema. The rules are those of LogicalTypes.md in the Parquet specification.
type parquetNode struct {
	element  *format.SchemaElement
	path     string // as a user would name it
	children []*parquetNode
	shape    nodeShape
	repeated bool

	// definition counts the fields down to this one that may be absent, and repetition those that repeat.
	definition, repetition int
	firstLeaf, endLeaf     int
	write                  cellWriter // of a leaf
}

type nodeShape uint8

const (
	leafShape    nodeShape = iota
	structShape            // named fields
	wrapperShape           // only a level of a list or a map, around its one child
	entryShape             // a map's key and its value
)

// A parquetSchema has a column for each field that is not a struct. Lists and maps become JSON.
type parquetSchema struct {
	columns []*parquetNode
	leaves  []*parquetNode

	unread []format.SchemaElement // in depth-first order
}

func newParquetSchema(elements []format.SchemaElement) (*parquetSchema, error) {
	if len(elements) < 2 {
		return nil, errForged
	}
	s := &parquetSchema{unread: elements[1:]}
	root := &parquetNode{element: &elements[0], shape: structShape}
	if err := s.readChildren(root, 0); err != nil {
		return nil, err
	}
	if len(s.unread) > 0 {
		return nil, errForged
	}
	s.addColumns(root)
	return s, nil
}

func (s *parquetSchema) addColumns(n *parquetNode) {
	if n.repeated || n.shape != structShape {
		s.columns = append(s.columns, n)
		return
	}
	for _, child := range n.children {
		s.addColumns(child)
	}
}

func (s *parquetSchema) readChildren(parent *parquetNode, depth int) error {
	if depth >= MaxJSONDepth {
		return errTooDeep
	}
	for range parent.element.NumChildren.V {
		child, err := s.readNode(parent, depth)
		if err != nil {
			return err
		}
		parent.children = append(parent.children, child)
	}
	if len(parent.children) == 0 {
		return fmt.Errorf("the group %q has no fields", parent.path)
	}
	return nil
}

func (s *parquetSchema) readNode(parent *parquetNode, depth int) (n *parquetNode, err error) {
	if len(s.unread) == 0 {
		return nil, errForged
	}
	e := &s.unread[0]
	s.unread = s.unread[1:]
	n = &parquetNode{
		element: e, path: e.Name, firstLeaf: len(s.leaves), repeated: e.RepetitionType.V == format.Repeated,
		definition: parent.definition, repetition: parent.repetition,
	}
	if depth > 0 {
		n.path = parent.path + "." + e.Name
	}
	if e.RepetitionType.V != format.Required {
		n.definition++
	}
	if n.repeated {
		n.repetition++
	}
	switch {
	case len(n.path) > maxNameBytes:
		return nil, errLongName
	case len(s.leaves) == MaxColumns:
		return nil, errManyColumns
	case e.NumChildren.V == 0 && e.Type.Valid:
		s.leaves = append(s.leaves, n)
		n.write, err = writerFor(n)
	default:
		err = s.readChildren(n, depth+1)
		if err == nil {
			err = n.shapeGroup()
		}
	}
	n.endLeaf = len(s.leaves)
	return n, err
}

// shapeGroup finds whether a group is a struct, a list or a map, also as older writers made those.
func (n *parquetNode) shapeGroup() error {
	n.shape = structShape
	inner := n.children[0]
	wraps := len(n.children) == 1 && inner.repeated
	switch logicalTypeOf(n.element).(type) {
	case nil:
	case *format.ListType:
		if !wraps {
			return n.unsupported("LIST without a repeated field")
		}
		n.shape = wrapperShape
		// In a list of two levels, the repeated field is itself the item.
		isItem := len(inner.children) != 1 || inner.children[0].repeated ||
			inner.element.Name == "array" || inner.element.Name == n.element.Name+"_tuple"
		if !isItem {
			inner.shape = wrapperShape
		}
	case *format.MapType:
		isEntry := !wraps && n.element.ConvertedType.V == deprecated.MapKeyValue
		if isEntry {
			return nil
		}
		if !wraps || len(inner.children) == 0 || len(inner.children) > 2 {
			return n.unsupported("MAP without repeated keys and values")
		}
		n.shape, inner.shape = wrapperShape, entryShape
	default:
		return n.unsupported(n.element.LogicalType.String())
	}
	return nil
}

func (n *parquetNode) unsupported(typeName string) error {
	return fmt.Errorf("the column %q is of the type %s, which is not supported", n.path, typeName)
}

// logicalTypeOf also reads the converted types of older writers. It is nil if the physical type says enough.
func logicalTypeOf(e *format.SchemaElement) format.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	millis, micros := format.TimeUnit{Value: new(format.MilliSeconds)}, format.TimeUnit{Value: new(format.MicroSeconds)}
	switch e.ConvertedType.V {
	case deprecated.List:
		return new(format.ListType)
	case deprecated.Map, deprecated.MapKeyValue:
		return new(format.MapType)
	case deprecated.Decimal:
		return &format.DecimalType{Scale: e.Scale.V}
	case deprecated.Date:
		return new(format.DateType)
	case deprecated.TimeMillis:
		return &format.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &format.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: millis}
	case deprecated.TimestampMicros:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: micros}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{IsSigned: false}
	case deprecated.Bson:
		return new(format.BsonType)
	default:
		return nil
	}
}
