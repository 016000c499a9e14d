"""Where the secrets in a text are. One pass over it decides which few patterns need to run."""

from functools import cache

from eidos.core.automata import Automaton
from eidos.core.patterns import compiled
from eidos.core.secrets.names import CUES, named_value
from eidos.core.secrets.places import PLACES
from eidos.core.secrets.shapes import SHAPES, SecretShape

_NEARBY = 300
_NAME_AND_JOINT = 400  # A name that is further than this from the end of a secret has its value inside it.


def secret_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each secret, in order. Secrets that overlap are joined."""
    if "\x1b" in text:  # Colours stand between a name and its value. Spaces in their place keep the offsets.
        text = compiled(r"\x1b\[[0-9;]{0,32}[mK]").sub(lambda escape: " " * len(escape[0]), text)
    (cues, shapes_of), lower = _cues(), text.encode("ascii", "replace").lower()
    if not (matches := cues.matches(lower)):
        return []
    spans: list[tuple[int, int]] = []
    called_for: set[str] = set()
    covered = 0
    for cue, start, end in matches:
        if cue < len(CUES) and start + _NAME_AND_JOINT > covered and (span := named_value(text, start)):
            spans.append(span)
            covered = max(covered, span[1])
        for shape in shapes_of[cue]:
            if shape.pattern not in called_for and _is_followed(shape, lower[end - 1 : end + _NEARBY]):
                called_for.add(shape.pattern)
    spans += [found.span("secret") for pattern in called_for for found in compiled(pattern).finditer(text)]
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            start, earlier = joined.pop()
            end = max(end, earlier)
        joined.append((start, end))
    return joined


def _is_followed(shape: SecretShape, after: bytes) -> bool:
    return not shape.then or any(text.encode() in after for text in shape.then)


@cache
def _cues() -> tuple[Automaton, list[list[SecretShape]]]:
    """One automaton over all cues, those of names first, and the shapes that each cue calls for."""
    shapes: dict[str, list[SecretShape]] = {cue: [] for cue in CUES}
    for shape in (*SHAPES, *PLACES):
        for cue in shape.cues:
            shapes.setdefault(cue, []).append(shape)
    return Automaton([cue.encode() for cue in shapes]), list(shapes.values())
