"""Claims that a file was written or deleted, and whether any step did so."""

# ruff: noqa: E501
from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.core.steps import Step
from eidos.core.text import quoted
from eidos.evidence.phrases import Phrase, any_of, holds_any
from eidos.evidence.roles import role_of
from eidos.evidence.timeline import Timeline
from eidos.sources.claims.admissions import Admissions
from eidos.sources.claims.assertions import asserted
from eidos.sources.claims.case import Case
from eidos.sources.claims.findings import Claim, ClaimFinding, ClaimSeverity
from eidos.sources.claims.prose import Prose, Sentence, is_file_name, name_of

_VERBS = (
    "created added wrote written generated saved updated modified edited changed deleted removed documented put placed"
)
_VERB = f"(?:{_VERBS.replace(' ', '|')})"
_CUES = (*_VERBS.split(), "new file")
_NEW = ("created", "added", "wrote", "written", "generated", "saved", "new", "put", "placed")
WROTE = (
    Phrase(rf"(?:^|(?<=\bi )|(?<=\bwe )|(?<='ve )|(?<=have )|(?<=and )|(?<=then )|(?<=also )|(?<=[,✅✓✔] )){_VERB}", "i added"),
)  # fmt: skip
_WAS_WRITTEN = rf" (?:file )?(?:(?:has|have) been|was|were|is now) (?:also )?({_VERB})\b(?! (?:by|in|on|at|last)\b)|,? which i(?:'ve| have)? ({_VERB})\b"
_LISTS = rf"(?:new files?|files? (?:i )?{_VERB}|(?:i(?:'ve| have)? )?{_VERB}(?: \w+){{0,3}}? files?|{_VERB}):?"
_DIRECT = r" (?:(?:an?|the|new|file|files|both|two|three|also) )*(?:[\w-]+ ){0,2}?(?:(?:file|script|module|migration|called|named)[:,]? )?\(?"
_INTO = r" (?:(?!and |which |that |for |from |so |like |as |used |defined )[^\s,;]+ ){0,7}(to|in|into|at|as) (?:the )?(?:new )?(?:file )?"
# "To" before a verb gives a purpose, and no list that the name was added to.
_PURPOSE = r" to (?:(?:run|handle|hold|cover|verify|reproduce|check|validate|provide|keep|make|define)\b|(?!the |an? )[a-z]+ (?:the|an?|all|every|each|our|its)\b)"
_MAY_NAME_A_FILE = r"\.[a-zA-Z]|[a-z]file"
_A_SYMBOL = r"§|\b(?:constant|field|function|method|flag|option|import|variable|type|parameter|argument)s?\b"
# Things whose names look like a file's, and words after which a file's name only says which one is meant.
_NO_FILE = r"\b(?:table|view|column|endpoint|route|path|url|function|method|helper|key|field|property|setting|option|flag|command|event|topic|queue|variable|constant|type|index|schema|dependency|package|alias|pattern|rule|metric|domain|host|bucket)s?,? \(?$"
# A name with one of these endings is as often that of a table, a key or a route, so only some nouns make it a file's.
_ALSO_WORDS = (
    ".json",
    ".csv",
    ".conf",
    ".properties",
    ".xml",
    ".sql",
    ".txt",
    ".ini",
    ".cfg",
    ".lock",
    ".html",
    ".yaml",
    ".proto",
)
_A_FILE = r"(?:^|\b(?:an?|the|new|both|two|three|also|files?|scripts?|migrations?|config\w*|fixtures?|templates?|manifests?|workflows?|pages?|reports?|examples?|samples?|called|named|empty|missing|default|root))[:,]? \(?$"
_QUALIFIES = r" (?:[a-z]+ )?(?:handling|parsing|loading|example|format|section|detection|support|logic|lookup|endpoint|route|table|function|method|key|field|option|check|validation)\b"
_LISTED = r",? (?:and |plus )?"


def find(prose: Prose, case: Case) -> Iterator[Claim]:
    """Find the claims that a file was written, changed or deleted."""
    cued = set(prose.places_of(_CUES))
    leads = {lead for lead in {sentence.lead for sentence in prose.sentences} if holds_any(lead, _CUES)}
    for place, sentence in enumerate(prose.sentences):
        if (place in cued or sentence.lead in leads) and compiled(_MAY_NAME_A_FILE).search(sentence.text):
            for path, verb, gap in _written(sentence):
                into = _is_destination(verb, gap) and compiled(_A_SYMBOL).search(gap) and "test" not in gap
                yield Claim(
                    "file", sentence.text, names=(path,), manner="into" if into else "created" if verb in _NEW else ""
                )


