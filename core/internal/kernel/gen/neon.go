package main

import (
	"fmt"
	"strings"
)

// neon is arm64's Advanced SIMD. Go's assembler lacks most of its arithmetic, so that is written as words,
// by the encodings in the Arm Architecture Reference Manual (C7.2).
type neon struct{}

func (neon) name() string      { return "NEON" }
func (neon) vectorBytes() int  { return 16 }
func (neon) estimateBits() int { return 8 }

func (neon) registers() (integers, vectors int) { return 16, 32 }

// op emits an instruction of Go's assembler. Each register takes the place of a # in it, as its number.
func (neon) op(b *builder, text string, uses ...*register) {
	b.emit(func() string {
		line := text
		for _, r := range uses {
			line = strings.Replace(line, "#", fmt.Sprint(r.number), 1)
		}
		return line
	}, uses...)
}

// An encoding is of four singles, with every register 0. Bit 22 makes it two doubles, if it is sized.
type encoding struct {
	name  string
	word  uint32
	sized bool
}

var (
	neonOperations = map[operation]encoding{
		add: {"fadd", 0x4e20d400, true}, sub: {"fsub", 0x4ea0d400, true},
		mul: {"fmul", 0x6e20dc00, true}, div: {"fdiv", 0x6e20fc00, true},
		least: {"fmin", 0x4ea0f400, true}, most: {"fmax", 0x4e20f400, true},
		sqrt: {"fsqrt", 0x6ea1f800, true}, abs: {"fabs", 0x4ea0f800, true},
		estimateInverseRoot: {"frsqrte", 0x6ea1d800, true},
		fromIntegers:        {"scvtf", 0x4e21d800, true}, toIntegers: {"fcvtzs", 0x4ea1b800, true},
		addIntegers: {"add", 0x4ea08400, true},
	}
	neonPairwise = map[operation]encoding{
		add: {"faddp", 0x6e20d400, true}, least: {"fminp", 0x6ea0f400, true}, most: {"fmaxp", 0x6e20f400, true},
		addIntegers: {"addp", 0x4ea0bc00, true},
	}
	fmla, fcmge, fcmgt = encoding{"fmla", 0x4e20cc00, true}, encoding{"fcmge", 0x6e20e400, true},
		encoding{"fcmgt", 0x6ea0e400, true}
	and, bsl = encoding{"and", 0x4e201c00, false}, encoding{"bsl", 0x6e601c00, false}
)

// word emits an instruction on one or two vectors, and returns its result, which is new if into is nil.
func (neon) word(b *builder, e encoding, into *register, operands ...vector) *register {
	var uses []*register
	for _, v := range operands {
		uses = append(uses, b.hold(v).register)
	}
	into = pick(into == nil, &register{isVector: true}, into)
	b.emit(func() string {
		word, comment := e.word|uint32(into.number), fmt.Sprint(e.name, " v", into.number)
		if e.sized && b.kernel.size == double {
			word |= 1 << 22
		}
		for i, r := range uses {
			word |= uint32(r.number) << [...]int{5, 16}[i]
			comment += fmt.Sprint(", v", r.number)
		}
		return fmt.Sprintf("WORD $%#08x // %s", word, comment)
	}, append(uses, into)...)
	return into
}

func (t neon) enter(b *builder, table string) {
	t.op(b, "MOVD args+0(FP), R#", b.args)
	t.op(b, "MOVD $"+table+"(SB), R#", b.table)
	if b.frameBytes > 0 {
		t.op(b, "ADD $80, RSP, R#", b.frame)
		t.op(b, "AND $-64, R#", b.frame)
	}
}

func (t neon) leave(b *builder) { t.op(b, "RET") }

func (t neon) loadInteger(b *builder, from address) *register {
	r := new(register)
	t.op(b, "MOVD "+from.displacement()+"(R#), R#", from.base, r)
	return r
}

func (t neon) storeBits(b *builder, from *register, to address, bytes int) {
	t.op(b, pick(bytes == 1, "MOVB", "MOVH")+" R#, "+to.displacement()+"(R#)", from, to.base)
}

func (neon) copyInteger(b *builder, from *register) *register {
	return b.emitMove(from, func(to *register) string { return fmt.Sprintf("MOVD R%d, R%d", from.number, to.number) })
}

