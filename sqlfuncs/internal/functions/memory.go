package functions

import (
	"encoding/binary"
	"math"

	"example.com/nearish/sqlfuncs/internal/glue"
)

// A memory spares a statement from repeating a call. A first call streams its rows, unless they are
// to be looked up. If its arguments come again, the rows are kept.
type memory struct {
	*call
	body tableBody

	seen   map[string]*result // by arguments; nil unless the rows are kept
	latest *result            // the only one that may be unfinished
	args   string             // its arguments
	buffer []byte

	keptRows, argBytes int // in seen
}

// Arguments that change from row to row must not pile up more than this.
const (
	mostSeen     = 256
	mostKeptRows = 1 << 22
	mostArgBytes = 1 << 24
)

// resultOf returns the rows of a call, before the first. It is nil if an argument is NULL.
func (m *memory) resultOf(request *glue.Call) (*result, error) {
	m.buffer = appendArguments(m.buffer[:0], request)
	kept, seen := m.seen[string(m.buffer)]
	if kept == nil || kept != m.latest {
		m.abandon()
	}
	if kept != nil {
		kept.seek(-1)
		return kept, nil
	}
	null, err := m.read(m.params, request.Args)
	if null || err != nil {
		return nil, err
	}
	m.used = request.Used
	found, err := m.body()
	if err != nil {
		return nil, m.explainBody(err)
	}
	m.latest, m.args = &result{rows: found}, string(m.buffer)
	m.makeRoom()
	if seen || request.Key != glue.NoKey {
		found.keep()
		kept = m.latest
	}
	m.seen[m.args] = kept
	return m.latest, nil
}

// abandon ends the latest call, whose search rests on arguments that the next will overwrite.
func (m *memory) abandon() {
	if m.latest == nil {
		return
	}
	if count, all := m.latest.kept(); all {
		m.keptRows += count
	} else {
		m.seen[m.args] = nil
	}
	m.latest.close()
	m.latest = nil
}

func (m *memory) makeRoom() {
	if m.seen == nil || len(m.seen) >= mostSeen || m.argBytes > mostArgBytes || m.keptRows > mostKeptRows {
		m.seen, m.keptRows, m.argBytes = map[string]*result{}, 0, 0
	}
	m.argBytes += len(m.args)
}

// appendArguments appends what is the same for two calls only if their rows are.
func appendArguments(data []byte, request *glue.Call) []byte {
	data = binary.LittleEndian.AppendUint16(data, uint16(request.Used))
	for i := range request.Args.Len() {
		var cell glue.Cell
		if request.Args.Has(i) {
			request.Args.At(i).Read(&cell)
		}
		// Of these three, at most one is not 0.
		word := uint64(cell.Int) | math.Float64bits(cell.Real) | uint64(len(cell.Bytes))
		data = binary.LittleEndian.AppendUint64(append(data, byte(cell.Type)), word)
		data = append(data, cell.Bytes...)
	}
	return data
}
