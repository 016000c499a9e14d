import click

from eidos.cli.output import json_option, print_json, print_table, record_text, say
from eidos.cli.state import open_store
from eidos.config.project import project_name
from eidos.loop import track

_SHOWN = 10


@click.command("accuracy")
@click.option("--source", help="Only this source, with all its subjects.")
@json_option
def command(source: str | None, as_json: bool) -> None:
    """Show the track record of each source and subject.

    Accuracy covers the last 50 scored predictions, with its 95% interval.

    \b
    Example:
      eidos accuracy --source judge
    """
    rows = track.accuracy(open_store(), source)
    if as_json:
        print_json([row._asdict() for row in rows])
        return
    if not rows:
        say(f"{source} has predicted nothing." if source else "No predictions yet. Start with: eidos replay")
        return
    table = []
    for whole in (row for row in rows if row.name is None):
        subjects = sorted((row for row in rows if row.source == whole.source and row.name), key=lambda row: -row.total)
        shown = subjects if source else subjects[:_SHOWN]
        table += [_line(whole.source, whole), *(_line(f"  {row.name}", row) for row in shown)]
        if hidden := len(subjects) - len(shown):
            table.append((f"  {hidden} more: eidos accuracy --source {whole.source}", "", "", "", ""))
    print_table(("source and subject", "where", "=accuracy", ">confidence", "=standing"), table)


def _line(label: str, row: track.Accuracy) -> tuple[str, ...]:
    return label, project_name(row.scope or ""), record_text(row), f"{row.confidence:.2f}", row.standing
