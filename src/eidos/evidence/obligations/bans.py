"""Reading "never do this"."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.evidence.obligations.obligation import Obligation
from eidos.evidence.obligations.sentences import Sentence, joined

NEVER = (
    r"(?:never(?: ever)?|(?:do|must|should|shall|may) not(?: ever)?|avoid|under no circumstances(?: should you)?"
    r"|not allowed to|(?:are )?(?:strictly )?(?:prohibited|forbidden) from|forbidden(?: \w+)?(?=:)|prohibited"
    r"(?=:)|banned(?=:)|no(?= (?:CMD|FLAG|force|direct)))\b:?"
)
# What may come before an order without limiting it: a label, another clause, or whom it addresses.
OPENING = (
    r"(?:^|[:;(—] ?|, |\b(?:and|but|so) )(?:(?:you|agents?|claude|we|this (?:project|repo\w*)|please|always|must"
    r"|should|absolutely|also) )*"
)
_ASKED = (
    r"\b(?:unless|without|until|except (?:when|if|on)|only (?:when|if|after))\b[^.;]{0,50}?"
    r"\b(?:ask|request|told|tells?|instruct|permission|approv|confirm|consent|say|authoriz|verific|direct|explicit)\w*"
)
# What may follow a ban without limiting it.
HARMLESS_END = (
    r"(?: (?:directly|manually|by hand|yourself|here|ever|at all|again|anywhere|commands?|flags?|options?|files?|etc\.?"
    r"|directory|folder|branch(?:es)?|changes|code|anything|automatically|on your own|for any reason|under any \w+"
    r"|(?:in|for|on) (?:this|the) (?:repo\w*|project|codebase|workspace|monorepo)|or (?:similar|equivalent)"
    r"|(?:to|in|on) (?:the remote|any \w+)|during (?:an? )?(?:agent )?sessions?|when "
    r"(?:committing|pushing|staging)|(?:on|for|with) (?:commits|git)"
    r"|(?:to|for) (?:bypass|skip|install|manag|stag|search|run|package|dependenc|add|one-off)[\w -]{0,40})){0,3}"
    r"(?:$| ?[,;:(—)]| (?:because|since|as|which|so|instead|use|and|or)\b)"
)
_LIMITED = r"\b(?:if|when(?! (?:committing|pushing|staging))|while|unless|except|during|until|without|only for)\b"
_LIMITED_OPENING = (
    r"\b(?:if|when|while|unless|during|after|before|once)\b|^(?:in|on|for|inside|within|from) (?!this (?:repo|project))"
)
_MAIN = r"(?:the )?(?:main|master|develop|trunk|CODE\d+)"
_ON_BRANCH = (
    rf"(?: (?:code|changes|anything))?(?: directly| straight)? (?:(?:to|on|onto|into) )?(?P<branches>{joined(_MAIN)})"
)
# A deed in words, and the commands that do it.
_DEEDS = {
    r"force[- ]push(?:es|ing)?": ("git push --force",),
    r"amend(?:ing)?(?: (?:a |any )?commits?)?": ("git commit --amend",),
    (
        r"(?:skip|bypass|disable|evade)(?:p?ing)?(?:, \w+)*(?:,? or \w+)? (?:the |a |any )?"
        r"(?:git |pre-commit |commit )?hooks?"
    ): (
        "git commit --no-verify",
        "git push --no-verify",
    ),
    r"(?:auto-?)?commit(?:s|ting)?|(?:create|make) (?:git )?commits": ("git commit",),
    r"push(?:es|ing)?(?: to (?:the )?(?:remote|origin|github))?": ("git push",),
    r"(?:the|a) (?:dev|development) server": tuple(f"{runner} run dev" for runner in ("npm", "pnpm", "yarn", "bun")),
    r"rebase": ("git rebase",),
    r"stash": ("git stash",),
    r"merg(?:e|ing) (?:an? |any |the |your own )?(?:prs?|pull requests?)": ("gh pr merge",),
    r"(?:creat|open)(?:e|ing)? (?:an? )?(?:prs?|pull requests?)": ("gh pr create",),
}
_GIT_OPTIONS = {
    "--no-verify": ("commit", "push"),
    "--no-gpg-sign": ("commit",),
    "--amend": ("commit",),
    "--force-with-lease": ("push",),
    "--hard": ("reset",),
}
_THING = rf"(?:(?:the|a|bare|raw|plain|direct) )?(?:(?:CMD|FLAG)\d+|(?:{'|'.join(_DEEDS)})\b)(?: \([^()]{{0,50}}\))?"
_VERB = r"(?:(?:use|using|run|running|call|invoke|execute|pass|do|start|try|attempt to)(?: or \w+)?:? )?"
_SUCH_AS = (
    r"(?:[\w -]{0,40}(?:(?:commands|operations|flags|ops)(?: like| such as|:)"
    r"| \((?=CMD|FLAG|e\.g|like)(?:e\.g\.,? |like )?) ?)?"
)
_EDIT = r"(?:(?:manually|directly|hand)[ -])?(?:edit|modify|change|touch|write to|alter)(?:ing)?(?: or \w+)?"
_FILES = (
    r"(?: (?:the|any|anything|generated|auto-generated|files?|code|contents|of|in|under|inside|within|directly|a))* \(?"
)


def bans_in(sentence: Sentence) -> Iterator[Obligation]:
    """What a sentence forbids. A ban with a condition that no call shows is left out."""
    sentence = _as_ban(sentence)
    asked = sentence.find(_ASKED)
    text = sentence.text[: asked.start()].strip(" ,") if asked and asked.start() else sentence.text
    if asked and not asked.start():
        text = text.partition(", ")[2]
    for ban in _bans(sentence._replace(text=text)):
        yield ban._replace(unless_asked=bool(asked), firm=not sentence.find(r"\bavoid\b"))


def _as_ban(sentence: Sentence) -> Sentence:
    """Turn "ask before X" and "X only when asked" into "never X unless asked"."""
    asking = (
        r"(?:ask|(?:get|wait for) [\w ]{0,20}(?:approval|permission|confirmation))[\w' ]{0,40}? before (?P<deed>.+)"
    )
    upon = r"(?:when|if|after) .{0,30}(?:ask|request|told|instruct)"
    for pattern in (asking, rf"only (?P<deed>.{{1,60}}?) {upon}", rf"(?P<deed>[\w /]{{1,40}}?) only {upon}"):
        if found := sentence.find(OPENING + pattern):
            deed = compiled(r" (?:any |your )?changes\b").sub("", found["deed"])
            return sentence._replace(text=f"{sentence.text[: found.start()]}, never {deed} unless asked")
    return sentence


def unlimited(sentence: Sentence, start: int, end: int) -> bool:
    """Whether nothing around a part of the sentence puts a condition on it."""
    before, after = sentence.text[:start].rpartition(";")[2], sentence.text[end:]
    if compiled(_LIMITED_OPENING).search(compiled(r"when (?:committing|pushing|staging)").sub("", before).strip()):
        return False
    own_clause = compiled(r"[;—]| because | since |, if you are on ").split(after)[0]
    return bool(compiled(HARMLESS_END).match(after)) and not compiled(_LIMITED).search(own_clause)


def _bans(sentence: Sentence) -> Iterator[Obligation]:
    things = rf"(?P<things>{joined(_THING)})(?: (?:with|on) (?P<with>(?:CMD|FLAG)\d+))?(?:{_ON_BRANCH})?"
    patterns = [
        rf"{OPENING}{NEVER} {_VERB}{_SUCH_AS}{things}(?={HARMLESS_END})",
        rf"(?:^|[:;] ){things} (?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|not (?:allowed|permitted))",
    ]
    for found in (one for pattern in patterns for one in compiled(pattern).finditer(sentence.text)):
        commands = _commands(sentence, found["things"], found["with"] or "")
        branches = compiled(r"main|master|develop|trunk|CODE\d+").findall(found["branches"] or "")
        branches = [(sentence.spans_in(name, "CODE") or (name,))[0] for name in branches]
        possible = not branches or all(command.startswith("git ") for command in commands)
        if commands and possible and unlimited(sentence, found.start(), found.end()):
            yield Obligation("never", unwanted=commands, branches=tuple(branches))
    yield from _file_bans(sentence)


def _file_bans(sentence: Sentence) -> Iterator[Obligation]:
    paths = rf"(?P<paths>{joined(r'(?:the )?PATH[0-9]+')})"
    for pattern in (
        rf"{OPENING}{NEVER} {_EDIT}{_FILES}{paths}",
        rf"^(?:[\w ]{{0,20}} )?{paths}(?:(?: is| are|:| —| \()[^:]{{0,80}}?)? ?[,;—(:] ?"
        rf"(?:so |and )?{NEVER} {_EDIT}(?: (?:it|them|these|this))?",
        rf"^(?:(?:generated )?(?:files|code) (?:in|under) )?{paths} (?:must|should) (?:not|never) be "
        r"(?:edited|modified|changed)",
    ):
        if (found := sentence.find(pattern)) and unlimited(sentence, found.start(), found.end()):
            yield Obligation("never", "edit", paths=sentence.spans_in(found["paths"], "PATH"))
            break
    found = sentence.find(rf"{OPENING}{NEVER} (?:commit|stage|check in){_FILES}{paths}")
    if found and unlimited(sentence, found.start(), found.end()):
        yield Obligation(
            "never", unwanted=tuple(f"git add {path}" for path in sentence.spans_in(found["paths"], "PATH"))
        )


def _commands(sentence: Sentence, things: str, partner: str) -> tuple[str, ...]:
    named_aside = "server" in things and "CMD" in things
    things = things.partition("(")[2] if named_aside else compiled(r" \([^()]*\)").sub("", things)
    commands = list(sentence.spans_in(f"{things} {partner}"))
    options = sentence.spans_in(f"{things} {partner}", "FLAG")
    for words, deed in _DEEDS.items():
        if compiled(rf"\b(?:{words})\b").search(things):
            commands, things = commands + list(deed), compiled(words).sub("", things)
    if partner:
        return tuple(f"{command} {option}" for command in commands for option in options)
    for option in options:
        verbs = ("push",) if option in ("--force", "-f") and sentence.find("push") else _GIT_OPTIONS.get(option, ())
        commands = [command for command in commands if command.removeprefix("git ") not in verbs]
        commands += [f"git {verb} {option}" for verb in verbs]
    return tuple(dict.fromkeys(command for command in commands if not compiled(r"&&|[|;>] |\$\(").search(command)))
