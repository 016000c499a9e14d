"""English words that say nothing of what a text is about. The search index depends on this list."""

_STOP_WORDS = """a about also am an and any are as at be been being both but by can could d did do does for from had has
    have he her him his how i if in into is it its just ll m me my of on or our re s she should so some t than that the
    their them then there these they this those to us ve very was we were what when where which who why will with would
    you your"""
STOP = frozenset(_STOP_WORDS.split())
