package loader

import (
	"slices"
	"strconv"

	"example.com/nearish/loader/internal/value"
)

// An id of several parts joins them with /, and puts \ before any / or \ in them.

// escapeID escapes the part of an id that starts at from.
func escapeID(id []byte, from int) []byte {
	for i := from; i < len(id); i++ {
		if id[i] == '/' || id[i] == '\\' {
			id = slices.Insert(id, i, '\\')
			i++
		}
	}
	return id
}

// splitID undoes the joining of an id.
func splitID(id string) (parts []string) {
	var part []byte
	for i := 0; i < len(id); i++ {
		if id[i] == '/' {
			parts = append(parts, string(part))
			part = part[:0]
			continue
		}
		if id[i] == '\\' {
			i++
		}
		part = append(part, id[i])
	}
	return append(parts, string(part))
}

// idValue is an id, or a part of one, for a column of some kind.
func idValue(text string, kind value.Kind) any {
	if kind != value.Integer {
		return text
	}
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// idKind is Integer if nothing is lost by storing text as one.
func idKind(text string) value.Kind {
	var room [20]byte
	n, err := strconv.ParseInt(text, 10, 64)
	if err == nil && string(strconv.AppendInt(room[:0], n, 10)) == text {
		return value.Integer
	}
	return value.Text
}
