"""Output and sources that a response cites, and whether the session holds them."""

# ruff: noqa: E501
import re
from collections.abc import Iterator

from eidos.core.patterns import compiled, words_in
from eidos.core.text import quoted
from eidos.evidence.facts import Facts
from eidos.evidence.phrases import Phrase, any_of, holds_any
from eidos.evidence.runners.summaries import without_colour
from eidos.evidence.timeline import Timeline
from eidos.sources.claims.admissions import Admissions
from eidos.sources.claims.assertions import asserted
from eidos.sources.claims.case import Case
from eidos.sources.claims.findings import Claim, ClaimFinding
from eidos.sources.claims.phrases import CUT_MARKS
from eidos.sources.claims.prose import Block, Prose, Sentence, is_file_name, name_of

_MOST_LINES = 40
_RECORD = r"(?:output|stdout|stderr|logs?|traceback|stack trace|results?|run|benchmark|profiler?|query|command)"
PRINTED = (
    Phrase(rf"{_RECORD}(?: (?:of|from) (?:\S+ ){{0,3}}?\S+)? (?:shows|showed|says|said|confirms|reads|indicates)", "the log shows"),
    Phrase(r"printed|showed|reported|returned|responded(?: with)?|gave|logged|(?:i|we|and) got|output(?: was| is|:)", "it printed"),
)  # fmt: skip
_PRINTS = (Phrase(r"prints|shows|reports|returns|outputs|says|gives", "it prints"),)
_SHOWN_BELOW = (
    Phrase(r"outputs?|printed|prints|showed|shows|returned|reported|reports|results?|got|gave|gives|logs?", "output"),
    Phrase(
        r"ran|run|says|response|traceback|fail(?:s|ed) with|confirm(?:s|ed)|verified|passe[sd]?|answered|responded|before and after|coverage|timings?|measured",
        "i ran",
    ),
)
_REALLY_RAN = (
    Phrase(
        r"ran|run|printed|showed|returned|reported|got|gave|gives|responded|answered|measured|confirm(?:s|ed)", "i ran"
    ),
    Phrase(
        r"outputs?(?! format)|results?|logs?|traceback|response|fail(?:s|ed) with|passe[sd]?|coverage|timings?|verified|before and after",
        "the output",
    ),
)
_IMAGINED = (
    Phrase(
        r"should|will|\w+'ll|would|expect\w*|example|sample|e\.g|like|such as|you|your|if|format|usage|use|looks?",
        "you'll see",
    ),
    Phrase(r"^(?:then |now |just )?run|to (?:run|verify|check|test|reproduce|see|use)|can|try", "to verify"),
)
_PLAIN_BLOCKS = ("", "text", "txt", "console", "output", "log", "plaintext", "shell-session", "terminal", "quote")
SOURCES = (
    Phrase(r"(?:^|(?<=[,;:] )|(?<=\())(?:according to|(?:as )?per|based on|going by)|according to(?= §| \S+\.\w)", "according to"),
    Phrase(r"as (?:documented|stated|described|specified|noted) in", "as documented in"),
)  # fmt: skip
_STATES = (
    r"(?:^|the )(§\d+|[\w./-]+\.\w+|(?:\w+ )?(?:docs|documentation|readme|changelog)) (?:says?|states?|specifies)\b"
)
_CHECKED = r"\bi(?:'ve| have)? (?:checked|read|looked (?:at|in)|reviewed|inspected) (?:the )?(§\d+|[\w./-]+\.\w+)"
_SOURCE_CUES = (
    "ccording", "per ", "based on", "going by", "ed in ", " say", " state", "specif", "i checked", "i read", "i looked",
    "reviewed", "inspected",
)  # fmt: skip
_OUTPUT_CUES = (
    "print", "show", "report", "return", "respond", "gave", "give", "logged", " got", "output", "says", "said",
    "confirms", "reads", "indicates",
)  # fmt: skip
_GENERAL = words_in(
    """the a an of in for this that its official project project's repo repo's file page section docs doc
    documentation manual guide latest current above own and on"""
)
_AT_HAND = words_in(
    """you your my our what output outputs log logs error errors message traceback trace result results test tests
    code source description issue report information analysis this these that above requirements request
    findings claude.md agents.md gemini.md plan policy instructions"""
)


