import click

from eidos.cli.output import json_option, print_json, say
from eidos.cli.state import current_config, current_project, open_store
from eidos.config.settings import PROJECT_CONFIG
from eidos.sources.rewrites.catalog import rule_document
from eidos.sources.rewrites.curation import distrust_project, trust_project


@click.command("trust")
@click.option("--revoke", is_flag=True, help="Stop trusting this project's rules.")
@json_option
def command(revoke: bool, as_json: bool) -> None:
    """Let the rules in this project's config rewrite commands.

    Read them first with `eidos rules`. After any change to them, they wait for this command again.

    \b
    Example:
      eidos trust
    """
    store, project = open_store(), current_project()
    if revoke:
        distrust_project(store, project)
    rules = [] if revoke else trust_project(store, current_config(), project)
    if as_json:
        print_json([rule_document(store, rule) for rule in rules])
    elif revoke:
        say("This project's rules no longer fire.")
    elif not rules:
        say(f"Nothing to trust: this project has no rewrite rules in {PROJECT_CONFIG}.")
    else:
        say("\n".join(("Trusted, until they change:", *(f"  {rule.title}" for rule in rules))))
        say("To take that back, run: eidos trust --revoke")
