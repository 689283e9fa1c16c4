//go:build extension

// The entry point of the extension, and the callbacks that lead from SQLite to Go.

#include <stddef.h>
#include <string.h>

#include "_cgo_export.h"

SQLITE_EXTENSION_INIT1

enum { OldestSQLite = 3040000 };

// Go's threads do not survive a fork, and its runtime would wait for them for ever. So a child never enters Go.
static int forked;
static const char after_fork[] = "nearish cannot run in a process that was forked after the extension was loaded; "
                                 "start processes by 'spawn', or load it only after the fork";

static void note_fork(void) { forked = 1; }

#ifndef _WIN32
#include <pthread.h>
__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(NULL, NULL, note_fork); }
#endif

// Loading

// Where a connection notes an interrupt, or -1. SQLite has no call that reads it before 3.41, and none that clears it.
static int interrupt_offset = -1;

// find_interrupt_flag interrupts a connection of its own, and sees which byte that sets.
static void find_interrupt_flag(void) {
    sqlite3 *db = NULL;
    if (sqlite3_open(":memory:", &db) == SQLITE_OK) {
        size_t size = sqlite3_msize(db);
        const unsigned char *now = (const unsigned char *)db;
        unsigned char before[size];
        memcpy(before, now, size);
        sqlite3_interrupt(db);
        for (size_t i = 0; i < size; i++) {
            if (before[i] == 0 && now[i] == 1) interrupt_offset = (int)i;
        }
    }
    sqlite3_close(db);
}

uintptr_t host_interrupt_flag(uintptr_t db) { return interrupt_offset < 0 ? 0 : db + interrupt_offset; }

static int refuse(const sqlite3_api_routines *api, char **error, const char *reason) {
    *error = api->mprintf("%s", reason);
    return SQLITE_ERROR;
}

int sqlite3_nearish_init(sqlite3 *db, char **error, const sqlite3_api_routines *api) {
    static _Thread_local int searching; // the host may load its extensions into every connection that opens
    if (searching) return SQLITE_OK;
    if (api->libversion_number() < OldestSQLite) {
        *error = api->mprintf("nearish needs SQLite 3.40 or later, and this is %s", api->libversion());
        return SQLITE_ERROR;
    }
    if (forked) return refuse(api, error, after_fork);
    const sqlite3_api_routines *first = __sync_val_compare_and_swap(&sqlite3_api, NULL, api);
    if (first != NULL && first != api) {
        return refuse(api, error, "this process has two copies of SQLite, and nearish is already loaded into the other");
    }
    if (interrupt_offset < 0) {
        searching = 1;
        find_interrupt_flag();
        searching = 0;
    }
    *error = (char *)nearishLoad((uintptr_t)db);
    return *error == NULL ? SQLITE_OK : SQLITE_ERROR;
}

// SQLite tries this name whatever the file is called.
int sqlite3_extension_init(sqlite3 *db, char **error, const sqlite3_api_routines *api) {
    return sqlite3_nearish_init(db, error, api);
}

// Functions

// read_cells gives Go an address for each cell, as SQLite does for each value.
static void read_cells(Cell *cells, uintptr_t *addresses, int count, sqlite3_value **values) {
    for (int i = 0; i < count; i++) {
        read_cell(&cells[i], values[i]);
        addresses[i] = (uintptr_t)&cells[i];
    }
}

static void call(int kind, sqlite3_context *context, int count, sqlite3_value **values) {
    if (forked) {
        sqlite3_result_error(context, after_fork, -1);
        return;
    }
    Cell cells[count + 1];
    uintptr_t addresses[count + 1];
    read_cells(cells, addresses, count, values);
    Frame frame = {.context = context, .user_data = (uintptr_t)sqlite3_user_data(context)};
    nearishCall(kind, (uintptr_t)&frame, count, (uintptr_t)addresses);
    give_number(&frame);
}

static void on_scalar(sqlite3_context *c, int count, sqlite3_value **values) { call(CallScalar, c, count, values); }
static void on_step(sqlite3_context *c, int count, sqlite3_value **values) { call(CallStep, c, count, values); }
static void on_inverse(sqlite3_context *c, int count, sqlite3_value **values) { call(CallInverse, c, count, values); }
static void on_value(sqlite3_context *c) { call(CallValue, c, 0, NULL); }
static void on_final(sqlite3_context *c) { call(CallFinal, c, 0, NULL); }

static void drop(int kind, void *handle) {
    if (!forked) nearishDrop(kind, (uintptr_t)handle);
}

static void drop_function(void *handle) { drop(HandleFunction, handle); }
static void drop_table(void *handle) { drop(HandleTable, handle); }
static void drop_kept(void *handle) { drop(HandleKept, handle); }

