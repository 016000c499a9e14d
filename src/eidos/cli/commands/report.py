import os

import click

from eidos.cli.destinations import check_destination
from eidos.cli.output import json_option, print_json, say
from eidos.config.home import replace_file
from eidos.core.errors import BadInput


@click.command("report")
@click.argument("file", default="eidos-report.html")
@click.option("--examples", is_flag=True, help="Show made-up sessions, and record nothing.")
@json_option
def command(file: str, examples: bool, as_json: bool) -> None:
    """Write the dashboard as one HTML file.

    FILE is eidos-report.html by default, and - is standard output. It needs no server and loads nothing. It quotes
    commands, errors and memories, so read it before you pass it on.

    \b
    Examples:
      eidos report
      eidos report --examples example.html
    """
    from eidos.cli.viewing import viewer
    from eidos.serve.dashboard.pages import is_report, render_report

    if file != "-":
        check_destination(file, is_report, "a report of Eidos", "eidos report out.html")
    elif as_json:
        raise BadInput("--json and the report cannot both go to standard output", "Name a file.")
    with viewer(examples)() as view:
        html = render_report(view).encode()
    if file == "-":
        click.echo(html)
        return
    try:
        if os.path.exists(file):  # Its permissions would pass to the new one.
            os.chmod(file, 0o600)
        replace_file(file, html)
    except OSError as error:
        raise BadInput(f"cannot write {file}: {error.strerror}") from error
    if as_json:
        print_json({"file": os.path.abspath(file)})
    else:
        say(f"Wrote {file}. Open it in a browser.")
