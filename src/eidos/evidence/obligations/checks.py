"""Reading "run this check before that"."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.evidence.facts import INERT_PROGRAMS
from eidos.evidence.obligations.obligation import Obligation
from eidos.evidence.obligations.programs import TASK_RUNNERS, formats
from eidos.evidence.obligations.sentences import RuleSentence, joined
from eidos.evidence.obligations.triggers import Trigger
from eidos.evidence.runners.tools import tool_of
from eidos.evidence.shell.commands import Command, split

# What makes a sentence a description, an option or a matter of judgment.
HEDGED = (
    r"\b(?:optional(?:ly)?|(?:if|when|as|where) (?:needed|necessary|possible|applicable|appropriate|relevant|in doubt)"
    r"|consider|you (?:can|may|might|could)|no need|not (?:need|required|necessary)|"
    r"(?:runs|is run|are run|will run) automatically|automatically (?:runs|on|by|via)|auto-runs?"
    r"|ideally|recommended"
    r"|only (?:if|when|for|after|once)|unless|except|hooks? (?:will |that |which )?(?:runs?|enforces?|checks?)"
    r"|ci (?:will )?runs?|(?:never|do not|avoid) (?:ever )?(?:run|use)\w*|skip (?:this|it|for|if|when)|(?<!not )ask"
    r"|tell the user"
    r"|releas(?:e|es|ing)|deploy\w*|e\.g|for example|such as)\b"
)
_CONDITION = (
    r"(?:^|[,;(—] ?| )(?:if|when|whenever|for(?! (?:all|every|any|each|the (?:whole|full|entire))\b)) (?!.{0,30}\bfail)"
)
_ORDER = (
    r"(?:^|[,:;—(] ?|\b(?:always|must|should|to|and|then|please|also|first|you|by) )"
    r"(?:(?:re-?)?run(?:ning)?|execute|pass|(?:test|verify|check|validate|format|lint|build|finish|re[a-z/]+)"
    r"(?: \w+){0,3} "
    r"(?:with|using|via)"
    r"|be (?:formatted|linted|checked) (?:with|using)"
    r"|(?:never|do not) (?:skip|forget to run)|use|ensure|make sure|verify|confirm)\b"
)
_PASSES = (
    r"(?:(?:must|should|has to|needs to) (?:all )?(?:pass|succeed|be (?:run|green|clean))|pass(?:es)?\b|succeeds"
    r"|is (?:required|mandatory|clean|green))"
)
_KINDS = {
    "@tests": r"tests|test suite",
    "@lint": r"lint(?:ers?|ing)?",
    "@types": r"type[ -]?check(?:er|ing|s)?",
    "@format": r"formatt(?:ers?|ing)|format",
    "@build": r"build",
}
_NAMED = rf"(?:(?:all|the|full|entire|unit|relevant|existing|your) )*(?:{'|'.join(_KINDS.values())})\b"
_CHECKING = frozenset(("lint", "test", "check", "fmt", "format", "verify"))
_NO_CHECK = r"(?:install|i|add|sync|dev|(?:re)?start|serve|watch|setup|init|clean|up|down|deploy|publish|release|login)"


def checks_in(sentence: RuleSentence, trigger: Trigger, inherited: bool) -> Iterator[Obligation]:
    """The checks that a sentence asks for. An `inherited` trigger stood in a heading, or in the line that led here."""
    # A further occasion or step does not lift this one.
    also = r",? or (?:when|before|after) (?!.*CMD).*|; (?:add|fix|then|commit) .*"
    rest = sentence._replace(text=compiled(also).sub("", trigger.rest).strip(" ,:—"))
    if rest.find(HEDGED):
        return
    text = compiled(r" ?\((?:(?:runs|includes|which|not|no) [^()]*|(?:CMD\d+, ){2}[^()]*)\)").sub("", rest.text)
    for clause in compiled(r";| and if |, (?:not|never) | instead of | rather than ").split(text)[
        : 1 if inherited else 3
    ]:
        asked = _asked(rest._replace(text=clause.strip(" ,:")), inherited)
        for wanted in asked:
            yield Obligation("check", trigger.when, wanted, paths=trigger.paths)
        if asked or (rest.spans_in(clause) and compiled(_ORDER).search(clause)):
            return


def checks_among(line: str, surely: bool = False) -> list[str]:
    """The commands of a line that can be a check. With `surely`, the sentence said to run it, so any program can."""
    commands = split(compiled(r" <[\w-]+>").sub("", line))
    return [
        _spelt(command)
        for before, command in zip((None, *commands), commands, strict=False)
        if not (before and before.operator in ("|", "||")) and _can_check(command, surely)
    ]


def _asked(clause: RuleSentence, inherited: bool) -> list[tuple[str, ...]]:
    """Each check that is asked for, as the commands that would do."""
    order = clause.find(_ORDER)
    listed = clause.find(joined(r"CMD\d+(?: \([^()]{0,60}\))?"))
    if condition := clause.find(_CONDITION):
        purpose = condition[0].endswith("for ") and listed and listed.end() <= condition.start()
        if not (
            purpose and compiled(r"(?:lint|format|type|test|style|code|error)").match(clause.text, condition.end())
        ):
            return []
    if not listed:
        named = clause.find(
            rf"(?:^|\b(?:always|must|should|and|please) |[,:] )(?:run|running) ({joined(_NAMED)})"
            r"(?! (?:for|that|in|on|of|you|related|manually))"
        )
        named = named or clause.find(rf"(?:^|\b(?:ensure|make sure|verify)(?: that)? )({joined(_NAMED)}) {_PASSES}")
        named = named or clause.find(rf"\bmust pass ({joined(_NAMED)})")
        named = named or clause.find(
            r"(?:^|\b(?:always|sure to|must) )((?:lint|format|type-?check)(?: and \w+)?)(?: (?:the |your )?code)?$"
        )
        return [(kind,) for kind, words in _KINDS.items() if named and compiled(rf"\b(?:{words})\b").search(named[1])]
    ordered = bool(order and order.end() <= listed.start() <= order.end() + 45)
    bare = compiled(r"(?:(?!to )[\w /&-]{0,40}(?::| —| \() ?|always |and )?").fullmatch(clause.text[: listed.start()])
    after = clause.text[listed.end() :]
    if not (
        ordered
        or compiled(rf" {_PASSES}").match(after)
        or (bare and not compiled(r" (?!to |and |with)\w").match(after))
    ):
        return []
    if (
        "fail" in clause.text[: listed.start()]
        or "error" in clause.text[: listed.start()].partition("—")[0] * inherited
    ):
        return []
    surely = (ordered and order is not None and "run" in order[0]) or (bool(bare) and not inherited and not after)
    more = [" ".join(one) for one in compiled(r"(,| and| then| or) (?:run )?(CMD\d+)").findall(after)]
    found: list[tuple[str, ...]] = []
    for joint, token in compiled(r"(\bor |/ ?)?(CMD\d+)").findall(" ".join((listed[0], *more))):
        commands = checks_among(clause.spans_in(token)[0], surely)
        if joint and found:
            found = [(*one, *commands) for one in found]
        else:
            found += [(command,) for command in commands]
    return found


def _can_check(command: Command, surely: bool) -> bool:
    words = [word for word in command.args if word != "run" and not word.startswith("-")]
    if (
        command.program in INERT_PROGRAMS
        or command.program == "gh"
        or "--watch" in command.args
        or command.argv[:2] == ("npm", "ci")
    ):
        return False
    if words and compiled(rf"{_NO_CHECK}(?:[:-]|$)|.*:watch").match(words[0]):
        return False
    is_task = bool(words) and (command.program in TASK_RUNNERS or not _CHECKING.isdisjoint(words[:2]))
    return surely or is_task or formats(command) or bool(tool_of(command.argv)) or "/" in command.argv[0]


def _spelt(command: Command) -> str:
    return command.text.partition(" #")[0].removesuffix("2>&1").strip()
