"""The forms in which English states a lasting preference, and the marks of a sentence that only looks like one.

Patterns see a sentence in lower case, with straight apostrophes, and without its lead-in and its last stop.
"""

import re
from typing import NamedTuple

from eidos.core.patterns import words_in
from eidos.sources.memory.preferences.topics import RIVALS

# What an agent does. What a program does (show, return, retry) is left out: "always show the total" asks for a feature.
_VERBS = words_in(
    """add address allow amend annotate answer apologise apologize ask assume avoid base branch build bump bypass cast
    catch change check cite clean comment commit confirm create declare define delete deploy disable do document
    double-check edit end ensure explain export favor favour fix follow force force-push format generate give go guess
    hard-code hardcode import include indent install introduce keep label leave limit lint list log look make mention
    merge mock modify name open pin place prefer prefix print publish pull push put quote read rebase regenerate release
    remove rename reply respond reuse review rewrite run say sign skip sort spell split squash squash-merge stage start
    stash stick store stub suggest summarise summarize suppress swallow tag talk target tell test throw touch treat type
    update upgrade use validate verify wait work wrap write"""
)
_TOOLS = words_in(" ".join(RIVALS))

LEAD_IN = (
    r"(?:(?:no(?! more)|nope|ok|okay|oh|so|also|and|but|again|actually|please|pls|just so you know|just|btw|by the way"
    r"|fyi|note that|note|important|one more thing|remember to|make sure(?: to| that)?|be sure to"
    r"|i(?:'ve|'d)? (?:told|asked|want|need|like) you(?: to)?)[,:!]? (?:- )?)*"
)
_MUST = r"(?:should|must|needs?|ha(?:ve|s) to)"
_NOT = r"(?:don'?t|do not|never|shouldn'?t|should not|must not)"
_VERB = r"(?P<verb>[a-z-]+)"
_ORDER = rf"(?:please )?(?:(?:you|we)(?: {_MUST})?(?: to)? |let's )?(?:(?:always|only|{_NOT})(?: ever)? )?{_VERB}"
_SAYS_HOW = (
    rf"[\w`'./ -]{{2,50}} (?:{_MUST} (?!return|pass|work|fail|show)|go(?:es)? (?:in|to|under|through)|lives? |belongs? "
    r"|(?:are|is) (?:written|named|kept|stored|formatted|prefixed|managed|done))"
)
_LATER = (
    r"(?:from (?:now|here) on\w*(?: out)?|starting now|(?:going|moving) forwards?|henceforth|(?:for )?next time"
    r"|(?:in|for) (?:the |all )?future(?: sessions| work)?)"
)
_LATER_CUES = "now on|here on|starting now|forward|henceforth|future|next time"
_GENERALLY = r"(?:as a (?:general )?rule(?: of thumb)?|in general|generally|by default|as a habit)"
_HERE = (
    r"(?:(?:in|for|on|across|throughout) (?:this|our|my|all(?: my)?|every|the whole) "
    r"(?:repo\w*|projects?|code ?base|team)|around here|everywhere)"
)
_HERE_CUES = "repo|project|codebase|code base|team|around here|everywhere"
_A_RULE = rf"(?=we |{_NOT} |use |prefer |avoid |keep |always |only )"  # Unlike "in this repo, fix the build".
_NAME = r"`?(?P<name>[a-z][\w.+-]*)`?"


class PreferenceForm(NamedTuple):
    """A way to state a preference. `pattern` matches from a sentence's start, and a test holds it to `example`.

    A hook compiles the pattern only if the sentence holds one of the `cues`. The group `verb` must be something that
    an agent does, and `name` a known tool. A form that is not `explicit` is also how a brief states a task's
    constraints, so it counts in short prompts only.
    """

    cues: str
    pattern: str
    example: str
    explicit: bool = False

    def is_cued_by(self, text: str) -> bool:
        return any(map(text.__contains__, self.cues.split("|")))

    def fits(self, sentence: str) -> bool:
        if not self.is_cued_by(sentence) or not (found := re.match(self.pattern, sentence)):
            return False
        groups = found.groupdict()
        return groups.get("verb", "use") in _VERBS and groups.get("name", "uv") in _TOOLS


