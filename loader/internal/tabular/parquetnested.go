package tabular

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/parquet-go/parquet-go"

	"example.com/nearish/loader/internal/value"
)

// An assembler rebuilds lists and maps as JSON from their leaves' values and levels
// (Melnik and others, "Dremel", 2010). A value's definition level says how far down its path
// exists, and its repetition level says which list it adds an item to: 0 starts a row.
type assembler struct {
	unread  [][]parquet.Value // by leaf
	json    []byte
	scratch Batch
	broken  bool // the leaves disagree
}

var errLevels = errors.New("the parts of a list or a map do not agree")

// column returns the next row's cell in a column.
func (a *assembler) column(b *Batch, n *parquetNode) span {
	a.json = a.json[:0]
	a.field(n, 0)
	if string(a.json) == "null" {
		return span{}
	}
	from := len(b.text)
	b.text = append(b.text, a.json...)
	return b.spanFrom(from, value.String)
}

// definition is that of the next value under a node.
func (a *assembler) definition(n *parquetNode) int {
	if next := a.unread[n.firstLeaf]; len(next) > 0 {
		return next[0].DefinitionLevel()
	}
	return 0
}

// take takes a leaf's next value, which must have these levels.
func (a *assembler) take(leaf, repetition, definition int) (v parquet.Value) {
	next := a.unread[leaf]
	if len(next) == 0 || next[0].RepetitionLevel() != repetition || next[0].DefinitionLevel() != definition {
		a.broken = true
		return v
	}
	a.unread[leaf] = next[1:]
	return next[0]
}

// field writes a field, whose first values have a repetition level.
func (a *assembler) field(n *parquetNode, repetition int) {
	brackets := "[]"
	if n.shape == entryShape {
		brackets = "{}"
	}
	switch definition := a.definition(n); {
	case definition < n.definition:
		for leaf := n.firstLeaf; leaf < n.endLeaf; leaf++ {
			a.take(leaf, repetition, definition)
		}
		if !n.repeated || definition < n.definition-1 {
			brackets = "null"
		}
		a.json = append(a.json, brackets...)
	case n.repeated:
		a.json = append(a.json, brackets[0])
		a.content(n, repetition)
		for a.repeats(n) {
			a.json = append(a.json, ',')
			a.content(n, n.repetition)
		}
		a.json = append(a.json, brackets[1])
	default:
		a.content(n, repetition)
	}
}

func (a *assembler) repeats(n *parquetNode) bool {
	next := a.unread[n.firstLeaf]
	return !a.broken && len(a.json) <= MaxLineBytes && len(next) > 0 && next[0].RepetitionLevel() == n.repetition
}

// content writes one instance of a field that is present.
func (a *assembler) content(n *parquetNode, repetition int) {
	switch n.shape {
	case leafShape:
		a.leaf(n, a.take(n.firstLeaf, repetition, n.definition))
	case wrapperShape:
		a.field(n.children[0], repetition)
	case entryShape:
		a.entry(n, repetition)
	case structShape:
		before := byte('{')
		for _, child := range n.children {
			a.json = append(a.json, before)
			a.quote([]byte(child.element.Name))
			a.json = append(a.json, ':')
			a.field(child, repetition)
			before = ','
		}
		a.json = append(a.json, '}')
	}
}

// entry writes a key and its value. JSON's keys are strings, whatever a map's are.
func (a *assembler) entry(n *parquetNode, repetition int) {
	from := len(a.json)
	a.field(n.children[0], repetition)
	if key := a.json[from:]; key[0] != '"' {
		a.json = a.json[:from]
		a.quote(bytes.Clone(key))
	}
	a.json = append(a.json, ':')
	if len(n.children) == 1 {
		a.json = append(a.json, "null"...)
		return
	}
	a.field(n.children[1], repetition)
}

func (a *assembler) leaf(n *parquetNode, v parquet.Value) {
	if v.IsNull() {
		a.json = append(a.json, "null"...)
		return
	}
	s := &a.scratch
	s.text = s.text[:0]
	s.cells = append(s.cells[:0], n.write(s, v))
	cell := s.Cell(0, 0)
	switch text := cell.Text(); {
	case cell.Form != value.Number && cell.Form != value.Binary:
		a.quote(text)
	case string(text) == "NaN":
		a.json = append(a.json, "null"...)
	case string(text) == "+Inf":
		a.json = append(a.json, jsonInfinity...)
	case string(text) == "-Inf":
		a.json = append(a.json, "-"+jsonInfinity...)
	default:
		a.json = append(a.json, text...)
	}
}

func (a *assembler) quote(text []byte) {
	if !bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		a.json = append(append(append(a.json, '"'), text...), '"')
		return
	}
	quoted, _ := json.Marshal(string(text)) // a string always can be
	a.json = append(a.json, quoted...)
}
