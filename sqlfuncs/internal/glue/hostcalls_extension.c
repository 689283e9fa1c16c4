//go:build extension

// The calls that lead from Go to SQLite. Go cannot make them itself: in an extension each is a macro for a pointer.

#include <string.h>

#include "host_extension.h"

SQLITE_EXTENSION_INIT3

uintptr_t host_malloc(uint64_t size) { return (uintptr_t)sqlite3_malloc64(size); }
void host_free(uintptr_t memory) { sqlite3_free((void *)memory); }

// Values

static void read_bytes(Cell *cell) {
    const void *bytes = cell->class == SQLITE_BLOB ? sqlite3_value_blob(cell->value) : sqlite3_value_text(cell->value);
    cell->bytes = (uintptr_t)bytes;
    cell->size = sqlite3_value_bytes(cell->value);
}

void read_cell(Cell *cell, sqlite3_value *value) {
    *cell = (Cell){.value = value, .class = sqlite3_value_type(value)};
    switch (cell->class) {
    case SQLITE_INTEGER:
        cell->integer = sqlite3_value_int64(value);
        cell->real = (double)cell->integer;
        break;
    case SQLITE_FLOAT:
        cell->real = sqlite3_value_double(value);
        break;
    case SQLITE_TEXT:
        cell->subtype = sqlite3_value_subtype(value);
        read_bytes(cell);
        break;
    case SQLITE_BLOB:
        read_bytes(cell);
    }
}

void host_value_numeric(uintptr_t address) {
    Cell *cell = (Cell *)address;
    sqlite3_value_numeric_type(cell->value);
    read_cell(cell, cell->value);
}

// host_value_convert fills in the fields that are not the cell's own.
void host_value_convert(uintptr_t address) {
    Cell *cell = (Cell *)address;
    cell->integer = sqlite3_value_int64(cell->value);
    cell->real = sqlite3_value_double(cell->value);
    read_bytes(cell);
}

uintptr_t host_value_dup(uintptr_t original) {
    Cell *cell = sqlite3_malloc(sizeof(Cell));
    sqlite3_value *value = sqlite3_value_dup(((Cell *)original)->value);
    if (cell == NULL || value == NULL) {
        sqlite3_free(cell);
        sqlite3_value_free(value);
        return 0;
    }
    read_cell(cell, value);
    return (uintptr_t)cell;
}

void host_value_free(uintptr_t cell) {
    if (cell == 0) return;
    sqlite3_value_free(((Cell *)cell)->value);
    sqlite3_free((void *)cell);
}

// The calls of functions

void give_number(Frame *frame) {
    if (frame->class == SQLITE_INTEGER) sqlite3_result_int64(frame->context, frame->integer);
    if (frame->class == SQLITE_FLOAT) sqlite3_result_double(frame->context, frame->real);
    frame->class = 0;
}

// context_of brings SQLite up to date with a frame.
static sqlite3_context *context_of(uintptr_t frame) {
    give_number((Frame *)frame);
    return ((Frame *)frame)->context;
}

void host_result_bytes(uintptr_t frame, int class, const char *data, uint64_t size) {
    if (size == 0) data = ""; // and not NULL
    if (class == SQLITE_TEXT) sqlite3_result_text64(context_of(frame), data, size, SQLITE_TRANSIENT, SQLITE_UTF8);
    if (class == SQLITE_BLOB) sqlite3_result_blob64(context_of(frame), data, size, SQLITE_TRANSIENT);
}

void host_result_error(uintptr_t frame, int code, const char *message, int size) {
    sqlite3_result_error(context_of(frame), message, size);
    sqlite3_result_error_code(context_of(frame), code);
}

void host_result_value(uintptr_t frame, uintptr_t cell) { sqlite3_result_value(context_of(frame), ((Cell *)cell)->value); }
void host_result_subtype(uintptr_t frame, unsigned subtype) { sqlite3_result_subtype(context_of(frame), subtype); }
uintptr_t host_get_auxdata(uintptr_t frame, int key) { return (uintptr_t)sqlite3_get_auxdata(context_of(frame), key); }

uintptr_t host_aggregate_context(uintptr_t frame, int size) {
    return (uintptr_t)sqlite3_aggregate_context(context_of(frame), size);
}

// Statements

