"""Check recall's default coefficients against fitted ones: python -m benchmarks.fit_memory FILE [--embeddings MODEL]

FILE holds conversations. Each is ranked by relevance alone, with the defaults and then "left out": with coefficients
that are fitted from zero on the other conversations.
"""

import argparse
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.conversations import read_conversations
from eidos.sources.memory.api import Memory
from eidos.sources.memory.owner import owner_of
from eidos.sources.memory.ranking import candidates_for
from eidos.sources.memory.relevance import signals_of
from eidos.sources.memory.settings import MemorySettings
from eidos.sources.memory.signals import NOTE_PRIOR, Signals
from eidos.store.log import Store

TOP, PENALTY, ROUNDS, LONGEST_STEP = 10, 1.0, 15, 1.5


class Question(NamedTuple):
    """A row of `signals` for each candidate, and whether it is among the `evidence` turns."""

    signals: np.ndarray
    answers: np.ndarray
    evidence: int


def questions_of(talk: dict[str, Any], model: str) -> list[Question]:
    owner = owner_of(Store(), "fit")
    memory, questions = Memory(owner, MemorySettings(embeddings=model)), []
    turns = {
        memory.remember(turn["text"], thread=turn["thread"], created_at=turn["time"]).id: turn["id"]
        for turn in talk["turns"]
    }
    for question in talk["questions"]:
        signals = signals_of(*candidates_for(owner, question["query"], TOP, time.time(), memory._meaning()))
        rows = np.array(list(signals.values()), float).reshape(-1, len(NOTE_PRIOR))
        answers = np.array([turns[id] in question["evidence"] for id in signals], float)
        questions.append(Question(rows, answers, len(set(question["evidence"]))))
    return questions


def fit(questions: list[Question]) -> np.ndarray:
    """A conditional logit with a ridge, by Newton's method in bounded steps."""
    coefficients = np.zeros(len(NOTE_PRIOR))
    for _ in range(ROUNDS):
        slope, curve = -PENALTY * coefficients, PENALTY * np.eye(len(NOTE_PRIOR))
        for signals, answers, _ in (one for one in questions if one.answers.any()):
            odds = np.exp(signals @ coefficients)
            chances = odds / odds.sum()
            expected = chances @ signals
            slope += answers @ signals / answers.sum() - expected
            curve += (signals.T * chances) @ signals - np.outer(expected, expected)
        step = np.linalg.solve(curve, slope)
        coefficients += step / max(1, abs(step).max() / LONGEST_STEP)
    return coefficients


def recalls(questions: list[Question], coefficients: np.ndarray) -> list[float]:
    return [one.answers[np.argsort(-one.signals @ coefficients)[:TOP]].sum() / one.evidence for one in questions]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--embeddings", default="", metavar="MODEL")
    arguments = parser.parse_args()
    talks = {talk["id"]: questions_of(talk, arguments.embeddings) for talk in read_conversations(arguments.file)}
    scores = {}
    for name, questions in talks.items():
        others = [question for other in talks if other != name for question in talks[other]]
        scores[name] = np.array([recalls(questions, np.array(NOTE_PRIOR)), recalls(questions, fit(others))])
    scores["all"] = np.hstack(list(scores.values()))
    print(f"{'recall at 10':16} questions  defaults  left out  standard error")
    for name, (defaults, left_out) in scores.items():
        error = left_out.std() / np.sqrt(len(left_out))
        print(f"{name:16} {len(defaults):9} {defaults.mean():9.3f} {left_out.mean():9.3f} {error:15.3f}")
    print(f"\n{'signal':16}   default    fitted")
    fitted = fit([question for questions in talks.values() for question in questions])
    for name, default, value in zip(Signals._fields, NOTE_PRIOR, fitted, strict=True):
        if value:  # The others need feedback, or a model.
            print(f"{name:16} {default:9.1f} {value:9.1f}")


if __name__ == "__main__":
    main()
