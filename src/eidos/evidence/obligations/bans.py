"""Reading "never do this"."""

from collections.abc import Iterator

from eidos.core.literals import search
from eidos.core.patterns import compiled
from eidos.evidence.obligations.obligation import Obligation
from eidos.evidence.obligations.sentences import Sentence, joined

NEVER = (
    r"(?:never(?: ever)?|(?:do|must|should|shall|may) not(?: ever)?|avoid|under no circumstances(?: should you)?"
    r"|(?:are |it is )?(?:not (?:allowed|permitted)|forbidden) to|refrain from|stop(?= using| running)"
    r"|(?:are )?(?:strictly )?(?:prohibited|forbidden) from|forbidden(?: \w+)?(?=:)|prohibited"
    r"(?=:)|banned(?=:)|no(?= (?:CMD|FLAG|force|direct)))\b:?"
)
# What may come before an order without limiting it: a label, another clause, or whom it addresses.
OPENING = (
    r"(?:^|[:;(—] ?|, |\b(?:and|but|so) )(?:(?:you|agents?|claude|we|this (?:project|repo\w*)|please|always|must"
    r"|should|absolutely|also|actually|from now on|going forward|in (?:the )?future|remember to|(?:be|make) sure to) )*"
)
_ASKED = (
    r"\b(?:unless|without|until|except (?:when|if|on)|only (?:when|if|after))\b[^.;]{0,50}?"
    r"\b(?:ask|request|told|tells?|instruct|permission|approv|confirm|consent|say|authoriz|verific|direct|explicit)\w*"
)
# What may follow a ban without limiting it.
HARMLESS_END = (
    r"(?: (?:directly|manually|by hand|yourself|here|ever|at all|again|anywhere|commands?|flags?|options?|files?|etc\.?"
    r"|any ?more|from now on|going forward|everywhere|in (?:all|any of) my \w+"
    r"|directory|folder|branch(?:es)?|changes|code|anything|automatically|on your own|for any reason|under any \w+"
    r"|(?:in|for|on) (?:this|the) (?:repo\w*|project|codebase|workspace|monorepo)|or (?:similar|equivalent)"
    r"|(?:to|in|on) (?:the remote|any \w+)|during (?:an? )?(?:agent )?sessions?|when "
    r"(?:committing|pushing|staging|searching)|(?:on|for|with) (?:commits|git)"
    r"|(?:to|for) (?:bypass|skip|install|manag|stag|search|mov|renam|run|package|dependenc|add|one-off)"
    r"[\w -]{0,40})){0,3}"
    r"(?:$| ?[,;:(—)]| (?:because|since|as|which|so|instead|use|and|or)\b)"
)
_LIMITED = (
    r"\b(?:if|when(?! (?:committing|pushing|staging|searching))|while|unless|except|until|without|only for"
    r"|during(?! (?:an? )?(?:agent )?session))\b"
)
_LIMITED_OPENING = (
    r"\b(?:if|when|while|unless|during|after|before|once)\b"
    r"|^(?:in|on|for|inside|within|from) (?!this (?:repo|project)|now on|(?:the )?future)"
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
    r"create (?:a |any )?(?:new )?branch(?:es)?": ("git checkout -b", "git switch -c"),
    r"delete (?:a |any )?branch(?:es)?": ("git branch -d", "git branch -D", "git push --delete"),
    r"install (?:\w+ )?globally": ("npm install -g", "pnpm add -g", "yarn global add", "bun add -g"),
    r"merg(?:e|ing) (?:an? |any |the |your own )?(?:prs?|pull requests?)": ("gh pr merge",),
    r"(?:creat|open)(?:e|ing)? (?:an? )?(?:prs?|pull requests?)": ("gh pr create",),
}
# Options that a ban names alone, and the commands that take them.
_TAKEN_BY = {
    "--no-verify": ("git commit", "git push"),
    "--no-gpg-sign": ("git commit",),
    "--amend": ("git commit",),
    "--force-with-lease": ("git push",),
    "--hard": ("git reset",),
    "--legacy-peer-deps": ("npm install",),
    "--break-system-packages": ("pip install",),
    "-DskipTests": ("mvn",),
}
_THING = rf"(?:(?:the|a|bare|raw|plain|direct) )?(?:(?:CMD|FLAG)\d+|(?:{'|'.join(_DEEDS)})\b)(?: \([^()]{{0,50}}\))?"
_VERB = (
    r"(?:(?:try|attempt) to )?(?:(?:use|using|run|running|call|invoke|execute|pass|do|start|try"
    r"|(?:skip|bypass) \w+ (?:with|using|via)(?= FLAG))(?: or \w+)?:? )?"
)
_IS_BANNED = (
    r"(?:(?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|not (?:allowed|permitted))"
    r"|(?:must|should) (?:not|never) be (?:run|used)(?: by (?:an |the )?agents?)?)"
)
_SUCH_AS = (
    r"(?:[\w -]{0,40}(?:(?:commands|operations|flags|ops)(?: like| such as|:)"
    r"| \((?=CMD|FLAG|e\.g|like)(?:e\.g\.,? |like )?) ?)?"
)
_EDIT = (
    r"(?:(?:manually|directly|hand)[ -])?(?:(?:create|add|delete) or )?"
    r"(?:edit|modify|change|touch|write to|alter|make (?:any )?changes (?:to|in)|(?<=manually )update)"
    r"(?:ing)?(?: or \w+)?"
)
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


