"""Telling code from strings and comments, in a fragment that may start or end inside either."""

from collections.abc import Sequence

from eidos.core.patterns import compiled

FILL = "~"

# Each alternative runs to its end or to the end of the line or text, and so never backtracks.
_DOUBLE, _SINGLE = r'"(?:[^"\\\n]|\\[\s\S])*+"?', r"'(?:[^'\\\n]|\\[\s\S])*+'?"
_TRIPLE = r'"""[\s\S]*?(?:"""|\Z)'
_SLASHES = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n]{1,8}?)'"
_REGEX = r"(?:(?<=[(,=:\[!&|])|(?<=[,=:&|] )|(?<=return ))/(?:[^/\\\n]|\\.){1,200}+/"
_HASH = r"(?<!\S)#[^\n]*"
_SYNTAX = {
    "python": (r"#[^\n]*", rf"{_TRIPLE}|'''[\s\S]*?(?:'''|\Z)|{_DOUBLE}|{_SINGLE}"),
    "js": (_SLASHES, rf"{_DOUBLE}|{_SINGLE}|`(?:[^`\\]|\\[\s\S])*+`?|{_REGEX}"),
    "go": (_SLASHES, rf"{_DOUBLE}|{_CHARACTER}|`[^`]*+`?"),
    "rust": (_SLASHES, rf'r#"[\s\S]*?(?:"#|\Z)|{_DOUBLE}|{_CHARACTER}'),
    "java": (_SLASHES, rf"{_TRIPLE}|{_DOUBLE}|{_SINGLE}"),
    "ruby": (_HASH, rf"{_DOUBLE}|{_SINGLE}"),
    "shell": (_HASH, rf"{_DOUBLE}|{_SINGLE}"),
    "config": (_HASH, _DOUBLE),
    "json": (_SLASHES, _DOUBLE),
}


def split_code(lines: Sequence[str], language: str, from_top: bool) -> list[tuple[str, str]]:
    """Each line's code and its comment. Code keeps its columns, with strings filled in and comments blanked.

    >>> split_code(['say("# no")  # yes'], "python", True)
    [('say("~~~~")', '# yes')]
    """
    if language not in _SYNTAX:
        return [(line, "") for line in lines]
    comment, string = _SYNTAX[language]
    text = "\n".join(["" if from_top else _already_open(lines, language), *lines])
    code: list[str] = []
    comments, at = [], 0
    for token in compiled(f"({comment})|{string}").finditer(text):
        between, parts = text[at : token.start()], token[0].split("\n")
        comments.append("\n" * between.count("\n") + (token[0] if token[1] else "\n" * (len(parts) - 1)))
        if token[1]:
            masked = "\n".join(" " * len(part) for part in parts)
        else:
            masked = "\n".join(FILL * len(part) for part in parts)
            masked = masked if len(parts) > 1 or len(masked) < 2 else f'"{masked[2:]}"'
        code += between, masked
        at = token.end()
    rest = text[at:]
    pairs = zip(
        ("".join(code) + rest).split("\n"), ("".join(comments) + "\n" * rest.count("\n")).split("\n"), strict=True
    )
    return [(line.rstrip(), said.strip()) for line, said in pairs][1:]


def _already_open(lines: Sequence[str], language: str) -> str:
    """The delimiter of a string or comment that began above the fragment, judged by the first one in it."""
    if language == "python":
        return _open_string(lines, '"""') or _open_string(lines, "'''")
    if _SYNTAX[language][0] != _SLASHES:
        return ""
    if lines and (lines[0].strip() == "*" or lines[0].lstrip().startswith(("* ", "*/"))):
        return "/*"
    first = next((line for line in lines if "/*" in line or line.rstrip().endswith("*/")), "/*")
    if "/*" not in first:
        return "/*"
    return _open_string(lines, "`") if language in ("js", "go") else ""


def _open_string(lines: Sequence[str], quote: str) -> str:
    for index, line in enumerate(lines):
        before, found, after = line.strip().partition(quote)
        if not found:
            continue
        above = next((text.rstrip() for text in reversed(lines[:index]) if text.strip()), "")
        if quote in after or "#" in before or "//" in before or (after and after[0] not in ",;). "):
            return ""
        if before:
            return "" if quote == "`" or before.rstrip("rfbu ").endswith(("=", "(", ",", "[", ":", "return")) else quote
        below = "".join(lines[index + 1 : index + 2]).strip()
        opens = above.endswith((":", "(", "=")) if above else below and not below.endswith((")", ":"))
        return "" if opens and not after else quote
    return ""
