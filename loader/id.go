package loader

import (
	"encoding/binary"
	"slices"
	"strconv"

	"example.com/nearish/loader/value"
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
			parts, part = append(parts, string(part)), part[:0]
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
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && string(strconv.AppendInt(room[:0], n, 10)) == text {
		return value.Integer
	}
	return value.Text
}

// A key stands for an id: up to seven ASCII bytes themselves, under their number,
// or else the top bit and where the id lies in some text.
type key uint64

// shortKey is 0 for an id that is not short.
func shortKey(id []byte) key {
	var word uint64
	switch {
	case len(id) > 7:
		return 0
	case cap(id) >= 8:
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
	if n.ids == nil {
		n.byShort, n.byLong = map[key]int32{}, map[string]int32{}
	}
	var id []byte
	var found follower
	var known bool
	if k.isShort() {
		found.key, id = k, binary.LittleEndian.AppendUint64(make([]byte, 0, 8), uint64(k))[:k>>56]
		found.number, known = n.byShort[k]
	} else if id = text[k<<1>>33 : uint32(k)]; len(n.ids) > 0 && n.ids[n.next[n.latest].number] == string(id) {
		found.number, known = n.next[n.latest].number, true
	} else {
		found.number, known = n.byLong[string(id)]
	}
	if !known {
		found.number = int32(len(n.ids))
		if n.ids, n.next = append(n.ids, string(id)), append(n.next, found); k.isShort() {
			n.byShort[k] = found.number
		} else {
			n.byLong[n.ids[found.number]] = found.number
		}
	}
	n.next[n.latest], n.latest = found, found.number
	return found.number
}
