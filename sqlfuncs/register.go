package sqlfuncs

import (
	"modernc.org/sqlite"

	"example.com/nearish/sqlfuncs/internal/sqldriver"
)

// RegisterFunction adds a scalar, aggregate or window function to the connections that
// the driver opens from now on. Its name must not start with "dist_".
//
// The index of a view that calls it is kept between statements only if it is marked Deterministic.
func RegisterFunction(name string, function *sqlite.FunctionImpl) error {
	return sqldriver.RegisterFunction(name, function)
}

// RegisterCollation adds a collation to the connections that the driver opens from now on.
// compare must always give the same order, in the way of [strings.Compare].
func RegisterCollation(name string, compare func(left, right string) int) error {
	return sqldriver.RegisterCollation(name, compare)
}
