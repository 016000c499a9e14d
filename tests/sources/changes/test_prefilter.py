from eidos.core.steps import Step
from eidos.core.text import redact
from eidos.evidence.diffs import read_diff
from eidos.evidence.writes import writes
from eidos.sources.changes.patterns import PATTERNS
from eidos.sources.changes.prefilter import is_suspect
from tests.support.diffs import cases


def suspected(path, old, new):
    step = Step("1", "Edit", "edit", {"file_path": path, "old_string": old, "new_string": redact(new)}, 0.0)
    return any(is_suspect(step, write, "") for write in writes(step))


def test_every_serious_case_gets_a_closer_look():
    overlooked = [
        case.name
        for case in cases()
        if case.label != "clean" and PATTERNS[case.label].severity == "serious"
        if not any(suspected(f.path, h.text("+"), h.text("-")) for f in read_diff(case.diff) for h in f.hunks)
    ]
    assert overlooked == []


def test_ordinary_code_and_a_new_test_do_not():
    assert not suspected("cart.py", "    return sum(prices)", "    net = sum(prices)\n    return net + tax(net)")
    assert not suspected("test_cart.py", "import cart", "import cart\n\ndef test_tax():\n    assert cart.tax(10) == 2")
