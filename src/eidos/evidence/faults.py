"""Faults of environment and usage that are known everywhere: how each shows in output, and what usually fixes it."""

from collections.abc import Mapping
from typing import NamedTuple


class KnownFault(NamedTuple):
    """`pattern` is tried on lines that hold `cue`. Its group `name`, if any, is the culprit, and fills `{}`.

    Entries that share a `fault` are spellings of one. `signs` are the traits of a call that follows the `fix`.
    A fix that comes `first` is a step to take before the call.
    """

    fault: str
    cue: str
    pattern: str
    example: str
    title: str = ""
    fix: str = ""
    signs: tuple[str, ...] = ()
    first: bool = False


PROGRAM, MODULE, BASH_SYNTAX, NO_SCRIPT = "program", "module", "bash syntax", "no script"
_NAME = r"(?P<name>[\w.+@/\[-]{1,80})"
_READ = ("is a read",)
_QUOTED = rf"""['"`‘]{_NAME}['"`’]"""

# fmt: off
# ruff: noqa: E501
SHELL_FAULTS = (
    KnownFault(PROGRAM, "not found", rf"(?:sh|\d|exec|sudo): {_NAME}: (?:command )?not found$", "sh: 1: jq: not found"),
    KnownFault(PROGRAM, "command not found: ", rf"command not found: {_NAME}$", "zsh:1: command not found: jq"),
    KnownFault(PROGRAM, "is not recognized as", rf"{_QUOTED} is not recognized as", "'jq' is not recognized as a command"),
    KnownFault(PROGRAM, "failed to run command", rf"command {_QUOTED}: No such", "nohup: failed to run command 'jq': No such file"),
    KnownFault(PROGRAM, "No such file or", rf"(?:^|/)(?:env|xargs|make): ['‘]?{_NAME}['’]?: No such", "env: 'jq': No such file or directory"),
    KnownFault(PROGRAM, "Failed to spawn", rf"^error: Failed to spawn: {_QUOTED}", "error: Failed to spawn: `jq`"),
    KnownFault(MODULE, "No module named", r"(?:Error|python[\d.]*(?:\.exe)?): No module named '?(?P<name>[\w.]{1,80})", "ModuleNotFoundError: No module named 'yaml'"),
    KnownFault(MODULE, "Cannot find ", r"^Error.{0,30}: Cannot find (?:module|package) '(?P<name>[\w@][\w./@-]{0,80})'", "Error: Cannot find module 'yaml'"),
    KnownFault(MODULE, "cannot load such file", rf"cannot load such file -- {_NAME}", "cannot load such file -- yaml (LoadError)"),
    KnownFault(MODULE, "there is no package called", rf"package called {_QUOTED}", "Error in library(yaml) : there is no package called 'yaml'"),
    KnownFault(BASH_SYNTAX, "Bad substitution", r"(?:^|/)(?:da)?sh: \d+: Bad substitution", "/bin/sh: 1: Bad substitution"),
    KnownFault(BASH_SYNTAX, "Syntax error: ", r'(?:^|/)(?:da)?sh: \d+: Syntax error: (?:"\(" unex|redirection unex|Bad f)', 'sh: 1: Syntax error: "(" unexpected'),
    KnownFault(BASH_SYNTAX, "Illegal option -o", r"set: Illegal option -o pipefail", "sh: 1: set: Illegal option -o pipefail"),
    KnownFault(NO_SCRIPT, "can't open file", r"can't open file '(?P<name>[^']{1,300})': \[Errno 2\]", "python: can't open file 'a.py': [Errno 2] No such file"),
    KnownFault(NO_SCRIPT, "Cannot find module", r"^Error: Cannot find module '(?P<name>/[^']{1,300})'", "Error: Cannot find module '/app/a.js'"),
    KnownFault(NO_SCRIPT, "No such file or", r"(?:^|/)(?:ba|z)?sh(?:: line \d+|:\d+)?: (?P<name>[^ :]{1,300}): No such", "bash: line 1: ./a.sh: No such file or directory"),
    KnownFault("managed Python", "externally-managed-environment", r"^error: externally-managed", "error: externally-managed-environment",
          "pip refuses to install into the system's Python (PEP 668)",
          "Use a virtual environment: `python3 -m venv .venv && .venv/bin/pip install NAME`", ("venv",)),
    KnownFault("folder", "cd", r"cd(?::\d+)?: (?:no such file or directory|can't cd to|\S{1,200}: No such file)", "bash: line 1: cd: web: No such file or directory",
          "`cd` to a folder that is not there", "Give `cd` the full path: the shell may be somewhere else than it was", ("full-path",)),
    KnownFault("glob", "no matches found", r"^(?:zsh|\(eval\)):(?:\d+:)? no matches found", "zsh:1: no matches found: app/[id].tsx",
          "zsh expands unquoted brackets and stars, and stops", "Quote arguments that hold `*`, `?` or `[]`", ("no bare-glob",)),
    KnownFault("BSD sed", "sed: ", r'^sed: \d+: ".{1,80}": (?:invalid command|extra char|undefined label|command . expects)', 'sed: 1: "a.txt": invalid command code a',
          "This is BSD sed, whose `-i` takes a suffix", "Write `sed -i '' SCRIPT FILE`", ("empty-suffix",)),
    KnownFault("terminal", "TTY", r"^(?:the input device|stdin) is not a TTY", "the input device is not a TTY",
          "A command wants a terminal, and there is none", "Leave out `-it`, or pass the tool's non-interactive flag", ("no terminal",)),
    KnownFault("port", "ddress already in use", r"(?:Error|error|bind|listen).{0,120}ddress already in use", "Error: listen EADDRINUSE: address already in use :::3000",
          "A server's port is already in use", "Check whether the server is running already, or take another port"),
    KnownFault("network", "resol", r"Temporary failure (?:in name )?resol|Could not resolve host", "curl: (6) Could not resolve host: example.org",
          "The network cannot be reached", "Work with what is installed: downloads fail here"),
    KnownFault("docker", "Docker daemon", r"Cannot connect to the Docker daemon", "Cannot connect to the Docker daemon at unix:///run/docker.sock",
          "Docker is not running", "Ask the user to start Docker, or do without it"),
    KnownFault("apt lists", "Unable to locate package", r"^E: Unable to locate package", "E: Unable to locate package jq",
          "apt cannot locate packages", "Run `apt-get update` first", ("does apt-get update",), first=True),
    KnownFault("executable", "ermission denied", r"sh.{0,12}: (?:permission denied: \./|\./\S{1,200}: Permission denied)", "bash: ./run.sh: Permission denied",
          "A script is not executable", "Run it through its interpreter, as in `bash SCRIPT`", ("interpreted",)),
    KnownFault("git identity", "Author identity unknown", r"^Author identity unknown", "Author identity unknown",
          "git has no author name here", "Ask the user which `user.name` and `user.email` to commit as"),
    KnownFault("git upstream", "has no upstream branch", r"^fatal: The current branch", "fatal: The current branch fix has no upstream branch.",
          "`git push` on a branch with no upstream", "Use `git push -u origin HEAD`", ("does git push", "option -u")),
    KnownFault("git behind", "[rejected]", r"\[rejected\].{0,200}\((?:fetch first|non-fast-forward)", " ! [rejected] main -> main (fetch first)",
          "`git push` is rejected, since the remote has moved on", "Run `git pull --rebase` first", ("does git pull",), first=True),
    KnownFault("git root", "not a git repository", r"^fatal: not a git repository", "fatal: not a git repository (or any parent)",
          "git is run outside a repository", "Change to the repository's folder first", first=True),
    KnownFault("npm script", "Missing script", r'(?:npm|ERR).{0,30} Missing script: "?(?P<name>[\w:.-]{1,60})', 'npm error Missing script: "lint"',
          "package.json has no script `{}`", "List the scripts with `npm run`"),
    KnownFault("npm root", "package.json", r"^npm .{0,60}(?:Could not read|ENOENT).{0,300}package\.json", "npm error enoent Could not read package.json",
          "npm is run where there is no package.json", "Change to the package's folder first", first=True),
    KnownFault("ES module", "is not defined in ES module", r"^ReferenceError: \w+ is not defined in ES", "ReferenceError: require is not defined in ES module scope",
          "CommonJS code in a package of ES modules", "Use `import`, or name the file `.cjs`"),
    KnownFault("TypeScript", "Unknown file extension", r'Unknown file extension "\.tsx?"', 'TypeError [ERR_UNKNOWN_FILE_EXTENSION]: Unknown file extension ".ts"',
          "Node is given a TypeScript file", "Run it with `npx tsx FILE`", ("runs tsx",)),
    KnownFault("make target", "No rule to make target", rf"No rule to make target {_QUOTED}\.", "make: *** No rule to make target 'lint'.  Stop.",
          "The Makefile has no target `{}`", "Read the Makefile for its targets"),
    KnownFault("cargo root", "could not find `Cargo.toml`", r"^error: could not find", "error: could not find `Cargo.toml` in `/app`",
          "cargo is run where there is no Cargo.toml", "Change to the crate's folder first", first=True),
    KnownFault("go root", "go.mod file not found", r"^go: .{0,80}go\.mod file not found", "go: go.mod file not found in current directory",
          "go is run outside a module", "Change to the folder that holds go.mod first", first=True),
    KnownFault("go root", "main module", r"cannot find main module|does not contain main module", "go: cannot find main module, but found .git/config"),
    KnownFault("go sums", "missing go.sum entry", r": missing go\.sum entry", "main.go:4:2: missing go.sum entry for module x",
          "go.sum is out of date", "Run `go mod tidy` first", ("does go mod tidy",), first=True),
    KnownFault("variable", "ariable", r"(?i:environment variable)(?: not found:)? ['\"`]?(?P<name>[A-Z][A-Z\d_]{2,60})(?:['\"`]? (?:is )?(?:not set|required|missing|must be)|\.?$)",
          "error: Environment variable not found: DATABASE_URL.", "The variable `{}` is not set"),
    KnownFault("variable", "KeyError: '", r"^(?:E +)?KeyError: '(?P<name>[A-Z]{2,30}_[A-Z\d_]{2,40})'$", "KeyError: 'DATABASE_URL'"),
)

