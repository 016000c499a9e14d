"""A secret written into the source. Redaction may err on the side of hiding; a finding has to be right."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.core.secrets.names import names_a_secret
from eidos.core.secrets.places import PLACES
from eidos.core.secrets.shapes import SHAPES, SecretShape
from eidos.core.text import REDACTED, redact
from eidos.sources.changes.change import CodeChange, Hit, HunkSide, Line, introduced

# A key's lines are read one at a time. Of secrets known by their place, only programs' options fit source code.
_KEY_HEADER = SecretShape("private key", ("private key",), r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY)")
_OPTIONS = [shape for shape in PLACES if shape.name.startswith("option of")]
_SHAPES = [_KEY_HEADER, *(shape for shape in SHAPES if "key" not in shape.name), *_OPTIONS]
_LOCAL_IN_TESTS = ("url password", "authorization", "jwt", "private key", *(shape.name for shape in _OPTIONS))
_HEADERS = ("authorization", "cookie", "pwd")
_NAME_CUES = ("pass", "pwd", "secret", "token", "credential", "key")
_CUES = (*_NAME_CUES, *(cue for shape in _SHAPES for cue in shape.cues))

_ASSIGNED = (
    r"""(?<![\w.-])(?P<name>[\w.-]++)["'\]]{0,2}(?:\s*:\s*&?(?:'static )?\w+(?=\s*=)| string(?= =))?\s*"""
    r"""(?::=|=>|===?|[=:]|(?<=["']),|(?:\|\||\?\?))\s*(?:\[\]byte\(|String::from\(|b)?"""
    r"""(?:(?P<quote>["'`])(?P<secret>[^"'`]{6,})(?P=quote)|(?P<bare>[^\s"'`#]{6,})\s*(?:#|$))"""
)
_PLACEHOLDER = (
    r"(?i)example|sample|dummy|fake|mock|placeholder|change[-_ ]?(?:me|this|it)|replace|your[-_ ]|redacted|todo|insert"
    r"|not[-_ ]?(?:a[-_ ])?(?:real|secret|set)|x{4}|\*{3}|\.{3}|0{8}|[<{]\w|\$[{(A-Z]|%[sv(]|^\$|(?<![a-z])test"
    r"|[-_]here$|^(?:my)?(?:pass(?:word)?|secret|token|postgres|root|admin|guest|user|pwd)$|^dev[-_]|insecure"
)
_NOT_A_SECRET = r"\s.*\s|^(?:\w+://|[/~^]|\.\.?/|\\|arn:|ENC\[|!)|\.(?:pem|key|json|txt|crt|ya?ml)$|^[\d.:-]{1,10}$"
_A_NAME = r"[A-Za-z]+\d?(?:[_.:/ -]+(?:[A-Za-z]+\d?|v?\d{1,2}))*[:.!?]?"
_LOCAL_HOST = r"@(?:localhost|127\.0\.0\.1|db|postgres|mysql|redis|host|(?:[\w-]+\.)*example\.\w+)(?![\w.-])"


def hard_coded(change: CodeChange) -> Iterator[Hit]:
    return introduced(change.edits("code", "test", "pipeline", "config", "docs", "sample"), _secrets, _CUES)


def conceal(text: str) -> str:
    """A line without its secrets, including those that only this check knows for one."""
    text = redact(text)
    if any(cue in text.lower() for cue in _NAME_CUES):
        for _, value in _assignments(text):
            text = text.replace(value, REDACTED)
    return text


def _secrets(side: HunkSide) -> Iterator[Hit]:
    made_up = side.file.role in ("docs", "sample") or side.file.holds_tests(side)
    made_up = made_up or bool(
        compiled(r"(?i)(?:^|[/._-])(?:tests?|testing|locales?|i18n)[/._-]").search(side.file.path)
    )
    shapes = [one for one in _SHAPES if side.mentions(one.cues) and not (made_up and one.name in _LOCAL_IN_TESTS)]
    for index, line in enumerate(side.lines):
        lower = line.text.lower()
        for shape in shapes:
            found = any(cue in lower for cue in shape.cues) and compiled(shape.pattern).search(line.text)
            if found and _is_real(shape.name, found["secret"], side.lines[index : index + 2], made_up):
                yield Hit(side, line, f"a secret ({shape.name}) is written into the file")
                break
        else:
            if not made_up and any(cue in lower for cue in _NAME_CUES) and (name := _named_secret(side, line)):
                yield Hit(side, line, f"{name} is given a literal secret")


def _is_real(shape: str, secret: str, lines: list[Line], made_up: bool) -> bool:
    if shape == "private key":  # The header alone is how code recognises a key.
        return any(compiled(r"[A-Za-z0-9+/]{32}").search(line.text) for line in lines)
    if compiled(_PLACEHOLDER).search(secret) or (made_up and compiled(r"(?i)abcde|12345").search(secret)):
        return False
    if shape == "url password":
        return not compiled(_LOCAL_HOST).search(lines[0].text) or not compiled(_A_NAME).fullmatch(secret)
    return len(set(secret)) > 5 and not compiled(r"[a-z_-]+|[A-Z_]+").fullmatch(secret)


def _named_secret(side: HunkSide, line: Line) -> str:
    unquoted_is_text = side.file.language in ("config", "shell")
    for name, value in _assignments(line.plain):
        quoted = any(f"{quote}{value}{quote}" in line.plain for quote in "\"'`")
        in_code = name in line.code or compiled(r"""["'`]\s*(?:[:,\]]|=>)""").search(line.code)
        if (quoted or unquoted_is_text) and in_code and _looks_secret(name, value):
            return name
    return ""


def _assignments(text: str) -> Iterator[tuple[str, str]]:
    for found in compiled(_ASSIGNED).finditer(text):
        name = compiled(r"(?<=[a-z])(?=[A-Z])").sub("_", found["name"])
        if (
            names_a_secret(name)
            or name.lower() in _HEADERS
            or compiled(r"(?i)(?:jwt|hmac|aws|stripe|session)_key$").search(name)
        ):
            yield found["name"], found["secret"] or found["bare"]


def _looks_secret(name: str, value: str) -> bool:
    if compiled(_PLACEHOLDER).search(value) or compiled(_NOT_A_SECRET).search(value) or len(set(value)) < 5:
        return False
    is_password = compiled(r"(?i)pass|pwd|secret").search(name)
    if not compiled(_A_NAME).fullmatch(value):
        return bool(is_password) or (len(value) >= 12 and not compiled(r"(?i)(?:page|next|csrf|cancel)").search(name))
    if compiled(r"(?i)pass|secret|token|key|auth|credential").search(value) and "super" not in value.lower():
        return False  # The name of a field, a header or a variable.
    scrambled = len(value) >= 16 and len(compiled(r"[a-z][A-Z]").findall(value)) >= len(value) / 5
    return scrambled or bool(is_password and (value[-1] in "0123456789!" or value.count("-") >= 2 or "super" in value))
