// Package core is the root of the maths, which knows nothing of SQL or files.
//
// Package object builds objects, distance answers questions about two of them, search
// finds near ones among many, and mining finds outliers and clusters.
package core