int host_prepare(uintptr_t db, uintptr_t sql, uintptr_t *out) {
    sqlite3_stmt *stmt = NULL;
    int code = sqlite3_prepare_v2((sqlite3 *)db, (char *)sql, -1, &stmt, NULL);
    if (stmt == NULL) return code;
    int columns = sqlite3_column_count(stmt);
    Statement *s = sqlite3_malloc64(sizeof(Statement) + columns * sizeof(Cell));
    if (s == NULL) {
        sqlite3_finalize(stmt);
        return SQLITE_NOMEM;
    }
    s->stmt = stmt;
    s->columns = columns;
    *out = (uintptr_t)s;
    return SQLITE_OK;
}

static sqlite3_stmt *stmt_of(uintptr_t statement) { return statement == 0 ? NULL : ((Statement *)statement)->stmt; }

int host_step(uintptr_t statement) {
    Statement *s = (Statement *)statement;
    int code = sqlite3_step(s->stmt);
    for (int i = 0; code == SQLITE_ROW && i < s->columns; i++) read_cell(&s->row[i], sqlite3_column_value(s->stmt, i));
    return code;
}

void host_reset(uintptr_t statement) { sqlite3_reset(stmt_of(statement)); }

void host_finalize(uintptr_t statement) {
    sqlite3_finalize(stmt_of(statement));
    sqlite3_free((void *)statement);
}

int host_recompilations(uintptr_t statement) {
    return sqlite3_stmt_status(stmt_of(statement), SQLITE_STMTSTATUS_REPREPARE, 0);
}

int host_bind(uintptr_t statement, int position, int class, int64_t integer, double real, const char *data, uint64_t size) {
    sqlite3_stmt *stmt = stmt_of(statement);
    if (size == 0) data = ""; // and not NULL
    switch (class) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(stmt, position, integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(stmt, position, real);
    case SQLITE_TEXT:
        return sqlite3_bind_text64(stmt, position, data, size, SQLITE_TRANSIENT, SQLITE_UTF8);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(stmt, position, data, size, SQLITE_TRANSIENT);
    }
    return sqlite3_bind_null(stmt, position);
}

// Connections

int host_txn_state(uintptr_t db, uintptr_t schema) { return sqlite3_txn_state((sqlite3 *)db, (char *)schema); }
int host_autocommit(uintptr_t db) { return sqlite3_get_autocommit((sqlite3 *)db); }
uintptr_t host_db_name(uintptr_t db, int number) { return (uintptr_t)sqlite3_db_name((sqlite3 *)db, number); }
uintptr_t host_errmsg(uintptr_t db) { return (uintptr_t)sqlite3_errmsg((sqlite3 *)db); }

uintptr_t host_next_running(uintptr_t db, uintptr_t after, uintptr_t *sql, int *writes) {
    sqlite3_stmt *stmt = (sqlite3_stmt *)after;
    do stmt = sqlite3_next_stmt((sqlite3 *)db, stmt);
    while (stmt != NULL && !sqlite3_stmt_busy(stmt));
    *sql = (uintptr_t)sqlite3_sql(stmt);
    *writes = !sqlite3_stmt_readonly(stmt);
    return (uintptr_t)stmt;
}

// host_data_version moves with every commit, whoever made it. It is -1 for a database that sqlite3_deserialize has
// made, because another may take its place and have all the same numbers.
int64_t host_data_version(uintptr_t db, uintptr_t schema) {
    unsigned version = 0;
    sqlite3_vfs *vfs = NULL;
    sqlite3_file_control((sqlite3 *)db, (char *)schema, SQLITE_FCNTL_DATA_VERSION, &version);
    sqlite3_file_control((sqlite3 *)db, (char *)schema, SQLITE_FCNTL_VFS_POINTER, &vfs);
    return vfs != NULL && strcmp(vfs->zName, "memdb") == 0 ? -1 : (int64_t)version;
}

// Tables

int host_declare_vtab(uintptr_t db, uintptr_t declaration) {
    sqlite3_vtab_config((sqlite3 *)db, SQLITE_VTAB_INNOCUOUS);
    return sqlite3_declare_vtab((sqlite3 *)db, (char *)declaration);
}

uintptr_t host_vtab_collation(uintptr_t info, int constraint) {
    return (uintptr_t)sqlite3_vtab_collation((sqlite3_index_info *)info, constraint);
}

int host_vtab_has_rhs(uintptr_t info, int constraint) {
    sqlite3_value *value;
    return sqlite3_vtab_rhs_value((sqlite3_index_info *)info, constraint, &value) == SQLITE_OK;
}
