package tabular

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/nearish/loader/internal/value"
)

// jsonFile is JSON records: one to a line, one after another, in an array, or in
// a member of each document. A record's nested objects become columns such as
// pos.x, and its arrays stay JSON text.
type jsonFile struct {
	file    *File
	columns *keyedColumns
	byLine  bool
	inArray bool
	member  string // the dotted path of the records, or ""

	memberGuessed bool
	// addRecord adds the rows of a record, or says why it is a bad one.
	addRecord func(*flattener, gjson.Result) error
}

// wholeDocument is the --records that makes each document one record.
const wholeDocument = "."

// jsonAfterRemarks matches records under comments or a Markdown fence, which are no delimited text either.
var jsonAfterRemarks = regexp.MustCompile("^(\\s*(//|/\\*|#|```).*\n)+[\\s[]*\\{\\s*\"")

func looksLikeJSON(sample []byte) bool {
	compact := bytes.Join(bytes.Fields(sample[:min(len(sample), 256)]), nil)
	if startsWith(`{"`, "{}", "[{", "[[", "[]")(compact) || jsonAfterRemarks.Match(sample) {
		return true
	}
	line, _, _ := bytes.Cut(sample, []byte("\n"))
	return bytes.HasPrefix(line, []byte("[")) && json.Valid([]byte(withoutBareWords(string(line))))
}

func sniffJSON(f *File, sample []byte, whole bool) (source, error) {
	j, alone, err := sniffJSONLayout(f, sample, whole)
	if alone {
		err = j.guessMember(sample)
	}
	return j, err
}

// sniffJSONLayout also reports whether the file seems to be one object, with nothing said of its records.
func sniffJSONLayout(f *File, sample []byte, whole bool) (j *jsonFile, alone bool, err error) {
	if jsonAfterRemarks.Match(sample) {
		return nil, false, errors.New("it starts with a comment or a Markdown fence, which JSON does not allow")
	}
	j = &jsonFile{file: f, columns: newKeyedColumns(f), addRecord: (*flattener).addRecord}
	f.unit = "record"
	if f.options.Records != "" && f.options.Records != wholeDocument {
		j.member = f.options.Records
		return j, false, nil
	}
	longest := whole || len(sample) >= MaxLineBytes
	sample = bytes.Trim(sample, jsonSpace)
	var first jsonNesting
	end, ended := first.follow(sample)
	rest := sample[end:]
	switch {
	case ended && len(rest) > 0:
		endsLine := bytes.HasPrefix(bytes.TrimLeft(rest, " \t\r"), []byte("\n"))
		j.byLine = endsLine && !bytes.Contains(sample[:end], []byte("\n"))
		if j.byLine {
			f.unit = "line"
		}
	case !longest && first.depth <= MaxJSONDepth:
		return j, false, errSampleTooShort // more documents may follow
	case f.options.Records == wholeDocument:
	case bytes.HasPrefix(sample, []byte("[")):
		j.inArray = true
	default:
		alone = true
	}
	return j, alone, nil
}

// guessMember looks for an array of objects in the start of a file's only document.
func (j *jsonFile) guessMember(sample []byte) error {
	search := recordSearch{jsonScanner: newJSONScanner(bytes.NewReader(sample))}
	_ = search.within("", 0) // the sample may end anywhere, and a fault is met again when the file is read
	if len(search.others) > 1 {
		return errWhichMember(search.others)
	}
	if len(search.others) == 1 {
		j.member, j.memberGuessed = search.others[0], true
		j.file.guess(fmt.Sprintf("the records are in the member %q", j.member), "--records")
	}
	return nil
}

func errWhichMember(members []string) error {
	return fmt.Errorf("several members could hold its records; choose one with --records: %.1000q", members)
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
	s := newJSONScanner(j.file.text(o))
	s.longest = j.file.longestRecord()
	return ignoreStop(j.cutRecords(s, emit))
}

