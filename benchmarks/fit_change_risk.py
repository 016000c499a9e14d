"""Fit the change risk's defaults: python -m benchmarks.fit_change_risk REPOSITORY... [--cache FOLDER] [--write]

Each repository's mainline is walked as `eidos replay --git` walks it. The table shows how each is then predicted, in
order and with late labels, from defaults fitted on the others. Measure the result on further repositories, with
`eidos replay --git`.
"""

import argparse
import json
from collections import deque
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

import eidos.sources.changes.risk
from eidos.core.calibration import auc, reliability
from eidos.core.logistic import Defaults, Scale
from eidos.sources.changes.git import Repository
from eidos.sources.changes.history.unmerged import Unmerged
from eidos.sources.changes.history.walk import Walk
from eidos.sources.changes.risk.model import RiskModel
from eidos.sources.changes.risk.signs import SIGNS
from eidos.sources.changes.settings import ChangeSettings
from eidos.store.log import Store

PENALTY = 20.0
REPOSITORY_PENALTY = 1.0
LEAST_WEIGHT = 0.03  # A sign that looks harmless in these repositories is still not shipped as good news.
HORIZON = ChangeSettings().horizon
TEMPLATE = '''"""Written by `python -m benchmarks.fit_change_risk`, from {changes:,} changes of {count} projects."""

from eidos.core.logistic import Defaults, Scale

DEFAULTS = Defaults(
    base={base},
    scales={{
{scales}
    }},
)
'''


class Example(NamedTuple):
    at: float
    size: int
    signs: dict[str, float]
    went_wrong: bool


def examples_of(folder: Path, cache: Path | None) -> list[Example]:
    """Every judged change of a repository, oldest first."""
    repository = Repository(str(folder))
    tip = repository.resolve(repository.mainline())
    if cache and (cache / tip).exists():
        return [Example(*row) for row in json.loads((cache / tip).read_text())]
    with closing(Store()) as store:
        walk = Walk(store, "fit", ChangeSettings(), Unmerged((), ()), RiskModel(HORIZON))
        for commit in repository.commits(tip, len(repository.ids_since(tip, 0))):
            walk.take(commit, judge=True)
    examples = [Example(one.at, one.size, dict(one.signs), bool(one.issue)) for one in walk.landings if one.signs]
    if cache:
        cache.mkdir(parents=True, exist_ok=True)
        (cache / tip).write_text(json.dumps(examples))
    return examples


def fit(histories: Sequence[Sequence[Example]]) -> Defaults:
    """Ridge logistic regression by coordinate descent. Each repository has a base rate of its own."""
    examples = [one for history in histories for one in history]
    values = np.array([[one.signs[name] for name in SIGNS] for one in examples])
    usual, spread = values.mean(axis=0), values.std(axis=0).clip(0.2)
    unweighted = _defaults(0.0, usual, spread, 0 * usual)
    vectors = [unweighted.vector(one.signs) for one in examples]
    own_rates = np.repeat(np.eye(len(histories)), [len(history) for history in histories], axis=0)
    design, went_wrong = np.hstack([vectors, own_rates]), np.array([one.went_wrong for one in examples])
    penalties = [0.0] + [PENALTY] * len(SIGNS) + [REPOSITORY_PENALTY] * len(histories)
    directions = [0, *SIGNS.values()] + [0] * len(histories)
    weights, log_odds = np.zeros(design.shape[1]), np.zeros(len(examples))
    for _ in range(300):
        for place, (column, direction) in enumerate(zip(design.T, directions, strict=True)):
            slope = column @ (1 / (1 + np.exp(-log_odds)) - went_wrong) + penalties[place] * weights[place]
            weight = weights[place] - slope / (column @ column / 4 + penalties[place])
            weight = direction * max(direction * weight, LEAST_WEIGHT) if direction else weight
            log_odds += column * (weight - weights[place])
            weights[place] = weight
    return _defaults(weights[0] + weights[len(SIGNS) + 1 :].mean(), usual, spread, weights[1 : len(SIGNS) + 1])


def predicted_in_order(defaults: Defaults, history: Sequence[Example]) -> list[tuple[float, bool]]:
    """Each change's risk and outcome. An outcome is learned only once its horizon has passed."""
    model, young, said = RiskModel.starting_from(defaults, HORIZON), deque[Example](), []
    for one in history:
        while young and one.at - young[0].at > HORIZON:
            old = young.popleft()
            model = model.after(old.signs, old.went_wrong, old.at)
        said.append((model.probability(one.signs), one.went_wrong))
        young.append(one)
    return said


def write(defaults: Defaults, histories: Sequence[Sequence[Example]]) -> None:
    scales = "\n".join(f'        "{name}": {scale},' for name, scale in defaults.scales.items())
    text = TEMPLATE.format(changes=sum(map(len, histories)), count=len(histories), base=defaults.base, scales=scales)
    Path(eidos.sources.changes.risk.__file__).with_name("defaults.py").write_text(text, encoding="utf-8")


def _defaults(base: float, *columns: np.ndarray) -> Defaults:
    scales = (Scale(*(round(float(value), 3) for value in row)) for row in zip(*columns, strict=True))
    return Defaults(round(float(base), 3), dict(zip(SIGNS, scales, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, help="keep each walk here; empty it after a change to the signs")
    parser.add_argument("--write", action="store_true", help="replace the defaults that Eidos ships")
    arguments = parser.parse_args()
    if len(arguments.repositories) < 2:
        parser.error("it takes two repositories to leave one out")
    histories = [examples_of(folder, arguments.cache) for folder in arguments.repositories]
    print(f"{'changes':>8}{'fixed':>7}{'AUROC of lines':>16}{'of the risk':>13}{'calibration error':>19}")
    for folder, history in zip(arguments.repositories, histories, strict=True):
        said = predicted_in_order(fit([other for other in histories if other is not history]), history)
        lines, fixed = auc([(one.size, one.went_wrong) for one in history]), sum(one.went_wrong for one in history)
        figures = f"{lines or 0:16.3f}{auc(said) or 0:13.3f}{reliability(said).error:19.3f}"
        print(f"{len(history):8}{fixed:7}{figures}  {folder}")
    if arguments.write:
        write(fit(histories), histories)


if __name__ == "__main__":
    main()
