import click
from rich.text import Text

from eidos.cli.output import cell, json_option, print_json, print_table, record_text, say
from eidos.cli.state import open_store
from eidos.views.accuracy import STANDINGS, TrackRecord, track_records

_SHOWN = 10
_GAP = (Text(),) * 5


@click.command("accuracy")
@click.option("--source", help="Only this source, with all its subjects and their names for `eidos why`.")
@json_option
def command(source: str | None, as_json: bool) -> None:
    """Show the track record of each source and subject.

    Accuracy covers the last 50 scored predictions, with its 95% interval.

    \b
    Example:
      eidos accuracy --source judge
    """
    rows = track_records(open_store(), source)
    if as_json:
        print_json([row.describe() for row in rows])
        return
    if not rows:
        say(f"{source} has predicted nothing." if source else "No predictions yet. Start with: eidos replay")
        return
    table: list[tuple[Text, ...]] = []
    for whole in (row for row in rows if row.record.name is None):
        owner = whole.record.source
        subjects = [row for row in rows if row.record.source == owner and row.record.name]
        shown = sorted(subjects, key=lambda row: -row.record.total)[: None if source else _SHOWN]
        table += [_GAP] * bool(table) + [_line(whole, owner, "bold")]
        table += [_line(row, row.record.name if source else "") for row in shown]
        if hidden := len(subjects) - len(shown):
            table.append((cell(f"{hidden} more: eidos accuracy --source {owner}", "dim"), *_GAP[1:]))
    print_table(("source and what it predicts", "where", "=came true", ">confidence", "=standing"), table)
    say(f"\n{STANDINGS}")


def _line(row: TrackRecord, name: str | None, style: str = "") -> tuple[Text, ...]:
    label = row.title + (f" [{name}]" if name and name != row.title else "")
    texts = label, row.place, record_text(row.record), f"{row.record.confidence:.2f}", row.reading
    return tuple(cell(text, style) for text in texts)
