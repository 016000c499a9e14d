import pytest

from eidos.evidence.runners.marks import ENDS_BADLY, FAILING, PASSING, marked_result
from eidos.evidence.shell.commands import split


def test_each_mark_reads_its_example():
    assert {marked_result(example, ()).result for _, example in (*FAILING, ENDS_BADLY)} == {"failed"}
    assert {marked_result(example, ()).result for _, example in PASSING} == {"passed"}


@pytest.mark.parametrize(
    ("filter", "output"),
    [
        ("head -2", "✓ adds\n✓ rounds"),
        ("grep cart", "✓ cart rounds"),
        ("tail", "Error: connection refused\n✓ retries"),
        ("tail", "cart.ts:12 errors are wrapped here"),
        ("tail", "Errors: 0"),
    ],
)
def test_marks_that_leave_room_for_either_result_show_none(filter, output):
    assert marked_result(output, split(filter)) is None
