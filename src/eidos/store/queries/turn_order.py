"""Putting steps that were learned of late in their place among a thread's stored ones."""

from eidos.core.steps import Step
from eidos.core.text import redact
from eidos.store.log import Store

_SET_ASIDE = ""  # No thread has this key.


def latest_calls(store: Store, thread: str, after: str) -> dict[str, tuple[int, str]]:
    """The row and status of each of the present turn's calls that follow the call `after`, earliest first."""
    rows = store.db.execute(
        """SELECT id, json_extract(item, '$[1].call'), json_extract(item, '$[1].status')
        FROM steps WHERE thread = ? ORDER BY id DESC""",
        [thread],
    )
    found = []
    for row, call, status in rows:
        if call is None or call == after:  # A prompt or a stop has no call.
            break
        if call:
            found.append((call, (row, status)))
    rows.close()
    return dict(reversed(found))


def set_aside(store: Store, row: int) -> None:
    """Take a step out of its thread's history."""
    store.db.execute("UPDATE steps SET thread = ? WHERE id = ?", (_SET_ASIDE, row))


def put_last(store: Store, thread: str, row: int) -> None:
    store.db.execute("UPDATE steps SET thread = ?, id = (SELECT max(id) + 1 FROM steps) WHERE id = ?", (thread, row))


def set_usage(store: Store, row: int, step: Step) -> None:
    """Give a step that a hook delivered the model and tokens that its transcript shows."""
    if step.model:
        store.db.execute(
            """UPDATE steps SET item = json_set(item, '$[1].model', ?, '$[1].input_tokens', ?,
                '$[1].cached_tokens', ?, '$[1].output_tokens', ?) WHERE id = ?""",
            (redact(step.model), step.input_tokens, step.cached_tokens, step.output_tokens, row),
        )


def drop(store: Store, row: int) -> None:
    store.db.execute("DELETE FROM steps WHERE id = ?", [row])
