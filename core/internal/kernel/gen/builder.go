package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A target is an instruction set. Its methods emit instructions, and return new registers.
type target interface {
	name() string
	vectorBytes() int
	registers() (integers, vectors int)
	// enter and leave start and end a kernel. enter sets the builder's args, table and frame.
	enter(b *builder, table string)
	leave(b *builder)

	// Integers
	loadInteger(b *builder, from address) *register
	storeBits(b *builder, from *register, to address, bytes int)
	copyInteger(b *builder, from *register) *register
	addConstant(b *builder, to *register, n int)
	addInteger(b *builder, to, n *register, shift int) // adds n << shift
	prefetch(b *builder, from address)
	// countDown subtracts a step, and jumps if what is left is positive, or if it is not.
	countDown(b *builder, n *register, step int, ifPositive bool, label string)

	// Vectors
	load(b *builder, from address) *register
	broadcast(b *builder, from address) *register
	// partial returns what loads vector i of some numbers of which so many are left, with 0 for the rest.
	partial(b *builder, left *register, i int) func(from address) *register
	store(b *builder, v *register, to address)
	storeFolded(b *builder, op operation, v *register, to address)
	// apply sets into, or a new register if that is nil.
	apply(b *builder, op operation, into *register, operands ...vector) *register
	// mulAdd returns x·y + z. If into is set, it is z too.
	mulAdd(b *builder, into *register, x, y, z vector) *register
	// choose returns yes where x ≤ y, and elsewhere no, or 0 if that is nil.
	choose(b *builder, x, y, yes vector, no *vector) *register
	// addIfAtMost adds v to a total where x ≤ y.
	addIfAtMost(b *builder, total *register, x, y, v vector)
	// positiveBits has a bit for each lane.
	positiveBits(b *builder, v vector) *register
	// estimateBits is how good the operation estimateInverseRoot is.
	estimateBits() int
}

type operation int

const (
	add operation = iota
	sub
	mul
	div
	least
	most
	sqrt
	abs
	estimateInverseRoot
	fromIntegers
	toIntegers
	addIntegers
)

// A builder writes one kernel for one target.
type builder struct {
	program
	target
	kernel *kernel
	dims   int // 0 unless the code is for just one value

	args, table, frame        *register
	constants                 []constant
	held                      map[constant]*register // where there are registers to spare
	frameBytes, depth, stream int
}

// An address is an offset from a register, and perhaps from a field's name too.
type address struct {
	base   *register
	offset int
	field  string
}

func (a address) plus(bytes int) address { return address{a.base, a.offset + bytes, a.field} }

func (a address) displacement() string {
	return strings.TrimPrefix(fmt.Sprint(a.field, "+", a.offset), "+")
}

// A vector is in a register, or else in memory, from where x86 can use it directly.
type vector struct {
	*register
	at       address
	constant bool
}

// An integer is a register plus an offset. Without a register it is a constant.
type integer struct {
	address
	depth int // of the loops in which it was made
}

func build(t target, k *kernel, dims int) string {
	b := &builder{target: t, kernel: k, dims: dims, held: map[constant]*register{}}
	name := k.symbol(t, dims)
	table := name + "Constants<>"
	// A first pass finds the frame and the constants, so that the second can load them before any loop.
	for range 2 {
		b.program = program{}
		b.args, b.table, b.frame = new(register), new(register), new(register)
		t.enter(b, table)
		if _, vectors := t.registers(); vectors > 16 {
			for _, c := range b.constants {
				b.held[c] = t.load(b, b.constant(c).at)
			}
		}
		k.describe(b)
		t.leave(b)
	}
	integers, vectors := t.registers()
	b.assign(name, integers, vectors)

	var text strings.Builder
	for i, c := range b.constants {
		for j, bits := range c[:t.vectorBytes()/8] {
			fmt.Fprintf(&text, "DATA %s+%d(SB)/8, $%#016x\n", table, i*t.vectorBytes()+8*j, bits)
		}
	}
	fmt.Fprintf(&text, "GLOBL %s(SB), RODATA|NOPTR, $%d\n\n", table, max(len(b.constants), 1)*t.vectorBytes())
	fmt.Fprintf(&text, "TEXT ·%s(SB), 0, $%d-8\n", name, b.frameBytes)
	return text.String() + b.String()
}

