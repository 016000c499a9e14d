"""Checking what a person or a program passes in."""

from eidos.core.errors import BadInput

LONGEST_NAME = 200


def check_number(name: str, value: object, low: float = 0, high: float = 1) -> float:
    if not isinstance(value, int | float) or not low <= value <= high:
        raise BadInput(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")
    return float(value)


def check_text(name: str, text: object, limit: int = LONGEST_NAME) -> str:
    if not isinstance(text, str) or not text.strip():
        raise BadInput(f"{name} must be some text, not {text!r}")
    if len(text) > limit:
        raise BadInput(f"{name} is longer than the limit of {limit:,} characters")
    return text.strip()
