"""The signals of relevance that the reranker weighs, each from 0 to 1: a note's first, and then a file's."""

from typing import NamedTuple


class Signals(NamedTuple):
    """A note's relevance to a query. Recalls are logged in this order."""

    match: float  # BM25, relative to the best
    context: float  # how much of the query it and its neighbours cover
    follows: float  # how well the memory before it matches
    answers: float  # the same, where that one asks a question
    thread: float  # how much of the query its whole thread covers
    phrase: float  # it has the query's words side by side
    label: float  # it starts with a label that the query names, as in "Ana:" or "staging:"
    date: float  # it dates from when the query asks about
    when: float  # the query asks when, and it tells a time
    name: float  # the query asks for a name, and it names something that the query does not
    length: float
    asks: float  # it is a question itself
    served: float  # it helped with a similar query
    served_nearby: float  # one of its neighbours did
    served_thread: float  # something in its thread did
    failed: float  # it did not help with much the same query
    meaning: float  # its embedding is close to the query's
    meaning_before: float  # so is that of the memory before it


class FileSignals(NamedTuple):
    """A file's relevance to a prompt. Ratings are logged in this order, so a new signal goes at the end."""

    similar_work: float  # turns with similar prompts touched it
    same_branch: float  # recent turns on this branch did
    path_words: float  # its path has words of the conversation or of the branch's name
    name_words: float  # how much of its name the prompt spells out
    touched_with: float  # it was touched together with a file that the prompt names
    counterpart: float  # it is the test of such a file, or the file of such a test
    same_folder: float  # it lies beside such a file
    last_turns: float  # the project's last few turns touched it


# Log odds for each unit of a signal, until feedback says otherwise.
NOTE_PRIOR = Signals(1, 4, 0.3, 1.5, 2, 0.8, 2.5, 4.5, 2, 2, 1.3, -0.4, 3, 1.5, 1, -2, 6, 2)
FILE_PRIOR = FileSignals(1.6, 1.3, 1.5, 1.7, 1.4, 1.2, 0.6, 0.5)
PRIOR: tuple[float, ...] = (*NOTE_PRIOR, *FILE_PRIOR)
NAMES = (*Signals._fields, *FileSignals._fields)
