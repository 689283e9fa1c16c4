package exprindex

import "example.com/nearish/sqlfuncs/internal/glue"

// prepare compiles a query and binds its parameters to some text.
func prepare(conn *glue.Conn, sql string, params ...string) (*glue.Stmt, error) {
	stmt, err := conn.Query(sql)
	if err != nil {
		return nil, err
	}
	for i, param := range params {
		if err := stmt.Bind(i, &glue.Cell{Type: glue.Text, Bytes: []byte(param)}); err != nil {
			stmt.Close()
			return nil, err
		}
	}
	return stmt, nil
}

func firstValue(conn *glue.Conn, sql string, params ...string) (string, error) {
	stmt, err := prepare(conn, sql, params...)
	if err != nil {
		return "", err
	}
	defer stmt.Close()
	more, err := stmt.Step()
	if !more {
		return "", err
	}
	return text(stmt, 0), nil
}

func text(row *glue.Stmt, column int) string { return string(row.Column(column).Bytes()) }
