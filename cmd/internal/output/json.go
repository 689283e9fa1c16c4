package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	"example.com/nearish/sqlfuncs"
)

// jsonRows writes each row as a JSON object on a line, in an array or not.
type jsonRows struct {
	array bool
	keys  [][]byte
	later bool
}

func (j *jsonRows) header(text []byte, columns []string) ([]byte, error) {
	j.setKeys(columns)
	if j.array {
		text = append(text, '[')
	}
	return text, nil
}

// setKeys numbers repeated names, of which a parser would keep only the last.
func (j *jsonRows) setKeys(columns []string) {
	taken := map[string]bool{}
	for _, name := range columns {
		key := name
		for n := 2; taken[key]; n++ {
			key = fmt.Sprintf("%s_%d", name, n)
		}
		taken[key] = true
		j.keys = append(j.keys, append(appendString(nil, []byte(key)), ':'))
	}
}

func (j *jsonRows) row(text []byte, cells []sqlfuncs.Cell) ([]byte, error) {
	text = j.members(j.separate(text), cells, -1)
	if !j.array {
		text = append(text, '\n')
	}
	return text, nil
}

func (j *jsonRows) separate(text []byte) []byte {
	if j.array && j.later {
		text = append(text, ",\n"...)
	}
	j.later = true
	return text
}

// members writes the cells, but for the one at skip, as a JSON object.
func (j *jsonRows) members(text []byte, cells []sqlfuncs.Cell, skip int) []byte {
	text = append(text, '{')
	start := len(text)
	for i := range cells {
		if i == skip {
			continue
		}
		if len(text) > start {
			text = append(text, ',')
		}
		text = appendJSON(append(text, j.keys[i]...), &cells[i])
	}
	return append(text, '}')
}

func (j *jsonRows) end(text []byte) []byte {
	if j.array {
		text = append(text, "]\n"...)
	}
	return text
}

func appendJSON(text []byte, cell *sqlfuncs.Cell) []byte {
	switch cell.Type {
	case sqlfuncs.Integer:
		return strconv.AppendInt(text, cell.Int, 10)
	case sqlfuncs.Real:
		return appendReal(text, cell.Real, -1)
	case sqlfuncs.Text:
		return appendString(text, cell.Bytes)
	case sqlfuncs.Blob:
		if form := objectJSON(cell.Bytes); form != nil {
			return append(text, form...)
		}
		return appendString(text, []byte(blobLiteral(cell.Bytes)))
	}
	return append(text, "null"...)
}

func appendString(text, value []byte) []byte {
	if !bytes.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(text, '"'), value...), '"')
	}
	quoted, _ := json.Marshal(string(value)) // a string always can be
	return append(text, quoted...)
}
