package arena

// A List holds copies of many short runs of bytes, with no pointer for each. The zero List is empty.
type List struct {
	blocks []listBlock
	bytes  int64
}

type listBlock struct {
	runs []byte
	ends []int
}

const runsPerBlock = 1024

// Append adds a copy of a run.
func (l *List) Append(run []byte) {
	if len(l.blocks) == 0 {
		l.blocks = append(l.blocks, listBlock{})
	} else if len(l.blocks[len(l.blocks)-1].ends) == runsPerBlock {
		// A little more than the mean so far, so that most blocks never grow.
		likely := (l.bytes/int64(len(l.blocks)) - endBytes*runsPerBlock) * 33 / 32
		l.blocks = append(l.blocks, listBlock{make([]byte, 0, likely), make([]int, 0, runsPerBlock)})
	}
	block := &l.blocks[len(l.blocks)-1]
	block.runs = append(block.runs, run...)
	block.ends = append(block.ends, len(block.runs))
	l.bytes += int64(len(run)) + endBytes
}

const endBytes = 8

// At returns a view of the i-th run.
func (l *List) At(i int) []byte {
	block, at, start := &l.blocks[i/runsPerBlock], i%runsPerBlock, 0
	if at > 0 {
		start = block.ends[at-1]
	}
	return block.runs[start:block.ends[at]]
}

// Bytes is about how much memory the list takes.
func (l *List) Bytes() int64 { return l.bytes }
