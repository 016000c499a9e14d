"""Reading what a commit message or a branch's name must look like."""

from collections.abc import Iterator

from eidos.core.literals import search
from eidos.core.patterns import compiled
from eidos.evidence.obligations.limits import NEVER
from eidos.evidence.obligations.obligation import Obligation
from eidos.evidence.obligations.sentences import RuleSentence

_NO = rf"\b(?:{NEVER}|no\b|without|omit)"
_AGENT = r"(?:claude|\bai\b|codex|gemini|copilot|anthropic|yourself|agent|assistant|llm)"
_OPTIONAL = (
    r"\b(?:optional|try to|may|can|if|unless|except|ideally|when"
    r"(?! (?:committing|creating|writing|making|you commit))"
    r"|where (?:possible|relevant|applicable|appropriate)|usually|often|mostly|history)\b"
)
# A form, and how a sentence about commit messages asks for it.
_MESSAGE_FORMS = {
    "conventional": (
        r"conventional[ -]commit|semantic commit|commitlint|<?type>? ?\(<?scope>?\)\]?!?: |<type>(?:\[.*\])?: "
        r"|\b(?:format|form|pattern):? type: |\bfeat(?:\(\w+\))?:.{0,60}\bfix(?:\(\w+\))?:"
        r"|\bfeat\b.{0,6}\bfix\b|conventional (?:format|style|prefix)"
    ),
    "imperative": r"\bimperative\b|\bpresent tense\b",
    "no attribution": (
        rf"{_NO}[^;]{{0,70}}(?:co-?authored|co-?author|generated (?:with|by)|{_AGENT}[^;]{{0,20}}"
        rf"(?:attribution|signature|footer|credit))|{_NO} (?:mention|reference|credit|include"
        rf"|add)\w* [^;]{{0,20}}{_AGENT}"
    ),
    "labelled": (
        r"(?:format|subjects?|messages?|style):? <?(?:area|component|scope|module|package|subsystem|crate)>?: "
        r"|(?:format|looks? like):? (?!<?type)(?:<[\w -]+>|\w+/\w+): "
    ),
    "bracketed": r"(?:format|looks? like):? \[<?(?:area|component|scope|module|package|subsystem|crate)>?\] ",
    "capital": r"(?:start|begin)s? with an? (?:capital|uppercase)|\bcapitali[sz]e(?:d| (?:the )?(?:first|subject))",
    "lower case": (
        r"(?:start|begin)s? with a lower-?case|(?:^|[,:] |\(|be |use )lower-?case"
        r"(?:$|,| (?:subject|desc|commit|first))"
    ),
    "ticket": r"\b(?:start|begin|prefix|include|reference)\w*\b.{0,50}\b(?:ticket|jira|issue (?:number|id|key))\b"
    r"|format:? \[?(?:[a-z]+-(?:\d+|x+)|<?ticket)",
    "no emoji": rf"{_NO}(?: \w+){{0,2}} emojis?",
    "no period": rf"{_NO}(?: \w+){{0,6}} (?:period|full stop)",
    "signed off": r"signed-off-by|\bsign(?:ed)?[ -]off\b|\bdco\b",
    "one line": r"\b(?:single|one)[ -]line(?:r| commit| message| only|$)|(?:be|to) (?:a )?(?:single|one) line",
}
_LENGTH = (
    r"(?:under|below|within|less than|fewer than|at most|max(?:imum)?(?: of| length)?:?|no (?:more|longer) than"
    r"|not exceed|limit\w* [\w ]{0,20}to|up to|<=?|≤) ?(\d\d\d?)[ -]?char|(\d\d\d?)[ -]char\w* "
    r"(?:or (?:less|fewer)|max|(?:\w+ ){0,2}limit|subject|summary)"
)
_NAMING = (
    r"(?:git )?branch(?:es)? (?:nam(?:es?|ing)|prefix\w*|format|pattern|conventions?)\b|^(?:\w+ )?branch(?:es)?:"
    r"|\b(?:name|prefix) (?:\w+ ){0,2}branch|\bbranch(?:es)? (?:\w+ ){0,2}(?:named|prefixed|start with|follow)"
    r"|^branch (?:from|off) \w+ (?:using|with|as)\b"
    r"|\bprefix(?:es)? for branch|\b(?:create|use|work on) (?:an? )?(?:\w+ ){0,2}branch(?:es)?"
    r"(?: (?:from|off) \w+)?(?::| like| with| using| as\b| \((?=PATH))"
)


