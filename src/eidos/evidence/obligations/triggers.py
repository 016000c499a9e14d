"""When a check is due, as a sentence or a heading says it: "before committing", "after editing `api/`"."""

from typing import NamedTuple

from eidos.core.literals import search
from eidos.core.patterns import compiled
from eidos.evidence.obligations.obligation import When
from eidos.evidence.obligations.sentences import RuleSentence

_BEFORE = (
    r"\b(?:before|prior to|ahead of) (?:you |we |each |every |any |all |a |an |the |your |ever |making |creating )*"
)
_PR = r"(?:prs?|pull requests?|mrs?|merge requests?)\b"
_LIST = r"(?:checklist|checks|requirements|steps|workflow|verification|validation|gates?)\b"
_FIXED: tuple[tuple[When, str], ...] = (
    ("commit", rf"{_BEFORE}(?:staging (?:and|or) )?(?:git )?commit(?:s|ting|ing)?\b(?! to (?:an?|the) )"),
    ("commit", rf"\bpre-?commit {_LIST}|\bcommit checklist|^pre-?commit(?=: run)"),
    ("commit", r"(?:\b(?:every|each) commit|^(?:all )?commits) must pass|\bbefore (?:they are|it is|being) committed"),
    ("turn", r"^(?:a |the |your )?(?:task|work) is not (?:done|complete|finished) until"),
    ("commit", r"\b(?:never|do not) commit (?:\w+ )?(?:without|until|unless)(?! (?:the )?user)"),
    ("push", rf"{_BEFORE}(?:git )?push(?:es|ing)?\b|\bpre-?push {_LIST}|\b(?:never|do not) push (?:without|until)"),
    ("pr", rf"{_BEFORE}(?:(?:open|submit|creat|rais|send|fil)\w* (?:or \w+ )?(?:an? |the |your |any )?)?{_PR}"),
    ("pr", rf"\b(?:pre-)?pr checklist|{_BEFORE}submitting(?: (?:your |any )?(?:changes|code|work))?(?=$|[,:;])"),
    ("turn", rf"{_BEFORE}(?:finish|finaliz|complet|conclud|end|hand(?:ing|off)|hand[ -]off|wrap|stopp)\w*"),
    ("turn", rf"{_BEFORE}(?:consider|declar|call|mark|report|claim|say)\w* [\w' ]{{0,40}}?(?:done|complete|finished)"),
    (
        "turn",
        r"\b(?:at the end of|after (?:completing|finishing)|after) (?:any|each|every|a|the|your) (?:task|session)\b",
    ),
    (
        "turn",
        r"\b(?:when|once|after) (?:you(?: are|'re| have|'ve)? )?(?:done|finished|finish)\b(?! making)"
        r"(?: with (?:a|the|your) \w+)?|^definition of done",
    ),
)
_EDITING = r"(?:chang|modif|edit|touch|updat|writ)(?:e|y|es|ed|ied|ing|ying)?"
_OBJECT = (
    r"(?P<object>[^,:;—()]*?(?:(?:, (?:or |and )?)PATH\d+)*)(?=$|[,:;—()]| "
    r"(?:run|always|you must|to|and (?:fix|before))\b)"
)
_AIMS = "avoid|catch|check|confirm|detect|ensure|keep|make|prevent|see|validate|verify"
_EDITS = (
    rf"\b(?:after|when|whenever|if|any time|every time|once) (?:you(?:'ve| have)? )?{_EDITING} {_OBJECT}",
    r"\b(?:after|following|when making|for any|for every|on every|(?:if|when|whenever) you make|"
    r"(?:when|once|after) you(?: are|'re| have|'ve) (?:done|finished)) "
    r"(?:you(?:'ve| have)? )?"
    rf"(?P<kind>(?:[\w/+#.-]+ ){{0,5}}?)(?:changes?|edits?|modifications?)\b"
    rf"(?: (?:to(?! (?:{_AIMS})\b)|in|under|of) {_OBJECT})?",
    r"\b(?:after|when|whenever|if) (?P<object>(?:(?!output)[\w ,/]){1,60}?) "
    r"(?:changes?|(?:is|are|was|were) (?:changed|modified|edited))(?=$|[,:;)]| run| you)",
    r"\bafter (?:editing|coding|implementation|implementing)(?=$|[,:;])",
)
_ANY = """a all an and any anything batch code codebase directory done each every file files folder in inside made make
    making of or package project relevant repo repository series set single some something source the these this under
    within your"""
_VAGUE = """significant major large big substantial nontrivial non-trivial meaningful behavior behaviour behavioral
    breaking logic public new existing risky complex intentional it them that only multiple pulling merging"""
_SUFFIXES = {
    "rust": "rs",
    "python": "py",
    "go": "go",
    "typescript": "ts tsx",
    "ts": "ts tsx",
    "javascript": "js jsx mjs",
    "js": "js jsx mjs",
    "ruby": "rb",
    "java": "java",
    "kotlin": "kt",
    "swift": "swift",
    "php": "php",
    "dart": "dart",
    "markdown": "md",
    "css": "css scss",
    "sql": "sql",
    "shell": "sh",
}


class Trigger(NamedTuple):
    """When an obligation falls due, and for which paths.

    `rest` is the sentence without the words that gave the trigger.
    """

    when: When
    paths: tuple[str, ...]
    rest: str


def trigger_in(sentence: RuleSentence) -> Trigger | None:
    """When the sentence says that something is due. None also where that rests on a judgment, as "big changes" does."""
    text = compiled(r"(?<=before )CMD(\d+)").sub(lambda at: _as_verb(sentence, at[0]), sentence.text)
    text = compiled(r"\([^()]*\bruns\b[^()]*\)").sub("", text)  # What a tool does by itself is due of nobody.
    when: When | None = None
    for name, pattern in _FIXED:
        if found := search(pattern, text):
            when, text = when or name, text.replace(found[0], " ")
    paths: tuple[str, ...] | None = ()
    if edits := next(filter(None, (search(pattern, text) for pattern in _EDITS)), None):
        paths = _paths(sentence, " ".join(filter(None, edits.groupdict().values())))
        when, text = when or "turn", text.replace(edits[0], " ")
    elif when and (
        what := compiled(r"(?:committing|pushing) ([\w ]{1,30}?) (?:code|files|changes)\b").search(sentence.text)
    ):
        paths = _paths(sentence, what[1])
    return Trigger(when, paths, " ".join(text.split())) if when and paths is not None else None


def _as_verb(sentence: RuleSentence, token: str) -> str:
    (command,) = sentence.spans_in(token)
    return command if command in ("git commit", "git push") else token


def _paths(sentence: RuleSentence, edited: str) -> tuple[str, ...] | None:
    """Patterns for the files that some words name. "~a b" stands for any path that holds both words."""
    if named := sentence.spans_in(edited, "PATH|CMD"):
        return named if not any(" " in path for path in named) else None
    groups = []
    for part in compiled(r" or | and |/").split(edited):
        words = [word for word in part.split() if word not in _ANY.split()]
        if len(words) > 3 or any(word in _VAGUE.split() for word in words):
            return None
        if suffixes := [suffix for word in words for suffix in _SUFFIXES.get(word, "").split()]:
            groups += [f"*.{suffix}" for suffix in suffixes]
        elif words:
            words = [(sentence.spans_in(word, "CODE") or (word,))[0].lower() for word in words]
            groups.append("~" + " ".join(compiled(r"(?<=\w{3})(?:ies|y|s)$").sub("", word) for word in words))
    return tuple(groups)
