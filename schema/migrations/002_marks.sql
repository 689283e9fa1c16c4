-- A name can pass from one table to another, so entries and sources now belong to marks.
-- The entries are copied out and back, because ALTER TABLE RENAME would rewrite the application's views.
CREATE TABLE nearish_version_1 AS SELECT name, id_columns, axes, scales, keep_samples FROM nearish_tables;
DROP TABLE nearish_tables;
CREATE TABLE nearish_tables (
  name              TEXT NOT NULL COLLATE NOCASE,
  id_columns        TEXT NOT NULL,     -- JSON array: the columns that make up id
  axes              TEXT NOT NULL,     -- JSON array: the column behind each coordinate
  scales            TEXT NOT NULL,     -- JSON array: what each of those was multiplied by
  keep_samples      INTEGER NOT NULL,
  scales_unrecorded INTEGER NOT NULL,  -- 1 if the objects do not hold their scales
  mark              TEXT UNIQUE        -- the name of an index on the table; NULL if it is from version 1
);
INSERT INTO nearish_tables SELECT *, 0, NULL FROM nearish_version_1;
DROP TABLE nearish_version_1;

ALTER TABLE nearish_sources ADD COLUMN mark TEXT;
-- The file's length and XXH3-128 when unpacked, and a JSON object that says which of its data was taken.
ALTER TABLE nearish_sources ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE nearish_sources ADD COLUMN hash TEXT NOT NULL DEFAULT '';
ALTER TABLE nearish_sources ADD COLUMN selection TEXT NOT NULL DEFAULT '';
