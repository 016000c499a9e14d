"""Pickling what goes from one of replay's processes to another, which is mostly named tuples."""

import io
import pickle
from typing import Any


class _Pickler(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        """Pickle a named tuple as a plain one with its class, which takes half the time."""
        return (tuple.__new__, (type(obj), tuple(obj))) if isinstance(obj, tuple) else NotImplemented


def pickled(value: object) -> bytes:
    """What `pickle.loads` makes the same value of."""
    file = io.BytesIO()
    _Pickler(file, pickle.HIGHEST_PROTOCOL).dump(value)
    return file.getvalue()