def forms_in(sentence: RuleSentence, topic: str) -> Iterator[Obligation]:
    """The forms that a sentence asks for. `topic` is the heading or line that led to it, in lower case."""
    words = compiled(r"(?:CMD|PATH|FLAG|CODE)(\d+)").sub(lambda at: sentence.spans[int(at[1])].lower(), sentence.text)
    topic = compiled(r"pre-?commit|before (?:\w+ )?commit").sub("", topic)  # That leads to checks, not to a message.
    if not any(cue in words or cue in topic for cue in ("commit", "co-author", "branch")):
        return
    if sentence.find(_OPTIONAL) or sentence.find(
        r"^(?:the|this|it) (?!subject|first|commit|summary|header|title|branch|description|message|project|repo)"
    ):
        return
    other = compiled(r"\b(?:prs?|pull requests?|changelog|changesets?|docstrings?|comments?|issues?)\b")
    own = compiled(r"\bcommit|co-author").search(
        compiled(r"conventional[ -]commits?(?=.*titles?)|(?<=title).*").sub("", words)
    )
    if own or (compiled(r"\bcommit").search(topic) and not other.search(words)):
        yield from _message_forms(
            f"never {words}" if compiled(rf"{NEVER} (?:include|add|use):").match(topic) else words
        )
        start = sentence.find(
            r"^(?:always )?(?:prefix|start|begin) (?:all |every |each )?commit(?: message| subject)?s? with (CODE\d+)$"
        )
        for tag in sentence.spans_in(start[1], "CODE") if start else ():
            yield from [Obligation("form", "commit", ("starts", tag))] * bool(
                compiled(r"\[[A-Za-z ]+\]").fullmatch(tag)
            )
    if compiled(r"\bbranch").search(words) or compiled(_NAMING).match(topic):
        yield from _branch_forms(sentence, topic)


def _message_forms(words: str) -> Iterator[Obligation]:
    for form, pattern in _MESSAGE_FORMS.items():
        found = search(pattern, words)
        if found and (
            form.startswith("no ") or not compiled(rf"(?:{_NO}|\bnot)\b[^,;]{{0,25}}$").search(words[: found.start()])
        ):
            yield Obligation("form", "commit", (form,))
    if search(rf"{NEVER} use conventional[ -]commit", words):
        yield Obligation("form", "commit", ("not conventional",))
    length = search(_LENGTH, words)
    if length and not compiled(r"\b(?:body|wrap)").search(words[: length.end()].rpartition(",")[2]):
        yield Obligation("form", "commit", ("length", length[1] or length[2]))
    trailer = compiled(r"\b(?:include|add|end|append|must have)\b.{0,50}?\b([a-z]+(?:-[a-z]+)*-by)\b").search(words)
    if trailer and trailer[1] != "signed-off-by" and not compiled(_NO).search(words):
        yield Obligation("form", "commit", ("trailer", trailer[1]))


def _branch_forms(sentence: RuleSentence, topic: str) -> Iterator[Obligation]:
    banned = sentence.find(rf"{NEVER} [\w ]{{0,30}}branch[\w ]{{0,25}} (?:with|prefixed) PATH\d+$")
    if banned := banned or sentence.find(rf"{_NO}(?: use| add)?(?: an?| the)? PATH\d+ (?:branch )?prefix"):
        yield Obligation("form", "branch", ("not prefix", *sentence.spans_in(banned[0], "PATH")))
    if sentence.find(_NO) or not (sentence.find(_NAMING) or compiled(_NAMING).match(topic)):
        return
    listed = compiled(r"e\.g|for example").split(sentence.text)[0]
    listed = listed if sentence.spans_in(listed, "PATH") else sentence.text
    templates = sentence.spans_in(listed, "PATH|CODE|CMD")
    templates = tuple(one.removeprefix("git checkout -b ") for one in templates if not one.startswith("origin/"))
    prefixes = [
        prefix for one in templates if compiled(r"[^ .]+/(?:[^ .]*|\.\.\.)").fullmatch(one) for prefix in _prefixes(one)
    ]
    if prefixes:
        open_ended = "*/" in prefixes or compiled(r"e\.g|etc|such as|like|example").search(listed)
        yield Obligation("form", "branch", ("prefix", *(["*/"] if open_ended else dict.fromkeys(prefixes))))
    elif sentence.find(r"kebab[ -]case|lower-?case,? (?:with|and) (?:hyphens|dashes)"):
        yield Obligation("form", "branch", ("kebab-case",))


def _prefixes(template: str) -> list[str]:
    """What a name like the template starts with. "*/" stands for any first part."""
    first = template.partition("/")[0]
    if "|" in first:
        return [f"{one}/" for one in compiled(r"[\w-]+").findall(first)]
    is_literal = compiled(r"[a-z][\w-]*").fullmatch(first) and not compiled(r"type|user|name|initials|author").search(
        first
    )
    return [f"{first}/" if is_literal else "*/"]
