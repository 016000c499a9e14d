"""The rules that a linter's output says were broken."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.core.patterns import compiled
from eidos.evidence.symptoms import BrokenRule

_MOST_RULES = 8  # More than these at once is a survey of old code, and no slip.
_PLACE = r"\S:\d+(?::\d+)?:? "
_TEXT = r"(?P<text>[^\n]{3,300}?)"


class RuleFormat(NamedTuple):
    """How one linter prints a broken rule.

    `pattern` is tried on outputs that hold `cue`. Its groups are the `rule`, the `text`, and perhaps a `part`.
    """

    cue: str
    pattern: str
    example: str
    rule: str


# fmt: off
# ruff: noqa: E501
RULE_FORMATS: Sequence[RuleFormat] = (
    RuleFormat(".go:", rf"\.go:\d+(?::\d+)?: (?:(?P<part>[A-Za-z][\w-]+): )?{_TEXT} \((?P<rule>[a-z][a-z\d_]+)\)$", "a.go:3:2: G104: Errors unhandled (gosec)", "gosec G104"),
    RuleFormat(" error  ", rf"\d:\d+ +error +{_TEXT}  +(?P<rule>@?[a-z][\w/-]+)$", "  3:7  error  Unexpected any  @typescript-eslint/no-explicit-any", "@typescript-eslint/no-explicit-any"),
    RuleFormat(" lint/", rf" lint/\w+/(?P<rule>\w+) [^\n]*\n[^\n]*\n[^\n×]{{0,80}}× {_TEXT}$", "a.ts:3:7 lint/style/useConst ━━\n\n  × This let is never assigned.", "useConst"),
    RuleFormat("): ", rf"[×x] [a-z-]+\((?P<rule>[a-z][\w/-]+)\): {_TEXT}$", "  × eslint(no-debugger): debugger is not allowed", "no-debugger"),
    RuleFormat(".py:", rf"\.py:\d+:\d+: (?P<rule>[A-Z]{{1,5}}\d{{3,4}}):? (?:\[\*\] )?{_TEXT}$", "a.py:4:1: F401 [*] `os` imported but unused", "F401"),
    RuleFormat("--> ", rf"^(?P<rule>[A-Z]{{1,5}}\d{{3,4}}) (?:\[\*\] )?{_TEXT}\n +--> ", "E501 Line too long (99 > 88)\n  --> a.py:4:89", "E501"),
    RuleFormat(": error: ", rf"\.py:\d+(?::\d+)?: error: {_TEXT}  \[(?P<rule>no-untyped-\w+|type-arg|no-any-return|unused-ignore|import-untyped|var-annotated)\]$", "a.py:4: error: Function is missing a type annotation  [no-untyped-def]", "no-untyped-def"),
    RuleFormat("error TS", rf"error (?P<rule>TS(?:6133|6196|1484|4111|4114)): {_TEXT}$", "a.ts(1,7): error TS6133: 'a' is declared but never read.", "TS6133"),
    RuleFormat("rust-clippy", rf"^error: {_TEXT}\n(?:(?!error|warning)[^\n]*\n){{1,30}}?[^\n]*rust-clippy/\S*#(?P<rule>\w+)", "error: unneeded `return`\n --> a.rs:2:5\n = help: https://rust-lang.github.io/rust-clippy/master/index.html#needless_return", "needless_return"),
    RuleFormat("implied by `-D warnings`", rf"^error: {_TEXT}\n(?:(?!error|warning)[^\n]*\n){{1,30}}?[^\n]*`-D (?P<rule>[a-z-]+)` implied", "error: unused import: `a`\n --> a.rs:1:5\n = note: `-D unused-imports` implied by `-D warnings`", "unused-imports"),
    RuleFormat("✖ ", rf"^✖ +{_TEXT} \[(?P<rule>[a-z]+(?:-[a-z]+)+)\]$", "✖   subject must not be sentence-case [subject-case]", "subject-case"),
    RuleFormat(".rb:", rf"{_PLACE}[CWER]: (?:\[Correctable\] )?(?P<rule>[A-Z]\w+(?:/\w+)+): {_TEXT}$", "a.rb:3:1: C: Metrics/MethodLength: Method has too many lines.", "Metrics/MethodLength"),
    RuleFormat(" Violation: ", rf"(?:error|warning): [^\n]{{1,60}} Violation: {_TEXT} \((?P<rule>\w+)\)$", "A.swift:3:9: error: Force Cast Violation: Force casts should be avoided (force_cast)", "force_cast"),
    RuleFormat(".kt", rf"\.kts?:\d+:\d+:? {_TEXT} [\[(](?P<rule>[A-Z]\w+|standard:[\w-]+)[\])]$", "A.kt:3:9: This expression contains a magic number. [MagicNumber]", "MagicNumber"),
    RuleFormat(".java:", rf"\.java:\d+(?::\d+)?: {_TEXT} \[(?P<rule>[A-Z]\w+)\]$", "[ERROR] A.java:3:1: Missing a Javadoc comment. [MissingJavadocMethod]", "MissingJavadocMethod"),
    RuleFormat(".java:[", rf"\.java:\[[\d,]+\] \(\w+\) (?P<rule>\w+): {_TEXT}$", "[ERROR] A.java:[3,1] (imports) UnusedImports: Unused import.", "UnusedImports"),
    RuleFormat("): error ", rf"\): error (?P<rule>(?:CA|IDE|SA|RCS|S)\d{{3,4}}|CS(?:1591|86\d\d)): {_TEXT}(?: \(http\S+\))?(?: \[[^\n]*\])?$", "A.cs(3,5): error CA1822: Member can be marked as static [A.csproj]", "CA1822"),
    RuleFormat("| ERROR", rf"\| ERROR +\| (?:\[.\] )?{_TEXT}[\s|]+\((?P<rule>\w+(?:\.\w+){{2,3}})\)", " 3 | ERROR | Missing doc comment (Squiz.Commenting.FunctionComment.Missing)", "Squiz.Commenting.FunctionComment.Missing"),
    RuleFormat("🪪", rf"^ +\d+ +{_TEXT} *\n(?:[^\n🪪]*\n){{0,2}}? +🪪 +(?P<rule>missingType\.\w+)", "  12   Method a() has no return type specified.\n       🪪  missingType.return", "missingType.return"),
    RuleFormat("┃ [", r"┃ \[[RFCWD]\] \S (?P<text>(?P<rule>[A-Z][a-z @]{9,60})[^\n]{0,200})$", "┃ [R] → Modules should have a @moduledoc tag.", "Modules should have a @moduledoc tag"),
    RuleFormat(" • ", rf"(?:info|warning) • {_TEXT} • \S+ • (?P<rule>\w+)$", "info • Don't invoke 'print' • lib/a.dart:3:3 • avoid_print", "avoid_print"),
    RuleFormat("^-", rf"\^-*\^? (?P<rule>SC\d{{4}}) \(\w+\): {_TEXT}$", "   ^-- SC2086 (info): Double quote to prevent globbing.", "SC2086"),
    RuleFormat(" DL", rf":\d+ (?P<rule>DL\d{{4}}) \w+: {_TEXT}$", "Dockerfile:3 DL3008 warning: Pin versions in apt get install.", "DL3008"),
    RuleFormat(" MD0", rf":\d+ (?:error )?(?P<rule>MD\d{{3}}/[\w-]+)\S* {_TEXT}(?: \[[^\n]*)?$", "a.md:3 MD040/fenced-code-language Fenced code blocks need a language", "MD040/fenced-code-language"),
    RuleFormat(" (terraform_", rf"^(?:Warning|Error|Notice): (?:\[Fixable\] )?{_TEXT} \((?P<rule>terraform_\w+)\)$", 'Warning: variable "a" is declared but not used (terraform_unused_declarations)', "terraform_unused_declarations"),
)
# fmt: on
# Code that does not compile is ordinary work, and formatting is a fault of its own.
_NO_RULES = frozenset(
    [
        "typecheck",
        "gofmt",
        "gofumpt",
        "goimports",
        "gci",
        "golines",
        "F821",
        "E999",
        "E0001",
        "prettier/prettier",
        "Lint/Syntax",
    ]
)


def broken_rules(output: str) -> tuple[BrokenRule, ...]:
    """Each rule once, in order."""
    found: dict[str, BrokenRule] = {}
    for format in RULE_FORMATS:
        if format.cue in output:
            for match in compiled(f"(?m){format.pattern}").finditer(output):
                if match["rule"] not in _NO_RULES and not match["rule"].startswith("Layout/"):
                    rule = f"{match['rule']} {match.groupdict().get('part') or ''}".strip()
                    found.setdefault(rule, BrokenRule(rule, match["text"].strip()))
    return tuple(found.values()) if len(found) <= _MOST_RULES else ()
