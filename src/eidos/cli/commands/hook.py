import click

from eidos.harnesses.registry import HARNESSES
from eidos.sessions.hook.process import respond


@click.command("hook")
@click.argument("harness", type=click.Choice(HARNESSES))
@click.option("--guard", is_flag=True, help="As if the config said advice.guard: true.")
@click.option("--auto-revise", is_flag=True, help="As if the config said judge.auto_revise: true.")
def command(harness: str, guard: bool, auto_revise: bool) -> None:
    """Answer one hook payload from standard input.

    The harness runs this for you, after `eidos install`. It always exits with 0, and `eidos doctor` shows its errors.

    \b
    Example:
      echo '{"hook_event_name": "SessionStart", "session_id": "1"}' | eidos hook claude
    """
    click.echo(respond([harness, *["--guard"] * guard, *["--auto-revise"] * auto_revise]), nl=False)
