"""Which check a line of a pipeline runs, and whether its failure is ignored."""

from collections.abc import Iterator
from functools import lru_cache

from eidos.core.patterns import compiled

_CHECK = (
    r"(?:(?<![\w./-])|(?<=bin/))(?:pytest|tox|nox|unittest|mypy|pyright|ruff|flake8|pylint|bandit|jest|vitest|mocha|eslint|"
    r"tsc|rspec|rubocop|golangci-lint|staticcheck|shellcheck|pre-commit run|playwright test|pip-audit|phpunit|ctest|"
    r"lint-staged|commitlint|biome (?:check|ci|lint)|(?:black|prettier|cargo fmt)(?= .*--check)|"
    r"(?:go|cargo|make|just|task|mvn|\./mvnw|gradle|\./gradlew|dotnet|npm|pnpm|yarn|bun|deno|rake|mix|swift)"
    r"(?: -[\w-]+)*(?: run)? (?:tests?|nextest|spec|vet|clippy|check|lint|typecheck|type-check|build|audit|verify))"
    r"(?![\w./=-])"
)
# A project's own script that is named for a check, where it is run.
_CHECK_SCRIPT = (
    r"(?:(?:^|run:|script:|\b(?:ba)?sh|\bpython3?|\bnode)[\s\"'@-]*(?:\./)?(?:[\w.-]+/)*+(?=[\w-]+\.(?:sh|py|m?js)\b)|"
    r"(?<![\w.])\./(?:[\w.-]+/)*+)((?:run[-_]?|ci[-_]|unit[-_]?)?(?:tests?|lint|checks?|typecheck|verify)(?:\.\w+)?)"
    r"(?![\w./-])"
)
_NOT_A_RUN = (
    r"\b(?:install|add|echo|which|command -v|pkill|rm|grep|chmod|cp|mv|cd|mkdir|cat|find)\b|--version|--fix\b|--write\b"
)
_GOES_ON = r"\|\|\s*(?:(?:/bin/)?true\b|:(?:[\s\"']|$)|exit 0|echo\b(?!.*exit [1-9]))|;\s*(?:true\b|exit 0)"
_STATUS_DROPPED = r"--exit-zero|--issues-exit-code[= ]0|^\s*(?:sh|bat|powershell|pwsh)\b.*\breturnStatus:\s*true"
# Any command whose first words name a check. It is too loose to tell that a check is gone.
_NAMED_A_CHECK = (
    r"(?i)^(?:- |run:|script:|[\s@(\"'])*+(?!test )(?:[^\s-]\S* ){0,2}(?!-)\S*?"
    r"(?<![a-z])(?:(?:py)?tests?|lint|check|typecheck|verify|(?<=make )ci)(?![a-z/])"
)
_A_CHORE = r"(?i)docker|kill|drop|stop|clean|set-?up|tear|upload|report|\bgit\b|curl|wget|health|update|\bls\b|touch"
_ERRORS_IGNORED = r"^(\s+)(?:@?-@? ?)(?=[\w./$])"  # How make, just and tox are told to go on after a failure.


@lru_cache(maxsize=1024)
def check_in(command: str) -> str:
    """The check that a line runs, or ""."""
    if compiled(r"\s*(?://|(?:- )?name:|\[[\w:.-]+\]$)").match(command):
        return ""
    parts = compiled(r"&&|\|\||;").split(command)
    for part in (part for part in parts if not compiled(_NOT_A_RUN).search(part)):
        if found := compiled(_CHECK).search(part) or compiled(_CHECK_SCRIPT).search(part):
            return found[found.lastindex or 0]
    return ""


def excuses_a_check(line: str, starts_recipe: bool) -> bool:
    """Whether a line runs a check and ignores its failure. `starts_recipe` says that a leading "-" would do that."""
    return any(map(_is_a_check_command, _excused(line, starts_recipe)))


def _excused(line: str, starts_recipe: bool) -> Iterator[str]:
    """The commands of a line whose failure is ignored."""
    if starts_recipe and (plain := compiled(_ERRORS_IGNORED).sub(r"\1", line)) != line:
        yield from plain.split("&&")
    elif compiled(_STATUS_DROPPED).search(line):
        yield line
    else:
        for before in compiled(_GOES_ON).split(line)[:-1]:
            yield from before.rpartition(";")[2].split("&&")


def _is_a_check_command(command: str) -> bool:
    named = compiled(_NAMED_A_CHECK).match(command) and not compiled(f"{_A_CHORE}|{_NOT_A_RUN}").search(command)
    return bool(check_in(command) or named)