func (t neon) addConstant(b *builder, to *register, n int) {
	t.op(b, fmt.Sprintf("ADD $%d, R#", n), to)
}

func (t neon) addInteger(b *builder, to, n *register, shift int) {
	t.op(b, fmt.Sprintf("ADD R#<<%d, R#", shift), n, to)
}

func (t neon) prefetch(b *builder, from address) {
	t.op(b, "PRFM "+from.displacement()+"(R#), PLDL1KEEP", from.base)
}

func (t neon) countDown(b *builder, n *register, step int, ifPositive bool, label string) {
	t.op(b, fmt.Sprintf("SUBS $%d, R#", step), n)
	t.op(b, pick(ifPositive, "BGT ", "BLE ")+label)
}

func (t neon) load(b *builder, from address) *register {
	v := &register{isVector: true}
	t.op(b, "FMOVQ "+from.displacement()+"(R#), F#", from.base, v)
	return v
}

func (t neon) broadcast(b *builder, from address) *register {
	v, isSingle := &register{isVector: true}, b.kernel.size == single
	t.op(b, pick(isSingle, "FMOVS ", "FMOVD ")+from.displacement()+"(R#), F#", from.base, v)
	t.op(b, pick(isSingle, "VDUP V#.S[0], V#.S4", "VDUP V#.D[0], V#.D2"), v, v)
	return v
}

// partial is for doubles. Loading one of them clears the other lane.
func (t neon) partial(b *builder, left *register, i int) func(from address) *register {
	return func(from address) *register {
		v, done := t.load(b, b.number(0).at), b.newLabel()
		for have, load := range []string{"FMOVD ", "FMOVQ "} {
			t.op(b, fmt.Sprintf("CMP $%d, R#", 2*i+have), left)
			t.op(b, "BLE "+done)
			t.op(b, load+from.displacement()+"(R#), F#", from.base, v)
		}
		b.place(done)
		return v
	}
}

func (t neon) store(b *builder, v *register, to address) {
	t.op(b, "FMOVQ F#, "+to.displacement()+"(R#)", v, to.base)
}

func (t neon) folded(b *builder, op operation, v *register) *register {
	for lanes := b.lanes(); lanes > 1; lanes /= 2 {
		v = t.word(b, neonPairwise[op], nil, vector{register: v}, vector{register: v})
	}
	return v
}

func (t neon) storeFolded(b *builder, op operation, v *register, to address) {
	store := pick(b.kernel.size == single, "FMOVS", "FMOVD")
	t.op(b, store+" F#, "+to.displacement()+"(R#)", t.folded(b, op, v), to.base)
}

func (t neon) apply(b *builder, op operation, into *register, operands ...vector) *register {
	return t.word(b, neonOperations[op], into, operands...)
}

func (t neon) mulAdd(b *builder, into *register, x, y, z vector) *register {
	x, y = b.hold(x), b.hold(y)
	switch {
	case into != nil:
	case z.register == nil:
		into = t.load(b, z.at)
	default:
		into = b.emitMove(z.register, func(to *register) string {
			return fmt.Sprintf("VMOV V%d.B16, V%d.B16", z.number, to.number)
		})
	}
	return t.word(b, fmla, into, x, y)
}

func (t neon) choose(b *builder, x, y, yes vector, no *vector) *register {
	mask := t.word(b, fcmge, nil, y, x)
	if no == nil {
		return t.word(b, and, nil, vector{register: mask}, yes)
	}
	return t.word(b, bsl, mask, yes, *no)
}

func (t neon) addIfAtMost(b *builder, total *register, x, y, v vector) {
	t.apply(b, add, total, vector{register: total}, b.onlyIfAtMost(x, y, v))
}

// positiveBits keeps a different bit of each lane's mask, and adds them up.
func (t neon) positiveBits(b *builder, v vector) *register {
	mask := vector{register: t.word(b, fcmgt, nil, v, b.number(0))}
	bits := new(register)
	t.op(b, "VMOV V#.S[0], R#", t.folded(b, addIntegers, t.word(b, and, nil, mask, b.laneBits())), bits)
	return bits
}
