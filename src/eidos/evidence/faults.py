"""Faults of environment and usage that are known everywhere, and what usually fixes each.

`symptoms.py` has the lines of output in which they show.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Preparation = Literal["install", "build", "format", "start", "database", "init", "environment", "login", "git", "clean"]
"""The kinds of step that can make a later call work."""


class KnownFault(NamedTuple):
    """A fault's wording, and how it is learned. The symptom's culprit fills `{}`.

    signs     The traits of a call that follows the stock `fix`. With `first`, that fix is a step before the call.
    mends     The kinds of step that can be learned as its fix. Any other step before a success is a coincidence.
    foreseen  False where nothing in a call says whether it will meet the fault, so that none is predicted to.
    unsure    It may be ordinary work, so it is a lesson only once a fix has been seen.
    """

    title: str
    fix: str = ""
    signs: tuple[str, ...] = ()
    first: bool = False
    mends: tuple[Preparation, ...] = ()
    foreseen: bool = True
    unsure: bool = False


# These have no entry of their own: the call decides what the lesson is.
PROGRAM, MODULE, NO_SCRIPT, OPTION, BASH_SYNTAX = "program", "module", "no script", "option", "bash syntax"
DEPENDENCIES, LEFTOVERS, NETWORK, SANDBOX, SERVICE = "dependencies", "leftovers", "network", "sandbox", "service"
UNFORMATTED = "unformatted"
ESCALATED = "escalated"  # The trait of a call that asks to run outside the harness's sandbox.
ASK_FOR_ESCALATION = "Ask for escalation straight away, so that the user can let such a call run outside the sandbox"
_READ = ("is a read",)


def _needs(title: str, command: str, *mends: Preparation) -> KnownFault:
    return KnownFault(title, f"Run `{command}` first", (f"starts {command}",), True, mends)


# fmt: off
# ruff: noqa: E501
FAULTS: Mapping[str, KnownFault] = {
    # The state of the checkout
    DEPENDENCIES: KnownFault("The project's dependencies are not installed or built, as in a fresh checkout", mends=("install", "build", "environment"), foreseen=False, unsure=True),
    "stale build": KnownFault("A package's build is out of date, so its new exports are not found", mends=("build", "install"), foreseen=False, unsure=True),
    LEFTOVERS: KnownFault("Checks fail on files left in `{}`", "Exclude that folder in the check's configuration, or ask the user to clear it", foreseen=False),
    UNFORMATTED: KnownFault("A lint check or commit hook fails on code that was not formatted", "Run the project's formatter first", mends=("format",), foreseen=False),
    "gems": _needs("The project's gems are not installed", "bundle install", "install"),
    "composer": _needs("Composer's packages are not installed", "composer install", "install"),
    "mix deps": _needs("Mix's dependencies are missing or out of date", "mix deps.get", "install"),
    "nuget": _needs("NuGet's packages are not restored", "dotnet restore", "install", "build"),
    "pods": _needs("CocoaPods is out of step with Podfile.lock", "pod install", "install"),
    "terraform init": _needs("Terraform's folder is not initialised", "terraform init", "init"),
    "helm": _needs("A chart's dependencies are missing", "helm dependency build", "build", "install"),
    "go sums": KnownFault("go.sum is out of date", "Run `go mod tidy` first", ("does go mod tidy",), True, ("install",)),
    "migrations": KnownFault("The database's migrations have not been run", "Run the project's migrations first", mends=("database", "install"), foreseen=False),
    # The machine
    "variable": KnownFault("The variable `{}` is not set", "Load the project's environment before such a call, or ask the user where `{}` comes from", mends=("environment",)),
    SERVICE: KnownFault("A service that the project needs is not running{}", "Start it first, or ask the user to", mends=("start", "environment")),
    "toolchain": KnownFault("The active toolchain is not the version that the project needs", "Switch to the version that the project pins first", mends=("environment", "install")),
    SANDBOX: KnownFault("The sandbox blocks calls that need the network, a port, or a file outside the workspace", ASK_FOR_ESCALATION, (ESCALATED,), unsure=True),
    NETWORK: KnownFault("The network cannot be reached", "Work with what is installed: downloads fail here"),
    "docker": KnownFault("Docker is not running", "Ask the user to start Docker, or do without it", mends=("start",)),
    "port": KnownFault("A server's port is already in use", "Check whether the server is running already, or take another port", foreseen=False),
    "terminal": KnownFault("A command wants a terminal, and there is none", "Leave out `-it`, or pass the tool's non-interactive flag", ("no terminal",)),
    "managed Python": KnownFault("pip refuses to install into the system's Python (PEP 668)", "Use a virtual environment: `python3 -m venv .venv && .venv/bin/pip install NAME`", ("venv",)),
    "apt lists": KnownFault("apt cannot locate packages", "Run `apt-get update` first", ("does apt-get update",), True),
    "executable": KnownFault("A script is not executable", "Run it through its interpreter, as in `bash SCRIPT`", ("interpreted",)),
    "BSD sed": KnownFault("This is BSD sed, whose `-i` takes a suffix", "Write `sed -i '' SCRIPT FILE`", ("empty-suffix",)),
    # The shell
    "folder": KnownFault("`cd` to a relative folder fails, since the shell stays where an earlier call left it", "Give `cd` the full path", ("full-path",), foreseen=False),
    "glob": KnownFault("zsh stops at an unquoted `*`, `?` or `[]` that matches no file", "Quote arguments that hold those characters", ("no bare-glob",), foreseen=False),
    "zsh variable": KnownFault("`{}` is a read-only variable in zsh", "Give the variable another name", foreseen=False),
    "zsh equals": KnownFault("zsh takes a word that starts with `=` for a command's name", "Quote it, as in `echo '==='`", foreseen=False),
    "backslashes": KnownFault("Bash drops the backslashes in a Windows path", "Write the path with forward slashes, as in `/c/work/app`", ("no backslashes",)),
    "cd /d": KnownFault("`cd /d` is cmd.exe's syntax, and this shell is bash", "Leave out `/d`", ("no drive-switch",)),
    "PowerShell chain": KnownFault("This PowerShell has no `{}`", "Separate commands with `;`, or with `; if ($?) { ... }` to stop at a failure", ("no chained",), foreseen=False),
    "PowerShell heredoc": KnownFault("PowerShell has no heredocs", "Pipe a here-string instead: `@'` and `'@` on lines of their own", foreseen=False),
    "PowerShell policy": KnownFault("PowerShell may not run scripts here", "Call the tool's `.cmd` or `.exe` form, as in `npm.cmd`"),
    # git
    "git identity": KnownFault("git has no author name here", "Ask the user which `user.name` and `user.email` to commit as"),
    "git upstream": KnownFault("`git push` on a branch with no upstream", "Use `git push -u origin HEAD`", ("does git push", "option -u")),
    "git behind": KnownFault("`git push` is rejected, since the remote has moved on", "Run `git pull --rebase` first", ("does git pull",), True, foreseen=False),
    "git root": KnownFault("git is run outside a repository", "Change to the repository's folder first"),
    "git ignored": KnownFault("`git add` is given a path that .gitignore leaves out", "Add only the files that `git status` lists", foreseen=False),
    "git worktree": KnownFault("`{}` cannot be checked out, since another worktree has it", "Start from the remote's branch instead: `git switch -c NAME origin/{}`", foreseen=False),
    "git dirty": KnownFault("git refuses to rebase or pull over uncommitted changes", "Commit the work first, or pass `--autostash`", foreseen=False),
    "git lock": KnownFault("Another process holds git's index.lock", "Wait a moment and try again, and ask the user before removing the lock", foreseen=False),
    # The wrong folder or task
    "npm script": KnownFault("package.json has no script `{}` where it is run", "List the scripts with `npm run`, and check the folder", foreseen=False),
    "npm root": KnownFault("npm is run where there is no package.json", "Change to the package's folder first"),
    "make target": KnownFault("The Makefile has no target `{}`", "Read the Makefile for its targets"),
    "no task": KnownFault("The project has no task `{}`", "List its tasks before running one"),
    "cargo root": KnownFault("cargo is run where there is no Cargo.toml", "Change to the crate's folder first"),
    "go root": KnownFault("go is run outside a module", "Change to the folder that holds go.mod first"),
    "project root": KnownFault("A build tool is run outside its project's folder", "Change to the project's folder first"),
    "ES module": KnownFault("CommonJS code in a package of ES modules", "Use `import`, or name the file `.cjs`"),
    "TypeScript": KnownFault("Node is given a TypeScript file", "Run it with `npx tsx FILE`", ("runs tsx",)),
    # The chores of a harness's edit and read tools
    "unread": KnownFault("A file is edited before it was read", "Read the file first", _READ, True, foreseen=False),
    "stale": KnownFault("A file is edited after something else changed it", "After a formatter or a command changed a file, read it again first", _READ, True, foreseen=False),
    "exists": KnownFault("A file is created that already exists", "Edit the file instead, or write to a new name"),
    "no match": KnownFault("The text to replace is not in the file", "Copy the lines exactly, with their indentation: read them again first", _READ, True, foreseen=False),
    "many matches": KnownFault("The text to replace is in the file more than once", "Include enough of the surrounding lines to make it unique", foreseen=False),
    "no change": KnownFault("An edit replaces a text with itself", "Check that the new text differs", foreseen=False),
    "no folder": KnownFault("A file is created in a folder that does not exist", "Run `mkdir -p FOLDER` first", ("runs mkdir",), True, foreseen=False),
    "past the end": KnownFault("A range of lines runs past the end of the file", "Leave the range's end open, or count the file's lines with `wc -l`", foreseen=False),
    "too large": KnownFault("A file is too large to read whole", "Read a range of its lines, or search it", foreseen=False),
}
# fmt: on

# What does the job of a missing program or option nearly everywhere, and the trait of a call that uses it.
STAND_INS: Mapping[str, tuple[str, str]] = {
    "xxd": ("Use `od -A x -t x1z FILE`", "runs od"),
    "hexdump": ("Use `od -A x -t x1z FILE`", "runs od"),
    "file": ("Look at the first bytes: `od -A x -t x1z -N 64 FILE`", "runs od"),
    "strings": ("Use `grep -a -o '[[:print:]]\\{4,\\}' FILE`", "option -a"),
    "ps": ("Read /proc: `grep -a '' /proc/[0-9]*/cmdline`", "reads /proc"),
    "pgrep": ("Read /proc: `grep -al NAME /proc/[0-9]*/cmdline`", "reads /proc"),
    "pkill": ("Find the id in /proc, then `kill PID`", "runs kill"),
    "free": ("Read `/proc/meminfo`", "reads /proc"),
    "netstat": ("Read `/proc/net/tcp`", "reads /proc"),
    "ss": ("Read `/proc/net/tcp`", "reads /proc"),
    "time": ("Use bash's own: `bash -c 'time CMD'`", "with bash -c"),
    "source": ("Use `. FILE`", "runs ."),
    "[[": ("Use `[ ... ]`", "runs ["),
    "sudo": ("Run the command without it", "no runs sudo"),
    "timeout": ("Run the command without it", "no runs timeout"),
    "systemctl": ("Use `service NAME start`, or start the program itself", "runs service"),
    "python": ("Use `python3`", "runs python3"),
    "pip": ("Use `python3 -m pip`", "with python -m"),
    "rg": ("Use `grep -rn`", "runs grep"),
    "fd": ("Use `find`", "runs find"),
    "tree": ("Use `find . -maxdepth 2`", "runs find"),
    "bc": ("Use `awk 'BEGIN { print ... }'`", "runs awk"),
    "wget": ("Use `curl -LO URL`", "runs curl"),
    "docker-compose": ("Use `docker compose`", "starts docker compose"),
    "cat -A": ("Use `cat -vet`", "option -vet"),
    "grep -P": ("Use `grep -E`", "option -E"),
    "date -d": ("Use BSD's forms: `date -v-1d`, or `date -j -f FORMAT DATE`", "option -j"),
    "stat -c": ("Use BSD's form: `stat -f FORMAT`", "option -f"),
    "du --max-depth": ("Use `du -d DEPTH`", "option -d"),
    "base64 -w": ("Leave it out: BSD's base64 does not wrap lines", "no option -w"),
    "xargs -d": ("Use `tr '\\n' '\\0' | xargs -0`", "runs tr"),
    "find -printf": ("Use `-exec stat -f FORMAT {} +`", "option -exec"),
}
POWERSHELL_STAND_INS: Mapping[str, tuple[str, str]] = {
    "head": ("Use `Select-Object -First N`", "runs Select-Object"),
    "tail": ("Use `Select-Object -Last N`", "runs Select-Object"),
    "grep": ("Use `Select-String`", "runs Select-String"),
    "wc": ("Use `Measure-Object -Line`", "runs Measure-Object"),
    "which": ("Use `Get-Command`", "runs Get-Command"),
    "touch": ("Use `New-Item FILE`", "runs New-Item"),
    "sed": ("Use `-replace`, or `Get-Content FILE | Select-Object -Skip M -First N` to read", "runs Get-Content"),
    "export": ("Use `$env:NAME = 'value'`", "reads $env:"),
    "unset": ("Use `Remove-Item Env:NAME`", "runs Remove-Item"),
    "source": ("Use `. FILE`", "runs ."),
}
