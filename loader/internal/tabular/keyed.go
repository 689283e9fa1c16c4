package tabular

import "slices"

// keyedColumns are the columns of a file whose records name their own fields, so that any may bring new ones.
type keyedColumns struct {
	file    *File
	numbers map[string]int // each key's column; guarded by file.mutex
}

func newKeyedColumns(f *File) *keyedColumns { return &keyedColumns{f, map[string]int{}} }

// find returns the columns of some keys, and gives the file those that it lacks.
func (k *keyedColumns) find(keys []string) (columns []*Column, err error) {
	k.file.mutex.Lock()
	defer k.file.mutex.Unlock()
	added := slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		_, known := k.numbers[key]
		return known
	})
	first := len(k.file.columns)
	if err := k.file.addColumns(added...); err != nil {
		return nil, err
	}
	for i, key := range added {
		k.numbers[key] = first + i
	}
	for _, key := range keys {
		columns = append(columns, k.file.columns[k.numbers[key]])
	}
	return columns, nil
}

// keyedRows gathers the cells of a batch before its columns are known.
type keyedRows struct {
	*Batch
	keys    []string
	numbers map[string]int
	found   []keyedCell
}

type keyedCell struct {
	row, key int32
	span
}

func newKeyedRows(b *Batch) *keyedRows { return &keyedRows{Batch: b, numbers: map[string]int{}} }

// set gives the last row a cell.
func (k *keyedRows) set(key []byte, cell span) {
	number, known := k.numbers[string(key)]
	if !known {
		number = len(k.keys)
		k.keys = append(k.keys, string(key))
		k.numbers[string(key)] = number
	}
	k.found = append(k.found, keyedCell{int32(k.Len() - 1), int32(number), cell})
}

// finish lays the cells out in rows.
func (k *keyedRows) finish(columns *keyedColumns) (_ *Batch, err error) {
	k.Columns, err = columns.find(k.keys)
	if err != nil {
		return nil, err
	}
	k.cells = append(k.cells, make([]span, k.Len()*len(k.keys))...)
	for _, cell := range k.found {
		k.cells[int(cell.row)*len(k.keys)+int(cell.key)] = cell.span
	}
	return k.Batch, nil
}
