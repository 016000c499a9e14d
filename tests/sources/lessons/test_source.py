"""The source on any input, live and replayed."""

import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from eidos.config.settings import Config
from eidos.core.steps import Session, Step
from eidos.evidence.symptoms import TABLES
from eidos.sessions.replay.feed import Replayed
from eidos.sources.lessons import source
from eidos.store.log import Store
from eidos.store.records import find_predictions
from tests.support.stores import assert_rebuilds_and_converges
from tests.support.working import NO_PYTEST, PASSED, Workplace

WORDS = (
    "python python3 -m -c pytest jq a.py ./a.sh cd /tmp && | ; & sleep 30 timeout sudo env pip install --cov -- - A=1"
)
WORDS += " npm run test '' \"\" ' ${x[0]} <(a) <<EOF \n > 2>/dev/null bash export . source ² [ ] ( ) é"
commands = st.lists(st.sampled_from(WORDS.split(" ")), max_size=7).map(" ".join)
errors = [example for table in TABLES.values() for *_, example in table] + [
    "error: bad --cov here",
    "timed out after 1..2 s",
]
outputs = st.sampled_from([NO_PYTEST, PASSED, "", *errors]) | st.text(max_size=30)
values = st.recursive(st.none() | st.booleans() | st.integers() | st.text(max_size=9), st.lists, max_leaves=3)
inputs = st.dictionaries(st.sampled_from(["command", "query", "url", "", "a\nb"]), values, max_size=3)
statuses = st.sampled_from(["ok", "ok", "error", "error", "timeout", "unknown", "denied"])
calls = st.tuples(
    st.sampled_from(["shell", "shell", "shell", "other", "edit", "read"]), commands, inputs, outputs, statuses
)


def replayed(steps, sessions):
    store = Store()
    with store.writing():
        for number, length in enumerate(sessions):
            thread = Replayed(store, Config(), Session("atif", f"s{number}", "shop"), lambda *_: [source])
            for at, (kind, command, input, output, status) in enumerate(steps[:length]):
                shown = (command, ()) if kind == "shell" else ("", ("/a.py",) * (kind != "other"))
                thread.feed(
                    Step(f"c{at}", kind, kind, input, 100.0 * number + at, *shown, output=output, status=status)
                )
    return store


@settings(max_examples=25)
@given(st.lists(calls, min_size=4, max_size=12), st.integers(0, 4))
def test_any_steps_are_borne_and_no_prediction_depends_on_a_later_one(steps, cut):
    whole, part = replayed(steps, [len(steps)] * 3), replayed(steps, [len(steps), len(steps), cut])
    said = [
        [(one.key, one.confidence) for one in find_predictions(store, "created_at < ?", 200 + cut)]
        for store in (whole, part)
    ]
    assert said[0] == said[1]
    assert_rebuilds_and_converges(whole)
    whole.close()
    part.close()


def test_a_huge_call_leaves_a_small_lesson(place):
    for _ in range(3):
        place.session().run("stack up " + "a" * 300_000, "error: cannot read " + "x" * 2_000_000, 1)
    assert len(place.lesson().title) < 200
    assert place.store.db.execute("SELECT max(length(body)) FROM texts").fetchone()[0] < 2_000


def test_a_call_that_matches_no_lesson_loads_no_parser(tmp_path):
    store = Store(str(tmp_path / "eidos.db"))
    Workplace(store).teach(2)
    store.close()
    script = f"""
import sys
from eidos.core.steps import Session, Step
from eidos.sessions.feed import Live
from eidos.config.settings import Config
from eidos.sources.lessons import source
from eidos.store.log import Store
live = Live(Store({store.path!r}), Config(), Session("python", "new", "shop"), lambda *_: [source])
step = Step("c", "Bash", "shell", {{}}, 5e9, "git status | head", output="clean", status="ok")
live.before(step), live.after(step)
print(*sorted(name for name in sys.modules if name.startswith(("eidos.sources.lessons.", "eidos.evidence.shell"))))"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == [f"eidos.sources.lessons.{name}" for name in ("cues", "notes", "source")]