func (b *builder) lanes() int { return b.vectorBytes() / b.kernel.size }

// Integers and addresses

func (b *builder) field(name string) address { return address{b.args, 0, b.kernel.args + "_" + name} }

// integer reads a field that is an int, a pointer, or a slice, of which it takes the start.
func (b *builder) integer(name string) *integer {
	return &integer{address{base: b.loadInteger(b, b.field(name))}, b.depth}
}

// length is that of a field that is a slice.
func (b *builder) length(name string) *integer {
	return &integer{address{base: b.loadInteger(b, b.field(name).plus(8))}, b.depth}
}

// sized reads a field that follows from dims, unless that is known.
func (b *builder) sized(name string, of func(dims int) int) *integer {
	if b.dims > 0 {
		return &integer{address{offset: of(b.dims)}, b.depth}
	}
	return b.integer(name)
}

func (b *builder) eachDimension() *integer {
	return b.sized("dims", func(dims int) int { return dims })
}

// scratch is memory on the stack that starts on a cache line. A kernel may have one.
func (b *builder) scratch(bytes int) address {
	b.frameBytes = bytes + 128
	return address{base: b.frame}
}

// cursor returns an integer that can advance by itself.
func (b *builder) cursor(start address) *integer {
	if start.base != nil {
		start.base = b.copyInteger(b, start.base)
	}
	return &integer{start, b.depth}
}

// advance costs nothing unless it is in a loop that the integer is not.
func (b *builder) advance(n *integer, by int) {
	if n.depth == b.depth {
		n.offset += by
		return
	}
	b.addConstant(b, n.base, by)
}

func (b *builder) advanceBy(n, by *integer, shift int) {
	if by.base != nil {
		b.addInteger(b, n.base, by.base, shift)
	}
	if by.offset != 0 {
		b.advance(n, by.offset<<shift)
	}
}

// repeat runs body once for each step that it takes to count n down to 0 or less. It unrolls a constant count.
func (b *builder) repeat(n *integer, step int, body func()) {
	if n.base == nil {
		for left := n.offset; left > 0; left -= step {
			body()
		}
		return
	}
	left, top, end := b.copyInteger(b, n.base), b.newLabel(), b.newLabel()
	b.countDown(b, left, -n.offset, false, end)
	first := len(b.instructions)
	b.place(top)
	b.depth++
	body()
	b.depth--
	b.countDown(b, left, step, true, top)
	b.loops = append(b.loops, [2]int{first, len(b.instructions) - 1})
	b.place(end)
}

// together interleaves the instructions of some independent bodies, which have no loops. Each alone is a long chain,
// and a processor cannot look far enough ahead to overlap them by itself.
func (b *builder) together(n int, body func(i int)) {
	before, streams, longest := b.instructions, make([][]instruction, n), 0
	for b.stream = range n {
		b.instructions = nil
		body(b.stream)
		streams[b.stream], longest = b.instructions, max(longest, len(b.instructions))
	}
	b.instructions, b.stream = before, 0
	for step := range longest {
		for _, stream := range streams {
			b.instructions = append(b.instructions, stream[min(step, len(stream)):min(step+1, len(stream))]...)
		}
	}
}

// Vectors

// at is vector i after an address. It is read where it is used.
func (b *builder) at(start address, i int) vector { return vector{at: start.plus(i * b.vectorBytes())} }

// hold reads a vector into a register, if it is not in one.
func (b *builder) hold(v vector) vector {
	if v.register == nil {
		v.register = b.load(b, v.at)
	}
	return v
}

func (b *builder) spread(from address) vector { return vector{register: b.broadcast(b, from)} }

func (b *builder) put(start address, i int, v vector) {
	b.store(b, b.hold(v).register, start.plus(i*b.vectorBytes()))
}

func (b *builder) number(x float64) vector {
	if b.kernel.size == double {
		return b.bits(math.Float64bits(x))
	}
	return b.bits(uint64(math.Float32bits(float32(x))) * (1<<32 + 1))
}

// A constant is the bits of the widest vector.
type constant [8]uint64

func (b *builder) constant(c constant) vector {
	if !slices.Contains(b.constants, c) {
		b.constants = append(b.constants, c)
	}
	return vector{b.held[c], address{base: b.table, offset: slices.Index(b.constants, c) * b.vectorBytes()}, true}
}

