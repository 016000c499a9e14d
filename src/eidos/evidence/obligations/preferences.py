"""Reading "use this, not that"."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.evidence.obligations.limits import NEVER, OPENING, unlimited
from eidos.evidence.obligations.obligation import Obligation
from eidos.evidence.obligations.programs import rivals_of
from eidos.evidence.obligations.sentences import RuleSentence, joined

_TOOL = r"(?:the )?(?:built-in )?(?:read|grep|glob|edit|write|CMD\d+|CODE\d+) tool"
_ASIDE = r"(?: \([^()]{0,30}\)(?=,? (?:not|never|instead|over|rather|for)))?"
_WRAPPER = r"the (?:\w+ )?wrapper(?: script)? \(?CMD\d+\)?"
_WANTED = "(?P<wanted>" + joined(rf"{_TOOL}|{_WRAPPER}|(?:the )?(?:CMD|CODE)\d+{_ASIDE}") + ")"
_PLAINLY = (
    r"(?:(?:bare|plain|raw|direct|running|using|calling|invoking|system(?:-wide)?|(?:global|local)(?:ly installed)?"
    r"|the|a|not) )*"
)
# In "X instead of Y and Z instead of W", Z starts the next pair.
_UNWANTED = "(?P<unwanted>" + joined(rf"{_PLAINLY}(?:CMD|CODE)\d+\b(?! (?:instead of|rather than|over) )") + ")"
_USE = (
    r"(?:(?:only|always) )?(?:use|uses|using|run|prefer(?: running| using)?|favou?r|stick to|default to|go through|"
    r"[\w ]{1,25} (?:go|(?:must|should) be (?:run|prefixed|managed|installed)) (?:with|via|using|through)"
    r"|(?:the )?package manager(?: is|:)"
    r"|(?:run|install|manage|search|add|build|test|format|lint|execute|invoke)"
    r"(?: [\w ]{1,25})? (?:with|via|using|through))(?: only)?"
)
_PURPOSE = (
    r"(?: (?:exclusively|only|always|everywhere|here|commands?|scripts|recipes|targets|tasks|cli"
    r"|\([^()]{1,60}\)|(?:for|as|to|in this) (?:(?!if |when |unless )[a-z/'-]+,? ){0,10}?[a-z/'-]+)){0,3}"
)
_NOT = rf"(?:instead of|rather than|over|in place of|(?:and |but )?(?:{NEVER}|not)(?: (?:use|run|call))?)"
_PAIRS = (
    rf"{OPENING}(?:{_USE} |(?:[\w ]{{1,25}}(?: is|:) ))?{_WANTED}{_PURPOSE}(?:[,;:]| —)? \(?{_NOT} {_UNWANTED}",
    rf"{OPENING}(?:{NEVER}|instead of)(?: (?:use|run|call|using|running))? {_UNWANTED}(?: directly| here)?"
    rf"(?:[,;:]| —)? \(?(?:instead,? |we )?{_USE} {_WANTED}",
    rf"{OPENING}prefer {_WANTED} to {_UNWANTED}",
)
_EVERY = r"(?:all |every |any )?(?:of )?(?:your )?(?:shell |bash |terminal |cli )?commands?"
_PREFIXES = (
    rf"{OPENING}(?:prefix|prepend|wrap|start) {_EVERY} (?:with|in) (?P<wanted>(?:CMD|CODE)\d+)",
    rf"{OPENING}(?:put|prepend|add) (?P<wanted>(?:CMD|CODE)\d+) (?:before|to|in front of) {_EVERY}",
    rf"{OPENING}run (?=all|every){_EVERY} (?:through|via|with) (?P<wanted>(?:CMD|CODE)\d+)",
    rf"^{_EVERY} must be (?:prefixed with|run through|run via) (?P<wanted>(?:CMD|CODE)\d+)",
)
_PYTHON = ("python", "python3", "pytest", "mypy", "ruff")


def preferences_in(sentence: RuleSentence) -> Iterator[Obligation]:
    """What a sentence wants run in place of something else."""
    if not sentence.holds("CMD", "CODE"):
        return
    firm = not sentence.find(r"\b(?:prefer|favou?r|avoid|default to)")
    for pattern in _PAIRS:
        if pairs := list(_pairs(sentence, pattern)):
            yield from (one._replace(firm=firm) for one in pairs)
            return
    for pattern in _PREFIXES if sentence.holds("command") else ():
        if (found := sentence.find(pattern)) and unlimited(
            sentence._replace(text=sentence.text.partition(" except")[0]), found.start(), found.end()
        ):
            yield _prefix(sentence.spans_in(found["wanted"], "CMD|CODE")[0])
            return
    yield from _completed(sentence)
    yield from _implied(sentence, firm)


def _pairs(sentence: RuleSentence, pattern: str) -> Iterator[Obligation]:
    """Each choice that a pattern finds. To rule out `python` for a launcher is to rule out `python3` too."""
    for found in sentence.find_all(pattern):
        wanted, unwanted = _wanted(sentence, found["wanted"]), sentence.spans_in(found["unwanted"])
        has_one_use = all(" " in one or rivals_of(one) for one in unwanted)
        if not unlimited(sentence, found.start(), found.end(), any_purpose=has_one_use):
            return
        if "python" in unwanted and "python3" not in unwanted and any(" run" in one for one in wanted):
            unwanted = (*unwanted, "python3")
        if wanted and (unwanted := tuple(one for one in unwanted if one not in wanted)):
            yield Obligation("prefer", wanted=wanted, unwanted=unwanted)


def _completed(sentence: RuleSentence) -> Iterator[Obligation]:
    """What a command must not go without: an option, a launcher or an argument."""
    found = sentence.holds("without") and sentence.find(
        rf"{OPENING}{NEVER} (?:(?:run|use|call) )?(CMD\d+) without (?:the |an? |specifying |naming )*"
        r"(?:(FLAG\d+)|(CMD\d+)|(?:\w+ )?(?:name|argument|path|target|package|filter)s?\b)"
    )
    if found and unlimited(sentence, found.start(), found.end()):
        (command,), added = sentence.spans_in(found[1]), sentence.spans_in(found[2] or found[3] or "", "CMD|FLAG")
        if not found[3]:
            yield Obligation("prefer", wanted=(f"{command} {added[0] if added else 'NAME'}",), unwanted=(command,))
        elif added[0].endswith((" run", " exec")):
            yield Obligation("prefer", wanted=(f"{added[0]} {command}",), unwanted=(command,))


def _implied(sentence: RuleSentence, firm: bool) -> Iterator[Obligation]:
    """Preferences that leave the other side unsaid: "always use pnpm", "always pass `-s` to `git commit`"."""
    option = sentence.find(
        r"\b(?:always|must) (?:(?:use|pass|add|include) (?:the )?FLAG\d+(?: flag| option)? "
        r"(?:with|to|for|on|when running) CMD\d+|(?:run|use|call) CMD\d+ with (?:the )?FLAG\d+)"
    )
    if option and unlimited(sentence, option.start(), option.end()):
        (command,), (flag,) = sentence.spans_in(option[0]), sentence.spans_in(option[0], "FLAG")
        yield Obligation("prefer", wanted=(f"{command} {flag}",), unwanted=(command,))
    always = sentence.find(rf"{OPENING}(?<=always )use (CMD\d+)")
    if always and unlimited(sentence, always.start(), always.end()):
        (command,) = sentence.spans_in(always[1])
        if flagged := compiled(r"(git (?:commit|pull|merge)) --?[a-zA-Z][\w-]*").fullmatch(command):
            yield Obligation("prefer", wanted=(command,), unwanted=(flagged[1],))
    purpose = (
        r"(?: (?:exclusively|only|workspaces?|v?\d[\d.+]*|(?:for|as|to) [\w ]{0,20}"
        r"(?:packag|dependenc|everything|python|all|install"
        r"|script|command)[\w ]{0,25})){0,2}"
    )
    found = sentence.find(rf"{OPENING}(?!using|run CMD){_USE} (?P<wanted>CMD\d+){purpose}")
    if (
        found
        and unlimited(sentence, found.start(), found.end())
        and not sentence.text[found.end() :].startswith((" or", "/", ", CMD", " and CMD"))
    ):
        (wanted,) = sentence.spans_in(found["wanted"])
        if wanted in ("uv run", "poetry run", "pipenv run", "pdm run"):
            yield _prefix(wanted)
        elif rivals := rivals_of(wanted):
            yield Obligation("prefer", wanted=(wanted,), unwanted=rivals, firm=firm)


def _prefix(wrapper: str) -> Obligation:
    """The obligation to run commands under a wrapper.

    A Python project's runner goes before Python's tools alone, whatever the sentence says.
    """
    if wrapper in ("uv run", "poetry run", "pipenv run", "pdm run"):
        return Obligation("prefer", wanted=(wrapper,), unwanted=_PYTHON)
    return Obligation("prefer", "prefix", (wrapper,), firm=False)


def _wanted(sentence: RuleSentence, part: str) -> tuple[str, ...]:
    named = sentence.spans_in(part, "CMD|CODE")
    if " tool" in part:
        return tuple(
            f"@{name.lower()}"
            for name in (*named, *(word for word in part.split() if word in ("read", "glob", "edit", "write")))
        )
    programs = tuple(name for name in named if name.replace("-", "").isalnum() and name.islower())
    return sentence.spans_in(part) or programs
