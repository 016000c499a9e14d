"""The harnesses. A new one is a module beside this one that holds a `HARNESS`, and its name here."""

import sys

from eidos.core.errors import BadInput
from eidos.harnesses.harness import Harness

HARNESSES = ("claude", "codex", "gemini", "opencode", "copilot", "pi", "cursor")


def harness_named(name: str) -> Harness:
    """Import a harness's module, and return its value."""
    if name not in HARNESSES:
        raise BadInput(f"no harness is called {name!r}", f"Choose from {', '.join(HARNESSES)}.")
    __import__(module := f"eidos.harnesses.{name}")
    harness: Harness = sys.modules[module].HARNESS
    return harness


def every_harness() -> list[Harness]:
    return [harness_named(name) for name in HARNESSES]
