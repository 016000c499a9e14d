"""What a user installs holds all that the main job needs. Nothing is fetched: dependencies come from this Python."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def as_a_wheel(folder):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=CHECKOUT)
    return next(folder.glob("*.whl"))


def as_a_git_url(folder):
    """A repository of the working tree, so that a file which git ignores is missed."""
    shutil.copytree(CHECKOUT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in (".gitignore", "LICENSE", "README.md", "pyproject.toml"):
        shutil.copy(CHECKOUT / name, folder)
    for command in ("init", "add .", "-c user.name=test -c user.email=test@example.org commit -m all"):
        run("git", *command.split(), cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("packaged", [as_a_wheel, as_a_git_url])
def test_the_main_job_runs_outside_the_checkout(packaged, tmp_path):
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", *OFFLINE, "--no-compile", "--target", site, packaged(tmp_path / "from"))
    environment = {**os.environ, "PYTHONPATH": str(site)}
    assert run(sys.executable, "-c", "import eidos; print(eidos.__file__)", env=environment).startswith(str(site))
    report = json.loads(run(next(site.glob("bin/eidos*")), "replay", "--json", env=environment))
    assert (report["sessions"], len(report["lessons"]) > 3, report["skipped"]) == (24, True, [])
    assert (site / "eidos" / "py.typed").exists()