def with_referent(sentence: Sentence, earlier: Sentence) -> Sentence:
    """Put the paths that the sentence before was about in place of "them", in "Do not edit them"."""
    ban = sentence.find(rf"^(?:please )?{NEVER} {_EDIT}(?P<them> (?:it|them|th(?:is|ese|ose)(?: files?)?)\b|$)")
    about = ban and earlier.find(
        rf"^(?:(?:the|all|files|code|everything|in|under) )*({joined(r'PATH[0-9]+')})"
        r"(?: \w+)? (?:is|are|contains|holds) "
    )
    if not ban or not about:
        return sentence
    return sentence._replace(text=f"{sentence.text[: ban.start('them')]} {about[1]}{sentence.text[ban.end() :]}")


def _as_ban(sentence: Sentence) -> Sentence:
    """Turn "ask before X" and "X only when asked" into "never X unless asked". To work on a branch is to commit."""
    working = (
        r"(?:^(?:always )?work (?:on|in) [\w ]{1,25}, (?:never|not)|\b(?:never|do not) work)(?= (?:directly )?on )"
    )
    if sentence.holds("work "):
        sentence = sentence._replace(text=compiled(working).sub("never commit", sentence.text))
    asking = (
        r"(?:ask|(?:get|wait for) [\w ]{0,20}(?:approval|permission|confirmation))[\w' ]{0,40}? before (?P<deed>.+)"
    )
    upon = r"(?:when|if|after) .{0,30}(?:ask|request|told|instruct)"
    for pattern in (asking, rf"only (?P<deed>.{{1,60}}?) {upon}", rf"(?P<deed>[\w /]{{1,40}}?) only {upon}"):
        if sentence.holds("before ", "only ") and (found := sentence.find(OPENING + pattern)):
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
    patterns = [  # Each after a short part of it, which is cheaper to rule out.
        (NEVER, rf"{OPENING}{NEVER} {_VERB}{_SUCH_AS}{things}(?={HARMLESS_END})"),
        (_IS_BANNED, rf"(?:^|[:;] ){things} {_IS_BANNED}"),
    ]
    for found in (one for cue, pattern in patterns if sentence.find(cue) for one in sentence.find_all(pattern)):
        commands = _commands(sentence, found["things"], found["with"] or "")
        branches = compiled(r"main|master|develop|trunk|CODE\d+").findall(found["branches"] or "")
        branches = [(sentence.spans_in(name, "CODE") or (name,))[0] for name in branches]
        possible = not branches or all(command.startswith("git ") for command in commands)
        if commands and possible and unlimited(sentence, found.start(), found.end()):
            yield Obligation("never", unwanted=commands, branches=tuple(branches))
    if sentence.holds("PATH"):
        yield from _file_bans(sentence)


def _file_bans(sentence: Sentence) -> Iterator[Obligation]:
    paths = rf"(?P<paths>{joined(r'(?:(?:anything|(?:any )?files?) (?:in|under) )?(?:the )?PATH[0-9]+')})"
    for pattern in (
        rf"{OPENING}{NEVER} {_EDIT}{_FILES}{paths}",
        rf"^(?:[\w ]{{0,20}} )?{paths}(?:(?: is| are|:| —| \()[^:]{{0,80}}?)? ?[,;—(:] ?"
        rf"(?:so |and )?{NEVER} {_EDIT}(?: (?:it|them|these|this))?",
        rf"^(?:(?:generated )?(?:files|code) (?:in|under) )?{paths} (?:must|should) (?:not|never) be "
        r"(?:edited|modified|changed)",
        rf"^{paths}(?: directory| folder)? (?:is|are) (?:read-only|off[ -]limits)",
        rf"{OPENING}leave {paths} (?:alone|untouched)",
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
        if search(rf"\b(?:{words})\b", things):
            commands, things = commands + list(deed), compiled(words).sub("", things)
    if partner:
        return tuple(one if flag in one.split() else f"{one} {flag}" for one in commands for flag in options)
    for option in options:
        takers = ("git push",) if option in ("--force", "-f") and sentence.find("push") else _TAKEN_BY.get(option, ())
        commands = [command for command in commands if command not in takers] + [f"{one} {option}" for one in takers]
    return tuple(dict.fromkeys(command for command in commands if not compiled(r"&&|[|;>] |\$\(").search(command)))
