// What host_extension.c and the Go files beside it share.
//
// A call between Go and C costs as much as a whole cheap function. So the C side reads all of a call's
// arguments, or of a row's columns, before Go sees them, and gives a number to SQLite after Go has returned.

#pragma once

#include <stdint.h>
#include <sqlite3ext.h>

// A Cell is a value that has been read. Its type says which field holds it.
typedef struct {
    sqlite3_value *value;
    int64_t integer;
    double real;
    uintptr_t bytes;
    int32_t size;
    uint8_t class, subtype;
} Cell;

// A Frame is one call of a function or of a column.
typedef struct {
    sqlite3_context *context;
    uintptr_t user_data;
    int64_t integer;
    double real;
    uint8_t class; // of the number that is to be the result, or 0
} Frame;

// A Statement has the cells of its current row.
typedef struct {
    sqlite3_stmt *stmt;
    int32_t columns;
    Cell row[];
} Statement;

// An Ahead is copies of the rows that come before a cursor's own. The bytes of a cell are an offset here.
enum { RowsAhead = 256, ColumnsAhead = 6 };
typedef struct {
    int32_t rows, at;
    uint16_t used; // the columns that it has
    int64_t rowids[RowsAhead];
    Cell cells[RowsAhead][ColumnsAhead];
    char bytes[32768];
} Ahead;

// The kinds of a function's callbacks, and of the handles that SQLite gives back when it is done with them.
enum { CallScalar, CallStep, CallInverse, CallValue, CallFinal };
enum { HandleFunction, HandleTable, HandleKept };

void read_cell(Cell *cell, sqlite3_value *value);
void give_number(Frame *frame);

// These are SQLite's calls of about the same names. Addresses are numbers, as the rest of the package has them.

uintptr_t host_malloc(uint64_t size);
void host_free(uintptr_t memory);

void host_value_numeric(uintptr_t cell);
void host_value_convert(uintptr_t cell);
uintptr_t host_value_dup(uintptr_t cell);
void host_value_free(uintptr_t cell);

void host_result_bytes(uintptr_t frame, int class, const char *data, uint64_t size);
void host_result_error(uintptr_t frame, int code, const char *message, int size);
void host_result_value(uintptr_t frame, uintptr_t cell);
void host_result_subtype(uintptr_t frame, unsigned subtype);
uintptr_t host_aggregate_context(uintptr_t frame, int size);
uintptr_t host_get_auxdata(uintptr_t frame, int key);
void host_set_auxdata(uintptr_t frame, int key, uintptr_t handle);

int host_prepare(uintptr_t db, uintptr_t sql, uintptr_t *statement);
int host_step(uintptr_t statement);
void host_reset(uintptr_t statement);
void host_finalize(uintptr_t statement);
int host_recompilations(uintptr_t statement);
int host_bind(uintptr_t statement, int position, int class, int64_t integer, double real, const char *data, uint64_t size);

int host_txn_state(uintptr_t db, uintptr_t schema);
int host_autocommit(uintptr_t db);
uintptr_t host_db_name(uintptr_t db, int number);
uintptr_t host_errmsg(uintptr_t db);
uintptr_t host_next_running(uintptr_t db, uintptr_t stmt, uintptr_t *sql, int *writes);
int64_t host_data_version(uintptr_t db, uintptr_t schema);
uintptr_t host_interrupt_flag(uintptr_t db);

int host_create_function(uintptr_t db, uintptr_t name, int flags, uintptr_t handle, int aggregate);
int host_create_module(uintptr_t db, uintptr_t name, uintptr_t handle);
int host_declare_vtab(uintptr_t db, uintptr_t declaration);
uintptr_t host_vtab_collation(uintptr_t info, int constraint);
int host_vtab_has_rhs(uintptr_t info, int constraint);