FORMS = (
    PreferenceForm(_LATER_CUES, rf"{_LATER}[,:]? {_ORDER}", "From now on use uv.", True),
    PreferenceForm(
        _LATER_CUES, rf"{_LATER}[,:]? (?:no |be |i (?:want|prefer|expect)|{_SAYS_HOW})", "In future, no emojis.", True
    ),
    PreferenceForm(_LATER_CUES, rf"{_ORDER} .* {_LATER}$", "Sign your commits from now on.", True),
    PreferenceForm(
        "future|later sessions",
        r"for (?:future reference|(?:later|future) sessions)[,:]? \S+ \S+ \S",
        "For future reference, CI is on Drone.",
        True,
    ),
    PreferenceForm(
        "make it a|circumstances",
        rf"(?:make it a \w+ to|under no circumstances) {_VERB} ",
        "Make it a rule to lint first.",
        True,
    ),
    PreferenceForm(
        "remember|in mind",
        r"(?:remember|(?:keep|bear) in mind)(?: that|:|,) (?!i |when |to )\S+ \S+ .{1,80}$",
        "Remember that CI has no network.",
    ),
    PreferenceForm(
        "convention|policy|standard|style|preference|rule",
        r"(?:(?:it's )?(?:our|my|house|team|project|the(?= convention| \w+ here|.* is (?:that|to) ))(?: \w+)? )?"
        r"(?:convention|policy|standard|style|preference|rule)s?(?: here)?(?: is| are| to|:) "
        r"(?!not |wrong|broken|missing|\w+(?:ing|ed) )\S+ \S",
        "Our convention is one class a file.",
    ),
    PreferenceForm(
        "always|ever",
        rf"(?:(?:you|we) |you {_MUST}(?: to)? |let's )?(?:always|never(?:,? ever)?|{_NOT} ever) "
        rf"{_VERB}(?: \S|(?<=merge)$)",
        "Never push to main.",
    ),
    PreferenceForm("always|ever", rf"(?:{_NOT} |use |{_SAYS_HOW}).*, (?:always|ever)$", "Don't amend, ever."),
    PreferenceForm(
        "always|never",
        rf"we {_MUST} (?:always|never) (?:commit|push|merge|rebase|squash|mock|test|lint|edit|pin|hard-?code) \S",
        "We should never commit binaries.",
    ),
    PreferenceForm("rule|general|default|habit", rf"{_GENERALLY}[,:]? {_ORDER} ", "By default, open drafts."),
    PreferenceForm(_HERE_CUES, rf"{_HERE}[,:]? {_A_RULE}{_ORDER}", "In this repo we use poetry."),
    PreferenceForm(_HERE_CUES, rf"{_HERE}[,:]? {_SAYS_HOW}", "In this repo, fixtures live in data/."),
    PreferenceForm(_HERE_CUES, rf"{_A_RULE}{_ORDER} .* {_HERE}$", "Avoid enums in this project."),
    PreferenceForm(
        "we ", rf"we (?:{_NOT} |only )?(?:use|mock|write|allow|commit|squash) .* here$", "We don't use mocks here."
    ),
    PreferenceForm(
        "we ",
        r"we (?:use [\w`.+-]+ for (?!the)|(?:write|keep|name|put) (?:all )?our |don'?t commit )",
        "We use Zod for validation.",
    ),
    PreferenceForm(
        "uses|prefers|follows",
        r"(?:this|our) (?:project|repo|codebase|team) (?:uses|prefers|follows) (?!an? )",
        "This project uses black.",
    ),
    PreferenceForm(
        "prefer",
        r"(?:(?:i|we) (?:\w+ly |always |much )?)?prefer (?!(?:the|an?|to|your|not|if|we)\b|.* for the |.*\bit\b)\S+ \S",
        "I prefer small commits.",
    ),
    PreferenceForm(
        "always|never|hate|like|stand",
        r"i (?:(?:always|never) (?:want|use)|hate|dislike|can't stand|don'?t like|like my) "
        r"(?!(?:the|how|your|what|when|where|having)\b)\S",
        "I hate wildcard imports.",
    ),
    PreferenceForm(
        "stop|quit",
        r"(?:stop|quit) (?:add|amend|apologi[sz]|creat|end|includ|insert|leav|mention|prefix|putt|say|sign|suggest"
        r"|summari[sz]|us|writ)ing(?! the\b)",
        "Stop adding emojis.",
    ),
    PreferenceForm(
        "no more", r"no more [\w -]+(?:, please| please| from now on|, ever)$", "No more inline styles, please."
    ),
    PreferenceForm(
        "always|never",
        rf"when (?:writ|edit|committ|review)ing\b[\w+#. -]{{0,30}}, (?:always|never) {_VERB} ",
        "When writing SQL, never use select star.",
    ),
    PreferenceForm(
        "rather you",
        r"i'd rather you (?:always |never |\w+ (?:me )?before \w+ing\b)",
        "I'd rather you ask before pushing.",
    ),
    PreferenceForm(
        "anymore|any more|ever again", rf"{_NOT} {_VERB} .* (?:any ?more|ever again)$", "Don't write summaries anymore."
    ),
    PreferenceForm(
        "whenever|time |every |each |any ",
        rf"(?:(?:whenever|(?:every|each|any) ?time) (?:you|we)|(?:before|after) (?:every|each|any)) [^,]+, {_ORDER} ",
        "Whenever you add a route, run the generator.",
    ),
    PreferenceForm(
        "whenever|every |each |any ",
        rf"{_ORDER} .*(?:(?:before|after) (?:every|each|any) (?:commit|push|edit|change|merge|pr|release)$"
        r"|(?:whenever|(?:every|each) time) you )",
        "Run the linter before every commit.",
    ),
    PreferenceForm(
        "unless i|without",
        rf"(?:{_NOT}|i'd rather you didn't) {_VERB} .*"
        r"(?:unless i (?:\w+ )?(?:ask|say|tell)|without (?:asking|my (?:ok|approval|permission)))",
        "Don't push unless I ask.",
    ),
    PreferenceForm(
        "should|must",
        r"(?:all new \w+ (?:should|must)|(?:commit messages|pr titles|branch names) (?:should|must)|(?:\w+ )?(?:commits"
        r"|prs|pull requests|migrations|tests|comments|docstrings|imports|dependencies|secrets|names|functions|answers)"
        r" (?:should|must) (?:always|never)) (?!have \w+ed\b)\w",
        "Commit messages should be short.",
    ),
    # "Use red, not blue" is about the task in hand, so these need a known tool.
    PreferenceForm(
        "use ", rf"(?:we )?use {_NAME},? (?:not|never|instead of|rather than) \S+(?: here)?$", "Use uv, not pip."
    ),
    PreferenceForm(
        "use ", rf"(?:we )?use \S+ (?:not|never|instead of|rather than) {_NAME}(?: here)?$", "Use hatch, not pip."
    ),
    PreferenceForm("use ", rf"{_NOT} use {_NAME}(?: here)?[,;] use \S+(?: instead)?$", "Don't use npm; use pnpm."),
)

