"""Ranking a project's files for a prompt, with the reranker and the five weights that also rank notes."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import mul
from typing import NamedTuple

from eidos.core.moments import Moment
from eidos.core.patterns import compiled
from eidos.core.steps import Prompt, Step
from eidos.core.times import DAY
from eidos.loop.scene import ThreadSoFar
from eidos.sources.memory.files.index import Episode, EpisodeIndex, KnownFile, stem_of
from eidos.sources.memory.keywords import commonest, keywords
from eidos.sources.memory.signals import FileSignals
from eidos.sources.memory.weights import IMPORTANCE, Weights

_LONGEST_PROMPT, _LONGEST_CONTEXT, _MOST_WORDS, _CONTEXT = 3_000, 800, 32, 3
_MOST_SEARCHED = 10_000  # characters, for the names of files
_NEIGHBOURS, _LAST_TURNS, _USUAL, _SHORTLIST = 10, 6, 5, 16
_COMMON_IN_PATHS = 60  # A word that more paths hold singles none of them out.
_COMMON_IN_PROMPTS = 40
_TRUNKS = ("", "main", "master", "trunk", "develop", "dev", "HEAD")
_FILE_NAME = r"(?<![\w.-])[\w.-]+\.[A-Za-z]{1,5}\b"
_HALF_TOUCHES, _HALF_LINKS, _HALF_OPENINGS = 8, 60, 3  # The amount at which each dimension reaches one half.

Scores = dict[str, float]


class FileQuery(NamedTuple):
    """A prompt: all the keywords that it `said`, the main `words` of it and its context, and the file `names` in it."""

    prompt: str
    said: set[str]
    words: list[str]
    names: set[str]
    branch: str


class RankedFile(NamedTuple):
    path: str
    dimensions: Sequence[float]
    signals: Sequence[float]


def read_prompt(thread: ThreadSoFar, moment: Moment) -> FileQuery:
    """Read a prompt with what was said just before it, which is all that "yes, do both" has to go by."""
    *context, prompt = [item for item in thread.latest(20) if not isinstance(item, Step)][-_CONTEXT - 1 :]
    said = keywords(moment.text[:_LONGEST_PROMPT])
    words = commonest(said, _MOST_WORDS)
    for item in context:
        words += commonest(keywords(item.text[:_LONGEST_CONTEXT]), _MOST_WORDS // 2)
    names = set(
        compiled(_FILE_NAME).findall(
            " ".join(word for word in moment.text[:_MOST_SEARCHED].split() if "." in word[:-1])
        )
    )
    return FileQuery(moment.text, set(said), words, names, prompt.branch if isinstance(prompt, Prompt) else "")


def rank_files(
    index: EpisodeIndex, query: FileQuery, now: float, coefficients: Sequence[float], weights: Weights
) -> Iterator[RankedFile]:
    """The likeliest files, best first. Those that the prompt names are left out: the agent needs no telling."""
    columns = _signals(index, query, now)
    relevance: Scores = defaultdict(float)
    for coefficient, column in zip(coefficients, columns, strict=True):
        for path, value in column.items():
            relevance[path] += coefficient * value
    best = sorted(relevance, key=relevance.__getitem__, reverse=True)[:_SHORTLIST]
    files = [
        path for path in dict.fromkeys(best + index.most_touched[:_USUAL]) if index.files[path].name not in query.prompt
    ]
    dimensions = {path: _dimensions(index.files[path], now) for path in files}
    scores = {path: relevance[path] + IMPORTANCE * sum(map(mul, weights, dimensions[path])) for path in files}
    for path in sorted(files, key=lambda path: (-round(scores[path], 9), path)):
        yield RankedFile(path, dimensions[path], [column.get(path, 0.0) for column in columns])


def has_grounds(file: RankedFile) -> bool:
    """Whether the prompt or the branch points to a file, which is then more than merely recent or often touched."""
    return any(FileSignals(*file.signals)._replace(last_turns=0))


def _signals(index: EpisodeIndex, query: FileQuery, now: float) -> list[Scores]:
    """Each signal for the files that have it, in the order of `FileSignals`."""
    branch, names = "" if query.branch in _TRUNKS else query.branch, query.names
    words = list(dict.fromkeys(query.words + keywords(branch)))
    named = [file for file in index.files.values() if file.name in names] if names else []
    stems, folders = set(map(stem_of, names)), {file.folder for file in named}
    on_branch = [one for one in index.episodes if one.branch == branch][-_NEIGHBOURS:] if branch else []
    in_paths = _path_matches(index, words)
    return [
        _credit(_similar(index, words)),
        _credit((one, 1 / (1 + (now - one.at) / DAY)) for one in on_branch),
        _relative(in_paths),
        _name_shares(index, sorted(in_paths, key=in_paths.__getitem__, reverse=True)[: 2 * _SHORTLIST], query.said),
        _credit((one, one.share) for file in named for one in file.episodes[-_NEIGHBOURS:]),
        {path: 1.0 for path, file in index.files.items() if file.stem in stems} if stems else {},
        {path: 1.0 for path, file in index.files.items() if file.folder in folders} if folders else {},
        _credit((one, 0.8**n) for n, one in enumerate(islice(reversed(index.episodes), _LAST_TURNS))),
    ]


def _similar(index: EpisodeIndex, words: list[str]) -> list[tuple[Episode, float]]:
    """The episodes whose prompts are most like these words, with the square of their cosine, up to a factor."""
    shared: dict[Episode, float] = defaultdict(float)
    for word in words:
        if (holders := index.by_word.get(word)) and len(holders) <= _COMMON_IN_PROMPTS:
            rarity = math.log((len(index.episodes) + 1) / (len(holders) + 0.5)) ** 2
            for episode in holders:
                shared[episode] += rarity
    likeness = {one: value * value / (len(one.words) + 5) for one, value in shared.items()}
    return [(one, likeness[one]) for one in sorted(likeness, key=likeness.__getitem__, reverse=True)[:_NEIGHBOURS]]


def _path_matches(index: EpisodeIndex, words: list[str]) -> Scores:
    scores: Scores = defaultdict(float)
    for word in words:
        if 0 < len(paths := index.by_path_word.get(word, ())) <= _COMMON_IN_PATHS:
            rarity = math.log(len(index.files) / len(paths))
            for path in paths:
                scores[path] += rarity
    return scores


def _name_shares(index: EpisodeIndex, paths: Iterable[str], said: set[str]) -> Scores:
    """For each of the paths, the share of its name's words that were said, with rare words counting for more."""
    shares = {}
    for path in paths:
        if not said.isdisjoint(words := index.files[path].name_words):
            rarities = [math.log(len(index.files) / (len(index.by_path_word.get(word, ())) or 1)) for word in words]
            held = sum(rarity for word, rarity in zip(words, rarities, strict=True) if word in said)
            shares[path] = held / (sum(rarities) + 1)
    return shares


def _credit(episodes: Iterable[tuple[Episode, float]]) -> Scores:
    """Pass each episode's weight on to its files."""
    scores: Scores = defaultdict(float)
    for episode, weight in episodes:
        share = weight * episode.share
        for path in episode.files:
            scores[path] += share
    return _relative(scores)


def _relative(scores: Scores) -> Scores:
    """The root of each score's share of the best."""
    best = max(scores.values(), default=0) or 1
    return {path: math.sqrt(score / best) for path, score in scores.items()}


def _dimensions(file: KnownFile, now: float) -> tuple[float, ...]:
    """Recency, frequency, centrality, reflection and stability."""
    touches = len(file.episodes)
    return (
        1 / (1 + (now - file.episodes[-1].at) / DAY),
        touches / (touches + _HALF_TOUCHES),
        file.links / (file.links + _HALF_LINKS),
        file.openings / (file.openings + _HALF_OPENINGS),
        1 - file.edits / (touches + 1),
    )
