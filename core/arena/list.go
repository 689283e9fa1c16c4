package arena

// A List holds copies of many short runs of bytes, with no pointer for each. The zero List is empty.
type List struct {
	blocks [][]byte
	ends   []int // of each run in its block
	bytes  int64
}

const runsPerBlock = 1024

// Append adds a copy of a run.
func (l *List) Append(run []byte) {
	if len(l.ends)%runsPerBlock == 0 {
		l.blocks = append(l.blocks, make([]byte, 0, l.likelyBlock()))
	}
	block := &l.blocks[len(l.blocks)-1]
	*block = append(*block, run...)
	l.ends = append(l.ends, len(*block))
	l.bytes += int64(len(run))
}

// likelyBlock is a little more than the mean so far, so that most blocks never grow.
func (l *List) likelyBlock() int64 { return l.bytes / int64(max(len(l.blocks), 1)) * 33 / 32 }

// At returns a view of the i-th run.
func (l *List) At(i int) []byte {
	start := 0
	if i%runsPerBlock > 0 {
		start = l.ends[i-1]
	}
	return l.blocks[i/runsPerBlock][start:l.ends[i]]
}

// Bytes is about how much memory the list takes.
func (l *List) Bytes() int64 { return l.bytes + 8*int64(len(l.ends)) }
