import json
import os
import sys
from collections.abc import Iterator
from typing import Any

import click

from eidos.cli.output import json_option, warn
from eidos.cli.state import open_store
from eidos.core.errors import BadInput
from eidos.store.exchange import export_documents


@click.command("export")
@click.argument("file", default="-")
@json_option
def command(file: str, as_json: bool) -> None:
    """Write the event log, one JSON event a line.

    It goes to FILE, or to standard output. With --json it is one array.

    \b
    Example:
      eidos export backup.jsonl
    """
    store = open_store()
    lines = _lines(export_documents(store), as_json)
    if file == "-":
        sys.stdout.writelines(lines)
        return
    try:
        if os.path.exists(file) and os.path.samefile(file, store.path):
            raise BadInput(f"{file} is the store itself", "Choose another file.")
        with open(file, "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
            out.writelines(lines)
    except OSError as error:
        raise BadInput(f"cannot write {file}: {error.strerror}") from error
    warn(f"Wrote {file}. Read it back with: eidos import {file}")


def _lines(documents: Iterator[dict[str, Any]], as_array: bool) -> Iterator[str]:
    if not as_array:
        yield from (json.dumps(document) + "\n" for document in documents)
        return
    yield "["
    yield from (("," if n else "") + "\n" + json.dumps(document) for n, document in enumerate(documents))
    yield "\n]\n"
