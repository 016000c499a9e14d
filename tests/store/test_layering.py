"""All SQL stands in `store/`."""

import ast
import re
from pathlib import Path

import pytest

import eidos

PACKAGE = Path(eidos.__file__).parent
SQL = re.compile(
    r"\bSELECT\b.*\bFROM\b|\bINSERT (?:OR \w+ )?INTO\b|\bUPDATE \w+ SET\b|\bDELETE FROM\b|\bPRAGMA \w|\bORDER BY\b"
    r"|\bCREATE (?:TABLE|INDEX)\b|\w (?:[<>=]|[<>]=|IS) \?(?:\d|\s|$)|\bIS (?:NOT )?NULL\b",
    re.DOTALL,
)
TAKE_SQL = {"db", "events", "find_predictions", "stream_predictions", "find_memories"}


def sql_in(source):
    """Strings that are SQL, and uses of the store's connection or of the functions that take SQL."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and SQL.search(node.value):
            yield node.value
        elif isinstance(node, ast.Attribute) and node.attr in TAKE_SQL and ast.unparse(node.value).endswith("store"):
            yield ast.unparse(node)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("eidos.store"):
            yield from (name.name for name in node.names if name.name in TAKE_SQL)


@pytest.mark.parametrize(
    "source",
    ['q = "SELECT a FROM b"', 'w = "key = ?"', "self._store.db", "from eidos.store.records import find_predictions"],
)
def test_sql_is_recognised(source):
    assert list(sql_in(source))


def test_no_sql_stands_outside_the_store():
    files = [file for file in PACKAGE.rglob("*.py") if not file.is_relative_to(PACKAGE / "store")]
    assert {file.name: found for file in files if (found := list(sql_in(file.read_text("utf-8"))))} == {}


def test_the_store_uses_no_function_that_older_sqlite_lacks():
    assert [file.name for file in (PACKAGE / "store").rglob("*.py") if "iif(" in file.read_text("utf-8").lower()] == []
