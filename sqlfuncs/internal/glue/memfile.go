//go:build !extension

package glue

import (
	"modernc.org/libc"
	"modernc.org/libc/sys/types"
	sqlite3 "modernc.org/sqlite/lib"

	"example.com/nearish/sqlfuncs/internal/memfile"
)

// A fileHeader is SQLite's view of a file of the MemoryVFS.
type fileHeader struct{ methods, handle uintptr }

var openFiles handles[memfile.Handle]

func fileAt(file uintptr) *memfile.Handle { return openFiles.get(at[fileHeader](file).handle) }

func fileMethods() sqlite3.Tsqlite3_io_methods {
	const firstWithSharedMemory = 2
	return sqlite3.Tsqlite3_io_methods{
		FiVersion:               firstWithSharedMemory,
		FxClose:                 callback(closeFile),
		FxRead:                  callback(readFile),
		FxWrite:                 callback(writeFile),
		FxTruncate:              callback(truncateFile),
		FxSync:                  callback(syncFile),
		FxFileSize:              callback(fileSize),
		FxLock:                  callback(lockFile),
		FxUnlock:                callback(unlockFile),
		FxCheckReservedLock:     callback(fileIsReserved),
		FxFileControl:           callback(controlFile),
		FxDeviceCharacteristics: callback(fileTraits),
		FxShmMap:                callback(mapRegion),
		FxShmLock:               callback(lockSlots),
		FxShmBarrier:            callback(orderAccesses),
		FxShmUnmap:              callback(unmapRegions),
	}
}

func closeFile(_ *libc.TLS, file uintptr) int32 {
	fileAt(file).Close()
	openFiles.remove(at[fileHeader](file).handle)
	return sqlite3.SQLITE_OK
}

func readFile(_ *libc.TLS, file, buffer uintptr, size int32, offset int64) int32 {
	if !fileAt(file).Read(bytesAt(buffer, size), offset) {
		return sqlite3.SQLITE_IOERR_SHORT_READ
	}
	return sqlite3.SQLITE_OK
}

func writeFile(_ *libc.TLS, file, buffer uintptr, size int32, offset int64) int32 {
	fileAt(file).Write(bytesAt(buffer, size), offset)
	return sqlite3.SQLITE_OK
}

func truncateFile(_ *libc.TLS, file uintptr, size int64) int32 {
	fileAt(file).Truncate(size)
	return sqlite3.SQLITE_OK
}

func syncFile(*libc.TLS, uintptr, int32) int32 { return sqlite3.SQLITE_OK }

func fileSize(_ *libc.TLS, file, out uintptr) int32 {
	*at[int64](out) = fileAt(file).Size()
	return sqlite3.SQLITE_OK
}

func fileTraits(*libc.TLS, uintptr) int32 {
	return sqlite3.SQLITE_IOCAP_POWERSAFE_OVERWRITE | sqlite3.SQLITE_IOCAP_SEQUENTIAL
}

func busyUnless(locked bool) int32 {
	if !locked {
		return sqlite3.SQLITE_BUSY
	}
	return sqlite3.SQLITE_OK
}

func lockFile(_ *libc.TLS, file uintptr, level int32) int32 {
	return busyUnless(fileAt(file).Lock(memfile.Level(level)))
}

func unlockFile(_ *libc.TLS, file uintptr, level int32) int32 {
	fileAt(file).Unlock(memfile.Level(level))
	return sqlite3.SQLITE_OK
}

func fileIsReserved(_ *libc.TLS, file, out uintptr) int32 {
	*at[int32](out) = libc.Bool32(fileAt(file).IsReserved())
	return sqlite3.SQLITE_OK
}

func mapRegion(tls *libc.TLS, file uintptr, index, size, extend int32, out uintptr) int32 {
	region := fileAt(file).Region(int(index), func() uintptr {
		if extend == 0 {
			return 0
		}
		return libc.Xcalloc(tls, 1, types.Size_t(size))
	})
	*at[uintptr](out) = region
	if region == 0 && extend != 0 {
		return sqlite3.SQLITE_IOERR_NOMEM
	}
	return sqlite3.SQLITE_OK
}

func lockSlots(_ *libc.TLS, file uintptr, first, count, flags int32) int32 {
	slots := memfile.Slots(1<<count-1) << first
	if flags&sqlite3.SQLITE_SHM_UNLOCK != 0 {
		fileAt(file).UnlockSlots(slots)
		return sqlite3.SQLITE_OK
	}
	return busyUnless(fileAt(file).LockSlots(slots, flags&sqlite3.SQLITE_SHM_EXCLUSIVE != 0))
}

func orderAccesses(_ *libc.TLS, file uintptr) { fileAt(file).Barrier() }

func unmapRegions(tls *libc.TLS, file uintptr, _ int32) int32 {
	for _, region := range fileAt(file).Unmap() {
		libc.Xfree(tls, region)
	}
	return sqlite3.SQLITE_OK
}
