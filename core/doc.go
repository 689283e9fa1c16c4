// Package core is the root of the maths, which knows nothing of SQL or files.
//
// Most programs need only three of the packages below it: object builds objects,
// distance answers questions about two of them, and search finds near ones among
// many. docs/architecture.md maps the rest.
package core
