"""The part of `eidos judge` that judges a code change: its options, and its report."""

import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

from eidos.cli.output import print_json, record_text, say
from eidos.cli.state import current_config, open_store
from eidos.core.errors import BadInput
from eidos.core.text import counted

if TYPE_CHECKING:
    from eidos.sources.changes.authors import AuthorRecords
    from eidos.sources.changes.findings import ChangeFinding
    from eidos.sources.changes.risk.estimate import Risk
    from eidos.sources.changes.verdict import ChangeVerdict

GATE_FAILED = 1
_MOST_SHOWN = 30
_CLEARLY_ABOVE = 1.5
_RANGE = r"[\w/@{}~^.-]*[\w}^~]\.\.\.?[\w@][\w/@{}~^.-]*|(?:HEAD|origin/|main|master)[\w/~^-]*\.\."
_COMMIT = r"HEAD(?:[~^]\d{0,4}){0,8}|(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}"
_Command = TypeVar("_Command", bound=Callable[..., Any])
_OPTIONS = (
    click.option("--diff", metavar="FILE", help="Judge a unified diff. Use - for standard input."),
    click.option("--staged", is_flag=True, help="Judge what is staged for the next commit."),
    click.option("--range", "revisions", metavar="A..B", help="Judge a range of commits as one change, or one commit."),
    click.option("--with", "judges", multiple=True, metavar="FILE", help="Weigh in a SARIF or verdicts.jsonl file."),
    click.option("--task", default="", metavar="ID", help="Which task of a verdicts.jsonl file this change is."),
    click.option(
        "--fail-on",
        type=click.Choice(("verify", "revise"), case_sensitive=False),
        help="Exit with status 1 if a change's verdict is this, or worse.",
    ),
    click.option("--sarif", is_flag=True, help="Print the verdict on a change as SARIF 2.1.0."),
)


class ChangeOptions(NamedTuple):
    diff: str | None
    staged: bool
    revisions: str | None
    judges: tuple[str, ...]
    task: str
    fail_on: str | None
    sarif: bool


def change_options(command: _Command) -> _Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def asked_change(text: str | None, options: ChangeOptions) -> ChangeOptions | None:
    """The change to judge, or None if it is a response. A TEXT such as `main..HEAD` or `HEAD` names commits."""
    if text is not None and options.revisions is None and re.fullmatch(f"{_RANGE}|{_COMMIT}", text[:500]):
        text, options = None, options._replace(revisions=text)
    changes = (options.diff is not None) + options.staged + (options.revisions is not None)
    if changes + (text is not None) > 1:
        raise BadInput("give only one of TEXT, --diff, --staged and --range")
    if not changes and (options.judges or options.task or options.fail_on or options.sarif):
        raise BadInput("--with, --task, --fail-on and --sarif are for a change", "Add --diff, --staged or --range.")
    return options if changes else None


def refuse_a_change(response: str) -> None:
    """Refuse a diff or a file name given as a response, which would claim nothing and so be accepted."""
    if re.match(r"\s*(?:diff --git |commit [0-9a-f]{40}\b|From [0-9a-f]{40} |--- .{1,500}\n\+\+\+ )", response):
        raise BadInput("this is a diff, and not a response", "Judge it with: eidos judge --diff -")
    if re.fullmatch(r"\S{1,500}", response) and os.path.isfile(response):
        options = f"--diff {response}, or as a response: eidos judge - < {response}"
        raise BadInput(f"{response} is a file, and not a response", f"Judge it as a change with: eidos judge {options}")


def judge_asked_change(options: ChangeOptions, as_json: bool) -> "ChangeVerdict":
    from eidos.sources.changes import request
    from eidos.sources.changes.settings import change_settings

    if as_json and options.sarif:
        raise BadInput("give only one of --json and --sarif")
    if [options.diff, *options.judges].count("-") > 1:
        raise BadInput("only one file can come from standard input")
    settings, folder = change_settings(current_config()), os.getcwd()
    if options.diff is not None:
        asked = request.from_file(options.diff, folder)
    elif options.revisions is not None:
        asked = request.from_revisions(options.revisions, folder)
    else:
        asked = request.from_index(folder)
    verdict, anchors = request.judge_request(open_store(), settings, asked, options.judges, options.task)
    if options.sarif:
        from eidos.sources.changes.sarif_report import to_sarif

        print_json(to_sarif(verdict, anchors))
    elif as_json:
        print_json(verdict.describe())
    else:
        _print_verdict(verdict)
    if verdict.action != "accept" and options.fail_on in ("verify", verdict.action):
        click.get_current_context().exit(GATE_FAILED)
    return verdict


def _print_verdict(verdict: "ChangeVerdict") -> None:
    why = ", but a high risk" if verdict.action == "verify" and not verdict.findings else ""
    say(f"{verdict.action.capitalize()}: {counted(len(verdict.findings), 'finding')}{why}.")
    for finding in verdict.findings[:_MOST_SHOWN]:
        _print_finding(finding, verdict.records_of(finding))
    say()
    _print_risk(verdict.risk)
    if verdict.findings:
        say("   ".join(f"{dimension} {score:.2f}" for dimension, score in verdict.scores.items()))
    notes = list(verdict.notes)
    if len(verdict.findings) > _MOST_SHOWN:
        notes.append(f"{len(verdict.findings) - _MOST_SHOWN:,} lighter findings are listed by --json")
    if verdict.quiet:
        names = ", ".join(sorted({finding.flag.pattern for finding in verdict.quiet}))
        notes.append(f"{counted(len(verdict.quiet), 'finding')} left out, as marked wrong or no use here: {names}")
    for note in notes:
        say(f"Note: {note}.")
    if verdict.findings:
        say(f"If the findings are wrong, say so: eidos observe {verdict.id} --not-happened")
        say("Once it is merged, let history score them: eidos observe --git")


def _print_risk(risk: "Risk") -> None:
    """Print a change's risk. Reasons and hunks are given only for a change that is clearly riskier than usual."""
    usual = f"{risk.base_rate:.0%} {'for any change here' if risk.learned_from else 'by default'}"
    chance = f"{risk.probability:.0%}" if risk.probability >= 0.01 else "under 1%"
    say(f"Chance of a fix or a revert within {risk.horizon_days:g} days: {chance}, against {usual}.")
    if risk.probability >= _CLEARLY_ABOVE * risk.base_rate:
        if risk.reasons:
            say(f"    Why: {'; '.join(risk.reasons)}.")
        if risk.read_first:
            places = (f"{path}:{line}{f'-{end}' * (end > line)}" for path, line, end in risk.read_first)
            say(f"    Read first: {', '.join(places)}")
    if not risk.learned_from:
        say(f"    To learn it from this repository's changes over {risk.horizon_days:g} days old: eidos replay --git")


def _print_finding(finding: "ChangeFinding", records: "AuthorRecords") -> None:
    flag = finding.flag
    name = flag.pattern if flag.judge == "eidos" else f"{flag.judge} {flag.pattern}"
    say(f"\n{flag.place}: {flag.message}")
    if finding.code:
        say(f"    {finding.code}")
    scored = ", ".join(f"{record_text(record)} by {who}" for who, record in records._asdict().items() if record.n)
    record = f"an issue showed in {scored}" if scored else "not scored yet"
    say(f"    {name}, weight {finding.weight.value:.2f}; {record}")
