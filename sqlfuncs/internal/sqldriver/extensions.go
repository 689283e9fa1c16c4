package sqldriver

import (
	"database/sql/driver"
	"fmt"
	"strings"
	"sync"

	"modernc.org/sqlite"
)

// extended has the program's own functions and collations, and none of those that it gave the driver "sqlite".
var extended struct {
	sync.RWMutex
	driver sqlite.Driver
}

// RegisterFunction adds a function to the connections that open from now on.
func RegisterFunction(name string, function *sqlite.FunctionImpl) error {
	if strings.HasPrefix(strings.ToLower(name), "dist_") {
		return fmt.Errorf("cannot add the function %s: names that start with dist_ are reserved", name)
	}
	extended.Lock()
	defer extended.Unlock()
	return extended.driver.RegisterFunction(name, function)
}

// RegisterCollation adds a collation to the connections that open from now on.
func RegisterCollation(name string, compare func(left, right string) int) error {
	extended.Lock()
	defer extended.Unlock()
	return extended.driver.RegisterCollationUtf8(name, compare)
}

func openInner(name string) (driver.Conn, error) {
	extended.RLock()
	defer extended.RUnlock()
	return extended.driver.Open(name)
}
