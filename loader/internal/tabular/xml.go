package tabular

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// An xmlReader gives the tokens of a document, within the limits on depth and size.
// Namespaces are ignored.
type xmlReader struct {
	*xml.Decoder
	open  []string // the names of the elements that have started and not ended
	input *rationed
}

var (
	errLargeElement = fmt.Errorf("an XML element is larger than %d MiB, which is the limit", MaxLineBytes>>20)
	errUnclosedXML  = errors.New("the XML is cut short")
)

// rationed is a reader that fails when its ration is used up.
type rationed struct {
	io.Reader
	left int
}

func (r *rationed) Read(buffer []byte) (int, error) {
	if r.left < 0 {
		return 0, errLargeElement
	}
	n, err := r.Reader.Read(buffer)
	r.left -= n
	return n, err
}

// newXMLReader reads text in the encoding that it declares, unless it is decoded already.
func newXMLReader(text io.Reader, decoded bool) *xmlReader {
	input := &rationed{text, MaxLineBytes}
	x := &xmlReader{Decoder: xml.NewDecoder(input), input: input}
	x.CharsetReader = func(name string, rest io.Reader) (io.Reader, error) {
		if decoded || strings.HasPrefix(strings.ToLower(name), "utf") { // UTF-16 is decoded by its mark
			return rest, nil
		}
		decoded = true
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(rest), nil
	}
	return x
}

// renew allows MaxLineBytes more to be read. It is for between the elements that are held whole.
func (x *xmlReader) renew() { x.input.left = MaxLineBytes }

// next returns the next token, or io.EOF after a whole document.
func (x *xmlReader) next() (xml.Token, error) {
	token, err := x.RawToken() // Token would take a third longer, to look up namespaces
	switch token := token.(type) {
	case xml.StartElement:
		x.open = append(x.open, token.Name.Local)
		if len(x.open) > MaxJSONDepth {
			return nil, errTooDeep
		}
	case xml.EndElement:
		if x.inside() != token.Name.Local {
			return nil, fmt.Errorf("XML syntax error on line %d: </%.60s> ends no element", x.line(), token.Name.Local)
		}
		x.open = x.open[:len(x.open)-1]
	}
	if err == nil {
		return token, nil
	}
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF) && len(x.open) > 0, isSyntax && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return nil, errUnclosedXML
	case isSyntax && syntax.Msg == "invalid UTF-8":
		return nil, fmt.Errorf("line %d %s", syntax.Line, notUTF8)
	}
	return nil, err
}

// inside is the name of the innermost open element, or "".
func (x *xmlReader) inside() string {
	if len(x.open) == 0 {
		return ""
	}
	return x.open[len(x.open)-1]
}

func (x *xmlReader) line() int64 {
	line, _ := x.InputPos()
	return int64(line)
}

// attribute returns "" if the element has none of that name.
func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
