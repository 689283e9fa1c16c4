//go:build !amd64 || purego

package kernel

const hasAVX2 = false

// These let the callers compile; hasAVX2 keeps them from being reached.

func partsAVX2(_, _ *float32, _, _ int, _ *float32, _, _ float32) float32 { panic("no AVX2") }

func countAVX2(_, _, _, _ []float64, _, _, _ int, _ float64) (inside, outside float64) {
	panic("no AVX2")
}

func selectAVX2(_, _ *float64, _ int, _ *float64, _ int, _ *float64, _ int, _ float64) {
	panic("no AVX2")
}

func sumAVX2(_ *float64, _ int, _ *float64, _ int, _ *float64, _ int) float64 { panic("no AVX2") }
