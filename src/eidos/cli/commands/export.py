import gzip
import json
import re
import sys
import zlib
from collections.abc import Iterator
from typing import Any

import click

from eidos.cli.destinations import check_destination
from eidos.cli.output import json_option, warn
from eidos.cli.state import open_store
from eidos.config.home import replace_file
from eidos.core.errors import BadInput
from eidos.store.exchange import export_documents


@click.command("export")
@click.argument("file", default="-")
@json_option
def command(file: str, as_json: bool) -> None:
    """Write the event log, one JSON event a line.

    It goes to FILE, gzipped if that ends in .gz, or to standard output. It replaces only an earlier export. With --json
    it is one array.

    \b
    Example:
      eidos export backup.jsonl
    """
    lines = _lines(export_documents(open_store()), as_json)
    if file == "-":
        sys.stdout.writelines(lines)
        return
    check_destination(file, _is_an_export, "an export", "eidos export backup.jsonl")
    try:
        content = map(str.encode, lines)
        replace_file(file, _gzipped(content) if file.lower().endswith(".gz") else content)
    except OSError as error:
        raise BadInput(f"cannot write {file}: {error.strerror}") from error
    warn(f"Wrote {file}. Read it back with: eidos import {file}")


def _is_an_export(path: str) -> bool:
    try:
        with (gzip.open if path.lower().endswith(".gz") else open)(path, "rb") as file:
            start = file.read(100)
    except (OSError, EOFError, zlib.error):
        return False
    return re.match(rb'(?:\[\s*)?(?:\{"key": "[0-9a-f]{32}", "type"|\]|$)', start) is not None


def _lines(documents: Iterator[dict[str, Any]], as_array: bool) -> Iterator[str]:
    if not as_array:
        yield from (json.dumps(document) + "\n" for document in documents)
        return
    yield "["
    yield from (("," if n else "") + "\n" + json.dumps(document) for n, document in enumerate(documents))
    yield "\n]\n"


def _gzipped(parts: Iterator[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)
    yield from map(packer.compress, parts)
    yield packer.flush()
