package tabular

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// The Parquet library sets aside whatever memory a file's sizes ask for. So they are checked first.
const (
	maxPageBytes  = 512 << 20 // unpacked
	maxPageValues = 1 << 26
	maxFooterList = 1 << 20 // row groups, or fields
)

var errLargePage = fmt.Errorf("a page is larger than %d MiB or has more than %d values, which is the limit",
	maxPageBytes>>20, maxPageValues)

// A thriftGuard reads Thrift, in which Parquet describes itself, and stops at what no writer makes.
type thriftGuard struct {
	thriftReader
	// unended counts the structs that are open or still to come in a list, for each field that is open.
	unended []int
}

type thriftReader = thrift.Reader

var errForged = errors.New("its description of itself is damaged")

func decodeThrift(from *bufio.Reader, into any) error {
	reader := new(thrift.CompactProtocol).NewReader(from)
	return thrift.NewDecoder(&thriftGuard{thriftReader: reader}).Decode(into)
}

func (g *thriftGuard) ReadList() (thrift.List, error) {
	list, err := g.thriftReader.ReadList()
	if list.Size > maxFooterList || list.Type == thrift.LIST {
		return list, errForged
	}
	if err == nil && list.Type == thrift.STRUCT && list.Size > 0 {
		err = g.enter(int(list.Size))
	}
	return list, err
}

func (g *thriftGuard) ReadField() (thrift.Field, error) {
	field, err := g.thriftReader.ReadField()
	switch last := len(g.unended) - 1; {
	case err != nil:
	case field.Type == thrift.STRUCT:
		err = g.enter(1)
	case field.Type == thrift.STOP && last >= 0:
		g.unended[last]--
		if g.unended[last] == 0 {
			g.unended = g.unended[:last]
		}
	}
	return field, err
}

func (g *thriftGuard) enter(structs int) error {
	g.unended = append(g.unended, structs)
	if len(g.unended) > MaxJSONDepth {
		return errForged
	}
	return nil
}

func (g *thriftGuard) ReadSet() (thrift.Set, error) { return thrift.Set{}, errForged }
func (g *thriftGuard) ReadMap() (thrift.Map, error) { return thrift.Map{}, errForged }

// checkedSchema returns a file's schema, once its footer is seen to hold all that it claims to.
func checkedSchema(contents *io.SectionReader) ([]format.SchemaElement, error) {
	var trailer [8]byte // the footer's length, and the magic
	end := contents.Size() - int64(len(trailer))
	_, err := contents.ReadAt(trailer[:], end)
	size := int64(binary.LittleEndian.Uint32(trailer[:]))
	if err != nil || string(trailer[4:]) != "PAR1" || size > end {
		return nil, errors.New("it is cut short, damaged or encrypted")
	}
	var footer struct {
		Schema []format.SchemaElement `thrift:"2,required"`
	}
	err = decodeThrift(bufio.NewReader(io.NewSectionReader(contents, end-size, size)), &footer)
	return footer.Schema, err
}

// checkPages looks at the header of each page of a column in a row group.
func checkPages(contents *io.SectionReader, column *format.ColumnMetaData) error {
	type counted struct {
		Values int32 `thrift:"1,optional"`
	}
	at := column.DataPageOffset
	if column.DictionaryPageOffset != 0 {
		at = column.DictionaryPageOffset
	}
	if at < 0 || column.TotalCompressedSize < 0 || column.TotalCompressedSize > contents.Size()-at {
		return errForged
	}
	const usualHeaderBytes = 256
	buffer := bufio.NewReaderSize(nil, usualHeaderBytes)
	for end := at + column.TotalCompressedSize; at < end; {
		var header struct {
			Unpacked   int32   `thrift:"2,required"`
			Packed     int32   `thrift:"3,required"`
			Data       counted `thrift:"5,optional"`
			Dictionary counted `thrift:"7,optional"`
			DataV2     counted `thrift:"8,optional"`
		}
		rest := io.NewSectionReader(contents, at, end-at)
		buffer.Reset(rest)
		if err := decodeThrift(buffer, &header); err != nil {
			return err
		}
		read, _ := rest.Seek(0, io.SeekCurrent)
		at += read - int64(buffer.Buffered()) + int64(header.Packed)
		if header.Packed < 0 || at > end {
			return errForged
		}
		values := max(header.Data.Values, header.Dictionary.Values, header.DataV2.Values)
		if header.Unpacked > maxPageBytes || values > maxPageValues {
			return errLargePage
		}
	}
	return nil
}
