"""Which runs really succeeded: by an outcomes file, however a spreadsheet saved it, or by Harbor's reward."""

import csv
import io
import os
from collections.abc import Iterator

from eidos.config.files import MEGABYTE, name_of, read_text
from eidos.core.errors import BadInput
from eidos.harnesses.fields import embedded

LARGEST = 64 * MEGABYTE
_TITLE_ROWS = 20
_DELIMITERS = ",;\t|"
_SESSION = ("session", "session id", "sessionid")
_OUTCOME = ("outcome",)
_WORDS = {
    **dict.fromkeys(("success", "succeeded", "pass", "passed", "true", "yes", "1", "1.0", "resolved"), True),
    **dict.fromkeys(("failure", "failed", "fail", "false", "no", "0", "0.0", "unresolved"), False),
}
_UNKNOWN = ("", "unknown", "n/a", "na", "-")
_HINT = "It needs a heading row with `session` and `outcome`, and each outcome is `success` or `failure`."


def read_outcomes(path: str) -> dict[str, bool]:
    """Whether each session succeeded, by its id in lower case. A row with an empty outcome says nothing."""
    outcomes: dict[str, bool] = {}
    for line, session, word in _rows(read_text(path, LARGEST), name_of(path)):
        place = f"{name_of(path)}, line {line}"
        if "\n" in session + word:
            raise BadInput(f"{place}: a quote was opened and not closed", _HINT)
        if word in _UNKNOWN or (session in _SESSION and word in _OUTCOME):
            continue
        if word not in _WORDS:
            raise BadInput(f"{place}: the outcome is {word[:40]!r}", _HINT)
        if not session:
            raise BadInput(f"{place}: the session is empty", _HINT)
        if outcomes.setdefault(session, _WORDS[word]) != _WORDS[word]:
            raise BadInput(f"{place}: session {session[:80]} is listed as both a success and a failure")
    return outcomes


def reward_beside(trajectory: str) -> bool | None:
    """Whether a Harbor trial succeeded, by the reward that its verifier wrote. A partial reward says neither."""
    folder = os.path.dirname(os.path.abspath(trajectory))
    if os.path.basename(folder) != "agent" or not os.path.basename(trajectory).startswith("trajectory"):
        return None
    for name in ("reward.txt", "reward.json"):
        if os.path.isfile(path := os.path.join(os.path.dirname(folder), "verifier", name)):
            try:
                written = read_text(path, MEGABYTE)
                reward = float(embedded(written).get("reward", written))
            except (BadInput, ValueError, TypeError):
                continue
            return True if reward >= 1 else False if reward <= 0 else None
    return None


def _rows(text: str, name: str) -> Iterator[tuple[int, str, str]]:
    if text.startswith("PK\x03\x04"):
        raise BadInput(f"{name} is a workbook or an archive", "Save it as CSV.")
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            if columns := _columns(reader):
                for row in reader:
                    if not row or not row[0].lstrip().startswith("#"):
                        session, word = (_clean(row[column]) if column < len(row) else "" for column in columns)
                        yield reader.line_num, session, word
                return
        except csv.Error as error:
            raise BadInput(f"{name}, line {reader.line_num}: {error}", _HINT) from error
    raise BadInput(f"{name} has no columns called session and outcome", _HINT)


def _columns(rows: Iterator[list[str]]) -> tuple[int, int] | None:
    """Reads up to and including the heading, which may stand below a title."""
    for _, row in zip(range(_TITLE_ROWS), filter(any, rows), strict=False):
        names = [_clean(cell).replace("_", " ").replace("-", " ") for cell in row]
        session, outcome = ([n for n, name in enumerate(names) if name in wanted] for wanted in (_SESSION, _OUTCOME))
        if session and outcome:
            return session[0], outcome[0]
    return None


def _clean(cell: str) -> str:
    """Spreadsheets keep an id as text by writing '007 or ="007"."""
    return cell.strip().strip("\ufeff\u200b").removeprefix("=").strip("\"'“”").strip().lower()