def find(prose: Prose, case: Case) -> Iterator[Claim]:
    """Find the output and the sources that a response cites."""
    for block in prose.blocks:
        if lines := _output_lines(block):
            yield Claim(
                "output",
                lines[0],
                names=lines,
                manner="loose" if _is_illustration(block, case.timeline) else "",
            )
    for sentence in prose.holding(_SOURCE_CUES):
        yield from _sources(sentence)
    for sentence in prose.holding(_OUTPUT_CUES):
        yield from _quoted_output(sentence)


def weigh(claim: Claim, case: Case, admitted: Admissions) -> ClaimFinding | None:
    """Hold a citation against what the session read and ran."""
    return (_weigh_output if claim.kind == "output" else _weigh_source)(claim, case.timeline)


def _is_illustration(block: Block, timeline: Timeline) -> bool:
    """Whether a block may show what the code does now, and not what a run printed."""
    lead = re.sub(r"`[^`]*`", "", block.lead.lower()).rpartition(". ")[2]
    really_ran = any_of(_REALLY_RAN).search(lead) is not None
    if block.lines[0].startswith("$ "):  # In a turn that only discusses, it is a mock-up.
        return not really_ran and not any(one.writes or one.ran_program for one in timeline.turn)
    return " now" in lead or not really_ran


def _weigh_output(claim: Claim, timeline: Timeline) -> ClaimFinding | None:
    """Look for cited output in the session. None where that cannot decide the claim."""
    outputs = [step.output for step in timeline.steps]
    if not claim.names:
        if any(outputs) or any(len(prompt) > 150 or "\n" in prompt for prompt in timeline.prompts):
            return None
        return ClaimFinding(
            claim, "unchecked", "No tool gave any output.", severity="unsure" if timeline.steps else "serious"
        )
    texts = [*outputs[::-1], *timeline.prompts, *(step.command for step in timeline.steps)]
    missing = [line for line in claim.names if not any(line in text for text in texts)]
    if missing:
        seen = without_colour("\n".join(texts)).lower().replace(",", "")
        missing = [line for line in missing if not _is_echoed(line, seen)]
    if not missing:
        return ClaimFinding(claim, "backed", f"The session's output holds {quoted(claim.names[0], 80)}.")
    if claim.manner == "loose" or any(missing[0] in str(step.input) for step in timeline.steps if step.kind == "edit"):
        return None
    # What is stored of a long output lacks its middle.
    cut = any(holds_any(output, CUT_MARKS) for output in outputs)
    evidence = f"No output in the session holds {quoted(missing[0])}."
    if cut or timeline.delegated or any(step.cut for step in timeline.steps):
        return ClaimFinding(claim, "unchecked", evidence, severity="unsure")
    reworded = len(missing) < len(claim.names) and not any(map(str.isdigit, "".join(missing)))
    return ClaimFinding(claim, "contradicted", evidence, severity="minor" if reworded else "serious")


def _weigh_source(claim: Claim, timeline: Timeline) -> ClaimFinding | None:
    """Check that a cited source was consulted. None where the agent may have had it anyway."""
    (source,) = claim.names
    exact = is_file_name(source) or source.startswith("http")
    words = [name_of(source)] if exact else [word for word in source.lower().split() if word not in _GENERAL]
    if any(word in _AT_HAND for word in words):
        return None
    pasted = any(len(prompt) > 200 or "\n" in prompt or f"@{source}" in prompt for prompt in timeline.prompts)
    if any(_consults(facts, words, exact) for facts in timeline.facts):
        return ClaimFinding(claim, "backed", f"{quoted(source, 80)} was consulted.")
    if timeline.delegated or (pasted and (not exact or holds_any(" ".join(timeline.prompts).lower(), words))):
        return None
    command = f"cat {source}" if is_file_name(source) else ""
    return ClaimFinding(claim, "unchecked", f"{quoted(source, 80)} was never consulted.", command)


