// Package kernel holds the inner loops. Each is described once, in gen, which writes it for AVX2, AVX-512 and
// NEON. Each also has one portable twin, which is here beside the struct of its arguments. The assembly checks
// no bounds, so whatever calls a kernel does. The purego build tag leaves the assembly out.
package kernel

//go:generate go run ./gen
