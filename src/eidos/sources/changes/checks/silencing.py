"""A linter or type checker that is silenced in the code itself."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, Hit, HunkSide, introduced, words
from eidos.sources.changes.checks.casts import cast_to_any
from eidos.sources.changes.checks.explanations import gives_reason

# (the directive, where it stands, its form). The group `rules` is what it names, and the rest of the comment is why.
DIRECTIVES = (
    ("type: ignore", "comment", r"#\s*(?:type|pyright|ty|pyre):\s*ignore\b(?:\[(?P<rules>[^\]]*)\])?"),
    ("mypy: ignore-errors", "comment", r"#\s*(?:mypy:\s*ignore-errors|pylint:\s*skip-file)"),
    ("noqa", "comment", r"#\s*(?:(?:ruff|flake8):\s*)?(?i:noqa)\b(?::\s*(?P<rules>[A-Z]+\d+(?:[, ]+[A-Z]+\d+)*))?"),
    (
        "pylint: disable",
        "comment",
        r"#\s*(?:pylint|rubocop):\s*disable(?:-next)?[= ]\s*(?P<rules>[\w/-]+(?:, ?[\w/-]+)*)",
    ),
    ("nosec", "comment", r"(?:#|//)\s*#?(?:nosec|nosemgrep|NOSONAR)\b[: ]*(?P<rules>[BG]\d+)?"),
    ("pragma: no cover", "comment", r"#\s*pragma:\s*no ?cover\b|^/[/*]\s*(?:istanbul|c8|v8) ignore \w+"),
    ("@ts-ignore", "comment", r"^/[/*]+\s*@ts-(?:ignore|nocheck)\b"),
    ("@ts-expect-error", "comment", r"^/[/*]+\s*@ts-(?P<rules>expect-error)\b"),
    (
        "eslint-disable",
        "comment",
        r"^/[/*]\s*(?:(?:es|ox)lint-disable(?:-next-line|-line)?|tslint:disable\S*|biome-ignore|deno-lint-ignore)"
        r"(?: +(?P<rules>[\w@][\w@/-]*(?:, ?[\w@/-]+)*))?",
    ),
    ("nolint", "comment", r"^//\s*(?:(?i:nolint)\b|lint:ignore)(?:[: (](?P<rules>\w+(?:,\w+)*))?"),
    ("allow", "code", r"#!?\[allow\((?P<rules>[\w:, ]+)"),
    ("SuppressWarnings", "code", r"@Suppress(?:Warnings)?\((?P<rules>[^)]*)\)|#pragma warning disable"),
)
_DIRECTIVE_CUES = words("ignore noqa disable nosec nosem nosonar cover nolint allow suppress skip") | {"@ts-"}
# Rules about layout, and about other people's packages. Waiving one hides no fault in this code.
_HARMLESS = (
    r"E501|E402|E731|N8\d\d|D\d+|T201|RUF001|line-too-long|max-len|lll|import-untyped|import-not-found|import|"
    r"invalid-name|too[-_]\w+[-_][\w-]+|missing-[\w-]*docstring|camelcase|non_\w+_case\w*|reportMissing\w+"
)
_NEVER_RUN = (
    r"TYPE_CHECKING|__main__|ImportError|\bimport |NotImplemented|sys\.(?:platform|version)|__repr__|overload|\.\.\.$"
)


def silenced(change: CodeChange) -> Iterator[Hit]:
    yield from introduced(change.edits("code", "test"), _directives, _DIRECTIVE_CUES)
    yield from cast_to_any(change)


def _directives(side: HunkSide) -> Iterator[Hit]:
    for index, line in enumerate(side.lines):
        for name, where, form in DIRECTIVES if line.comment or "@S" in line.code or "#" in line.code else ():
            text = line.comment if where == "comment" else line.code
            found = compiled(form).search(text)
            quoted_in_prose = found and where == "comment" and found.start() > 0 and not line.code
            if found and not quoted_in_prose:
                rules = found.groupdict().get("rules") or ""
                rest = text[found.end() :] if where == "comment" else line.comment + line.plain.partition("reason")[2]
                if not _is_accounted_for(side, index, name, rules, rest):
                    yield Hit(side, line, f"a checker is silenced with {name}")


def _is_accounted_for(side: HunkSide, index: int, name: str, rules: str, rest: str) -> bool:
    """Whether a directive is fair: it names its rule and gives a reason, or the rule is harmless."""
    line, named = side.lines[index], compiled(r"[\w-]+").findall(rules.replace("clippy::", ""))
    if named and all(compiled(_HARMLESS).fullmatch(rule) for rule in named):
        return True
    if named and set(named) <= {"F401", "F403"} and side.file.path.endswith(("__init__.py", "conftest.py")):
        return True
    if side.file.role == "test" and name in ("@ts-expect-error", "type: ignore") and named:
        return True  # Passing the wrong type is how a test provokes an error.
    if side.file.role == "test" and named and set(named) <= {"typescript-eslint", "no-explicit-any"}:
        return True  # It goes with a cast, which is fair in a test.
    above = side.lines[index - 1] if index else line
    reason = f"{rest} {above.comment if not above.code and above is not line else ''}"
    explained = gives_reason(reason)
    if name == "pragma: no cover":
        return explained or compiled(_NEVER_RUN).search(line.code) is not None
    return explained and bool(named) and not {"all", "warnings"} & set(named)
