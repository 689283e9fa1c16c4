// Package kernel holds the inner loops. Each has an AVX2 version and one portable
// twin, and one table picks among them at run time. The purego build tag leaves the assembly out.
package kernel

//go:generate go run -C gen . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg kernel
//go:generate -command marks go run -C gen . -loader delimiters -pkg delimiters
//go:generate marks -out ../../../../loader/internal/delimiters/avx2_amd64.s -stubs ../../../../loader/internal/delimiters/avx2_amd64.go
//go:generate -command decimals go run -C gen . -loader decimals -pkg decimals
//go:generate decimals -out ../../../../loader/internal/decimals/avx2_amd64.s -stubs ../../../../loader/internal/decimals/avx2_amd64.go
