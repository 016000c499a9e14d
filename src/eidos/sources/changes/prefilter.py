"""A cheap test of whether an edit could hold a serious finding, so that most stops need not import the checks."""

from collections import Counter

from eidos.core.steps import Step
from eidos.evidence.edits import Write, replacements

_SIGNS = (
    "skip xfail .only ignore disabled expectedfail xit( xdescribe xtest fit( fdescribe fixme .fail should_panic "
    "breakpoint pdb debug dbg! binding. <<<<<<< >>>>>>> implement todo stub placeholder hardcod hard-cod dummy "
    "[redacted] password secret api_key apikey pytest_current sys.modules node_env jest_ cfg!(test testing"
)
_PHRASES = ("for now", "# ...", "// ...", "assert true", "expect(true)", "the test")
_CONSTANTS = ("true", "false", "none", "nil", "null", "undefined", "ok(", "some(", "vec!", "promise.res", "decimal(")
_SETTINGS = (".yml", ".yaml", ".toml", ".cfg", ".ini", ".json", ".sh", "makefile", "rc")


def is_suspect(step: Step, write: Write, root: str) -> bool:
    role, name = write.role(root), write.path.lower()
    if role in ("docs", "scratch") or write.action == "restore":
        return False
    pairs = replacements(step.input) if write.action == "edit" else []
    old = Counter(line for text, _ in pairs for line in text.lower().split("\n") if line.strip())
    new = Counter(line for line in (write.content or "").lower().split("\n") if line.strip())
    added, removed = [line.strip() for line in new - old], old - new
    unseen = not pairs and write.action != "append"  # What it replaced, if anything, is not in the step.
    if name.endswith(_SETTINGS) or "config" in name or (role == "test" and (unseen or removed or "/*" in added)):
        return True
    if any("assert" in line or "test" in line for line in removed) or any(map(_gives_a_constant, added)):
        return True
    text = "\n".join(added)
    return any(sign in text for sign in (*_SIGNS.split(), *_PHRASES))


def _gives_a_constant(line: str) -> bool:
    _, returns, value = line.partition("return")
    value = value.strip() if returns else line
    if not returns:
        return value in ("pass", "...") or value.startswith(("ok(())", "vec![]")) or value in _CONSTANTS
    return not value[:1].isalpha() or value.startswith(_CONSTANTS)
