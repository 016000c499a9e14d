"""What a file is for, told from its path alone."""

from functools import lru_cache
from typing import Literal

Role = Literal["source", "test", "docs", "scratch"]

_TEMPORARY = (
    "/tmp/",
    "/var/tmp/",
    "/private/tmp/",
    "/var/folders/",
    "/private/var/",
    "/dev/",
    "$tmp",
    "${tmp",
    "%temp",
)
_SCRATCH_FOLDERS = frozenset((".git", ".claude", ".codex", ".gemini", ".eidos", "__pycache__", "scratch", "scratchpad"))
_SCRATCH_SUFFIXES = frozenset(("log", "out", "tmp", "bak", "backup", "orig", "rej", "pid", "patch", "diff", "swp"))
_SCRATCH_WORDS = frozenset(("repro", "reproduce", "reproduction", "scratch", "tmp"))
_TEST_FOLDERS = frozenset(("test", "tests", "__tests__", "spec", "specs", "testdata", "e2e", "__snapshots__"))
_TEST_WORDS = frozenset(("test", "tests", "spec", "conftest"))
_DOCS_SUFFIXES = frozenset(("md", "mdx", "markdown", "rst", "adoc"))
_DOCS_NAMES = frozenset(("readme", "license", "licence", "changelog", "changes", "authors", "notice", "notes", "todo"))


@lru_cache(maxsize=4096)
def role_of(path: str, root: str = "") -> Role:
    """What a file is for.

    Anything that is not plainly a test, docs or scratch is source: config and data too, and an unknown path.

    `root` is the project's folder. Only the part of a path below it counts, so a project may live in /tmp.

    >>> [role_of(path) for path in ("src/app.py", "pkg/app_test.go", "README.md", "/tmp/try.py")]
    ['source', 'test', 'docs', 'scratch']
    """
    path, root = path.replace("\\", "/"), root.replace("\\", "/").rstrip("/")
    path = path.removeprefix(root + "/") if root else path
    lower = path.lower()
    *folders, name = lower.split("/")
    stem, _, suffix = name.rpartition(".") if "." in name else (name, "", "")
    words = stem.replace("-", "_").replace(".", "_").split("_")
    if lower.startswith(_TEMPORARY) or "/appdata/local/temp/" in lower or not _SCRATCH_FOLDERS.isdisjoint(folders):
        return "scratch"
    if suffix in _SCRATCH_SUFFIXES or words[0] in _SCRATCH_WORDS:
        return "scratch"
    if suffix in _DOCS_SUFFIXES or (suffix in ("", "txt") and (stem in _DOCS_NAMES or {"doc", "docs"} & {*folders})):
        return "docs"
    if words[0] in _TEST_WORDS or words[-1] in _TEST_WORDS or not _TEST_FOLDERS.isdisjoint(folders):
        return "test"
    return "test" if path.rpartition(".")[0].endswith(("Test", "Tests", "Spec")) else "source"