// cutRecords puts records that may span lines on a line each.
func (j *jsonFile) cutRecords(s *jsonScanner, emit func(*Batch) bool) error {
	number := int64(1)
	b := j.file.newBatch(number)
	record := func() error {
		if err := s.value(&b.text); err != nil {
			return err
		}
		b.text = append(b.text, '\n')
		number++
		if len(b.text) < chunkBytes {
			return nil
		}
		if !emit(b) {
			return errStop
		}
		b = j.file.newBatch(number)
		return nil
	}
	search := recordSearch{jsonScanner: s, wanted: j.member, record: record}
	document := record
	if j.inArray {
		document = func() error { return s.items(record) }
	} else if j.member != "" {
		document = func() error { return search.within("", 0) }
	}
	if err := s.documents(document); err != nil {
		return fmt.Errorf("record %d: %w", number, err)
	}
	switch {
	case j.member != "" && !search.found:
		return fmt.Errorf("--records is %q, but it has no such member; those with records are %.1000q",
			j.member, search.others)
	case j.memberGuessed && len(search.others) > 0:
		return errWhichMember(slices.Insert(search.others, 0, j.member))
	}
	emit(b)
	return nil
}

func (j *jsonFile) parse(b *Batch) (*Batch, error) {
	lines := string(b.text)
	b.text = b.text[:0]
	flat := &flattener{keyedRows: newKeyedRows(b), line: -1}
	for record := range strings.Lines(lines) {
		flat.line++
		number := b.firstLine + int64(flat.line)
		last := !strings.HasSuffix(record, "\n")
		record = strings.TrimSpace(strings.TrimLeft(record, "\ufeff"+jsonSpace)) // as in files that were joined
		if record == "" {
			continue
		}
		if isTooDeep(record) {
			return nil, fmt.Errorf("%s %d: %w", b.File.unit, number, errTooDeep)
		}
		record, err := standardJSON(record)
		if err != nil {
			b.addBad(number, fmt.Sprintf("bad JSON: %v", err), last)
			continue
		}
		if err := j.addRecord(flat, gjson.Parse(record)); err != nil {
			b.addBad(number, err.Error(), false)
		}
		if len(flat.keys) > MaxColumns {
			return nil, errManyColumns
		}
	}
	b.unended = false
	return flat.finish(j.columns)
}

// A flattener turns records into rows.
type flattener struct {
	*keyedRows
	line int32 // of the record, in the batch
	path []byte
}

func (f *flattener) startRow() { f.lines = append(f.lines, f.line) }

func (f *flattener) addRecord(record gjson.Result) error {
	f.startRow()
	f.add(record, true)
	return nil
}

func (f *flattener) addMember(name string, v gjson.Result) {
	f.path = append(f.path[:0], name...)
	f.add(v, false)
}

func (f *flattener) add(v gjson.Result, top bool) {
	if !v.IsObject() && (!top || !v.IsArray()) {
		f.set(f.path, f.cellOf(v))
		return
	}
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
}

func (f *flattener) cellOf(v gjson.Result) span {
	switch v.Type {
	case gjson.Null:
		return span{}
	case gjson.True, gjson.False:
		return f.addText(booleanText(v.Bool()), value.Number)
	case gjson.String:
		return f.addText(v.Str, value.String)
	case gjson.Number:
		if math.IsInf(v.Num, 0) {
			return f.addFloat(v.Num)
		}
		return f.addText(v.Raw, value.Number)
	default:
		return f.addText(v.Raw, value.String)
	}
}

func isTooDeep(record string) bool {
	if strings.Count(record, "[")+strings.Count(record, "{") <= MaxJSONDepth {
		return false
	}
	var nesting jsonNesting
	nesting.follow([]byte(record))
	return nesting.depth > MaxJSONDepth
}

// standardJSON returns a record as valid JSON, or says why it is none.
func standardJSON(record string) (string, error) {
	if gjson.Valid(record) {
		return record, nil
	}
	record = withoutBareWords(record)
	if gjson.Valid(record) {
		return record, nil
	}
	return "", json.Unmarshal([]byte(record), new(any))
}

// jsonInfinity is how SQLite writes infinity in JSON.
const jsonInfinity = "9e999"

// withoutBareWords respells the NaN and Infinity that Python writes, which are not JSON.
func withoutBareWords(record string) string {
	var respelt strings.Builder
	copied, quoted := 0, false
	respell := func(at int, word, as string) {
		if strings.HasPrefix(record[at:], word) {
			respelt.WriteString(record[copied:at])
			respelt.WriteString(as)
			copied = at + len(word)
		}
	}
	for i := 0; i < len(record); i = max(i+1, copied) {
		switch b := record[i]; {
		case b == '\\':
			i++
		case b == '"':
			quoted = !quoted
		case quoted:
		case b == 'N':
			respell(i, "NaN", "null")
		case b == 'I':
			respell(i, "Infinity", jsonInfinity)
		}
	}
	return respelt.String() + record[copied:]
}
