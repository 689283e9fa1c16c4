package tabular

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/nearish/loader/internal/value"
)

// jsonFile is JSON records: one to a line, one after another, in an array, or in
// an array that is a member of one object. A record's nested objects become
// columns such as pos.x, and its arrays stay JSON text.
type jsonFile struct {
	file    *File
	byLine  bool
	inArray bool
	member  *string
	numbers map[string]int // each key's column; guarded by file.mutex
}

func looksLikeJSON(sample []byte) bool {
	compact := bytes.Join(bytes.Fields(sample[:min(len(sample), 256)]), nil)
	for _, start := range []string{`{"`, "{}", "[{", "[[", "[]"} {
		if bytes.HasPrefix(compact, []byte(start)) {
			return true
		}
	}
	line, _, _ := bytes.Cut(sample, []byte("\n"))
	return bytes.HasPrefix(line, []byte("[")) && json.Valid(line)
}

func sniffJSON(f *File, sample []byte, _ bool) (source, error) {
	sample = bytes.TrimSpace(sample)
	j := &jsonFile{file: f, numbers: map[string]int{}}
	firstLine, rest, _ := bytes.Cut(sample, []byte("\n"))
	j.byLine = len(rest) > 0 && json.Valid(firstLine)
	if j.byLine {
		return j, nil
	}
	f.unit = "record"
	j.inArray = bytes.HasPrefix(sample, []byte("["))
	if first := gjson.ParseBytes(sample); first.IsObject() && len(first.Get("@this").Raw) >= len(sample) {
		first.ForEach(func(key, member gjson.Result) bool {
			if member.IsArray() && strings.HasPrefix(strings.TrimSpace(member.Raw[1:]), "{") {
				j.member, j.inArray = &key.Str, true
				f.guess(fmt.Sprintf("the records are in the member %q", key.Str), "")
			}
			return j.member == nil
		})
	}
	return j, nil
}

func (j *jsonFile) chunks(p *pass, yield func(chunk) bool) error {
	o, err := j.file.open(p)
	if err != nil {
		return err
	}
	defer o.Close()
	emit := func(b *Batch) bool { return yield(func() (*Batch, error) { return j.parse(b) }) }
	if j.byLine {
		boundary := func(text []byte) int { return bytes.LastIndexByte(text, '\n') + 1 }
		return j.file.cutText(j.file.text(o), 1, '\n', boundary, emit)
	}
	return j.decode(j.file.text(o), emit)
}

// recordLimit stops a decoder from buffering more than one record may take.
type recordLimit struct {
	io.Reader
	decoder *json.Decoder
	read    int64
}

func (r *recordLimit) Read(buffer []byte) (int, error) {
	if r.read-r.decoder.InputOffset() > MaxLineBytes {
		return 0, errLongLine
	}
	n, err := readFull(r.Reader, buffer[:min(len(buffer), chunkBytes)])
	r.read += int64(n)
	return n, err
}

// decode puts records that may span lines on a line each.
func (j *jsonFile) decode(text io.Reader, emit func(*Batch) bool) error {
	limited := &recordLimit{Reader: text}
	decoder := json.NewDecoder(limited)
	limited.decoder = decoder
	var record json.RawMessage
	number := int64(1)
	b := j.file.newBatch(number)
	err := j.enter(decoder)
	for ; err == nil && decoder.More(); number++ {
		err = decoder.Decode(&record)
		if err != nil {
			break
		}
		b.text = append(b.text, bytes.ReplaceAll(record, []byte("\n"), nil)...)
		b.text = append(b.text, '\n')
		if len(b.text) > chunkBytes {
			if !emit(b) {
				return nil
			}
			b = j.file.newBatch(number + 1)
		}
	}
	if err == nil {
		err = j.leave(decoder)
	}
	if err != nil {
		return fmt.Errorf("record %d: bad JSON: %w", number, err)
	}
	emit(b)
	return nil
}

// enter moves a decoder to the first record.
func (j *jsonFile) enter(decoder *json.Decoder) error {
	if !j.inArray {
		return nil
	}
	_, err := decoder.Token() // opens the array, or the object around it
	if err != nil || j.member == nil {
		return err
	}
	for {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		if key == *j.member {
			_, err := decoder.Token()
			return err
		}
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return err
		}
	}
}

