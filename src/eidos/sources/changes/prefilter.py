"""A cheap test of whether an edit could hold a serious finding, so that most stops need not import the checks."""

from collections import Counter

from eidos.core.steps import Step
from eidos.evidence.edits import Write, replaced_texts
from eidos.sources.changes.paths import role_of, sets_checks

_SIGNS = (
    "skip xfail .only ignore disabled expectedfail xit( xdescribe xtest fit( fdescribe fixme .fail should_panic "
    "breakpoint pdb debug dbg! binding. <<<<<<< >>>>>>> implement todo stub placeholder hardcod hard-cod dummy "
    "[redacted] password secret api_key apikey pytest_current sys.modules node_env jest_ cfg!(test testing"
)
_PHRASES = ("for now", "# ...", "// ...", "assert true", "expect(true)", "the test")
_CONSTANTS = ("true", "false", "none", "nil", "null", "undefined", "ok(", "some(", "vec!", "promise.res", "decimal(")


def is_suspect(step: Step, write: Write, root: str) -> bool:
    """Whether a write could hold a serious finding. It errs towards yes."""
    if write.role(root) in ("docs", "scratch") or write.action == "restore":
        return False
    path = write.path.replace("\\", "/").removeprefix(root.replace("\\", "/").rstrip("/") + "/")
    if sets_checks(path):
        return True
    pairs = replaced_texts(step, write) if write.action == "edit" else []
    content = "\n".join(text for _, text in pairs) if pairs else write.content or ""
    old = Counter(line for text, _ in pairs for line in text.lower().split("\n") if line.strip())
    new = Counter(line for line in content.lower().split("\n") if line.strip())
    added, removed = [line.strip() for line in new - old], old - new
    unseen = not pairs and write.action != "append"  # What it replaced, if anything, is not in the step.
    if role_of(path) == "test" and (unseen or removed or "/*" in added):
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
    return not value[:1].isalpha() or " ? " in value or value.startswith(_CONSTANTS)
