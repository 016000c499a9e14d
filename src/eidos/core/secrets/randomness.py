"""Telling a random value from a name. This needs no known shape, so it catches what redaction misses."""

from eidos.core.patterns import compiled

MASK = "<value>"
SHORTEST = 12
_RUN = rf"(?<![A-Za-z0-9])[0-9a-fA-F]{{8}}(?:-[0-9a-fA-F]{{4}}){{3}}-[0-9a-fA-F]{{12}}|[\w+!#$%^*~-]{{{SHORTEST},}}+"
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+"
_UNSPEAKABLE = r"(?i)^[^aeiouy]*$|[^aeiouy]{5}|[jqx][^aeioupt]|[^aeiounsxb][jqx]"


def looks_random(value: str) -> bool:
    """Whether a value is a password, a token, a hash or a generated id, and not made of words or a version.

    >>> [looks_random(word) for word in ("k7Qm2xVb9RtLp4", "parseHttp2Response", "x86_64-unknown-linux-gnu")]
    [True, False, False]
    """
    if len(value) < SHORTEST or not value.isascii():
        return False
    parts = compiled(r"[A-Za-z0-9]+").findall(value)
    if [len(part) for part in parts] == [8, 4, 4, 4, 12]:
        return True
    # Separators are part of a name's structure, so one with many is held to its longest parts.
    return any(_is_jumble(part, 0.7) for part in parts) or (
        len(parts) * 5 <= len(value) and not value.islower() and not value.isupper() and _is_jumble("".join(parts), 0.4)
    )


def mask_random(text: str) -> str:
    """Put `MASK` in place of each value that looks random. The rest stays.

    >>> mask_random("deploy --region eu-west-1 --unlock=k7Qm2xVb9RtLp4")
    'deploy --region eu-west-1 --unlock=<value>'
    """
    return compiled(_RUN).sub(lambda found: _masked(found[0]), text) if len(text) >= SHORTEST else text


def _masked(run: str) -> str:
    return MASK if looks_random(run) else run


def _is_jumble(part: str, most_in_words: float) -> bool:
    """Whether case and digits change often, and few of the letters form words that can be spoken."""
    if len(part) < SHORTEST or part.isdigit():
        return False
    if compiled(r"[0-9a-f]+|[0-9A-F]+").fullmatch(part):
        return not part.isalpha()
    pieces = compiled(_PIECE).findall(part)
    in_words = sum(len(one) for one in pieces if len(one) > 2 and not compiled(_UNSPEAKABLE).search(one))
    if len(pieces) == 1:
        return len(part) >= 20 and sum(map(part.lower().count, "aeiouy")) < 0.27 * len(part) and not in_words
    numbers = sum(map(str.isdigit, pieces))
    if len(pieces) < 4 or (numbers < 2 and len(pieces) < 0.36 * len(part)):
        return len(part) >= 16 and len(pieces) > 2 and in_words < 0.25 * len(part)
    return in_words < (most_in_words if numbers else 0.4) * len(part) or (numbers > 2 and len(pieces) > 0.4 * len(part))
