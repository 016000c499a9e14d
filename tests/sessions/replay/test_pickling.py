import pickle

from eidos.core.steps import Step
from eidos.evidence.facts import Facts, work_out
from eidos.sessions.replay.pickling import pickled


def test_named_tuples_keep_their_types_and_what_was_one_object_stays_one():
    work_out([facts := Facts(Step("1", "Bash", "shell", {"command": "pytest > log"}, 0.0, "pytest > log"))])
    step, copy = pickle.loads(pickled((facts.step, facts)))
    assert copy.step is step
    assert repr(vars(copy)) == repr(vars(facts))
    assert copy.commands[0].redirects[0].target == "log"
