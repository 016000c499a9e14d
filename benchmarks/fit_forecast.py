"""Fit the forecast's defaults, and say how well they do: python -m benchmarks.fit_forecast FOLDER [--write]

FOLDER holds one file of recorded runs for each set, and outcomes.csv. Each set is forecast in order, as a replay into
an empty store would: predict, then learn. "Left out" does the same with defaults fitted on the other sets alone.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import eidos.sources.forecast
from eidos.core.logistic import Defaults, Scale
from eidos.core.steps import Step, Stop
from eidos.evidence.timeline import Timeline
from eidos.sessions.replay.files import Transcript
from eidos.sessions.replay.outcomes import read_outcomes
from eidos.sources.forecast.signs import SIGNS, EndedWork, read_signs

PENALTY = 20.0
SET_PENALTY = 2.0
# Every sign is a warning. Some look harmless in one body of runs, which is no reason to ship them as good news.
LEAST_WARNING = -0.03
LEAST_SPREAD = 0.2
TEMPLATE = '''"""Written by `python -m benchmarks.fit_forecast`, from {runs} recorded runs of coding agents."""

from eidos.core.logistic import Defaults, Scale

DEFAULTS = Defaults(
    base={base},
    scales={{
{scales}
    }},
)
'''


class Runs(NamedTuple):
    name: str
    signs: list[dict[str, float]]
    steps: list[int]
    succeeded: np.ndarray


def read_set(path: Path, outcomes: dict[str, bool]) -> Runs:
    signs, steps, succeeded = [], [], []
    for session, items in sorted(Transcript(str(path), over_before=np.inf), key=lambda thread: thread.items[-1].at):
        if session.id.lower() in outcomes and not session.thread and isinstance(stop := items[-1], Stop):
            signs.append(read_signs(EndedWork(Timeline(items, session.cwd).latest_work(), stop.text, stop.finished)))
            steps.append(sum(isinstance(item, Step) for item in items))
            succeeded.append(outcomes[session.id.lower()])
    return Runs(path.name.partition(".")[0], signs, steps, np.array(succeeded))


def fit(sets: Sequence[Runs]) -> Defaults:
    """Ridge logistic regression by coordinate descent. Each set has a base rate of its own, as each agent will."""
    values = np.array([[signs[name] for name in SIGNS] for runs in sets for signs in runs.signs])
    usual, spread = values.mean(axis=0).round(3), values.std(axis=0).clip(LEAST_SPREAD).round(3)
    unweighted = _defaults(0.0, usual, spread, np.zeros(len(SIGNS)))
    vectors = np.array([unweighted.vector(signs) for runs in sets for signs in runs.signs])
    design = np.hstack([vectors, np.repeat(np.eye(len(sets)), [len(runs.signs) for runs in sets], axis=0)])
    succeeded = np.concatenate([runs.succeeded for runs in sets])
    penalties = [0.0] + [PENALTY] * len(SIGNS) + [SET_PENALTY] * len(sets)
    highest = [np.inf] + [LEAST_WARNING] * len(SIGNS) + [np.inf] * len(sets)
    weights = np.zeros(design.shape[1])
    for _ in range(300):
        for place, column in enumerate(design.T):
            slope = column @ (1 / (1 + np.exp(-design @ weights)) - succeeded) + penalties[place] * weights[place]
            weights[place] = min(weights[place] - slope / (column @ column / 4 + penalties[place]), highest[place])
    return _defaults(weights[0], usual, spread, weights[1 : len(SIGNS) + 1])


def forecast_in_order(defaults: Defaults, runs: Runs) -> np.ndarray:
    belief, said = defaults.prior(), []
    for signs, succeeded in zip(runs.signs, runs.succeeded, strict=True):
        said.append(belief.probability(vector := defaults.vector(signs)))
        belief = belief.after(vector, float(succeeded))
    return np.array(said)


def auroc(scores: np.ndarray, succeeded: np.ndarray) -> float:
    return float((np.sign(scores[succeeded, None] - scores[~succeeded]).mean() + 1) / 2)


def calibration_error(said: np.ndarray, succeeded: np.ndarray) -> float:
    """The expected calibration error over ten equal bins."""
    return float(np.abs(np.bincount((said * 10).astype(int).clip(0, 9), said - succeeded)).sum() / len(said))


def report(fitted: Sequence[Runs], others: Sequence[Runs], defaults: Defaults) -> None:
    scores = {}
    print(f"{'AUROC':28}{'runs':>6}{'step count':>12}{'in sample':>12}{'left out':>12}")
    for runs in (*fitted, *others):
        rest = [other for other in fitted if other is not runs]
        scores[runs.name] = -np.array(runs.steps), forecast_in_order(defaults, runs), forecast_in_order(fit(rest), runs)
        _row(runs.name, len(runs.steps), [auroc(one, runs.succeeded) for one in scores[runs.name]])
    sizes = [len(runs.steps) for runs in fitted]
    each = [[auroc(one, runs.succeeded) for one in scores[runs.name]] for runs in fitted]
    _row("fitted sets, by runs", sum(sizes), np.average(each, axis=0, weights=sizes))
    succeeded = np.concatenate([runs.succeeded for runs in fitted])
    pooled = [np.concatenate([scores[runs.name][column] for runs in fitted]) for column in (1, 2)]
    _row("calibration error", sum(sizes), [calibration_error(said, succeeded) for said in pooled])


def write(defaults: Defaults, runs: int) -> None:
    scales = "\n".join(f'        "{name}": {scale},' for name, scale in defaults.scales.items())
    text = TEMPLATE.format(runs=runs, base=defaults.base, scales=scales)
    Path(eidos.sources.forecast.__file__).with_name("defaults.py").write_text(text, encoding="utf-8")


def _defaults(base: float, *columns: np.ndarray) -> Defaults:
    scales = (Scale(*(round(float(value), 3) for value in row)) for row in zip(*columns, strict=True))
    return Defaults(round(float(base), 3), dict(zip(SIGNS, scales, strict=True)))


def _row(name: str, runs: int, figures: Sequence[float]) -> None:
    print(f"{name:28}{runs:6}" + "".join(f"{figure:12.3f}" for figure in figures).rjust(36))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--skip", nargs="*", default=[], metavar="PREFIX", help="sets to show, but not to fit on")
    parser.add_argument("--write", action="store_true", help="replace the defaults that Eidos ships")
    arguments = parser.parse_args()
    outcomes = read_outcomes(str(arguments.folder / "outcomes.csv"))
    sets = [read_set(path, outcomes) for path in sorted(arguments.folder.glob("*.jsonl*"))]
    sets = [runs for runs in sets if len(set(runs.succeeded)) == 2]
    others = [runs for runs in sets if runs.name.startswith(tuple(arguments.skip))]
    fitted = [runs for runs in sets if not runs.name.startswith(tuple(arguments.skip))]
    if len(fitted) < 2:
        parser.error("it takes two sets, each with successes and failures, to leave one out")
    report(fitted, others, defaults := fit(fitted))
    if arguments.write:
        write(defaults, sum(len(runs.steps) for runs in fitted))


if __name__ == "__main__":
    main()
