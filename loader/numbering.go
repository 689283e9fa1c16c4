package loader

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"iter"
)

// A key stands for an id. A short one, of up to seven ASCII bytes, is those bytes,
// with their number in the top byte. A long one has the top bit set, and says where the id
// lies in some text: its start, and then its length in the low bits.
type key uint64

const longBit, lengthBits = 1 << 63, 26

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

// keyOfEnd returns the key of the id that ends some text and starts at from, and as much of the
// text as is still needed.
func keyOfEnd(text []byte, from int) (key, []byte) {
	if k := shortKey(text[from:]); k != 0 {
		return k, text[:from]
	}
	return key(longBit | uint64(from)<<lengthBits | uint64(len(text)-from)), text
}

func (k key) isShort() bool { return k&longBit == 0 }

// longIn returns the id of a long key.
func (k key) longIn(text []byte) []byte { return text[k&^longBit>>lengthBits:][:k&(1<<lengthBits-1)] }

// An idList holds the ids of objects by their numbers, with no pointer for each.
type idList struct {
	keys []key
	text []byte // of the long ones
}

func (l *idList) len() int { return len(l.keys) }

// add adds the id of a key, which is in text if it is long, and returns its number.
func (l *idList) add(k key, text []byte) int32 {
	if !k.isShort() {
		k, l.text = keyOfEnd(append(l.text, k.longIn(text)...), len(l.text))
	}
	l.keys = append(l.keys, k)
	return int32(len(l.keys) - 1)
}

func (l *idList) at(number int32) string {
	k := l.keys[number]
	if !k.isShort() {
		return string(k.longIn(l.text))
	}
	var short [8]byte
	binary.LittleEndian.PutUint64(short[:], uint64(k))
	return string(short[:k>>56])
}

func (l *idList) all() iter.Seq[string] {
	return func(yield func(string) bool) {
		for number := range int32(l.len()) {
			if !yield(l.at(number)) {
				return
			}
		}
	}
}

// is reports whether the id of some number is that of a key.
func (l *idList) is(number int32, k key, text []byte) bool {
	own := l.keys[number]
	if k&own&longBit == 0 {
		return own == k
	}
	return l.isLong(own, k, text)
}

func (l *idList) isLong(own, k key, text []byte) bool {
	return bytes.Equal(own.longIn(l.text), k.longIn(text))
}

// A numbering numbers ids in the order in which they first come.
type numbering struct {
	ids *idList
	// slots is a hash table, at most half full. It is not a map, so that the slots of many keys
	// can be fetched at once: with many ids, waiting for them is most of the time.
	slots []slot
	seed  maphash.Seed
	// Files are mostly grouped by id or cycle through the ids. So what followed each
	// id the last time is a guess that saves a lookup.
	next    []int32
	latest  int32
	touched uint32 // of no meaning
}

// A slot is free while its hash is 0.
type slot struct {
	hash   uint32
	number int32
}

func newNumbering(ids *idList) *numbering {
	return &numbering{ids: ids, slots: make([]slot, 1<<10), seed: maphash.MakeSeed()}
}

// number sets the number of each key, whose id is in text if it is long.
func (n *numbering) number(numbers []int32, keys []key, text []byte) {
	const lookAhead = 32
	latest, fetched := n.latest, 0
	for i, k := range keys {
		if len(n.next) > 0 && n.ids.is(n.next[latest], k, text) {
			latest = n.next[latest]
			numbers[i] = latest
			continue
		}
		if i >= fetched {
			fetched = min(i+lookAhead, len(keys))
			n.fetch(keys[i:fetched], text)
		}
		numbers[i] = n.lookUp(k, text)
		n.next[latest] = numbers[i]
		latest = numbers[i]
	}
	n.latest = latest
}

func (n *numbering) hash(k key, text []byte) uint32 {
	if k.isShort() {
		return uint32(maphash.Comparable(n.seed, k)) | 1<<31
	}
	return uint32(maphash.Bytes(n.seed, k.longIn(text))) | 1<<31
}

func (n *numbering) fetch(keys []key, text []byte) {
	for _, k := range keys {
		n.touched += n.slots[int(n.hash(k, text))&(len(n.slots)-1)].hash
	}
}

func (n *numbering) lookUp(k key, text []byte) int32 {
	hash, mask := n.hash(k, text), len(n.slots)-1
	for at := int(hash) & mask; n.slots[at].hash != 0; at = (at + 1) & mask {
		if s := n.slots[at]; s.hash == hash && n.ids.is(s.number, k, text) {
			return s.number
		}
	}
	number := n.ids.add(k, text)
	n.next = append(n.next, number)
	n.put(slot{hash, number})
	if 2*len(n.next) > len(n.slots) {
		old := n.slots
		n.slots = make([]slot, 2*len(old))
		for _, s := range old {
			if s.hash != 0 {
				n.put(s)
			}
		}
	}
	return number
}

func (n *numbering) put(s slot) {
	mask := len(n.slots) - 1
	at := int(s.hash) & mask
	for n.slots[at].hash != 0 {
		at = (at + 1) & mask
	}
	n.slots[at] = s
}
