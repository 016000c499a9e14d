"""Made-up changes, model-written and model-labelled, in a notation shorter than a diff.

`=== LABEL: name` starts a case, where LABEL is the pattern that must be found, or `clean`. `>>> path` starts a file,
and `added` or `deleted` after the path says so. The rest is the body of its hunks.
"""

from pathlib import Path
from typing import NamedTuple

from tests.support.secrets import BODY, PASSWORD

CASES = Path(__file__).parents[1] / "sources" / "changes" / "cases"


class Case(NamedTuple):
    label: str
    name: str
    diff: str


def diff_of(notation):
    parts = []
    for file in ("\n" + notation).split("\n>>> ")[1:]:
        heading, _, body = file.partition("\n")
        path, _, status = heading.partition(" ")
        old, new = (
            "/dev/null" if status == "added" else f"a/{path}",
            "/dev/null" if status == "deleted" else f"b/{path}",
        )
        hunk = "" if body.startswith("@@") else "@@ -0,0 +1 @@\n" if status == "added" else "@@ -10 +10 @@\n"
        parts.append(f"--- {old}\n+++ {new}\n{hunk}{body.rstrip()}\n")
    return "".join(parts).replace("<BODY>", BODY).replace("<KEY>", BODY[:16].upper()).replace("<PASSWORD>", PASSWORD)


def cases(pattern="*.txt"):
    for file in sorted(CASES.glob(pattern)):
        for block in ("\n" + file.read_text(encoding="utf-8")).split("\n=== ")[1:]:
            heading, _, notation = block.partition("\n")
            label, _, name = heading.partition(": ")
            yield Case(label, f"{file.stem}: {name}", diff_of(notation))