// bits repeats a pattern of 64.
func (b *builder) bits(bits uint64) vector {
	return b.constant(constant(slices.Repeat([]uint64{bits}, 8)))
}

// laneNumbers counts the lanes of doubles, in vector i of a row.
func (b *builder) laneNumbers(i int) vector {
	var c constant
	for lane := range c {
		c[lane] = uint64(i*b.lanes() + lane)
	}
	return b.constant(c)
}

// laterLanes is 0 in the first lane of doubles, and 1 in the others.
func (b *builder) laterLanes() vector {
	c := constant(slices.Repeat([]uint64{math.Float64bits(1)}, 8))
	c[0] = 0
	return b.constant(c)
}

// laneBits has bit i set in lane i, for a vector of 16 bytes.
func (b *builder) laneBits() vector {
	return b.constant(pick(b.kernel.size == single, constant{2<<32 | 1, 8<<32 | 4}, constant{1, 2}))
}

// storePositives stores a bit for each lane of some vectors, 8 or 16 in all.
func (b *builder) storePositives(to address, vectors int, at func(i int) vector) {
	bits := b.positiveBits(b, at(0))
	for i := 1; i < vectors; i++ {
		b.addInteger(b, bits, b.positiveBits(b, at(i)), i*b.lanes())
	}
	b.storeBits(b, bits, to, vectors*b.lanes()/8)
}

func (b *builder) do(op operation, operands ...vector) vector {
	return vector{register: b.apply(b, op, nil, operands...)}
}

func (b *builder) add(x, y vector) vector { return b.do(add, x, y) }
func (b *builder) sub(x, y vector) vector { return b.do(sub, x, y) }
func (b *builder) mul(x, y vector) vector { return b.do(mul, x, y) }
func (b *builder) min(x, y vector) vector { return b.do(least, x, y) }
func (b *builder) max(x, y vector) vector { return b.do(most, x, y) }

// fma is x·y + z, rounded once.
func (b *builder) fma(x, y, z vector) vector { return vector{register: b.mulAdd(b, nil, x, y, z)} }

// ifAtMost is yes where x ≤ y, and otherwise no.
func (b *builder) ifAtMost(x, y, yes, no vector) vector {
	return vector{register: b.choose(b, x, y, yes, &no)}
}

// onlyIfAtMost is yes where x ≤ y, and otherwise 0.
func (b *builder) onlyIfAtMost(x, y, yes vector) vector {
	return vector{register: b.choose(b, x, y, yes, nil)}
}

// inverseRoot is 1/√x to about 22 bits, by Newton's steps y ← y(1.5 − xy²/2).
func (b *builder) inverseRoot(x vector) vector {
	y, half := b.do(estimateInverseRoot, x), b.mul(x, b.number(-0.5))
	for bits := b.estimateBits(); bits < 22; bits *= 2 {
		y = b.mul(y, b.fma(b.mul(half, y), y, b.number(1.5)))
	}
	return y
}

// A total is a vector that changes.
type total struct {
	vector
	b *builder
}

// totals returns some that start from a number.
func (b *builder) totals(n int, start float64) []*total {
	all := make([]*total, n)
	for i := range all {
		all[i] = &total{vector{register: b.load(b, b.number(start).at)}, b}
	}
	return all
}

// overDimensions returns totals for a loop over dims. If that is unrolled, the first term takes the place of 0.
func (b *builder) overDimensions(n int) []*total {
	if b.dims == 0 {
		return b.totals(n, 0)
	}
	all := make([]*total, n)
	for i := range all {
		all[i] = &total{b: b}
	}
	return all
}

// take may keep v's register for its own.
func (t *total) take(op operation, v vector) {
	if t.register == nil {
		t.register = t.b.hold(v).register
		return
	}
	t.b.apply(t.b, op, t.register, t.vector, v)
}

func (t *total) addProduct(x, y vector) {
	if t.register == nil {
		t.vector = t.b.mul(x, y)
		return
	}
	t.b.mulAdd(t.b, t.register, x, y, t.vector)
}

// fold combines all the lanes of some totals, and stores the result.
func (b *builder) fold(op operation, totals []*total, to address) {
	all := totals[0].vector
	for _, t := range totals[1:] {
		all = b.do(op, all, t.vector)
	}
	b.storeFolded(b, op, all.register, to)
}
