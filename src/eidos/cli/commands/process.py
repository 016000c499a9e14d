import os

import click

from eidos.cli.output import print_json
from eidos.cli.state import current_config, open_store
from eidos.config.files import name_of, parse_json, read_text
from eidos.config.judge import hook_names
from eidos.core.errors import BadInput
from eidos.sessions.judging import LARGEST_REQUEST, fields_of, judge_response


@click.command("process")
@click.option(
    "--hook", required=True, metavar="NAME", help="`judge`, or the name of a pre-response hook in the config."
)
@click.option("--input", "file", default="-", metavar="FILE", help="The request. The default, -, is standard input.")
@click.option("--role", metavar="ROLE", help="Apply this role's checklist.")
@click.option("--json", "as_json", is_flag=True, hidden=True)
def command(hook: str, file: str, role: str | None, as_json: bool) -> None:
    """Run a hook on a JSON request, and print its answer as JSON.

    The request has `response`, and may have `context`.

    \b
    Examples:
      eidos process --hook judge --input response.json
      echo '{"response": "I think this will work"}' | eidos process --hook judge
    """
    config = current_config()
    if hook.lower() not in map(str.lower, names := hook_names(config)):
        raise BadInput(f"--hook must be one of {', '.join(names)}, not {hook!r}")
    request = fields_of(parse_json(read_text(file, LARGEST_REQUEST), name_of(file)), name_of(file))
    print_json(judge_response(open_store(), config, os.getcwd(), request.get("response"), request.get("context"), role))
