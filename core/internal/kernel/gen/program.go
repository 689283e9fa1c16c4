package main

import (
	"fmt"
	"log"
	"slices"
	"strings"
)

// A register is virtual until its program is assigned.
type register struct {
	isVector    bool
	first, last int // the instructions between which it is live
	number      int // among the target's of its sort
}

// An instruction spells itself once its registers have their numbers.
type instruction struct {
	uses  []*register
	spell func() string
	move  bool // from its first register to its second, which is needless if they are the same
}

// A program is the instructions of one kernel.
type program struct {
	instructions []instruction
	loops        [][2]int // the first and the last instruction of each, inner ones first
	labels       int
}

func (p *program) emit(spell func() string, uses ...*register) {
	p.instructions = append(p.instructions, instruction{uses: uses, spell: spell})
}

// emitMove returns a new register.
func (p *program) emitMove(from *register, spell func(to *register) string) *register {
	to := &register{isVector: from.isVector}
	move := instruction{uses: []*register{from, to}, spell: func() string { return spell(to) }, move: true}
	p.instructions = append(p.instructions, move)
	return to
}

func (p *program) newLabel() string {
	p.labels++
	return fmt.Sprint("label", p.labels)
}

func (p *program) place(label string) { p.emit(func() string { return label + ":" }) }

// findLives returns the registers in the order in which they are first used.
func (p *program) findLives() (all []*register) {
	for at, in := range p.instructions {
		for _, r := range in.uses {
			if !slices.Contains(all, r) {
				all, r.first = append(all, r), at
			}
			r.last = at
		}
	}
	// What a loop takes from before it must last for all its rounds.
	for _, loop := range p.loops {
		for _, r := range all {
			if r.first < loop[0] && r.last >= loop[0] {
				r.last = max(r.last, loop[1]+1)
			}
		}
	}
	return all
}

// assign is a linear scan (Poletto and Sarkar, 1999). It never spills: a kernel that needs to should be rewritten.
func (p *program) assign(name string, integers, vectors int) {
	holders := map[bool][]*register{false: make([]*register, integers), true: make([]*register, vectors)}
	for _, r := range p.findLives() {
		isFree := func(holder *register) bool { return holder == nil || holder.last <= r.first }
		r.number = slices.IndexFunc(holders[r.isVector], isFree)
		if in := p.instructions[r.first]; in.move && isFree(in.uses[0]) {
			r.number = in.uses[0].number
		}
		if r.number < 0 {
			log.Fatalf("%s needs too many registers", name)
		}
		holders[r.isVector][r.number] = r
	}
}

func (p *program) String() string {
	var text strings.Builder
	for _, in := range p.instructions {
		if in.move && in.uses[0].number == in.uses[1].number {
			continue
		}
		line := in.spell()
		if !strings.HasSuffix(line, ":") {
			text.WriteString("\t")
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}
