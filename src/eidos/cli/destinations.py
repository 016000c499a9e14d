"""Files that a command writes. Someone who takes one for an input, as it is in `eidos replay`, must not lose it."""

import os
from collections.abc import Callable

from eidos.core.errors import BadInput


def check_destination(file: str, is_replaceable: Callable[[str], bool], kind: str, example: str) -> None:
    """Refuse a file that exists, unless it is empty or of the `kind` that is about to be written."""
    if os.path.exists(target := os.path.realpath(file)) and not (
        os.path.isfile(target) and (not os.path.getsize(target) or is_replaceable(target))
    ):
        raise BadInput(f"{file or '.'} exists, and is not {kind}", f"Name the file to write: {example}")