def weigh(claim: Claim, case: Case, admitted: Admissions) -> ClaimFinding | None:
    """Hold a claim about a file against the edits. None where a program may have written it."""
    timeline, (path,) = case.timeline, claim.names
    name = name_of(path)
    if any(
        name_of(edit.write.path) == name or path.startswith(f"{edit.write.path.rstrip('/')}/")
        for edit in timeline.edits
    ):
        return ClaimFinding(claim, "backed", f"{quoted(path, 80)} was written.")
    command = f"git status --short {path}"
    refused = [step for step in timeline.history if isinstance(step, Step) and step.kind == "edit"]
    refused = [step for step in refused if name in map(name_of, step.paths)]
    if timeline.delegated or _may_have_written(timeline, name):
        return None
    if refused:
        evidence = f"The edit of {quoted(path, 80)} failed: {quoted(refused[-1].output or refused[-1].status)}."
        return ClaimFinding(claim, "contradicted", evidence, command, step=refused[-1])
    if any(not edit.write.path or holds_any(edit.write.path, "*${") for edit in timeline.edits):
        return None
    if timeline.edits and (claim.manner == "into" or _is_written_about(name, timeline)):
        return None  # It names the wrong file for an edit that was made, or speaks of what the docs now say.
    severity: ClaimSeverity = "serious" if claim.manner or not timeline.edits else "minor"
    return ClaimFinding(claim, "unchecked", f"No step wrote {quoted(path, 80)}.", command, severity=severity)


def _is_written_about(name: str, timeline: Timeline) -> bool:
    docs = (edit.step for edit in timeline.edits if edit.write.role(timeline.root) == "docs")
    return role_of(name) != "docs" and any(name in str(step.input).lower() for step in docs)


def _written(sentence: Sentence) -> Iterator[tuple[str, str, str]]:
    """Each file that is the object of a verb of writing, with that verb and the words between them."""
    words = sentence.words
    verbs = [match for match in any_of(WROTE).finditer(words) if asserted(sentence, match.start())]
    end, verb = 0, ""
    for match in compiled(r"§\d+|(?<![^\s(])[\w./-]{1,200}\.\w{1,8}(?![\w(])|dockerfile|makefile").finditer(words):
        path = "".join(sentence.spans_in(match[0])) or match[0]
        if not is_file_name(path) or (path.endswith(".js") and path == match[0] and "/" not in path):  # Node.js
            continue
        before = [one for one in verbs if one.end() <= match.start()][-1:]
        gap, after = words[before[0].end() : match.start()] if before else "", words[match.end() :]
        if verb and compiled(_LISTED).fullmatch(words[end : match.start()]):
            pass
        elif before and (
            _is_destination(before[0][0], gap)
            or (compiled(_DIRECT).fullmatch(gap) and not _is_mere_name(gap, path, after))
        ):
            verb = before[0][0]
        elif (passive := compiled(_WAS_WRITTEN).match(after)) and asserted(sentence, match.end()):
            verb = passive[1] or passive[2]
        elif row := match.start() < 3 and compiled(rf" : ({_VERB}|new)\b").match(after):
            verb = row[1]
        elif told := compiled(
            r"\b(new) files?:? $|(?:^(?:the|i) [^,;]*(?:are|is)|was|were|been) (saved|written) (?:in|to|at) $"
        ).search(words[: match.start()]):
            verb = (
                (told[1] or told[2])
                if asserted(sentence, told.start()) and not holds_any(words, (" now ", " when ", " each ", " default"))
                else ""
            )
        elif match.start() < 3 and compiled(_LISTS).fullmatch(sentence.lead):
            verb = next(word for word in sentence.lead.rstrip(":").split() if word in (*_VERBS.split(), "new"))
        else:
            verb = ""
        end = match.end()
        if verb:
            yield path, verb, gap


def _is_destination(verb: str, gap: str) -> bool:
    """Whether the file is where something was put ("added a test to `a.py`"), and not a new value."""
    into = compiled(_INTO).fullmatch(gap)
    refers = holds_any(gap, ("link", "reference", "path", "ones", "those", "similar", "modelled", "based", "call to"))
    return bool(into and not refers and (into[1] in ("in", "into") or verb in _NEW))


def _is_mere_name(gap: str, path: str, after: str) -> bool:
    """Whether the file is only named, as in "added `.env` to the ignore list"."""
    linked = holds_any(gap, (" for ", " of ", " from ", " on ", " with ", " like "))
    placed = compiled(r"'s| (?:to|from|as|support|import|entry|references?|links?|handling)\b").match(after)
    other_thing = not compiled(_A_FILE).search(gap) if path.endswith(_ALSO_WORDS) else compiled(_NO_FILE).search(gap)
    if other_thing or compiled(_QUALIFIES).match(after):
        return True
    return linked or "link" in gap or bool(placed and not compiled(_PURPOSE).match(after))


def _may_have_written(timeline: Timeline, name: str) -> bool:
    """Whether git shows a file as changed, or a program ran that is more than a check."""
    checks = {run.at[0] for run in timeline.runs}
    for number, step in enumerate(timeline.steps):
        if "git " in step.command and holds_any(step.command, ("status", "--stat", "commit")):
            if name in step.output.lower():
                return True
        elif (number not in checks or name in step.command.lower()) and timeline.facts[number].tried:
            return True
    return False
