import os
from contextlib import closing

import click

from eidos.cli.change_history import branch_option, horizon_option, report_mainline
from eidos.cli.output import cell, console, json_option, print_json, warn
from eidos.cli.replay_screen.lessons import MOST_LESSONS
from eidos.cli.replay_screen.problems import print_problems
from eidos.cli.replay_screen.progress import progress_bar
from eidos.cli.replay_screen.report import print_report
from eidos.cli.state import current_config, open_store
from eidos.config.files import read_text
from eidos.core.errors import BadInput
from eidos.core.text import counted
from eidos.core.times import seconds
from eidos.sessions.replay.examples import replay_examples
from eidos.sessions.replay.finding import candidates, own_histories
from eidos.sessions.replay.finishing import replay_in_full
from eidos.sessions.replay.intake import Selection
from eidos.sessions.replay.outcomes import read_outcomes
from eidos.sessions.replay.retention import retention_notice
from eidos.sources.instructions.files import LARGEST
from eidos.sources.instructions.settings import instruction_settings
from eidos.store.lessons.catalog import remember_listing
from eidos.store.log import Store
from eidos.views.instructions import ProjectInstructions, instructions_in
from eidos.views.replay import Report, report_on


@click.command("replay")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))
@click.option("--outcomes", metavar="CSV", help="Which runs succeeded: columns `session` and `outcome`.")
@click.option(
    "--instructions", default="", metavar="FILE", help="Hold the sessions to this file, not to each project's own."
)
@click.option("--project", default="", metavar="P", help="Only this project: its folder, id or name.")
@click.option("--since", metavar="DATE", help="Only sessions that were active on or after this date.")
@click.option("--examples", is_flag=True, help="Show the report on made-up sessions, and record nothing.")
@click.option("--git", is_flag=True, help="Judge each commit of a repository in order, and score the findings.")
@branch_option
@horizon_option
@json_option
def command(
    paths: tuple[str, ...],
    outcomes: str | None,
    instructions: str,
    project: str,
    since: str | None,
    examples: bool,
    git: bool,
    branch: str,
    horizon: float | None,
    as_json: bool,
) -> None:
    """Find the mistakes that your agent keeps repeating.

    Reads sessions of Claude Code, Codex, Gemini CLI, OpenCode, Copilot CLI and pi, ATIF runs, and OpenAI or Anthropic
    message lists. With no PATH it finds your own history. A second run adds only what is new, and carries on where
    one was interrupted.

    \b
    Examples:
      eidos replay
      eidos replay --project . --since 2026-03-01
      eidos replay runs/ --outcomes runs/outcomes.csv
      eidos replay --git
    """
    if (len(paths) > 1 or outcomes or instructions or project or examples) if git else (branch or horizon is not None):
        raise BadInput("--git takes one PATH, --since, --branch and --horizon; the last two need it")
    if git:
        report_mainline(paths[0] if paths else ".", branch, horizon, as_json, seconds(since) if since else 0.0)
        return
    if examples and (paths or outcomes or instructions or project or since):
        raise BadInput("--examples takes no PATH, --outcomes, --instructions, --project or --since")
    if instructions:
        read_text(instructions := os.path.abspath(instructions), LARGEST)  # Refuse it before anything is read.
    selection = Selection(project, seconds(since) if since else 0.0, read_outcomes(outcomes) if outcomes else {})
    report, held_to = (None if examples else _replayed(paths, selection, instructions)) or (_examples(), [])
    if as_json:
        noteworthy = [record for one in held_to for record in one.records if record.problem or record.broken]
        print_json(report.describe() | {"instructions": [record.describe() for record in noteworthy]})
    else:
        print_report(report, held_to)
        print_problems(report.summary.held.problems)
        if not report.examples and report.summary.new.sessions and (notice := retention_notice(paths)):
            console().print(cell(notice, "dim"), soft_wrap=True)


def _replayed(
    paths: tuple[str, ...], selection: Selection, instructions: str
) -> tuple[Report, list[ProjectInstructions]] | None:
    """Replay, and return the report with the projects' instructions.

    None for a user who gave no path and has no history.
    """
    instruction_settings(config := current_config())
    with progress_bar() as progress:
        files = candidates(paths or own_histories())
        store = open_store() if files else None
        summary = store and replay_in_full(store, config, files, selection, progress, instructions)
    if not store or not summary or not summary.held.transcripts:
        print_problems(summary.held.problems if summary else [])
        if paths:
            raise BadInput(f"found no transcript in {', '.join(paths[:3])}", "See what it reads: eidos replay --help")
        warn("Found no history of a coding agent on this machine.")
        return None
    if unmatched := selection.unmatched(id for _, id in summary.held.sessions):
        warn(f"No session was read for {counted(len(unmatched), 'outcome')}, such as {unmatched[0][:80]}.")
    report = report_on(store, summary)
    remember_listing(store, report.lessons[:MOST_LESSONS])
    with store.reading():
        return report, instructions_in(store, config, set(summary.held.sessions.values()))


def _examples() -> Report:
    with closing(Store()) as store:
        return report_on(store, replay_examples(store), examples=True)
