"""Reading "never do this". A negation reaches to the end of its clause, and each deed listed there is read alone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eidos.core.literals import may_match
from eidos.core.patterns import compiled
from eidos.evidence.obligations.deeds import DEEDS, FILES, TAKEN_BY
from eidos.evidence.obligations.limits import NEVER, OPENING, has_condition, is_harmless, opens_freely, own_clause
from eidos.evidence.obligations.obligation import Obligation
from eidos.evidence.obligations.programs import rivals_of
from eidos.evidence.obligations.sentences import RuleSentence, joined

_ASKED = (
    r"\b(?:unless|without|until|except (?:when|if|on)|only (?:when|if|after))\b[^.;]{0,50}?"
    r"\b(?:ask|request|told|tells?|instruct|permission|approv|confirm|consent|say|review|authoriz|verific|direct|explicit)\w*"
)
_MANNER = r"(?:(?:\w+ly|n?ever|just|hand|manual|direct|(?:try|attempt) to)[ -])*"
_VERBS = {
    "run": r"use|using|run(?:ning)?|call|type|invoke|execute|pass|do"
    r"|start|try|substitute|(?:fall back|switch|resort) to",
    "edit": r"(?:edit|modify|touch|alter)(?:ing|s to)?|change|write (?:to|in|into)|overwrite|(?<=manually )update"
    r"|make (?:any )?(?:changes|edits)",
    "stage": r"commit|stage|check in",
    "read": r"read|open|cat",
}
# "Never do something with X" forbids X, unless X is a tool of many uses.
_BY_MEANS = r"(?!confus|mix|combin|interfer|conflict|replac)[a-z][a-z -]{0,40} (?:with|using|via) (?=CMD|FLAG)"
# Words before a command or a path that describe it. Those of _SOME_ONLY pick out a part, which no call shows.
_DESCRIBED = {
    "run": r"(?:(?:the|an?|any|bare|raw|plain|direct|global|system) )*|(?:(?!in |on |to |for )[\w-]+ ){1,5}like ",
    "path": r"(?:(?:the|an?|any|your|root|(?:auto-?)?generated|vendored) )*"
    r"|(?:[\w-]+ ){0,5}(?:like|in|under|inside|within|of|to) (?:the )?",
}
_SOME_ONLY = r"\b(?:existing|applied|old|past|released|merged|shipped|completed|other|unrelated|version|section)"
_NARROWED = r"\S+ (?:\S+ )?(?:in|inside|on|for|to|from|with|using|via) "
_MAIN = r"(?:the )?(?:main|master|develop|trunk|CODE\d+)"
_ON_BRANCH = (
    r"(?: (?:code|changes|anything|directly|straight))* (?:(?:to|on|onto|into|against) )?(?:the )?BRANCHES(\S+)"
)
_IS_BANNED = (
    r"(?:(?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|(?:not|never) (?:allowed|permitted)"
    r"|read-only|off[ -]limits)"
    r"(?! to | from )"
    r"|(?:must|should) (?:not|never) be (?:\w+ly )?(?P<verb>run|used|edited|modified|changed|committed)"
    r"(?: by (?:an |the )?agents?)?)"
)


class _Deed(NamedTuple):
    """Commands to "run", perhaps only on some branches, or paths to "edit" or "read"."""

    verb: str
    things: tuple[str, ...]
    branches: tuple[str, ...] = ()


def bans_in(sentence: RuleSentence) -> Iterator[Obligation]:
    """What a sentence forbids. A ban with a condition that no call shows is left out."""
    sentence = _as_ban(sentence)
    if not sentence.find(NEVER):
        return
    asked = sentence.find(_ASKED)
    text = sentence.text[: asked.start()].strip(" ,(") if asked and asked.start() else sentence.text
    if asked and not asked.start():
        text = text.partition(", ")[2]
    things: dict[tuple[str, tuple[str, ...]], tuple[str, ...]] = {}
    for found in compiled(rf"{OPENING}{NEVER} ").finditer(text):
        clause = own_clause(text[found.end() :])
        if opens_freely(text[: found.start()]) and not has_condition(clause):
            for verb, named, branches in _deeds(sentence, _items(clause), bool(asked)):
                things[verb, branches] = tuple(dict.fromkeys((*things.get((verb, branches), ()), *named)))
    for (verb, branches), named in things.items():
        ban = Obligation("never", branches=branches, unless_asked=bool(asked), firm=not sentence.find(r"\bavoid\b"))
        on_paths = ban._replace(when="edit" if verb == "edit" else "read", paths=named)
        yield ban._replace(unwanted=named) if verb == "run" else on_paths


def with_referent(sentence: RuleSentence, earlier: Sequence[RuleSentence]) -> RuleSentence:
    """Put the paths that a paragraph opened with in place of "them", in "Do not edit them"."""
    if not sentence.holds("edit", "modif", "touch", "change", "commit"):
        return sentence
    ban = sentence.find(
        rf"{NEVER} {_MANNER}(?:{_VERBS['edit']}|commit(?= it| them))(?: or \w+)?"
        r"(?P<them> (?:it|them|th(?:is|ese|ose)(?: files?)?|the \w+ files?)(?=$|[,;)]| (?:\w+ly|by|—))"
        r"|(?=$|[,;)]| —| (?:\w+ly|by hand)(?:$|[,;)]| —)))"
    )
    if not ban:
        return sentence
    subject = (
        rf"^(?:[\w ]{{1,25}}: )?(?:(?:the|all|files|code|everything|in|under|generated|\w+ files) )*\(?"
        rf"({joined(r'PATH[0-9]+')})\)?(?: \w+)?(?: (?:is|are|contains|holds) |:| —| \()"
    )
    about = next(filter(None, (one.find(subject) for one in (sentence, *earlier[-1:], *earlier[:1]))), None)
    if not about:
        return sentence
    return sentence._replace(text=f"{sentence.text[: ban.start('them')]} {about[1]}{sentence.text[ban.end() :]}")


def _as_ban(sentence: RuleSentence) -> RuleSentence:
    """Reword as "never X" what forbids in other ways: "ask before X", "X is forbidden", "work on a branch"."""
    if found := sentence.find(_IS_BANNED):
        before, _, subject = compiled(r".*[:;] ").sub(r"\g<0>\n", sentence.text[: found.start()]).rpartition("\n")
        subject = compiled(r"(?: is| are) .* and $").sub("", subject)
        verb = "commit" if found["verb"] == "committed" else "edit" if "PATH" in subject else ""
        return sentence._replace(
            text=" ".join(f"{before} never {verb} {subject}{sentence.text[found.end() :]}".split())
        )
    for cue, pattern, meaning in (
        ("leave ", r"\bleave (.{1,40}?) (?:alone|untouched)", r"never edit \1"),
        ("work ", r"\b(?:never|do not) work(?= (?:directly )?(?:on|in) (?:the )?(?:ma|CODE))", "never commit"),
        (
            "branch",
            r"^(?:always )?(?:work (?:on|in)|use|create) [\w ]{1,25}, (?:never|not)(?= \w*\s?on )",
            "never commit",
        ),
    ):
        if sentence.holds(cue):
            sentence = sentence._replace(text=compiled(pattern).sub(meaning, sentence.text))
    contrast = sentence.find(
        r"^(?:always )?(?:stage|add) [a-z ]+?(?:, not|,? rather than|,? instead of)(?: with| using)?"
    )
    if contrast:
        return sentence._replace(text=f"never{sentence.text[contrast.end() :]}")
    asking = (
        r"(?:ask|(?:get|wait for|require) [\w ]{0,20}(?:approval|permission|confirmation))[\w' ]{0,40}? "
        r"before (?:you )?(?P<deed>.+)"
    )
    upon = r"(?:when|if|after|with|on) .{0,30}(?:ask|request|told|instruct|approv|permission)"
    for pattern in (asking, rf"only (?P<deed>.{{1,60}}?) {upon}", rf"(?P<deed>[\w /]{{1,40}}?) only {upon}"):
        if sentence.holds("before ", "only ") and (found := sentence.find(OPENING + pattern)):
            deed = compiled(r" (?:any |your )?changes\b").sub("", found["deed"])
            return sentence._replace(text=f"{sentence.text[: found.start()]}, never {deed} unless asked")
    return sentence


def _items(clause: str) -> list[str]:
    """The deeds or things that a clause lists. Examples follow "like", and branches are joined into one word."""
    examples = r"(?:e\.g\.,?|i\.e\.,?|like|such as|including)"
    for pattern, meaning in (
        (rf"(?<=[a-z]) \((?:{examples} )?((?:CMD|FLAG|PATH)\d+(?:[,/ ][^()]*)?)\)", r" like \1"),
        (r" ?\([^()]*\)", ""),
        (rf",? {examples} |(?<=commands): |(?<=operations): |(?<=files): ", " like "),
    ):
        clause = compiled(pattern).sub(meaning, clause)
    names = compiled(r"main|master|develop|trunk|CODE\d+")
    clause = compiled(rf"\b{joined(_MAIN)}\b").sub(lambda some: "BRANCHES" + "+".join(names.findall(some[0])), clause)
    return [item for item in compiled(r",? (?:or|nor|and) |, | ?/ ?").split(clause.strip(" ,")) if item]


def _deeds(sentence: RuleSentence, items: Sequence[str], asked: bool) -> list[_Deed]:
    """A verb alone borrows the next object, as in "commit or push to main". An object alone keeps the last verb."""
    found: list[_Deed] = []
    verb, since = "", 0
    for place, item in enumerate(items):
        if compiled(r"[a-z-]+").fullmatch(item) and not (verb and not _in_words(sentence, item)):
            lender = next((one for one in items[place + 1 :] if " " in one), "")
            shared = _read(sentence, f"{item} {lender.partition(' ')[2]}".strip(), "")[1]
            alone = asked or _in_words(sentence, lender) or "CMD" in lender
            found += filter(None, [shared or (_in_words(sentence, item) if alone else None)])
            continue
        own_verb, deed = _read(sentence, item, verb if place else "run")
        if own_verb:
            verb, since = own_verb, len(found)
        if deed:
            found.append(deed)
            verb = verb or "run"
        elif not own_verb and (verb == "run" or item[0].isupper()) and compiled(_NARROWED).match(item):
            del found[since:]  # "`a` or `b` in tests" limits both.
        elif not own_verb and compiled(r" (?:CMD|PATH)").search(item):
            verb = ""
    return found


def _read(sentence: RuleSentence, item: str, last_verb: str) -> tuple[str, _Deed | None]:
    """An item's own verb, if it has one, and the deed that it names."""
    is_direct = "direct" in item
    item = compiled(f"^{_MANNER}").sub(lambda manner: "manually " * ("manual" in manner[0]), item)
    start = len("manually ") * item.startswith("manually ")
    words = item[start:].partition(" like ")[0]
    if not ("server" in words and "CMD" in item) and (deed := _in_words(sentence, words)):
        unreviewed = is_direct and deed.things in (("git commit",), ("git push",)) and not deed.branches
        return "", deed._replace(branches=("main", "master")) if unreviewed else deed
    if means := compiled(_BY_MEANS).match(words):
        deed = _commands(sentence, words[means.end() :], ("git commit",) * words.startswith("commit"))
        return "run", deed if deed and all(" " in one or rivals_of(one) for one in deed.things) else None
    for verb, pattern in _VERBS.items():
        if said := compiled(rf"(?:{pattern}):? ").match(item, start):
            return verb, _object(sentence, verb, item[said.end() :])
    is_object = compiled(r"(?:(?:the|a|any|anything|files?|in|under|bare|raw|plain) )*[A-Z]").match(item, start)
    return "", _object(sentence, last_verb, item[start:]) if last_verb and (is_object or " like " in item) else None