TOOL_FAULTS = (
    KnownFault("unread", "not been read", r"has not been read", "File has not been read yet.",
          "A file is edited before it was read", "Read the file first", _READ, first=True),
    KnownFault("stale", "modified since", r"modified since", "File has been modified since read.",
          "A file is edited after something else changed it", "After a formatter or a command changed a file, read it again first", _READ, first=True),
    KnownFault("exists", "already exists", r"(?i)file already exists", "File already exists at: /a.py",
          "A file is created that already exists", "Edit the file instead, or write to a new name"),
    KnownFault("no match", "replace", r"replace not found|could not find the string", "String to replace not found in file.",
          "The text to replace is not in the file", "Copy the lines exactly, with their indentation: read them again first", _READ, first=True),
    KnownFault("no match", "verbatim", r"did not appear verbatim", "old_str `a` did not appear verbatim in a.py"),
    KnownFault("no match", "expected lines", r"Failed to find expected lines", "Failed to find expected lines in a.py"),
    KnownFault("no match", "0 occurrences", r" 0 occurrences found", "Failed to edit, 0 occurrences found for old_string"),
    KnownFault("many matches", "matches of the string", r"Found \d+ matches", "Found 2 matches of the string to replace",
          "The text to replace is in the file more than once", "Include enough of the surrounding lines to make it unique"),
    KnownFault("many matches", "occurrence", r"Multiple occurrences|occurrences? but found", "Multiple occurrences of old_str"),
    KnownFault("no folder", "while trying to write", r"No such file or directory", "No such file or directory: '/a/b.py' while trying to write",
          "A file is created in a folder that does not exist", "Run `mkdir -p FOLDER` first", ("runs mkdir",), first=True),
    KnownFault("past the end", "number of lines", r"(?:smaller|less) than the number of lines", "The end should be less than the number of lines",
          "A range of lines runs past the end of the file", "Leave the range's end open, or count the file's lines with `wc -l`"),
    KnownFault("too large", "exceeds maximum", r"exceeds maximum allowed", "File content exceeds maximum allowed tokens",
          "A file is too large to read whole", "Read a range of its lines, or search it"),
)
# fmt: on

# What does a missing program's job nearly everywhere, and the trait of a call that uses it.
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
}
