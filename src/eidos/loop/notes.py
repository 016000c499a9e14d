"""A source's scratch notes for one thread of a session."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self


class Notes:
    """Subclass this, name the `owner`, and give each field its starting value in `__init__`.

    Fields hold JSON data. Every hook loads the notes, so keep them small. They are saved redacted. A stored field that
    is unknown, or whose type is not that of its starting value, is dropped; so give a field a new name when the shape
    of its contents changes. One that starts as None takes any value.

    >>> class Counts(Notes):
    ...     owner = "counts"
    ...     def __init__(self) -> None:
    ...         self.steps = 0
    ...         self.told: list[str] = []
    >>> Counts.from_stored({"steps": 3, "told": "of another release"}).to_stored()
    {'steps': 3}
    """

    owner: ClassVar[str]

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        """The notes that `to_stored` gave, in this release or an earlier one."""
        notes = cls()
        for name, start in vars(notes).items():
            kind = (int, float) if isinstance(start, float) else type(start)
            if name in stored and (start is None or isinstance(stored[name], kind)):
                setattr(notes, name, stored[name])
        return notes

    def to_stored(self) -> dict[str, Any]:
        """The fields that are no longer at their starting value."""
        start = vars(type(self)())
        return {name: value for name, value in vars(self).items() if value != start[name]}
