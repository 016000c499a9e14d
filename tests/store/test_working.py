from eidos.core.steps import Prompt, Step, Stop
from eidos.store import working
from tests.support.secrets import PLANTED, leaks


def test_items_come_back_as_they_went_in(store):
    step = Step("c1", "Edit", "edit", {"path": "a.py", "edits": [{"old": "x"}]}, 2.0, paths=("a.py",), status="ok")
    items = [Prompt("fix it", 1.0), step, Stop("done", 3.0, finished=True, earlier=((2.5, "One test fails."),))]
    for item in items:
        working.keep_item(store, "thread", item)
    assert (working.load_history(store, "thread"), working.load_history(store, "other")) == (items, [])


def test_a_step_is_bounded_and_redacted():
    secrets = "\n".join(PLANTED)
    step = Step(
        "c", "sql", "other", {"q": secrets * 99, "rows": [[secrets] * 999] * 999}, 1.0, secrets, output=secrets * 99
    )
    packed = repr(working.pack(step))
    assert not leaks(packed)
    assert len(packed) < 40_000
