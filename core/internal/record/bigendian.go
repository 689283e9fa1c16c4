//go:build mips || mips64 || ppc64 || s390x

package record

// Stored objects are little-endian and copied as they are. Failing to compile is better
// than writing files that no other machine can read.
var _ int = "nearish needs a little-endian processor"
