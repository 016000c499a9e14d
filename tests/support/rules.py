from eidos.core.events import EVERYWHERE
from eidos.sources.rewrites.curation import approve_rule
from eidos.sources.rewrites.rules import checked_rule


def add_rule(store, pattern, replacement, scope=EVERYWHERE):
    """The user's own rule, in force at once. With None for `replacement`, an exception."""
    return approve_rule(store, checked_rule(pattern, replacement, scope))
