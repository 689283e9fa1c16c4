package main

import (
	"fmt"
	"strings"
)

// x86 is AVX2 with FMA or, if it is wide, AVX-512.
type x86 struct{ wide bool }

var x86Integers = strings.Fields("AX BX CX DX SI DI R8 R9 R10 R11 R12 R13 R14 R15")

func (t x86) name() string      { return pick(t.wide, "AVX512", "AVX2") }
func (t x86) vectorBytes() int  { return pick(t.wide, 64, 32) }
func (t x86) estimateBits() int { return pick(t.wide, 14, 11) }

func (t x86) registers() (integers, vectors int) { return len(x86Integers), pick(t.wide, 32, 16) }

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// A lowLane is the first 16 bytes of a vector register.
type lowLane struct{ *register }

// op emits an instruction whose operands are registers, addresses, vectors or text. A * in its name stands for
// the letter of the kernel's precision.
func (t x86) op(b *builder, name string, operands ...any) {
	var uses []*register
	var parts []func() string
	for _, operand := range operands {
		if v, ok := operand.(vector); ok {
			operand = pick[any](v.register != nil, v.register, v.at)
		}
		switch o := operand.(type) {
		case *register:
			uses, parts = append(uses, o), append(parts, func() string { return t.spell(o) })
		case lowLane:
			uses, parts = append(uses, o.register), append(parts, func() string { return fmt.Sprint("X", o.number) })
		case address:
			uses = append(uses, o.base)
			parts = append(parts, func() string { return o.displacement() + "(" + t.spell(o.base) + ")" })
		default:
			parts = append(parts, func() string { return fmt.Sprint(o) })
		}
	}
	name = strings.ReplaceAll(name, "*", pick(b.kernel.size == single, "S", "D"))
	b.emit(func() string { return spellAll(name, parts) }, uses...)
}

func spellAll(name string, parts []func() string) string {
	var operands []string
	for _, part := range parts {
		operands = append(operands, part())
	}
	return strings.TrimSpace(name + " " + strings.Join(operands, ", "))
}

func (t x86) spell(r *register) string {
	if r.isVector {
		return fmt.Sprint(pick(t.wide, "Z", "Y"), r.number)
	}
	return x86Integers[r.number]
}

// into emits an instruction whose last operand is a new register.
func (t x86) into(b *builder, isVector bool, name string, operands ...any) *register {
	r := &register{isVector: isVector}
	t.op(b, name, append(operands, r)...)
	return r
}

func (t x86) enter(b *builder, table string) {
	t.op(b, "MOVQ", "args+0(FP)", b.args)
	t.op(b, "LEAQ", table+"(SB)", b.table)
	if b.frameBytes > 0 {
		t.op(b, "LEAQ", "63(SP)", b.frame)
		t.op(b, "ANDQ", "$-64", b.frame)
	}
}

func (t x86) leave(b *builder) {
	t.op(b, "VZEROUPPER")
	t.op(b, "RET")
}

func (t x86) loadInteger(b *builder, from address) *register { return t.into(b, false, "MOVQ", from) }

func (t x86) storeBits(b *builder, from *register, to address, bytes int) {
	t.op(b, pick(bytes == 1, "MOVB", "MOVW"), from, to)
}

func (t x86) copyInteger(b *builder, from *register) *register {
	return b.emitMove(from, func(to *register) string { return "MOVQ " + t.spell(from) + ", " + t.spell(to) })
}

func (t x86) addConstant(b *builder, to *register, n int) { t.op(b, "ADDQ", fmt.Sprint("$", n), to) }

func (t x86) addInteger(b *builder, to, n *register, shift int) {
	if shift > 0 {
		n = t.copyInteger(b, n)
		t.op(b, "SHLQ", fmt.Sprint("$", shift), n)
	}
	t.op(b, "ADDQ", n, to)
}

func (t x86) prefetch(b *builder, from address) { t.op(b, "PREFETCHT0", from) }

func (t x86) countDown(b *builder, n *register, step int, ifPositive bool, label string) {
	t.op(b, "SUBQ", fmt.Sprint("$", step), n)
	t.op(b, pick(ifPositive, "JGT", "JLE"), label)
}

func (t x86) load(b *builder, from address) *register { return t.into(b, true, "VMOVUPS", from) }
func (t x86) broadcast(b *builder, from address) *register {
	return t.into(b, true, "VBROADCASTS*", from)
}
func (t x86) store(b *builder, v *register, to address) { t.op(b, "VMOVUPS", v, to) }

// partial is for doubles. It compares how many are left with the number of each lane.
func (t x86) partial(b *builder, left *register, i int) func(from address) *register {
	count := &register{isVector: true}
	t.op(b, "VMOVQ", left, lowLane{count})
	t.op(b, "VPBROADCASTQ", lowLane{count}, count)
	if t.wide {
		mask := fmt.Sprint("K", 2+i)
		t.op(b, "VPCMPGTQ", b.laneNumbers(i), count, mask)
		return func(from address) *register { return t.into(b, true, "VMOVUPD.Z", from, mask) }
	}
	mask := t.into(b, true, "VPCMPGTQ", b.laneNumbers(i), count)
	return func(from address) *register { return t.into(b, true, "VMASKMOVPD", from, mask) }
}

