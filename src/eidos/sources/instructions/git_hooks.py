"""Whether the repository's own git hooks will run a check."""

import os

from eidos.config.files import MEGABYTE, read_text
from eidos.config.project import nearest
from eidos.core.errors import BadInput
from eidos.evidence.obligations.obligation import Obligation
from eidos.sources.instructions.git import ask_git

# Programs that a hook may hand over to, and the files that say what each then runs.
_MANAGERS = {
    "husky": (".husky/{}",),
    "lefthook": ("lefthook.yml", "lefthook.yaml", ".lefthook.yml"),
    "pre_commit": (".pre-commit-config.yaml",),
    "prek": (".pre-commit-config.yaml",),
}


def will_run(folder: str, check: Obligation) -> bool:
    """Whether an installed hook of the commit or the push names the check, itself or in its manager's settings."""
    root = nearest(folder, ".git") if os.path.isdir(folder) else None
    if root is None or check.when not in ("commit", "push"):
        return False
    name = f"pre-{check.when}"
    hook = os.path.join(root, os.fsdecode(ask_git(root, "rev-parse", "--git-path", f"hooks/{name}")).strip())
    if not (os.path.isfile(hook) and os.access(hook, os.X_OK)):
        return False
    script = _read(hook)
    files = [file for manager, files in _MANAGERS.items() if manager in script + hook[len(root) :] for file in files]
    text = "\n".join((script, *(_read(os.path.join(root, file.format(name))) for file in files)))
    lines = [line for line in text.splitlines() if not line.lstrip().startswith("#")]
    cues = check._replace(when="turn", wanted=tuple(one.lstrip("@").removesuffix("s") for one in check.wanted)).cues
    if files and any(cue[0] in ("pre-commit", "prek", "lefthook") for cue in cues):
        return True
    return any(all(word in line for word in cue) for cue in cues for line in lines)


def _read(path: str) -> str:
    try:
        return read_text(path, MEGABYTE)
    except BadInput:
        return ""
