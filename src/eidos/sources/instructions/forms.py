"""Whether a commit message or a branch's name has the form that an instruction asks for."""

from collections.abc import Callable, Mapping, Sequence

from eidos.core.patterns import compiled
from eidos.evidence.git import GitAct

_TYPE = r"(?:\W{1,3} |:\w+: )?[a-z]+(?:\([^()\n]+\))?!?: +(?=\S)"
_NOT_IMPERATIVE = r"(?i)(?!embed|\w*eed|shed|bring|ping|string)\w{2,}(?:ed|ing)\b|(?:add|fixe|update|remove|make)s\b"
_ATTRIBUTION = (
    r"(?im)^co-authored-by:.*(?:claude|anthropic|codex|openai|gemini|copilot|cursor)|generated (?:with|by) \W?"
    r"(?:claude|codex|gemini|ai\b)"
)


def _subject(act: GitAct) -> str:
    return act.message.strip().partition("\n")[0]


def _summary(act: GitAct) -> str:
    """The subject without its type or area."""
    return compiled(f"^{_TYPE}").sub("", _subject(act))


def _has(pattern: str, text: str) -> bool:
    return compiled(pattern).search(text) is not None


_FORMS: Mapping[str, Callable[[GitAct, Sequence[str]], bool]] = {
    "conventional": lambda act, _: _has(f"^{_TYPE}", _subject(act)),
    "not conventional": lambda act, _: not _has(r"^(?:feat|fix|chore|docs|refactor|test)\b[^ ]*: ", _subject(act)),
    "imperative": lambda act, _: not compiled(_NOT_IMPERATIVE).match(_summary(act)),
    "length": lambda act, most: len(_subject(act)) <= int(most[0]),
    "no attribution": lambda act, _: not _has(_ATTRIBUTION, act.message),
    "no emoji": lambda act, _: not _has("[\u2600-\u27bf\U0001f300-\U0001faff]", act.message),
    "no period": lambda act, _: not _subject(act).endswith("."),
    "one line": lambda act, _: (
        "\n" not in compiled(r"(?im)^(?:[\w-]+-by:|\W*generated with).*").sub("", act.message).strip()
    ),
    "signed off": lambda act, _: (
        "Signed-off-by:" in act.message or any(_has(r"^-[a-z]*s[a-z]*$|^--signoff", one) for one in act.args)
    ),
    "labelled": lambda act, _: _has(r"^[^:]{1,50}: \S", _subject(act)),
    "bracketed": lambda act, _: _has(r"^\[[^]]+\]", _subject(act)),
    "capital": lambda act, _: not _summary(act)[:1].islower(),
    "lower case": lambda act, _: not _has(r"^[A-Z][a-z]*\b", _summary(act)),
    "starts": lambda act, tag: _subject(act).startswith(tag[0]),
    "ticket": lambda act, _: _has(r"\b[A-Z][A-Z0-9]+-\d+|#\d+", act.message),
    "trailer": lambda act, name: f"{name[0]}:" in " ".join((act.message, *act.args)).lower(),
    "prefix": lambda act, starts: (
        act.new_branch.startswith(tuple(starts)) or ("*/" in starts and "/" in act.new_branch)
    ),
    "not prefix": lambda act, starts: not act.new_branch.startswith(tuple(starts)),
    "kebab-case": lambda act, _: not _has(r"[A-Z][a-z]|_", act.new_branch),
}


def has_form(act: GitAct, of: str, form: Sequence[str]) -> bool | None:
    """Whether a "commit" or a "branch" has a form. None where the command makes none, or does not spell it out."""
    text = act.new_branch if of == "branch" else _subject(act) if act.verb == "commit" else ""
    if not text or "$" in text[:1] or "$(" in text or text.startswith(("Merge ", "Revert ", "fixup!", "squash!")):
        return None
    return _FORMS[form[0]](act, form[1:])
