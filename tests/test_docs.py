"""The manual's examples run, its links lead somewhere, and its reference is what the commands say."""

import doctest
import importlib
import os
import pkgutil
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

import eidos
from eidos.cli.root import root
from eidos.config.settings import SECTIONS, Config, parse_config
from eidos.sessions.settings import check_settings
from scripts import cli_reference

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def blocks(*languages):
    return [
        pytest.param(code, id=f"{page.name}-{number}")
        for page in PAGES
        for number, (language, code) in enumerate(re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", page.read_text("utf-8")))
        if language in languages
    ]


def commands_in(text):
    """The arguments of each `eidos` command that starts a line or follows a pipe."""
    lines = re.findall(
        r"(?m)(?:^\s*(?:\$ )?(?:\w+=\S+ )?|\| |\.venv/bin/)eidos ((?:'[^'\n]*'|\"[^\"\n]*\"|[^|>#&\n])+)", text
    )
    return [shlex.split(re.split(r"  +(?=[A-Z])", line)[0]) for line in lines]


def parse(arguments, command=root, parent=None):
    """As the command line would, short of running anything."""
    context = click.Context(command, parent)
    _, rest, _ = command.make_parser(context).parse_args(list(arguments))
    if rest:
        member = isinstance(command, click.Group) and command.get_command(context, rest[0])
        assert member, f"{rest[0]!r} is not expected in {arguments}"
        parse(rest[1:], member, context)


@pytest.mark.parametrize("code", blocks("python"))
def test_a_python_example_runs(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("code", [one for one in blocks("yaml") if not one.values[0].startswith("repos:")])
def test_a_config_example_is_valid(code):
    sections = parse_config(code, "example")
    check_settings(Config(sections))
    assert sections


def test_every_command_in_the_manual_and_in_help_is_understood():
    texts = [one.values[0] for one in blocks("sh", "console")] + [cli_reference.reference().partition("## ")[2]]
    commands = [arguments for text in texts for arguments in commands_in(text)]
    assert len(commands) > 100
    for arguments in commands:
        parse(arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor and target.exists() else []
        anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
        broken += [(file, anchor)] * (not target.exists() or bool(anchor and anchor not in anchors))
    assert broken == []


def test_the_files_that_the_architecture_names_exist():
    page = (CHECKOUT / "docs" / "architecture.md").read_text("utf-8")
    paths = [one.as_posix() for top in ("src", "tests") for one in (CHECKOUT / top).rglob("*")]
    named = {name.rstrip("/") for name in re.findall(r"`([\w/]+(?:/|\.py))`", page)} - {"benchmarks"}
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in paths)] == []


def test_the_readme_lists_every_page_and_ci_runs_its_test_command():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
    (command,) = re.findall(r"(?m)^python3 .*pytest.*$", readme)
    assert command in (CHECKOUT / ".ci" / "run").read_text()


def test_the_readmes_example_is_what_replay_prints(cli):
    (example,) = re.findall(r"(?ms)^```text\n(.*?)^```$", PAGES[0].read_text("utf-8"))
    printed = cli.process("replay", env={**os.environ, "COLUMNS": "120"}).stdout.decode()
    lines = (line.split() for line in printed.splitlines())
    assert [line for line in example.splitlines() if line.split() not in lines] == []  # In order, too.


def test_every_section_of_the_config_is_documented():
    page = (CHECKOUT / "docs" / "configuration.md").read_text("utf-8")
    assert [name for name in SECTIONS if f"| `{name}` |" not in page] == []


def test_the_cli_reference_is_current():
    assert cli_reference.PAGE.read_text("utf-8") == cli_reference.reference(), "run: python -m scripts.cli_reference"


def test_every_command_has_an_example_and_a_summary_that_fits(cli):
    assert [one.command_path for one in cli_reference.contexts() if "Example" not in one.command.help] == []
    listing = cli.process("--help", env={**os.environ, "COLUMNS": "80"}).stdout.decode().partition("Start here:")[2]
    rows = [line.split()[0] for line in listing.splitlines() if line.startswith(" ")]
    assert rows[0] == "replay"
    assert sorted(rows) == root.list_commands(None)


@pytest.mark.parametrize(("typed", "offered"), [("eidos rep", "replay report"), ("eidos replay --ou", "--outcomes")])
def test_bash_completes(typed, offered):
    words = f"COMP_WORDS=({typed}); COMP_CWORD={typed.count(' ')}"
    script = f'eval "$(_EIDOS_COMPLETE=bash_source eidos)"; {words}; _eidos_completion eidos; echo "${{COMPREPLY[@]}}"'
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, env={**os.environ, "PATH": path})
    assert done.stdout.strip() == offered


def test_the_examples_in_docstrings_hold():
    names = [module.name for module in pkgutil.walk_packages(eidos.__path__, "eidos.")]
    source = Path(eidos.__path__[0]).parent
    files = {name: source.joinpath(*name.split(".")).with_suffix(".py") for name in names}
    shown = [name for name, file in files.items() if file.exists() and "    >>> " in file.read_text("utf-8")]
    results = [doctest.testmod(importlib.import_module(name)) for name in shown]
    assert sum(result.attempted for result in results) > 10
    assert sum(result.failed for result in results) == 0
