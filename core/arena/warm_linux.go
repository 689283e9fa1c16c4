package arena

import "golang.org/x/sys/unix"

// warm has the system map a large block, in huge pages and on another core. Page
// faults otherwise take longer than filling it. It is only advice.
func warm(block []byte) {
	const hugePage = 2 << 20
	if len(block) >= 2*hugePage {
		_ = unix.Madvise(block, unix.MADV_HUGEPAGE)
		go func() { _ = unix.Madvise(block[hugePage:], unix.MADV_POPULATE_WRITE) }()
	}
}