var x86Operations = map[operation]string{
	add: "VADDP*", sub: "VSUBP*", mul: "VMULP*", div: "VDIVP*", least: "VMINP*", most: "VMAXP*", sqrt: "VSQRTP*",
	fromIntegers: "VCVTDQ2PS", toIntegers: "VCVTTPS2DQ", addIntegers: "VPADDD", abs: "VANDP*",
}

func (t x86) apply(b *builder, op operation, into *register, operands ...vector) *register {
	name := x86Operations[op]
	switch op {
	case estimateInverseRoot:
		name = pick(t.wide, "VRSQRT14PS", "VRSQRTPS")
	case abs:
		operands = append(operands, b.bits(pick[uint64](b.kernel.size == single, 0x7fffffff7fffffff, 1<<63-1)))
	}
	into = pick(into == nil, &register{isVector: true}, into)
	if len(operands) == 1 {
		t.op(b, name, operands[0], into)
		return into
	}
	// Only the second may be in memory, and Go's assembler takes them backwards.
	x, y := operands[0], operands[1]
	if x.register == nil && op != sub && op != div {
		x, y = y, x
	}
	t.op(b, name, y, b.hold(x), into)
	return into
}

// own returns a register with a vector's value, which may be overwritten.
func (t x86) own(b *builder, v vector) *register {
	if v.register == nil {
		return t.load(b, v.at)
	}
	return b.emitMove(v.register, func(to *register) string {
		return "VMOVAPS " + t.spell(v.register) + ", " + t.spell(to)
	})
}

func (t x86) mulAdd(b *builder, into *register, x, y, z vector) *register {
	if x.register == nil || x.constant {
		x, y = y, x
	}
	if into == nil && z.constant { // x is then the likelier to have no further use
		y = b.hold(y)
		into = t.own(b, x)
		t.op(b, "VFMADD213P*", z, y, into)
		return into
	}
	x = b.hold(x)
	if into == nil {
		into = t.own(b, z)
	}
	t.op(b, "VFMADD231P*", y, x, into)
	return into
}

// The predicates of VCMPPS.
const atMost, above = "$0x12", "$0x1e"

func (t x86) choose(b *builder, x, y, yes vector, no *vector) *register {
	if t.wide {
		mask := fmt.Sprint("K", 1+b.stream)
		t.op(b, "VCMPP*", atMost, y, b.hold(x), mask)
		if no == nil {
			return t.into(b, true, "VMOVUP*.Z", yes, mask)
		}
		return t.into(b, true, "VBLENDMP*", yes, b.hold(*no), mask)
	}
	mask := t.into(b, true, "VCMPP*", atMost, y, b.hold(x))
	if no == nil {
		return t.into(b, true, "VANDP*", yes, mask)
	}
	return t.into(b, true, "VBLENDVP*", mask, yes, b.hold(*no))
}

func (t x86) addIfAtMost(b *builder, total *register, x, y, v vector) {
	if t.wide {
		t.op(b, "VCMPP*", atMost, y, b.hold(x), "K1")
		t.op(b, "VADDP*", v, total, "K1", total)
		return
	}
	// Multiplying by 1 moves the addition to the less busy units.
	t.mulAdd(b, total, b.onlyIfAtMost(x, y, v), b.number(1), vector{register: total})
}

func (t x86) positiveBits(b *builder, v vector) *register {
	if t.wide {
		t.op(b, "VCMPP*", above, b.number(0), b.hold(v), "K1")
		return t.into(b, false, "KMOVW", "K1")
	}
	return t.into(b, false, "VMOVMSKP*", t.into(b, true, "VCMPP*", above, b.number(0), b.hold(v)))
}

// storeFolded combines the vector with itself, halves swapped, and then quarters, and so on.
func (t x86) storeFolded(b *builder, op operation, v *register, to address) {
	for bytes := t.vectorBytes() / 2; bytes >= b.kernel.size; bytes /= 2 {
		var swapped *register
		switch {
		case bytes < 16:
			swapped = t.into(b, true, "VPERMILPS", pick(bytes == 8, "$0x4e", "$0xb1"), v)
		case t.wide:
			swapped = t.into(b, true, "VSHUFF64X2", pick(bytes == 32, "$0x4e", "$0xb1"), v, v)
		default:
			swapped = t.into(b, true, "VPERM2F128", "$1", v, v)
		}
		v = t.apply(b, op, nil, vector{register: v}, vector{register: swapped})
	}
	t.op(b, "VMOVS*", lowLane{v}, to)
}