int host_create_function(uintptr_t db, uintptr_t name, int flags, uintptr_t handle, int aggregate) {
    if (aggregate) {
        return sqlite3_create_window_function((sqlite3 *)db, (char *)name, -1, flags, (void *)handle,
                                              on_step, on_final, on_value, on_inverse, drop_function);
    }
    return sqlite3_create_function_v2((sqlite3 *)db, (char *)name, -1, flags, (void *)handle,
                                      on_scalar, NULL, NULL, drop_function);
}

void host_set_auxdata(uintptr_t frame, int key, uintptr_t handle) {
    sqlite3_set_auxdata(((Frame *)frame)->context, key, (void *)handle, drop_kept);
}

// Tables

// A Cursor is a cCursor.
typedef struct {
    sqlite3_vtab_cursor base;
    uintptr_t handle;
    int32_t done;
    Ahead *ahead;
} Cursor;

// ahead_of is NULL unless the cursor's row is a copy.
static Ahead *ahead_of(sqlite3_vtab_cursor *cursor) {
    Ahead *ahead = ((Cursor *)cursor)->ahead;
    return ahead != NULL && ahead->at < ahead->rows ? ahead : NULL;
}

static int refuse_table(sqlite3_vtab *table) {
    sqlite3_free(table->zErrMsg);
    return refuse(sqlite3_api, &table->zErrMsg, after_fork);
}

static int abandon(void *memory) {
    sqlite3_free(memory);
    return SQLITE_OK;
}

static int on_connect(sqlite3 *db, void *handle, int argc, const char *const *argv, sqlite3_vtab **out, char **error) {
    if (forked) return refuse(sqlite3_api, error, after_fork);
    return nearishConnect((uintptr_t)db, (uintptr_t)handle, (uintptr_t)out);
}

static int on_disconnect(sqlite3_vtab *table) { return forked ? abandon(table) : nearishDisconnect((uintptr_t)table); }

static int on_best_index(sqlite3_vtab *table, sqlite3_index_info *info) {
    return forked ? refuse_table(table) : nearishPlan((uintptr_t)table, (uintptr_t)info);
}

static int on_open(sqlite3_vtab *table, sqlite3_vtab_cursor **out) {
    return forked ? refuse_table(table) : nearishOpen((uintptr_t)table, (uintptr_t)out);
}

static int on_close(sqlite3_vtab_cursor *cursor) { return forked ? abandon(cursor) : nearishClose((uintptr_t)cursor); }

static int on_filter(sqlite3_vtab_cursor *cursor, int number, const char *plan, int count, sqlite3_value **values) {
    if (forked) return refuse_table(cursor->pVtab);
    if (ahead_of(cursor) != NULL) ahead_of(cursor)->rows = 0;
    Cell cells[count + 1];
    uintptr_t addresses[count + 1];
    read_cells(cells, addresses, count, values);
    return nearishStart((uintptr_t)cursor, (uintptr_t)plan, count, (uintptr_t)addresses);
}

static int on_next(sqlite3_vtab_cursor *cursor) {
    if (forked) return refuse_table(cursor->pVtab);
    if (ahead_of(cursor) == NULL) return nearishNext((uintptr_t)cursor);
    ahead_of(cursor)->at++;
    return SQLITE_OK;
}

static int on_eof(sqlite3_vtab_cursor *cursor) { return ((Cursor *)cursor)->done; }

static int on_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column) {
    if (forked) return refuse_table(cursor->pVtab);
    Frame frame = {.context = context};
    Ahead *ahead = ahead_of(cursor);
    if (ahead != NULL && column < ColumnsAhead && ahead->used >> column & 1) {
        Cell *cell = &ahead->cells[ahead->at][column];
        frame = (Frame){.context = context, .class = cell->class, .integer = cell->integer, .real = cell->real};
        if (cell->class == SQLITE_TEXT || cell->class == SQLITE_BLOB) {
            host_result_bytes((uintptr_t)&frame, cell->class, ahead->bytes + cell->bytes, cell->size);
        }
    } else {
        nearishColumn((uintptr_t)cursor, (uintptr_t)&frame, column);
    }
    give_number(&frame);
    return SQLITE_OK;
}

static int on_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *out) {
    if (forked) return refuse_table(cursor->pVtab);
    Ahead *ahead = ahead_of(cursor);
    if (ahead == NULL) return nearishRowid((uintptr_t)cursor, (uintptr_t)out);
    *out = ahead->rowids[ahead->at];
    return SQLITE_OK;
}

static const sqlite3_module module = {
    .xConnect = on_connect, .xBestIndex = on_best_index, .xDisconnect = on_disconnect,
    .xOpen = on_open, .xClose = on_close, .xFilter = on_filter, .xNext = on_next,
    .xEof = on_eof, .xColumn = on_column, .xRowid = on_rowid,
};

int host_create_module(uintptr_t db, uintptr_t name, uintptr_t handle) {
    return sqlite3_create_module_v2((sqlite3 *)db, (char *)name, &module, (void *)handle, drop_table);
}
