CREATE TABLE nearish_schema (
  version INTEGER NOT NULL
);
INSERT INTO nearish_schema VALUES (0);

-- One row for each table of objects that a load made.
CREATE TABLE nearish_tables (
  name         TEXT PRIMARY KEY COLLATE NOCASE,
  id_columns   TEXT NOT NULL,    -- JSON array: the columns that make up id
  axes         TEXT NOT NULL,    -- JSON array: the column behind each coordinate
  scales       TEXT NOT NULL,    -- JSON array: what each of those was multiplied by
  keep_samples INTEGER NOT NULL
);

-- One row for each file that went into such a table.
CREATE TABLE nearish_sources (
  table_name   TEXT NOT NULL COLLATE NOCASE,
  path         TEXT NOT NULL,
  rows_read    INTEGER NOT NULL,
  rows_skipped INTEGER NOT NULL,
  loaded_at    TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))
);
