"""Recall against a bare FTS5 query at 100,000 memories, and how sleep grows.

Notes and questions are drawn from a made-up language whose words follow Zipf's law. With `--data` naming a folder that
holds `locomo.jsonl.gz`, the questions are its own, and each note joins halves of two of its turns.
"""

import random
import re
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from statistics import median

from benchmarks.conversations import read_conversations
from benchmarks.measuring import Figure, timed
from eidos.core.stop_words import STOP
from eidos.sources.memory.api import Memory
from eidos.sources.memory.owner import owner_of
from eidos.sources.memory.settings import MemorySettings
from eidos.store.log import Store

MEMORIES, QUESTIONS = 100_000, 100
_WORDS, _STOP_RANKS = 30_000, 50  # The commonest words of a real language are its stop words.
_THREAD, _BATCH = 20, 1_000


def run(data: Path | None) -> Iterator[Figure]:
    source = data / "locomo.jsonl.gz" if data else None
    notes, questions = _from_conversations(source) if source and source.exists() else _generated()
    with tempfile.TemporaryDirectory() as folder:
        _, small = _filled(Path(folder, "small.db"), notes[: MEMORIES // 10])
        store, memory = _filled(Path(folder, "large.db"), notes)
        yield _recall(memory, Path(folder, "bare.db"), notes, questions)
        few, many = (timed(one.sleep, clock=time.process_time) for one in (small, memory))
        detail = f"{few:.2f} s at {MEMORIES // 10:,}, {many:.2f} s at {MEMORIES:,}"
        yield Figure("sleep's time for each memory, at ten times as many", many / few / 10, most=1.5, detail=detail)
        yield Figure("the store's size for each memory", Path(store.path).stat().st_size / MEMORIES / 1000, "kB")
        yield Figure("forgetting one memory", timed(lambda: memory.forget(memory.notes(1)[0].id)), "s")
        for one in (small, memory):
            one._store.close()


def _recall(memory: Memory, path: Path, notes: list[str], questions: list[str]) -> Figure:
    """The bare query leaves out stop words too, which makes it several times faster than with them."""
    bare = sqlite3.connect(path)
    with bare:
        bare.execute("CREATE VIRTUAL TABLE notes USING fts5(text, tokenize=porter)")
        bare.executemany("INSERT INTO notes VALUES (?)", zip(notes))
    query, theirs, ours = "SELECT rowid FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 200", [], []
    for question in questions:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question.lower()) if word not in STOP)
        theirs.append(timed(lambda words=words: bare.execute(query, [words]).fetchall(), clock=time.process_time))
        ours.append(timed(lambda question=question: memory.recall(question), clock=time.process_time))
    bare.close()
    detail = f"medians: {median(ours) * 1000:.1f} ms against {median(theirs) * 1000:.1f} ms"
    name = f"recall over a bare top-200 query, at {MEMORIES:,} memories"
    return Figure(name, sum(ours) / sum(theirs), most=3, detail=detail)


def _filled(path: Path, notes: list[str]) -> tuple[Store, Memory]:
    """The notes span two years at any size, so that sleep has the same share to archive."""
    store = Store(str(path))
    memory, span = Memory(owner_of(store, "bench"), MemorySettings()), 2 * 365 * 86_400
    start = time.time() - span
    for first in range(0, len(notes), _BATCH):
        with store.writing():
            for n in range(first, first + _BATCH):
                at = start + span * (n - n % _THREAD) / len(notes) + n % _THREAD
                memory.remember(notes[n], thread=f"thread {n // _THREAD}", created_at=at)
    return store, memory


def _generated() -> tuple[list[str], list[str]]:
    chance = random.Random(0)
    syllables = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
    words = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(_WORDS)]
    odds = list(accumulate(1 / (rank + _STOP_RANKS) for rank in range(_WORDS)))

    def some(n: int) -> list[str]:
        return chance.choices(words, cum_weights=odds, k=n)

    notes = [
        "The {} is in src/{}.py, and {}.".format(*some(2), " ".join(some(chance.randint(6, 24))))
        for _ in range(MEMORIES)
    ]
    for n in range(50, MEMORIES, 50):
        notes[n] = notes[chance.randrange(n)]
    return notes, [f"Why does the {' '.join(some(chance.randint(3, 6)))}?" for _ in range(QUESTIONS)]


def _from_conversations(path: Path) -> tuple[list[str], list[str]]:
    chance = random.Random(0)
    talks = read_conversations(path)
    turns = [turn["text"].split() for talk in talks for turn in talk["turns"]]
    pairs = (chance.sample(turns, 2) for _ in range(MEMORIES))
    notes = [" ".join(one[: len(one) // 2 + 1] + other[len(other) // 2 :]) for one, other in pairs]
    return notes, chance.sample([one["query"] for talk in talks for one in talk["questions"]], QUESTIONS)
