package loader

import (
	"encoding/binary"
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

// A key stands for an id. A short one, of up to seven ASCII bytes, is those bytes,
// with their number in the top byte. A long one has the top bit set, and says where the id
// lies in some text: from in the next 31 bits, and to in the low 32.
type key uint64

// shortKey is 0 for an id that is not short.
func shortKey(id []byte) key {
	var word uint64
	switch {
	case len(id) > 7:
		return 0
	case cap(id) >= 8: // one load, and a mask for the low len(id) bytes
		word = binary.LittleEndian.Uint64(id[:8]) & (1<<(8*uint(len(id))&63) - 1)
	default:
		for i, b := range id {
			word |= uint64(b) << (8 * i)
		}
	}
	if word&0x8080808080808080 != 0 {
		return 0
	}
	return key(word | uint64(len(id))<<56)
}

func longKey(from, to int) key { return key(1<<63 | uint64(from)<<32 | uint64(to)) }

func (k key) isShort() bool { return k>>63 == 0 }

// appendShort appends the id of a short key.
func (k key) appendShort(id []byte) []byte {
	return binary.LittleEndian.AppendUint64(id, uint64(k))[:len(id)+int(k>>56)]
}

// longIn returns the id of a long key.
func (k key) longIn(text []byte) []byte { return text[k<<1>>33 : uint32(k)] }

// id returns the id of any key. text is as for longIn.
func (k key) id(text []byte) string {
	if k.isShort() {
		return string(k.appendShort(nil))
	}
	return string(k.longIn(text))
}

// A numbering numbers ids in the order in which they first come.
type numbering struct {
	ids     []string
	byShort map[key]int32
	byLong  map[string]int32
	// Files are mostly grouped by id or cycle through the ids. So what followed each
	// id the last time is a guess that saves a lookup.
	next   []follower
	latest int32
}

func newNumbering() numbering {
	return numbering{byShort: map[key]int32{}, byLong: map[string]int32{}}
}

type follower struct {
	key    key // 0 unless it is short
	number int32
}

// number returns the number of a key, whose text is in text if it is long.
func (n *numbering) number(k key, text []byte) int32 {
	if len(n.next) > 0 && n.next[n.latest].key == k {
		n.latest = n.next[n.latest].number
		return n.latest
	}
	return n.lookUp(k, text)
}

func (n *numbering) lookUp(k key, text []byte) int32 {
	var found follower
	if k.isShort() {
		found = follower{k, n.numberShort(k)}
	} else {
		found.number = n.numberLong(k.longIn(text))
	}
	if int(found.number) == len(n.next) {
		n.next = append(n.next, found)
	}
	n.next[n.latest] = found
	n.latest = found.number
	return found.number
}

func (n *numbering) numberShort(k key) int32 {
	number, known := n.byShort[k]
	if !known {
		var room [8]byte
		number = int32(len(n.ids))
		n.ids = append(n.ids, string(k.appendShort(room[:0])))
		n.byShort[k] = number
	}
	return number
}

func (n *numbering) numberLong(id []byte) int32 {
	if len(n.ids) > 0 {
		if guess := n.next[n.latest].number; n.ids[guess] == string(id) {
			return guess
		}
	}
	number, known := n.byLong[string(id)]
	if !known {
		number = int32(len(n.ids))
		n.ids = append(n.ids, string(id))
		n.byLong[n.ids[number]] = number
	}
	return number
}
