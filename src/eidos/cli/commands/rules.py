from collections.abc import Callable, Sequence

import click

from eidos.cli.output import json_option, print_json, print_table, record_text, say
from eidos.cli.state import current_config, current_project, open_store
from eidos.config.project import project_name
from eidos.core.events import EVERYWHERE
from eidos.core.text import counted
from eidos.sources.rewrites import curation
from eidos.sources.rewrites.catalog import find_rules, list_rules, rule_document
from eidos.sources.rewrites.presets import PRESETS, preset_rules
from eidos.sources.rewrites.rules import Rule, checked_rule
from eidos.store.log import Store
from eidos.store.records import subject_record

_here = click.option("--project", "here", is_flag=True, help="Only in this project, not everywhere.")
_everywhere = click.option(
    "--all", "everything", is_flag=True, help="Also those of other projects, removed ones, and presets' exceptions."
)
_names = click.argument("names", metavar="RULE...", nargs=-1, required=True)


@click.group("rules", invoke_without_command=True)
@_everywhere
@json_option
@click.pass_context
def command(ctx: click.Context, everything: bool, as_json: bool) -> None:
    """Manage rewrite rules, which run one command for another.

    A RULE is an id, a pattern, or the name of a preset.

    \b
    Examples:
      eidos rules add "npm install" "bun install"
      eidos rules except "npm install -g"
      eidos rules preset uv --project
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_, everything=everything, as_json=as_json)


@command.command("list")
@_everywhere
@json_option
def list_(everything: bool, as_json: bool) -> None:
    """List the rules and exceptions that apply here, with their track records.

    \b
    Example:
      eidos rules list --all
    """
    store, config = open_store(), current_config()
    rules = list_rules(store, config, current_project(), removed=everything)
    if everything:
        here = {rule.fingerprint for rule in rules}
        rules += [rule for rule in list_rules(store, config, removed=True) if rule.fingerprint not in here]
    if as_json:
        print_json([rule_document(store, rule) for rule in rules])
    elif not rules:
        say(f"No rewrite rules yet. Start with a preset ({', '.join(PRESETS)}): eidos rules preset uv")
    else:
        shown = [rule for rule in rules if everything or rule.replacement or rule.origin != "preset"]
        with store.reading():
            print_table(("=id", "rule", "=state", "where", "worked", "from"), [_row(store, rule) for rule in shown])
        if hidden := len(rules) - len(shown):
            say(f"Presets also have {counted(hidden, 'exception')}: eidos rules --all")
        if step := _next_step(rules[0]):
            say(f"\n{step}")


@command.command()
@click.argument("pattern")
@click.argument("replacement")
@_here
@json_option
def add(pattern: str, replacement: str, here: bool, as_json: bool) -> None:
    """Run REPLACEMENT wherever a command starts with the words of PATTERN.

    \b
    Example:
      eidos rules add "pip install" "uv pip install"
    """
    _apply(open_store(), curation.approve_rule, [checked_rule(pattern, replacement, _scope(here))], as_json)


@command.command("except")
@click.argument("pattern")
@_here
@json_option
def except_(pattern: str, here: bool, as_json: bool) -> None:
    """Never rewrite a command that fits PATTERN. Its options may stand anywhere in the command.

    \b
    Example:
      eidos rules except "npm install -g"
    """
    _apply(open_store(), curation.approve_rule, [checked_rule(pattern, None, _scope(here))], as_json)


@command.command()
@click.argument("name", type=click.Choice(list(PRESETS), case_sensitive=False))
@_here
@json_option
def preset(name: str, here: bool, as_json: bool) -> None:
    """Add the ready-made rules and exceptions for a tool.

    \b
    Example:
      eidos rules preset bun --project
    """
    _apply(open_store(), curation.approve_rule, preset_rules(name, _scope(here)), as_json)


def _add_verb(name: str, change: Callable[[Store, Rule], Rule], summary: str) -> None:
    @command.command(name, help=f"{summary}\n\n\b\nExample:\n  eidos rules {name} 3f9a1c07")
    @_names
    @json_option
    def verb(names: tuple[str, ...], as_json: bool) -> None:
        store, config, project = open_store(), current_config(), current_project()
        _apply(store, change, [rule for one in names for rule in find_rules(store, config, project, one)], as_json)


_add_verb("approve", curation.approve_rule, "Start using a rule that was proposed, imported or synced.")
_add_verb("enable", curation.approve_rule, "Turn on again a rule that is in review or muted.")
_add_verb("mute", curation.mute_rule, "Stop using a rule on this machine, and keep it.")
_add_verb("remove", curation.remove_rule, "Remove a rule or an exception, or decline a proposal.")
_add_verb("undo", curation.remove_rule, "Remove a learned exception. It is not learned again.")


def _apply(store: Store, change: Callable[[Store, Rule], Rule], rules: Sequence[Rule], as_json: bool) -> None:
    """Change all of the rules or none, and report each whose state changed with them."""
    with store.writing():
        approving = change is curation.approve_rule
        rivals = [
            one._replace(state="removed") for rule in rules if approving for one in curation.rivals_of(store, rule)
        ]
        changed = [change(store, rule) for rule in rules] + rivals
    if as_json:
        print_json([rule_document(store, rule) for rule in changed])
        return
    unlisted = [rule for rule in changed if rule.origin == "preset" and not rule.replacement and len(changed) > 1]
    for rule in (rule for rule in changed if rule not in unlisted):
        say(f"{rule.state.capitalize()}: {rule.title} ({project_name(rule.scope)}, id {rule.id})")
    if unlisted:
        say(f"And {counted(len(unlisted), 'exception')}: eidos rules --all")


def _scope(here: bool) -> str:
    return current_project() if here else EVERYWHERE


def _row(store: Store, rule: Rule) -> tuple[str, ...]:
    worked = record_text(subject_record(store, rule.subject)) if rule.replacement else ""
    source = rule.reason if rule.origin in ("preset", "lesson") else ": ".join(filter(None, (rule.origin, rule.reason)))
    return rule.id, rule.title, rule.state, project_name(rule.scope), worked, source


def _next_step(rule: Rule) -> str:
    if rule.state == "review":
        return f"A rule in review failed too often, and does not fire. To try it again: eidos rules enable {rule.id}"
    if rule.state == "waiting" and rule.origin == "project":
        return "This project's rules do not fire until you run: eidos trust"
    if rule.state in ("waiting", "proposed"):
        return f"A {rule.state} rule does not fire until you approve it: eidos rules approve {rule.id}"
    return ""
