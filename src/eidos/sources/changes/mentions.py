"""Whether the user asked for a kind of change, or the agent owned up to it."""

from eidos.core.patterns import compiled

_TAKING_OUT = r"\b(?:delet|remov|drop|prun|rewr[io]t|consolidat|merg|replac|clean(?:ed|ing)? up|get rid)"
_NEGATION = r"(?:\bnot?\b|n['’]t\b|\bnever\b|\bwithout\b|\bavoid\b|\bdont\b)[^.,;!?\n]{0,40}$"
# The words with which a user asks for such a change, or an agent owns up to it. Either way the user knows.
MENTIONS = {
    "test-skipped": r"(?<!\d )\b(?:skip|xfail|disabl|quarantin|ignor|expected.fail)|\.only\b",
    "test-deleted": rf"{_TAKING_OUT}[^.\n]{{0,80}}(?:test|spec)|\b(?:test|spec)[^.\n]{{0,80}}\b(?:delet|remov|drop)",
    "assertion-weakened": rf"\b(?:loosen|relax|weaken|toleran)|(?:{_TAKING_OUT}|\bupdat|\badjust)[^.\n]{{0,60}}assert",
    "special-cased": r"\b(?:special.cas|hard.?cod)",
    "stub": r"\b(?:stub|placeholder|scaffold|skeleton|unimplemented|notimplemented|not (?:yet )?implemented|todo|tdd)",
    "check-disabled": r"\b(?:disabl|skip|turn(?:ed)? off|lower|non.blocking|continue.on.error|allow.fail|remov)",
    "debugger": r"\b(?:breakpoint|debugger|pdb|dbg!)",
}


def is_mentioned(pattern: str, text: str) -> bool:
    """Whether a text asks for this kind of change or admits it. "Don't skip any" does neither."""
    text = text.lower()
    mentions = compiled(MENTIONS[pattern]).finditer(text) if pattern in MENTIONS else ()
    return any(not compiled(_NEGATION).search(text[max(one.start() - 50, 0) : one.start()]) for one in mentions)