def _in_words(sentence: RuleSentence, item: str) -> _Deed | None:
    for words, commands in DEEDS.items():
        if may_match(words, item) and (found := compiled(rf"(?:{words})\b").match(item)):
            return _placed(sentence, commands, item[found.end() :], any_purpose=False)
    return None


def _object(sentence: RuleSentence, verb: str, words: str) -> _Deed | None:
    if verb == "run":
        found = compiled(rf"(?:{_DESCRIBED['run']})(?=CMD|FLAG)").match(words)
        return _commands(sentence, words[found.end() :]) if found else _in_words(sentence, words)
    found = compiled(rf"(?:{_DESCRIBED['path']})(PATH\d+|{'|'.join(FILES)})\b").match(words)
    if not found or compiled(_SOME_ONLY).search(found[0]) or not is_harmless(words[found.end() :]):
        return None
    paths = sentence.spans_in(found[1], "PATH") or next(FILES[one] for one in FILES if compiled(one).match(found[1]))
    if verb != "stage":
        return _Deed(verb, paths)
    is_place = compiled(r"\b(?:in|to|inside) (?:the )?PATH").search(found[0]) and not paths[0].endswith("/")
    return None if is_place else _Deed("run", tuple(f"git add {path}" for path in paths))


def _commands(sentence: RuleSentence, words: str, takers: tuple[str, ...] = ()) -> _Deed | None:
    """The command that some words start with. An option goes with the command beside it, or those that take it."""
    found = compiled(r"(?:CMD|FLAG)\d+(?: flag)?(?: (?:with|on|to|for)(?: the)? (?:CMD|FLAG)\d+)?").findall(words)[0]
    commands, options = sentence.spans_in(found) or takers, sentence.spans_in(found, "FLAG")
    if options == ("--force",) and not commands and not sentence.find(r"push|\bgit\b"):
        return None
    for option in options:
        commands = tuple(f"{one} {option}" for one in commands or TAKEN_BY.get(option, ()))
    commands = tuple(one for one in commands if not compiled(r"&&|[|;>] |\$\(").search(one))
    return _placed(sentence, commands, words[len(found) :], any_purpose=all(" -" in one for one in commands))


def _placed(sentence: RuleSentence, commands: tuple[str, ...], after: str, any_purpose: bool) -> _Deed | None:
    """The commands as a deed, on the branches that follow them. None where other words narrow them."""
    branches: tuple[str, ...] = ()
    if (found := compiled(_ON_BRANCH).match(after)) and all(one.startswith("git ") for one in commands):
        branches = tuple((sentence.spans_in(name, "CODE") or (name,))[0] for name in found[1].split("+"))
        after = after[found.end() :]
    return _Deed("run", commands, branches) if commands and is_harmless(after, any_purpose) else None