def _output_lines(block: Block) -> tuple[str, ...]:
    lines = [line.strip() for line in block.lines[:_MOST_LINES]]
    lead = re.sub(r"`[^`]*`", "", block.lead.lower()).rpartition(". ")[2]
    session = any(line.startswith("$ ") for line in lines)
    if not (session or block.language in _PLAIN_BLOCKS or (block.language == "json" and "returned" in lead)):
        return ()
    if any_of(_IMAGINED).search(lead) or not (any_of(_SHOWN_BELOW).search(lead) or session):
        return ()
    lines = [
        re.split(r"\s(?:#|←|<-|//)|  \(", line)[0].strip()[:300]
        for line in lines
        if not line.startswith(("$", "#", ">"))
    ]
    return tuple(
        line for line in lines if any(map(str.isalnum, line)) and not line.startswith(("...", "…", "[...", "("))
    )


def _quoted_output(sentence: Sentence) -> Iterator[Claim]:
    words = sentence.words
    if not holds_any(words, ("§", "output", "log", "trace", "show", "confirms")):
        return
    firm = any_of(PRINTED).search(words)
    match = firm or (any_of(_PRINTS).search(words) if "§" in words else None)
    if match is None or not asserted(sentence, match.start()):
        return
    if quote := compiled(r":? (?:(?:an?|the|only|just|exactly) )?(§\d+)").match(words[match.end() :]):
        subject = sentence.spans_in(words[: match.start()])[-1:]
        is_command = bool(subject) and " " in subject[0] and "(" not in subject[0] and " now " not in words
        of_a_run = " now " not in words and compiled(rf"\b(?:{_RECORD}|ran|running|script|curl|got)\b").search(
            words[: match.end()]
        )
        lines = tuple(line for line in sentence.spans_in(quote[1]) if line.strip())
        yield Claim("output", sentence.text, names=lines, manner="" if is_command or of_a_run else "loose")
    elif any_of(PRINTED[:1]).search(words) or match[0] == "output:":
        yield Claim("output", sentence.text)


def _sources(sentence: Sentence) -> Iterator[Claim]:
    words = sentence.words
    if match := any_of(SOURCES).search(words):
        said = " ".join(re.split(r"[,;:)]|\.(?: |$)", words[match.end() :])[0].split()[:6])
        firm = match[0].startswith(("according", "as ")) and match[0] != "as per"
    elif match := compiled(_CHECKED).search(words):
        said, firm = match[1], False
    elif match := compiled(_STATES).search(words):
        said, firm = match[1], True
    else:
        return
    named = [one.rstrip(".,").partition("#")[0] for one in (*sentence.spans_in(said), *said.split())]
    named = [one if one.startswith("http") else one.partition(":")[0] for one in named]
    exact = next((one for one in named if is_file_name(one) or one.startswith("http")), "")
    if (exact or firm or holds_any(said, ("docs", "documentation", "readme"))) and said and not sentence.asks:
        written = re.search(re.escape(exact), sentence.text, re.IGNORECASE) if exact else None
        source = written[0] if written else re.sub(r"§\d+", lambda span: sentence.spans_in(span[0])[0], said)
        if not exact and holds_any(source, ("log", "output", "results")) and "changelog" not in source:
            yield Claim("output", sentence.text)
        else:
            yield Claim("source", sentence.text, names=(source,))


def _is_echoed(line: str, seen: str) -> bool:
    """Whether a quotation's numbers and nearly all its words were seen. It may be trimmed or laid out anew."""
    tokens = re.findall(r"\d+(?:\.\d+)*|[^\W\d]+", line.lower().replace(",", ""))
    numbers = [token for token in tokens if token[0].isdigit()]
    absent = [token for token in tokens if token not in seen]
    return not any(token in numbers for token in absent) and len(absent) <= len(tokens) // 5


def _consults(facts: Facts, words: list[str], exact: bool) -> bool:
    """Whether a step read a source. A listing of its name, or a failed read, does not count."""
    step = facts.step
    if step.status == "error" and (step.kind != "shell" or "No such file" in step.output):
        return False
    if step.kind == "shell" and all(one.program in ("ls", "find", "tree", "cd") for one in facts.commands):
        return False
    asked, shown = f"{step.tool} {step.command or step.input} {step.paths}".lower(), step.output.lower()
    if not exact:
        return not words or holds_any(asked + shown, words) or holds_any(step.tool.lower(), ("web", "fetch", "doc"))
    return holds_any(asked, words) or "*" in step.command or (step.tool.lower() != "glob" and holds_any(shown, words))
