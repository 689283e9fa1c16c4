//go:build !extension

package glue

import (
	"strings"
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"example.com/nearish/sqlfuncs/internal/memfile"
)

// SQLite has two ways to share a database in memory. In both, a reader blocks writers,
// unless it gives up isolation. So this VFS (sqlite.org/vfs.html) keeps a database in memory
// together with a write-ahead log. In other respects it passes for ":memory:".

const memoryVFSName = "nearish-memory"

// MemoryVFS returns the name of a VFS whose databases last while some connection has them open.
var MemoryVFS = sync.OnceValues(func() (string, error) {
	tls := libc.NewTLS()
	defer tls.Close()
	vfs := *at[sqlite3.Tsqlite3_vfs](sqlite3.Xsqlite3_vfs_find(tls, 0))
	vfs.FzName = cString(tls, memoryVFSName)
	vfs.FszOsFile = int32(unsafe.Sizeof(fileHeader{}))
	vfs.FxOpen = callback(openFile)
	vfs.FxDelete = callback(deleteFile)
	vfs.FxAccess = callback(fileExists)
	vfs.FxFullPathname = callback(copyPath)
	memoryVFS = place(tls, vfs)
	memoryMethods = place(tls, fileMethods())
	if vfs.FzName == 0 || memoryVFS == 0 || memoryMethods == 0 {
		return "", errNoMemory
	}
	sqlite3.Xsqlite3_vfs_register(tls, memoryVFS, 0)
	return memoryVFSName, nil
})

var (
	memoryVFS, memoryMethods uintptr

	memoryFiles memfile.Directory
)

// vfsForOtherFiles is the VFS that ATTACH, VACUUM INTO and temporary tables should use.
func (c *Conn) vfsForOtherFiles() uintptr {
	vfs := c.state().FpVfs
	if libc.GoString(at[sqlite3.Tsqlite3_vfs](vfs).FzName) == memoryVFSName {
		return sqlite3.Xsqlite3_vfs_find(c.tls, 0)
	}
	return vfs
}

func openFile(_ *libc.TLS, _, name, file uintptr, flags int32, outFlags uintptr) int32 {
	path := libc.GoString(name)
	opened := memoryFiles.Open(path)
	*at[fileHeader](file) = fileHeader{methods: memoryMethods, handle: openFiles.add(opened)}
	if flags&sqlite3.SQLITE_OPEN_MAIN_DB != 0 {
		// SQLite knows a database in memory by its empty name. It would
		// otherwise put a journal beside it, to commit to two attached files.
		clear(bytesAt(name, int32(len(path))))
	}
	if outFlags != 0 {
		*at[int32](outFlags) = flags
	}
	return sqlite3.SQLITE_OK
}

// deleteFile has nothing to do: a file goes when its last user closes it.
func deleteFile(_ *libc.TLS, _, _ uintptr, _ int32) int32 { return sqlite3.SQLITE_OK }

// fileExists always finds a log, which SQLite then uses as soon as the database has
// a page. It never finds a journal, since no crash can have left one.
func fileExists(_ *libc.TLS, _, name uintptr, _ int32, out uintptr) int32 {
	*at[int32](out) = libc.Bool32(strings.HasSuffix(libc.GoString(name), "-wal"))
	return sqlite3.SQLITE_OK
}

func copyPath(_ *libc.TLS, _, name uintptr, room int32, out uintptr) int32 {
	path := libc.GoString(name) + "\x00"
	if copy(bytesAt(out, room), path) < len(path) {
		return sqlite3.SQLITE_CANTOPEN
	}
	return sqlite3.SQLITE_OK
}

// fixedPragmas keep the values that they have for ":memory:", whatever they are set to.
var fixedPragmas = map[string]string{"journal_mode": "memory", "locking_mode": "exclusive"}

func controlFile(tls *libc.TLS, _ uintptr, operation int32, argument uintptr) int32 {
	if operation != sqlite3.SQLITE_FCNTL_PRAGMA {
		return sqlite3.SQLITE_NOTFOUND
	}
	pragma := at[struct{ result, name uintptr }](argument)
	value, fixed := fixedPragmas[strings.ToLower(libc.GoString(pragma.name))]
	if !fixed {
		return sqlite3.SQLITE_NOTFOUND
	}
	pragma.result = cString(tls, value)
	return sqlite3.SQLITE_OK
}
