version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, lll, misspell, revive, unconvert, unparam]
  settings:
    lll:
      line-length: 120
      tab-width: 4
    errcheck:
      # Closing what was only read, and writing a message, have no failure to act on.
      exclude-functions:
        - (io.Closer).Close
        - (*os.File).Close
        - (io/fs.File).Close
        - (*example.com/nearish/loader/internal/tabular.Reader).Close
        - (*database/sql.DB).Close
        - (*database/sql.Conn).Close
        - (*database/sql.Rows).Close
        - (*database/sql.Stmt).Close
        - (*database/sql.Tx).Rollback
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
  exclusions:
    rules:
      # avo is written to be dot-imported, so that a generator reads as assembly.
      - path: (^|/)gen/
        text: dot.imports
formatters:
  enable: [gofmt]
