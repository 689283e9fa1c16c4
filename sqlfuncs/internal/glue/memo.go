package glue

// A kept is data that SQLite holds for a call of a scalar function, or under a negative key for as
// long as the statement runs, as it does its JSON cache.
type kept struct {
	made   any
	shared uintptr // the argument's memory, if this holds a reference to it
	tally  *Tally  // that the statement has joined, if any
}

var keptData handles[kept]

const tallyKey, sharedKey = -0x6e6561, -0x6e6562

func dropKept(tls *thread, handle uintptr) {
	k := keptData.get(handle)
	if k.shared != 0 {
		releaseShared(tls, k.shared)
	}
	if k.tally != nil {
		k.tally.running--
	}
	keptData.remove(handle)
}

// Recall returns what Remember was given for an argument, if that is surely the same as it was then, or else nil.
// It takes no time that grows with the argument. A subquery's value is never known to be the same.
func (r Result) Recall(position int, v Value) any {
	shared := v.shared()
	if shared != 0 {
		position = sharedKey
	}
	handle := auxdata(r.tls, r.ctx, position)
	if handle == 0 || keptData.get(handle).shared != shared {
		return nil
	}
	return keptData.get(handle).made
}

// Remember keeps something that was made of an argument.
func (r Result) Remember(position int, v Value, made any) {
	k := &kept{made: made, shared: v.shared()}
	if k.shared != 0 {
		holdShared(r.tls, k.shared) // so that no other value can come to have its address
		position = sharedKey
	}
	setAuxdata(r.tls, r.ctx, position, keptData.add(k))
}

// A Tally counts the running statements that have joined it. A connection can have one.
type Tally struct{ running int }

// Empty reports whether every statement that joined has ended.
func (t *Tally) Empty() bool { return t.running == 0 }

// Join counts the statement that a scalar function's result is for, once, until it ends.
func (t *Tally) Join(r Result) {
	if auxdata(r.tls, r.ctx, tallyKey) == 0 {
		t.running++
		setAuxdata(r.tls, r.ctx, tallyKey, keptData.add(&kept{tally: t}))
	}
}
