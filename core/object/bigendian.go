//go:build mips || mips64 || ppc64 || s390x

package object

// Objects are little-endian and used in place. Failing to compile is better
// than writing files that no other machine can read.
var _ int = "nearish needs a little-endian processor"
