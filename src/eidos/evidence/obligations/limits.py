"""Whether the words around an order put a condition on it, which no call would show."""

from eidos.core.patterns import compiled
from eidos.evidence.obligations.sentences import RuleSentence

NEVER = (
    r"(?:never(?: ever)?|(?:do|must|should|shall|may) not(?: ever)?|avoid|under no circumstances(?: should you)?"
    r"|(?:are |it is )?(?:not (?:allowed|permitted)|forbidden) to|refrain from|stop(?= using| running)"
    r"|(?:are )?(?:strictly )?(?:prohibited|forbidden) from|(?:forbidden(?: \w+)?|prohibited|banned)(?=:)"
    r"|no(?= (?:CMD|FLAG|force|direct|manual|amend|rebas|pushing|committing)))\b:?"
)
_ALL_USES = r"(?:all )?(?:python|javascript|typescript|node|tests|packages|dependencies|package management|everything)"
# What may come before an order without limiting it: a label, another clause, or whom it addresses.
OPENING = (
    r"(?:^|[:;(—] ?|, |\b(?:and|but|so) )(?:(?:you|(?:the |ai )?agents?|claude|codex|we|th(?:is|e) (?:project|repo\w*)"
    r"|please|always|must|should|absolutely|also|actually|from now on|going forward|in (?:the )?future|remember to"
    rf"|for {_ALL_USES}|important|critical|(?:be|make) sure to) )*"
)
_EVERYDAY = r"when (?:committing|pushing|staging|searching|installing|running (?:the )?(?:tests|commands|scripts))"
# Words that may follow a command or a path, and leave it as wide as it was.
_HARMLESS = (
    r"(?: (?:(?!only)\w+ly|by hand|yourself|here|ever|at all|again|anywhere|commands?|flags?|options?|files?|etc\.?"
    r"|any ?more|from now on|going forward|everywhere|in (?:all|any of) my \w+|director(?:y|ies)|folders?|contents"
    r"|branch(?:es)?|(?:your |the |any )?changes|code"
    r"|anything|on your own|for any \w+|under any \w+|in any \w+|as (?:a )?\w+"
    r"|(?:in|for|on|to|into|from) (?:this|the) (?:repo\w*|project|codebase|workspace|monorepo)(?: root)?"
    r"|(?:to|in|on|into) (?:(?:the )?remote|any \w+|git|version control)|during (?:an? )?(?:agent )?sessions?"
    rf"|{_EVERYDAY}|(?:on|for|with) (?:commits|git)|in (?:bash|shell) commands"
    r"|(?:to|for) (?:bypass|skip|install|manag|stag|search|mov|renam"
    r"|run|package|dependenc|add|one-off|test|all|every)[\w -]{0,40})){0,4}"
)
_CLAUSE_END = (
    r";| —|: (?!CMD|FLAG|PATH)| (?:because|since|so|which|but|even|no matter|regardless|as (?:it|this|they|that))\b"
    r"|, if you are on |(?:,| and) (?:and )?(?:always|never|do not|it|this|they|instead|you|we|just|prefer|then)\b"
    r"|, (?:only )?use\b"
)
_CONDITION = (
    r"\b(?:if|when|while|unless|except|until|without|only for|after|before|during(?! (?:an? )?(?:agent )?ses))\b"
)
_LIMITED_OPENING = (
    r"\b(?:if|when|while|unless|during|after|before|once)\b"
    rf"|^(?:in|on|for|inside|within|from) (?!this (?:repo|project)|now on|(?:the )?future|{_ALL_USES}\b)"
)


def unlimited(sentence: RuleSentence, start: int, end: int, any_purpose: bool = False) -> bool:
    """Whether nothing around a part of the sentence puts a condition on it."""
    after = own_clause(sentence.text[end:])
    next_words = compiled(r" ?[,(:]| (?:instead|use|and|or)\b").split(after)[0]
    return opens_freely(sentence.text[:start]) and is_harmless(next_words, any_purpose) and not has_condition(after)


def opens_freely(before: str) -> bool:
    """Whether the words before an order leave it unconditional."""
    clause = compiled(_EVERYDAY).sub("", before.rpartition(";")[2])
    return not compiled(_LIMITED_OPENING).search(clause.strip())


def own_clause(after: str) -> str:
    """The start of a text, up to the next clause or the bracket that closes this one."""
    clause = compiled(r"(?:[^()]|\([^()]*\))*").findall(after)[0]
    masked = compiled(r"\([^()]*\)").sub(lambda aside: "_" * len(aside[0]), clause)
    return str(clause[: len(compiled(_CLAUSE_END).split(masked)[0])])


def has_condition(clause: str) -> bool:
    """Whether a clause holds only at some times. An aside counts where it starts with the condition."""
    clause = compiled(rf"{_EVERYDAY}|\((?!if|when|unless|except|only)[^()]*\)").sub("", clause)
    return bool(compiled(_CONDITION).search(clause))


def is_harmless(words: str, any_purpose: bool = False) -> bool:
    """Whether the words right after a command or a path leave it as wide as it was.

    A purpose narrows a tool of many uses, as in "`sed` to edit files". With `any_purpose` it does not.
    """
    purpose = r"(?: (?:to|for) (?!th(?:is|at)\b).*)?" * any_purpose
    return bool(compiled(_HARMLESS + purpose).fullmatch(words.rstrip(" :")))
