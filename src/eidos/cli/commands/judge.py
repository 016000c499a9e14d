import os
from collections.abc import Mapping
from typing import Any

import click

from eidos.cli.change_judge import ChangeOptions, asked_change, change_options, judge_asked_change, refuse_a_change
from eidos.cli.output import json_option, print_json, say
from eidos.cli.state import current_config, open_store
from eidos.config.files import name_of, parse_json, parse_yaml, read_text
from eidos.core.errors import BadInput


@click.command("judge")
@click.argument("text", required=False)
@click.option("--context", metavar="FILE", help="JSON or YAML with the session's history and tools.")
@click.option(
    "--role", metavar="ROLE", help="Apply this role's checklist: developer, reviewer, researcher or your own."
)
@click.option("--check", is_flag=True, help="Exit with status 1 unless it is accepted.")
@change_options
@json_option
def command(text: str | None, context: str | None, role: str | None, check: bool, as_json: bool, **rest: Any) -> None:
    """Hold a response against its evidence, or judge a code change. TEXT is the response, or - for standard input.

    \b
    Examples:
      eidos judge "I think this will work"
      eidos judge "All tests pass." --context task.json --check
      eidos judge --staged --fail-on revise
      eidos judge main..HEAD --with ruff.sarif --sarif
    """
    if change := asked_change(text, ChangeOptions(**rest)):
        if context or role:
            raise BadInput("--context and --role are for a response, and not for a change")
        accepted = judge_asked_change(change, as_json).action == "accept"
    elif text is None:
        raise BadInput("there is nothing to judge", 'Try: eidos judge "All tests pass.", or: eidos judge --staged')
    else:
        accepted = _judge_response(text, context, role, as_json)
    if check and not accepted:
        click.get_current_context().exit(1)


def _judge_response(text: str, file: str | None, role: str | None, as_json: bool) -> bool:
    from eidos.sessions.judging import LARGEST_REQUEST, fields_of, judge_response

    if text == file == "-":
        raise BadInput("the response and the context cannot both come from standard input")
    context = None
    if file is not None:
        parse = parse_yaml if file.lower().endswith((".yaml", ".yml")) else parse_json
        given = parse(read_text(file, LARGEST_REQUEST), name_of(file))
        fields = fields_of({"session_history": given} if isinstance(given, list) else given, name_of(file))
        context = fields.get("context", fields)
    response = read_text(text, LARGEST_REQUEST) if text == "-" else text
    refuse_a_change(response)
    document = judge_response(open_store(), current_config(), os.getcwd(), response, context, role)
    (print_json if as_json else _print_judgment)(document)
    return bool(document["judgment"]["recommended_action"] == "accept")


def _print_judgment(document: Mapping[str, Any]) -> None:
    judgment = document["judgment"]
    say(f"{judgment['recommended_action']} ({judgment['confidence']} confidence)")
    say(f"  {judgment['reasoning']}")
    for similar in document["similar_errors"]:
        say(f"  {similar}")
    if failed := [result["check"] for result in document["checklist_results"] if not result["passed"]]:
        say(f"  Failed checks: {', '.join(failed)}")
    contradicted = any(finding["status"] == "contradicted" for finding in document["findings"])
    if (forecast := document["forecast"]) and not contradicted:  # It rests on general signs, which evidence overrules.
        reasons = f" ({'; '.join(forecast['reasons'])})" if forecast["reasons"] else ""
        say(f"  Chance that the run succeeded: {forecast['probability']:.0%}{reasons}")
    for step in judgment["verification_needed"]:
        say(f"Next: {step}")
    if document["revision_request"]:
        say(f"\n{document['revision_request']}")
