"""One connection of Python's sqlite3 with the extension, for python_test.go. Each line in is a request, and out a reply."""
import base64
import json
import re
import sqlite3
import sys

DECODERS = {"i": int, "f": float, "t": str, "b": base64.b64decode, "n": lambda _: None}


def encode(value):
    if isinstance(value, bytes):
        return "b" + base64.b64encode(value).decode()
    return {int: "i", float: "f", str: "t", type(None): "n"}[type(value)] + str(value)


def statements(script):
    start = 0
    for end in (found.end() for found in re.finditer(";", script)):
        if sqlite3.complete_statement(script[start:end]):
            yield script[start:end]
            start = end
    if script[start:].strip():
        yield script[start:]


def execute(db, sql, arguments):
    try:
        return db.execute(sql, arguments)
    except sqlite3.ProgrammingError as error:  # as in the driver, each statement takes as many as it has
        wanted = re.search(r"uses (\d+)", str(error))
        if not wanted:
            raise
        return db.execute(sql, arguments[:int(wanted[1])])


def answer(db, request):
    arguments = [DECODERS[text[0]](text[1:]) for text in request["Arguments"] or []]
    reply = {}
    for sql in statements(request["SQL"]):
        cursor = execute(db, sql, arguments)
        rows = [[encode(value) for value in row] for row in cursor]
        if cursor.description:
            reply = {"Columns": [column[0] for column in cursor.description], "Rows": rows}
    return reply


def main():
    extension, uri, timeout = sys.argv[1:]
    db = sqlite3.connect(uri, uri=True, isolation_level=None, timeout=30)
    db.enable_load_extension(True)
    db.load_extension(extension)
    db.execute(f"PRAGMA busy_timeout = {int(timeout)}")
    for line in sys.stdin:
        try:
            reply = answer(db, json.loads(line))
        except sqlite3.Error as error:
            reply = {"Error": str(error)}
        print(json.dumps(reply), flush=True)
    db.close()


main()
