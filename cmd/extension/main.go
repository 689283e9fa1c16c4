//go:build extension

// Command extension is nearish as a loadable extension of SQLite:
//
//	go build -buildmode=c-shared -tags extension -o nearish.so ./cmd/extension
package main

import _ "example.com/nearish/sqlfuncs/extension"

func main() {}