// leave checks that the records were all there is.
func (j *jsonFile) leave(decoder *json.Decoder) error {
	if j.inArray {
		if _, err := decoder.Token(); err != nil {
			return fmt.Errorf("the array is not closed: %w", err)
		}
	}
	if _, err := decoder.Token(); j.member == nil && !errors.Is(err, io.EOF) {
		return cmp.Or(err, errors.New("more follows the array"))
	}
	return nil
}

// A flattener gathers the cells of records, each of which may bring new columns.
type flattener struct {
	batch   *Batch
	keys    []string
	numbers map[string]int
	cells   []keyedCell
	path    []byte
	row     int32
}

type keyedCell struct {
	row, key int32
	span
}

func (j *jsonFile) parse(b *Batch) (*Batch, error) {
	lines := string(b.text)
	b.text = b.text[:0]
	flat := &flattener{batch: b, numbers: map[string]int{}}
	line := int32(-1)
	for record := range strings.Lines(lines) {
		line++
		number := b.firstLine + int64(line)
		last := !strings.HasSuffix(record, "\n")
		record = strings.TrimSpace(record)
		switch {
		case record == "":
		case isTooDeep(record):
			return nil, fmt.Errorf("%s %d is nested more than %d deep, which is the limit",
				b.File.unit, number, MaxJSONDepth)
		case !gjson.Valid(record):
			b.addBad(number, fmt.Sprintf("bad JSON: %v", json.Unmarshal([]byte(record), new(any))), last)
		default:
			flat.row = int32(b.Len())
			b.lines = append(b.lines, line)
			flat.add(gjson.Parse(record), true)
			if len(flat.keys) > MaxColumns {
				return nil, errManyColumns
			}
		}
	}
	b.unended = false
	b.cells = append(b.cells, make([]span, b.Len()*len(flat.keys))...)
	for _, cell := range flat.cells {
		b.cells[int(cell.row)*len(flat.keys)+int(cell.key)] = cell.span
	}
	var err error
	b.Columns, err = j.columns(flat.keys)
	return b, err
}

func (j *jsonFile) columns(keys []string) (columns []*Column, err error) {
	j.file.mutex.Lock()
	defer j.file.mutex.Unlock()
	added := slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		_, known := j.numbers[key]
		return known
	})
	if err := j.file.addColumns(added...); err != nil {
		return nil, err
	}
	for _, key := range added {
		j.numbers[key] = len(j.numbers)
	}
	for _, key := range keys {
		columns = append(columns, j.file.columns[j.numbers[key]])
	}
	return columns, nil
}

func (f *flattener) add(v gjson.Result, top bool) {
	if v.IsObject() || top && v.IsArray() {
		parent, position := len(f.path), 0
		v.ForEach(func(key, member gjson.Result) bool {
			position++
			if parent > 0 {
				f.path = append(f.path, '.')
			}
			f.path = append(f.path, key.Str...)
			if key.Type != gjson.String {
				f.path = fmt.Append(f.path, "c", position)
			}
			f.add(member, false)
			f.path = f.path[:parent]
			return len(f.keys) <= MaxColumns
		})
		return
	}
	key, ok := f.numbers[string(f.path)]
	if !ok {
		key = len(f.keys)
		f.keys = append(f.keys, string(f.path))
		f.numbers[string(f.path)] = key
	}
	switch v.Type {
	case gjson.Null:
	case gjson.String:
		f.cells = append(f.cells, keyedCell{f.row, int32(key), f.batch.addText(v.Str, value.String)})
	default:
		f.cells = append(f.cells, keyedCell{f.row, int32(key), f.batch.addText(v.Raw, value.Plain)})
	}
}

func isTooDeep(record string) bool {
	if strings.Count(record, "[")+strings.Count(record, "{") <= MaxJSONDepth {
		return false
	}
	depth, quoted := 0, false
	for i := 0; i < len(record) && depth <= MaxJSONDepth; i++ {
		switch b := record[i]; {
		case b == '\\':
			i++
		case b == '"':
			quoted = !quoted
		case quoted:
		case b == '[' || b == '{':
			depth++
		case b == ']' || b == '}':
			depth--
		}
	}
	return depth > MaxJSONDepth
}
