//go:build !linux

package arena

func warm([]byte) {}
