"""The parts of `eidos replay` and `eidos observe` that read a git repository or a test report."""

import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import click

from eidos.cli.output import print_json, print_table, record_text, say
from eidos.cli.state import current_project, open_store
from eidos.config.home import find_home
from eidos.config.project import nearest
from eidos.config.settings import load_config
from eidos.core.arguments import check_number
from eidos.core.errors import BadInput
from eidos.core.text import counted
from eidos.core.times import DAY
from eidos.loop import track
from eidos.store.queries.changes import change_predictions, findings_by_key

if TYPE_CHECKING:
    from eidos.sources.changes.history.scoreboard import HistoryReport, PickerComparison

branch_option = click.option("--branch", default="", metavar="NAME", help="With --git: the branch that takes merges.")
horizon_option = click.option(
    "--horizon", type=float, metavar="DAYS", help="With --git: how long a merged line is watched. [default: 30]"
)


def report_mainline(
    folder: str,
    branch: str,
    horizon: float | None,
    as_json: bool,
    replay_since: float | None = None,
) -> None:
    from eidos.cli.replay_screen.progress import progress_bar
    from eidos.sources.changes.git import Repository
    from eidos.sources.changes.history.mainline import walk_mainline
    from eidos.sources.changes.settings import LONGEST_HORIZON, change_settings

    repository = Repository(folder)
    settings = change_settings(load_config(find_home(), folder))
    if horizon is not None:
        settings = settings._replace(horizon=check_number("--horizon", horizon, 0, LONGEST_HORIZON) * DAY)
    with progress_bar() as progress:
        board = walk_mainline(open_store(), settings, repository, branch, replay_since, partial(progress, "Reading"))
    if as_json:
        print_json(board.describe())
    else:
        _print_scoreboard(board)


def report_tests(paths: Sequence[str], id: str | None, as_json: bool) -> None:
    from eidos.sources.changes.history.junit import observe_failures, read_report

    reports, store, here = [read_report(path) for path in paths], open_store(), os.path.realpath(os.getcwd())
    predictions = change_predictions(store, current_project())
    if id is not None:
        predictions = [one for one in predictions if id.strip().lower() in (one.correlation_id, one.id.lower())]
        if not predictions:
            raise BadInput(f"no judged change or finding of this project is {id[:80]!r}", "`eidos judge` gives its id.")
    tests, failures = sum(count for count, _ in reports), [one for _, failed in reports for one in failed]
    keys = observe_failures(store, predictions, failures, nearest(here, ".git") or here, id is not None)
    with store.reading():
        settled = findings_by_key(store, keys)
    if as_json:
        described = [track.describe(one, store.clock()) for one in settled]
        print_json({"tests": tests, "failures": len(failures), "predictions": described})
        return
    say(f"{len(failures):,} of {counted(tests, 'test')} failed, which bears out {counted(len(settled), 'finding')}.")
    for one in settled:
        say(f"{one.id}  {one.name} in {one.evidence.get('path') or 'the change'}: {one.observed_outcome}")


def _print_scoreboard(board: "HistoryReport") -> None:
    from eidos.sources.changes.history.outcomes import FATES

    say(f"Read {counted(board.commits, 'commit')} of {board.branch}, and settled {counted(board.settled, 'finding')}.")
    if board.comparison and board.comparison.judged:
        _print_comparison(board.comparison, board.horizon_days)
    if board.patterns:
        say()
        for name, meaning in FATES.items():
            say(f"{board.fates[name]:>7,}  {meaning}")
        say(f"\nAny changed line has an issue within {board.horizon_days:g} days {board.rates.line:.1%} of the time.\n")
        rows = [
            (
                row.pattern if row.judge == "eidos" else f"{row.judge} {row.pattern}",
                f"{sum(row.fates.values()):,}",
                *(record_text(record) if record.n else "-" for record in row.authors),
                "always shown" if row.always_shown else row.record.standing,
                "" if row.weight is None else f"{row.weight:.2f}",
            )
            for row in board.patterns
        ]
        say("How often an issue showed where a finding was ignored:")
        print_table(("pattern", ">findings", "=by agents", "=by people", "=standing", ">weight"), rows)
    for note in board.notes:
        say(f"Note: {note}.")
    if board.comparison or not board.patterns:
        say(f"\nNext: eidos {'judge --staged' if board.comparison else 'replay --git'}")


def _print_comparison(comparison: "PickerComparison", days: float) -> None:
    say(f"{comparison.went_wrong:,} of {comparison.judged:,} changes were reverted or fixed within {days:g} days.\n")
    if not comparison.went_wrong:
        say("Until one is, there is nothing to score the risk against.")
        return
    rows = []
    for name, picker in (("Eidos's risk", comparison.verdicts), ("lines changed", comparison.lines_changed)):
        share = "{precision:.0%} ({low:.0%} to {high:.0%})".format(**picker.describe()) if picker.flagged else "-"
        rows.append((name, f"{picker.flagged:,}", share, "-" if picker.auc is None else f"{picker.auc:.2f}"))
    print_table(("top tenth by", ">changes", "=went wrong", ">auc"), rows)
    say(f"\nThe risk's calibration error is {comparison.calibration_error:.3f}.")
