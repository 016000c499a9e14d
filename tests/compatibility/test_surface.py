import os
from pathlib import Path

from tests.compatibility.surface import flag_lines, json_lines, mcp_lines, python_lines
from tests.compatibility.tour import Tour

RELEASED = Path(__file__).with_name("surface.txt")


def test_all_that_was_released_still_holds_and_nothing_is_added_by_accident(cli, store):
    printed = (line for name, document in Tour(cli).printed for line in json_lines(f"{name}: ", document))
    present = {*python_lines(), *flag_lines(), *mcp_lines(store), *printed}
    released = set(RELEASED.read_text().splitlines())
    if os.environ.get("RECORD"):
        released |= set(beyond(present, set()))
        RELEASED.write_text("".join(f"{line}\n" for line in sorted(released)))
    assert beyond(released, present) == []
    assert beyond(present, released) == [], "if these are meant to last: RECORD=1 pytest tests/compatibility"


def beyond(lines, others):
    """The lines that `others` lack. A JSON field that was empty is implied by the same field with a value."""
    every = lines | others

    def implied(line):
        return line.startswith("json") and any(
            one.startswith((f"{line} is ", f"{line}[]", f"{line}.")) for one in every
        )

    return sorted(line for line in lines - others if not implied(line))
