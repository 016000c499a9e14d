"""The errors that reach a user. Each names its cause, and may carry a hint on what to do next."""

import sys

PATIENCE = 5  # seconds until a hook is overdue; the harness is told to wait for twice as long


class EidosError(Exception):
    """Something that the user can put right."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


class BadInput(EidosError, ValueError):
    """An argument, a file or a setting that cannot be used."""


class TooLarge(BadInput):
    """Input that is sound, but past a stated limit."""


class StoreError(EidosError):
    """The store cannot be opened or written."""


class StoreBusy(StoreError):
    """Another writer held the store for longer than we could wait."""


class StoreCorrupt(StoreError):
    """The store's file is damaged."""


class MissingExtra(EidosError):
    """A feature needs an optional dependency."""

    def __init__(self, feature: str, extra: str) -> None:
        hint = f"In Eidos's checkout, run: {sys.executable} -m pip install '.[{extra}]'"
        super().__init__(f"{feature} needs the '{extra}' extra", hint)


class Overdue(BaseException):
    """A hook ran out of time. It is not an `Exception`, so that nothing takes it for its own fault and carries on."""
