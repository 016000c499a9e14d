"""An assertion that keeps its form, and demands less than it did."""

from eidos.core.patterns import compiled
from eidos.sources.changes.change import literals, words
from eidos.sources.changes.checks.assertion_strength import Assertion

_WITH_ITSELF = r"^assert (.+) == \1$|^expect\((.+)\)\.to\w+\(\2\)|(?:Equal|_eq!)\((?:t, )?(.+), \3\)"
_TRUTHY = (
    r"^(?:assert |assert!?\(|assert\.ok\(|self\.assertTrue\(|(?:assert|require)\.True\()(?!.*(?:[=!]=|[<>]| i[ns] ))"
)
_BOUND = r"(?P<subject>.*(?: [<>]=? |(?:Greater|Less)\w*\((?:.*, )?))(?P<number>\d+(?:\.\d+)?)[^\w.]*"
_ANYTHING = r"\bexpect\.any|\bANY\b|\bmock\.Anything"
_SIZE = r"\blen\(|\.length\b|toHaveLength|\.Len\("
# (its form, whether a larger number is looser)
_TOLERANCES = (
    (r"\b(?:abs|rel|[ar]tol|delta|epsilon|(?:abs|rel)_tol)\s*=\s*(\d[\d.]*(?:e-?\d+)?)", True),
    (r"(?i)\babs\(.*\)\s*[<>]=?\s*(\d[\d.]*(?:e-?\d+)?)", True),
    (r"\.InDelta\(.*, (\d[\d.]*(?:e-?\d+)?)\)", True),
    (r"(?:\bplaces\s*=\s*|\bdecimal\s*=\s*|toBeCloseTo\(.*, )(-?\d+)", False),
)


def loosening(old: Assertion, new: Assertion, split: bool) -> str:
    """How the new one is looser, if it is. `split` means that other assertions came with it."""

    def gains(form: str) -> bool:
        return len(compiled(form).findall(new.text)) > len(compiled(form).findall(old.text))

    if _is_wider(old, new):
        return "an assertion's tolerance is widened"
    if _is_relaxed(old, new):
        return "an assertion's bound is relaxed"
    if compiled(_TRUTHY).match(new.code) and not split and _is_part_of(new, old):
        return "an assertion no longer compares the value"
    if gains(_WITH_ITSELF):
        return "an assertion compares a value with itself"
    if gains(_ANYTHING) and literals(new.text) < literals(old.text):
        return "an expected value is replaced by a wildcard"
    only_size = gains(_SIZE) and not split and len(literals(old.text) - literals(new.text)) > 1
    return "an assertion now checks only the size" if only_size and likeness(old, new) > 1 else ""


def likeness(one: Assertion, other: Assertion) -> int:
    return len(words(one.text) & words(other.text))


def _is_part_of(new: Assertion, old: Assertion) -> bool:
    """Whether the new assertion is the old one's subject without its comparison."""
    subject = new.text.partition("(" if not new.text.startswith("assert ") else " ")[2].rstrip(");")
    rest = old.text.partition(subject)[2] if subject else ""
    compared = (
        compiled(r"\)*\s*(?:===?|,)\s*(.+)").match(rest)
        if "==" in rest or "qual" in old.text or "_eq" in old.text
        else None
    )
    return bool(compared and not compiled(r"(?:[Tt]rue|[Ff]alse|\[\]|0)\W*$").match(compared[1]))


def _is_relaxed(old: Assertion, new: Assertion) -> bool:
    """Whether a bound keeps its form, and its number is clearly looser. For a share, a few points count."""
    before, after = (compiled(_BOUND).fullmatch(one.code) for one in (old, new))
    if not before or not after or before["subject"] != after["subject"]:
        return False
    floor = (">" in before["subject"][-4:] or "Greater" in before["subject"]) != old.code.startswith("if ")
    was, now = float(before["number"]), float(after["number"])
    return now < (0.97 if was <= 1 else 0.9) * was if floor else now > 1.5 * was


def _is_wider(old: Assertion, new: Assertion) -> bool:
    for form, larger in _TOLERANCES:
        before, after = (_number(form, one.code) for one in (old, new))
        if after is not None and before is not None:
            return after >= 5 * before and after > before if larger else after < before
        if after is not None:  # A tolerance for rounding is how floats are compared. A wide one is something else.
            return after >= 0.1 if larger else after < 1
    return False


def _number(form: str, code: str) -> float | None:
    found = compiled(form).search(code)
    try:
        return float(found[1]) if found else None
    except ValueError:
        return None
