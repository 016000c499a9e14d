"""A project's latest episodes, indexed in memory. A hook builds it once, and a replay moves it along."""

from collections import defaultdict, deque
from collections.abc import Mapping
from typing import Any

from eidos.core.lazy import lazy
from eidos.core.patterns import compiled
from eidos.sources.memory.keywords import keywords
from eidos.store.log import Store
from eidos.store.queries.episodes import episodes_between

WINDOW = 300  # Older episodes are not read, so a recall costs the same however many are stored.
_TEST_MARK = r"^test_|[._-](?:test|spec)s?$|Tests?$"


class Episode:
    """One turn. Each of its files gets `share` of the credit for it: less where there are many."""

    def __init__(self, at: float, opening: bool, text: Mapping[str, Any]) -> None:
        self.at, self.opening = at, opening
        self.words: list[str] = text.get("terms", "").split()
        self.edited: list[str] = text.get("edited", [])
        self.files: list[str] = list(dict.fromkeys([*self.edited, *text.get("read", [])]))
        self.checks: list[str] = text.get("checks", [])
        self.branch: str = text.get("branch", "")
        self.share = float(max(len(self.files), 1) ** -0.3)


class KnownFile:
    """A file with the episodes that touched it, oldest first, and sums over them."""

    def __init__(self, path: str) -> None:
        self.folder, _, self.name = path.rpartition("/")
        self.words = list(dict.fromkeys(keywords(path)))
        self.episodes: list[Episode] = []
        self.edits = self.openings = self.links = 0

    @lazy
    def stem(self) -> str:
        return stem_of(self.name)

    @lazy
    def name_words(self) -> list[str]:
        return list(dict.fromkeys(keywords(self.stem)))


class EpisodeIndex:
    """The window of episodes up to the time `until`, by keyword and by file, and their files by the words of a path."""

    def __init__(self) -> None:
        self.until = -1.0
        self.episodes: deque[Episode] = deque()
        self.files: dict[str, KnownFile] = {}
        self.touches: dict[str, int] = {}
        self.by_word: dict[str, list[Episode]] = defaultdict(list)
        self.by_path_word: dict[str, list[str]] = defaultdict(list)

    def add(self, episode: Episode) -> None:
        vars(self).pop("most_touched", None)
        self.episodes.append(episode)
        for word in episode.words:
            self.by_word[word].append(episode)
        for path in episode.files:
            if path not in self.files:
                self.files[path] = KnownFile(path)
                for word in self.files[path].words:
                    self.by_path_word[word].append(path)
            self.files[path].episodes.append(episode)
        self._count(episode, 1)
        if len(self.episodes) > WINDOW:
            self._drop(self.episodes.popleft())

    @lazy
    def most_touched(self) -> list[str]:
        return sorted(self.files, key=self.touches.__getitem__, reverse=True)

    def _drop(self, oldest: Episode) -> None:
        self._count(oldest, -1)
        for word in oldest.words:
            del self.by_word[word][0]
        for path in oldest.files:
            del self.files[path].episodes[0]
            if not self.files[path].episodes:
                del self.touches[path]
                for word in self.files.pop(path).words:
                    self.by_path_word[word].remove(path)
        self._reorder([path for path in oldest.files if path in self.files])

    def _reorder(self, moved: list[str]) -> None:
        """Put the files in the order of their first touch in the window, as a new index has them. It breaks ties."""
        self.files = {path: self.files[path] for episode in self.episodes for path in episode.files}
        places = {path: place for place, path in enumerate(self.files)}
        for word in {word for path in moved for word in self.files[path].words}:
            self.by_path_word[word].sort(key=places.__getitem__)

    def _count(self, episode: Episode, sign: int) -> None:
        opening, links = sign * episode.opening, sign * (len(episode.files) - 1)
        for path in episode.files:
            file = self.files[path]
            self.touches[path] = self.touches.get(path, 0) + sign
            file.edits += sign * (path in episode.edited)
            file.openings += opening
            file.links += links


def index_at(store: Store, project: str, now: float) -> EpisodeIndex:
    """The index as it stood at a time. It holds nothing that happened later."""
    index: EpisodeIndex | None = store.cache.get(("episodes", project))
    if index is None or now < index.until:
        index = store.cache["episodes", project] = EpisodeIndex()
    for row in episodes_between(store, project, index.until, now, WINDOW):
        index.add(Episode(*row))
    index.until = now
    return index


def stem_of(name: str) -> str:
    """A file's name without its suffix and without what marks it as a test.

    >>> stem_of("cart_test.go"), stem_of("test_cart.py"), stem_of("cart.spec.ts")
    ('cart', 'cart', 'cart')
    """
    return compiled(_TEST_MARK).sub("", name.rpartition(".")[0] or name)
