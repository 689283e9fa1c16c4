package record

import (
	"math/bits"
	"math/rand/v2"
	"sync"

	"example.com/nearish/core/internal/gauss"
)

// Dice give the random numbers of a simulation, several from each draw of their generator.
type Dice struct {
	state uint64
	table *[normalQuantiles]float32
}

// NewDice returns seeded dice.
func NewDice(seed uint64) *Dice { return &Dice{rand.NewPCG(1, seed).Uint64(), normalTable()} }

// bits is Wang Yi's wyrand. Unlike the generators of math/rand it is one multiplication, and is inlined.
func (d *Dice) bits() uint64 {
	d.state += 0xa0761d6478bd642f
	high, low := bits.Mul64(d.state, d.state^0xe7037ed1a0b428db)
	return high ^ low
}

// Uniform is in [0, 1).
func (d *Dice) Uniform() float64 { return float64(d.bits()>>11) / (1 << 53) }

const (
	quantileBits    = 12
	normalQuantiles = 1 << quantileBits
	normalsAtOnce   = 64 / quantileBits
)

// normalTable has the middles of equal shares of a standard normal distribution. They end at 3.7.
var normalTable = sync.OnceValue(func() *[normalQuantiles]float32 {
	table := new([normalQuantiles]float32)
	for i := range table {
		table[i] = float32(gauss.Quantile((float64(i) + 0.5) / normalQuantiles))
	}
	return table
})

func (d *Dice) normals(into []float64) {
	var bits uint64
	for k := range into {
		if k%normalsAtOnce == 0 {
			bits = d.bits()
		}
		into[k] = d.normalOf(bits)
		bits >>= quantileBits
	}
}

func (d *Dice) normalOf(bits uint64) float64 { return float64(d.table[bits%normalQuantiles]) }

// An alias is one of equal slots. It stands for its own member up to a share of 2³², and beyond that for another.
type alias struct{ own, other uint32 }

// aliasesOf is Vose's method (1991): each slot that is short is filled up from one that has too much.
func aliasesOf(weights []float64, total float64) []alias {
	n := len(weights)
	aliases, fill, stacks := make([]alias, n), make([]float64, n), make([]uint32, n)
	short, long := 0, n // the two stacks grow towards each other
	push := func(i uint32) {
		if fill[i] < 1 {
			stacks[short], short = i, short+1
		} else {
			long--
			stacks[long] = i
		}
	}
	for i, weight := range weights {
		aliases[i], fill[i] = alias{other: uint32(i)}, weight/total*float64(n)
		push(uint32(i))
	}
	for short > 0 && long < n {
		taker, giver := stacks[short-1], stacks[long]
		short, long = short-1, long+1
		aliases[taker] = alias{uint32(max(fill[taker], 0) * (1 << 32)), giver}
		fill[giver] -= 1 - fill[taker]
		push(giver)
	}
	return aliases
}

// choose returns one of n members. Without aliases they are equally likely.
func (d *Dice) choose(n int, aliases []alias) int {
	bits := d.bits()
	slot := bits >> 32 * uint64(n) >> 32
	if aliases != nil && uint32(bits) >= aliases[slot].own {
		return int(aliases[slot].other)
	}
	return int(slot)
}