# Each finds a sign that a sentence is about the task or the product, is unsure, or cannot be understood alone.
VETOES = {
    r"\b(?:for now|right now|this time|(?:this|just) once|today|tomorrow|yet|for the moment|temporarily)\b": (
        "Never push for now."
    ),
    r"\b(?:this|these|those)\b(?! (?:repo\w*|project|code ?base|team|machine)\b)": "Always use these helpers.",
    r"\b(?:above|below|(?:option|approach|variant|step|phase) \w|former|latter)\b|#\d": "I prefer option 2.",
    r"\b(?:maybe|might|perhaps|probably|i think|i guess|not sure)\b": "Always use uv, I guess.",
    r"\b(?:do|doing|use|using|run|like|prefer|want|say|saying|touch) (?:it|that|them|so)\b(?!')": "Never do that.",
    r"\b(?:the users?|button|page|screen|modal|dialog|sidebar|banner|tab|click\w*)\b": "Never log the user out.",
    r", (?:which|but) |, it(?:'s| is) |\brun (?:out|into)\b": "We always run out of memory.",
    r"^next time (?:the|it|an?) ": "Next time the job runs it should retry.",
    r"\bin the \w+ (?:handler|function|method|endpoint|component|class)\.?$": "Never log in the sync handler.",
    r"\.\.\.|…|:$": "Always use the following:",
}
