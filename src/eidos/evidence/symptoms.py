"""The lines of output in which each known fault shows."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from eidos.core.automata import Automaton
from eidos.core.patterns import compiled
from eidos.evidence.faults import (
    BASH_SYNTAX,
    DEPENDENCIES,
    MODULE,
    NETWORK,
    NO_SCRIPT,
    OPTION,
    PROGRAM,
    SANDBOX,
    SERVICE,
    UNFORMATTED,
)

LONGEST_LINE = 400
FRAME = " \t\r│┃║╷╵╭╮╰╯┌┐└┘╔╗╚╝─━═×"  # Terraform, Rich and others draw a box around an error.
_MOST_HITS = 60
# What turbo, pnpm, Compose, BuildKit and task runners put in front of each line of the command that they run.
_PREFIX = r"(?:(?!Volta|npm|ERR)[@\w./-]+[: ][\w:-]+: |[\w.-]+ +\| |#\d+ (?:[\d.]+ )?|\[[a-z][\w:-]*\] )"
_QUOTING = (
    "throw new ",
    "raise ",
    " │ ",
    "panic!(",
    "Errorf(",
    "expect(",
    "Expected",
    "expected:",
    "assert",
    "(pass) ",
    "✓ ",
)


class Symptom(NamedTuple):
    """A known fault, the line that shows it, and its culprit."""

    fault: str
    line: str
    name: str = ""


class BrokenRule(NamedTuple):
    """A lint rule's name, and what the linter said of the first place that breaks it."""

    rule: str
    message: str


Spelling = tuple[str, str, str, str]
"""A fault, a cue, a pattern for lines that hold the cue, and an example. The pattern's group `name` is the culprit."""

_NAME = r"(?P<name>[\w.+@/\[-]{1,80})"
_QUOTED = rf"""['"`‘„«]{_NAME}['"`’“»]"""
_VARIABLE = r"""['"`$]?(?P<name>[A-Z][A-Z\d]{0,30}(?:_[A-Z\d]{1,30}){1,6})['"`]?"""
_OPTION = r"""['"`‘]?(?P<name>-{0,2}[A-Za-z][\w-]{0,40})"""
_ZSH = r"^(?:zsh|\(eval\)):(?:\d+:)? "
_TRANSLATED = (
    "Kommando nicht gefunden", "Befehl nicht gefunden", "commande introuvable", "orden no encontrada",
    "no se encontró la orden", "comando não encontrado", "comando non trovato", "opdracht niet gevonden",
    "nie znaleziono polecenia", "команда не найдена", "コマンドが見つかりません", "未找到命令", "명령을 찾을 수 없음",
)  # fmt: skip

# fmt: off
# ruff: noqa: E501
# What the shell or a plain command says of the line itself. It counts even where the call only reads.
OF_THE_LINE: Sequence[Spelling] = (
    (PROGRAM, "not found", rf"(?:sh|\d|exec|sudo): {_NAME}: (?:command )?not found$", "sh: 1: jq: not found"),
    (PROGRAM, "command not found: ", rf"command not found: {_NAME}$", "zsh:1: command not found: jq"),
    (PROGRAM, "Unknown command", rf"^fish: Unknown command:? '?{_NAME}", "fish: Unknown command: jq"),
    (PROGRAM, "is not recognized as", rf"{_QUOTED} is not recognized as", "'jq' is not recognized as a command"),
    (PROGRAM, "ObjectNotFound: (", rf"\({_NAME}:String\) \[\], CommandNotFound", "+ CategoryInfo : ObjectNotFound: (jq:String) [], CommandNotFoundException"),
    (PROGRAM, "falsch geschrieben", rf"^Der Befehl {_QUOTED}", 'Der Befehl "jq" ist entweder falsch geschrieben oder'),
    (PROGRAM, "est pas reconnu", rf"^{_QUOTED} n.est pas", "'jq' n'est pas reconnu en tant que commande interne"),
    (PROGRAM, "no se reconoce como", rf"{_QUOTED} no se", '"jq" no se reconoce como un comando interno o externo'),
    (PROGRAM, "不是内部或外部命令", rf"^{_QUOTED}", "'jq' 不是内部或外部命令"),
    *((PROGRAM, words, rf"[: ]{_NAME} ?[:：] ?{words}", f"bash: jq: {words}") for words in _TRANSLATED),
    (PROGRAM, "failed to run command", rf"command {_QUOTED}: No such", "nohup: failed to run command 'jq': No such file"),
    (PROGRAM, "No such file or", rf"(?:^|/)(?:env|xargs|make): ['‘]?{_NAME}['’]?: No such", "env: 'jq': No such file or directory"),
    (OPTION, " option", rf"(?i)\b(?:illegal|invalid|unrecognized|unknown|no such) option:? (?!-o pipefail)(?:-- )?{_OPTION}", "cat: illegal option -- A"),
    (OPTION, " argument", r"(?:unexpected|unrecognized|unknown) arguments?:? '?(?P<name>--?[A-Za-z][\w-]{0,40})", "error: unexpected argument '-A' found"),
    (OPTION, " flag", rf"(?:unknown (?:shorthand )?flag|flag provided but not defined): {_OPTION}", "unknown flag: --stat"),
    (OPTION, "unknown primary", r"^find: (?P<name>-\w+): ", "find: -printf: unknown primary or operator"),
    (OPTION, "parameter cannot be found", rf"parameter name {_OPTION}", "Remove-Item : A parameter cannot be found that matches parameter name 'rf'."),
    ("backslashes", ": No such file or", r"[ '][A-Za-z]:\w[^\s/\\]*'?: No such", "bash: cd: C:workapp: No such file or directory"),
    ("cd /d", "cd: too many arguments", r"sh: (?:line \d+: )?cd: too", "bash: cd: too many arguments"),
    ("folder", "cd", r"cd(?::\d+)?: (?:no such file or directory: |can't cd to )(?![/~])|cd: (?![/~]|\w:)\S{1,200}: No such file", "bash: line 1: cd: web: No such file or directory"),
    ("glob", "no matches found", _ZSH + "no matches found", "zsh:1: no matches found: app/[id].tsx"),
    ("zsh variable", "read-only variable", _ZSH + r"read-only variable: (?P<name>\w+)", "(eval):1: read-only variable: status"),
    ("zsh equals", "= not found", _ZSH + "=+ not found", "(eval):1: == not found"),
    ("PowerShell chain", "not a valid statement separator", r"token '(?P<name>&&|\|\|)'", "The token '&&' is not a valid statement separator in this version."),
    ("PowerShell heredoc", "Missing file specification", r"after redirection", "Missing file specification after redirection operator."),
    ("PowerShell heredoc", "operator is reserved", r"The '<' operator", "The '<' operator is reserved for future use."),
    (BASH_SYNTAX, "Bad substitution", r"(?:^|/)(?:da)?sh: \d+: Bad substitution", "/bin/sh: 1: Bad substitution"),
    (BASH_SYNTAX, "Syntax error: ", r'(?:^|/)(?:da)?sh: \d+: Syntax error: (?:"\(" unex|redirection unex|Bad f)', 'sh: 1: Syntax error: "(" unexpected'),
    (BASH_SYNTAX, "Illegal option -o", r"set: Illegal option -o pipefail", "sh: 1: set: Illegal option -o pipefail"),
    ("BSD sed", "sed: ", r'^sed: \d+: ".{1,80}": (?:invalid command|extra char|undefined label|command . expects)', 'sed: 1: "a.txt": invalid command code a'),
)
OF_PROGRAMS: Sequence[Spelling] = (
    (PROGRAM, "Failed to spawn", rf"^error: Failed to spawn: {_QUOTED}", "error: Failed to spawn: `jq`"),
    (MODULE, "No module named", r"(?:Error|python[\d.]*(?:\.exe)?): No module named '?(?P<name>[\w.]{1,80})", "ModuleNotFoundError: No module named 'yaml'"),
    (MODULE, "Cannot find ", r"(?i:error.{0,30}: |^)Cannot find (?:module|package) '(?P<name>[\w@][\w./@-]{0,80})'", "Error: Cannot find module 'yaml'"),
    (MODULE, "Failed to resolve ", r'(?:import|entry for package) "(?P<name>[\w@][\w./@-]{0,80})"', 'Error: Failed to resolve import "zod" from "a.ts".'),
    (MODULE, "cannot load such file", rf"cannot load such file -- {_NAME}", "cannot load such file -- yaml (LoadError)"),
    (MODULE, "there is no package called", rf"package called {_QUOTED}", "Error in library(yaml) : there is no package called 'yaml'"),
    (MODULE, "no such module", rf"error: no such module {_QUOTED}", "App.swift:1:8: error: no such module 'Vapor'"),
    (NO_SCRIPT, "can't open file", r"can't open file '(?P<name>[^']{1,300})': \[Errno 2\]", "python: can't open file 'a.py': [Errno 2] No such file"),
    (NO_SCRIPT, "Cannot find module", r"^Error: Cannot find module '(?P<name>/[^']{1,300})'", "Error: Cannot find module '/app/a.js'"),
    (NO_SCRIPT, "No such file or", r"(?:^|/)(?:ba|z)?sh(?:: line \d+|:\d+)?: (?P<name>[^ :]{1,300}): No such", "bash: line 1: ./a.sh: No such file or directory"),
    (NO_SCRIPT, "no such file or", _ZSH + r"no such file or directory: (?P<name>\S{1,300})", "zsh:1: no such file or directory: ./a.sh"),
    (DEPENDENCIES, "Could not locate executable", rf"{_QUOTED} in your project", "Volta error: Could not locate executable `vite` in your project."),
    (DEPENDENCIES, "node_modules", r"node_modules (?:missing|state file)", "WARN Local package.json exists, but node_modules missing"),
    (DEPENDENCIES, "ERR_PNPM_RECURSIVE_EXEC", rf"Command {_QUOTED} not found", 'ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL Command "vite" not found'),
    (DEPENDENCIES, "Could not resolve dependencies", r"for project", "[ERROR] Could not resolve dependencies for project a:web:jar:1.0"),
    (DEPENDENCIES, "Target of URI doesn't exist", r"'package:", "error - Target of URI doesn't exist: 'package:http/http.dart'."),
    ("stale build", "has no exported member", r"TS(?:2305|2724): \W*(?:Module )?\W*\"[\w@]", "a.ts(1,9): error TS2305: Module '\"@a/b\"' has no exported member 'c'."),
    ("stale build", "TS6305", r"has not been built", "error TS6305: Output file 'a.d.ts' has not been built from source file"),
    ("stale build", "Export named", r"/(?:dist|build|lib|out)/", "SyntaxError: Export named 'a' not found in module '/b/dist/index.js'."),
    ("stale build", "does not provide an export", r"module '[\w@]", "SyntaxError: The requested module '@a/b' does not provide an export named 'c'"),
    ("gems", "Bundler::GemNotFound", r"", "Could not find rake-13.1.0 in locally installed gems (Bundler::GemNotFound)"),
    ("gems", "`bundle install`", r"^(?:Run|Install missing gem executables with) `", "Run `bundle install` to install missing gems."),
    ("composer", "vendor/autoload.php", r"Failed (?:to open|opening)", "PHP Fatal error: Failed opening required '/app/vendor/autoload.php'"),
    ("mix deps", "mix deps.get", r'run "mix deps\.get"', 'the dependency is not available, run "mix deps.get"'),
    ("nuget", "NETSDK1004", r"error ", "error NETSDK1004: Assets file 'obj/project.assets.json' not found."),
    ("pods", "not in sync with the Podfile.lock", r"", "error: The sandbox is not in sync with the Podfile.lock."),
    ("terraform init", "Error: ", r"^Error: (?:Backend initialization required|Module not installed|Inconsistent dependency lock|Required plugins are not|Missing required provider)", "Error: Module not installed"),
    ("helm", "missing in charts/", r"Chart\.yaml", "Error: found in Chart.yaml, but missing in charts/ directory: redis"),
    ("go sums", "missing go.sum entry", r": missing go\.sum entry", "main.go:4:2: missing go.sum entry for module x"),
    ("migrations", "igration", r"^Migrations are pending|PendingMigrationError|^You have \d+ (?:unapplied|pending) migration", "Migrations are pending. To resolve this issue, run:"),
    (UNFORMATTED, "Formatter would have printed", r"", "× Formatter would have printed the following content:"),
    (UNFORMATTED, "are not sorted", r"imports (?:and exports )?are", "× The imports and exports are not sorted."),
    (UNFORMATTED, " issues found in", r"Code style issues|^Format issues", "[warn] Code style issues found in 2 files."),
    (UNFORMATTED, "ould reformat", r"^[Ww]ould reformat", "Would reformat: src/cart.py"),
    (UNFORMATTED, "File is not ", r"not (?:properly formatted|`\w+`-ed)", "a.go:3:1: File is not properly formatted (gofmt)"),
    (UNFORMATTED, "Diff in ", r"^Diff in \S+\.rs", "Diff in /app/src/main.rs:3:"),
    (UNFORMATTED, "had format violations", r"", "The following files had format violations:"),
    (UNFORMATTED, "error WHITESPACE", r"", "Cart.cs(3,1): error WHITESPACE: Fix whitespace formatting."),
    (UNFORMATTED, "--check-formatted", r"failed due to", "** (Mix) mix format failed due to --check-formatted."),
    (UNFORMATTED, "clang-format-violations", r"", "a.c:1:4: error: code should be clang-formatted [-Wclang-format-violations]"),
    (UNFORMATTED, "prettier/prettier", r"\d:\d+ +error", "3:1  error  Delete `;`  prettier/prettier"),
    (UNFORMATTED, "] Layout/", r"Correctable", "a.rb:3:1: C: [Correctable] Layout/TrailingWhitespace: Trailing whitespace detected."),
    (UNFORMATTED, "files were modified by this hook", r"", "- files were modified by this hook"),
    (UNFORMATTED, " style issue", r"FAIL .*\d+ files?, \d+ style", "FAIL .... 40 files, 2 style issues"),
    (UNFORMATTED, "require formatting", r"^[1-9]\d*/\d+ files", "2/40 files require formatting."),
    ("variable", "ariable", r"(?i:env(?:ironment)? variable)(?: not found:)? ['\"`]?(?P<name>[A-Z][A-Z\d_]{2,60})(?:['\"`]? (?:is )?(?:not set|not defined|required|missing|must be|because)|['\"`]?\.?$)", "error: Environment variable not found: DATABASE_URL."),
    ("variable", "issing", rf"\b[Mm]issing (?:(?:required|env\w*|var\w*):? ){{0,3}}{_VARIABLE}(?![\w(.])|{_VARIABLE.replace('?P<name>', '?P<other>')} (?:env\w* var\w* )?is missing", "error: Missing QUEUE_URL"),
    *(("variable", words, rf"(?<![\w.]){_VARIABLE} (?:env\w* (?:var\w* )?)?(?:is |was )?{words}(?![.,]? (?:using|default|skip|fall|Default))", f"Error: QUEUE_URL is {words}") for words in ("not set", "required", "must be set", "must be defined")),
    ("variable", "unbound variable", rf"{_VARIABLE}: unbound", "deploy.sh: line 3: AWS_REGION: unbound variable"),
    ("variable", "KeyError", rf"^(?:E +)?KeyError: (?:key not found: )?{_VARIABLE}$", "KeyError: 'DATABASE_URL'"),
    ("variable", "key not found: ", rf"key not found: {_VARIABLE}", 'key not found: "DATABASE_URL" (KeyError)'),
    ("variable", "Could not resolve placeholder", rf"placeholder {_VARIABLE}", "Could not resolve placeholder 'DB_URL' in value"),
    (SERVICE, "onnection refused", r"^(?:.*?(?:(?:localhost|127\.0\.0\.1|::1\]?):|\bport )(?P<name>\d{2,5})\b)?", "dial tcp 127.0.0.1:5432: connect: connection refused"),
    (SERVICE, "ECONNREFUSED ", r"ECONNREFUSED \S*:(?P<name>\d{2,5})", "Error: connect ECONNREFUSED 127.0.0.1:5432"),
    (SERVICE, " refused", r"Connection to localhost:(?P<name>\d{2,5}) refused|actively refused", "PSQLException: Connection to localhost:5432 refused."),
    ("toolchain", "class file ", r"Unsupported class file major|recognizes class file versions", "Unsupported class file major version 65"),
    ("toolchain", "release", r"invalid (?:target|source) release|release version \d+ not supported", "error: release version 21 not supported"),
    ("toolchain", "but your Gemfile specified", r"", "Your Ruby version is 2.6.10, but your Gemfile specified 3.3.0"),
    ("toolchain", "requires ", r"requires (?:rustc \d|go >= |a different Python|JVM \d|Java \d|php \S+ .{0,20}your php)", "go: go.mod requires go >= 1.23 (running go 1.21)"),
    ("toolchain", " engine", r'ERR_PNPM_UNSUPPORTED_ENGINE|^error .*The engine "node" is incompat', 'error a@1: The engine "node" is incompatible with this module.'),
    ("toolchain", ".NET SDK", r"compatible \.NET SDK was not found|NETSDK1045", "A compatible .NET SDK was not found."),
    ("toolchain", "it supports only Elixir", r"^\*\* ", "** (Mix) You're trying to run :a on Elixir v1.14 but it has declared that it supports only Elixir ~> 1.16"),
    (SANDBOX, "peration not permitted", r"", "fatal: Unable to create '.git/index.lock': Operation not permitted"),
    (SANDBOX, "Read-only file system", r"", "error: cannot open '.git/FETCH_HEAD': Read-only file system"),
    (NETWORK, "resol", r"Temporary failure (?:in name )?resol|Could not resolve host", "curl: (6) Could not resolve host: example.org"),
    (NETWORK, "getaddrinfo E", r"ENOTFOUND|EAI_AGAIN", "Error: getaddrinfo ENOTFOUND example.org"),
    (NETWORK, "check your internet connection", r"", "check your internet connection or try later"),
    (NETWORK, "no such host", r"dial tcp: lookup", "dial tcp: lookup example.org: no such host"),
    ("docker", "Docker", r"Cannot connect to the Docker daemon|Could not find a valid Docker env", "Cannot connect to the Docker daemon at unix:///run/docker.sock"),
    ("port", "ddress already in use", r"(?:Error|error|bind|listen).{0,120}ddress already in use", "Error: listen EADDRINUSE: address already in use :::3000"),
    ("port", "port is already allocated", r"", "Bind for 0.0.0.0:5432 failed: port is already allocated"),
    ("terminal", "TTY", r"^(?:the input device|stdin) is not a TTY", "the input device is not a TTY"),
    ("managed Python", "externally-managed-environment", r"^error: externally-managed", "error: externally-managed-environment"),
    ("apt lists", "Unable to locate package", r"^E: Unable to locate package", "E: Unable to locate package jq"),
    ("executable", "ermission denied", r"(?:sh|eval\)).{0,12}: (?:permission denied: \./|\./\S{1,200}: Permission denied)", "bash: ./run.sh: Permission denied"),
    ("PowerShell policy", "running scripts is disabled", r"", "File npm.ps1 cannot be loaded because running scripts is disabled on this system."),
    ("git identity", "Author identity unknown", r"^Author identity unknown", "Author identity unknown"),
    ("git upstream", "has no upstream branch", r"^fatal: The current branch", "fatal: The current branch fix has no upstream branch."),
    ("git behind", "[rejected]", r"\[rejected\].{0,200}\((?:fetch first|non-fast-forward)", " ! [rejected] main -> main (fetch first)"),
    ("git root", "not a git repository", r"^fatal: not a git repository", "fatal: not a git repository (or any parent)"),
    ("git ignored", "paths are ignored by", r"^The following", "The following paths are ignored by one of your .gitignore files:"),
    ("git worktree", "' is already ", rf"fatal: {_QUOTED} is already (?:used by worktree|checked out at)", "fatal: 'main' is already used by worktree at '/app'"),
    ("git dirty", "You have unstaged changes", r"^error: cannot ", "error: cannot rebase: You have unstaged changes."),
    ("git lock", "index.lock': File exists", r"", "fatal: Unable to create '/app/.git/index.lock': File exists."),
    ("npm script", "Missing script", r'(?:npm|ERR).{0,30} Missing script: "?(?P<name>[\w:.-]{1,60})', 'npm error Missing script: "lint"'),
    ("npm script", "Script not found", r'^error: Script not found "(?P<name>[\w:.-]{1,60})', 'error: Script not found "lint"'),
    ("npm root", "package.json", r"^npm .{0,60}(?:Could not read|ENOENT).{0,300}package\.json", "npm error enoent Could not read package.json"),
    ("make target", "No rule to make target", rf"No rule to make target {_QUOTED}\.", "make: *** No rule to make target 'lint'.  Stop."),
    ("no task", "ask ", r"""(?:^Task|The task|build task) ['"](?P<name>[\w:.-]{1,60})['"](?: not found| could not be found| \(See|$)""", "Task 'lint' not found in root project 'shop'."),
    ("cargo root", "could not find `Cargo.toml`", r"^error: could not find", "error: could not find `Cargo.toml` in `/app`"),
    ("go root", "go.mod file not found", r"^go: .{0,80}go\.mod file not found", "go: go.mod file not found in current directory"),
    ("go root", "main module", r"cannot find main module|does not contain main module", "go: cannot find main module, but found .git/config"),
    *(("project root", words, r"", words) for words in ("there is no POM in this directory", "error MSB1003", "Could not locate Gemfile", "Could not find a Mix.Project", "Could not find Package.swift", "does not contain a Gradle build", "no configuration file provided: not found", "Could not open input file: artisan")),
    ("ES module", "is not defined in ES module", r"^ReferenceError: \w+ is not defined in ES", "ReferenceError: require is not defined in ES module scope"),
    ("TypeScript", "Unknown file extension", r'Unknown file extension "\.tsx?"', 'TypeError [ERR_UNKNOWN_FILE_EXTENSION]: Unknown file extension ".ts"'),
)
OF_FILE_TOOLS: Sequence[Spelling] = (
    ("unread", "not been read", r"has not been read", "File has not been read yet."),
    ("stale", "modified", r"modified since|unexpectedly modified", "File has been modified since read."),
    ("exists", "already exists", r"(?i)file already exists", "File already exists at: /a.py"),
    ("no match", "replace", r"replace not found|could not find the string", "String to replace not found in file."),
    ("no match", "verbatim", r"did not appear verbatim", "old_str `a` did not appear verbatim in a.py"),
    ("no match", "expected lines", r"Failed to find expected lines", "Failed to find expected lines in a.py"),
    ("no match", "0 occurrences", r" 0 occurrences found", "Failed to edit, 0 occurrences found for old_string"),
    ("many matches", "matches of the string", r"Found \d+ matches", "Found 2 matches of the string to replace"),
    ("many matches", "occurrence", r"Multiple occurrences|occurrences? but found", "Multiple occurrences of old_str"),
    ("no change", "No changes to make", r"", "No changes to make: old_string and new_string are exactly the same."),
    ("no folder", "while trying to write", r"No such file or directory", "No such file or directory: '/a/b.py' while trying to write"),
    ("past the end", "number of lines", r"(?:smaller|less) than the number of lines", "The end should be less than the number of lines"),
    ("too large", "exceeds maximum", r"exceeds maximum allowed", "File content exceeds maximum allowed tokens"),
)
# fmt: on
TABLES = {"line": OF_THE_LINE, "shell": (*OF_THE_LINE, *OF_PROGRAMS), "file tools": OF_FILE_TOOLS}


def symptoms_in(output: str, table: str) -> list[Symptom]:
    """The known faults that an output shows, each culprit once. `table` is a key of `TABLES`."""
    cues, spellings = _index(table)
    found: dict[tuple[str, str], Symptom] = {}
    hits = cues.matches(output)
    for cue, start, end in hits if len(hits) <= 2 * _MOST_HITS else hits[:_MOST_HITS] + hits[-_MOST_HITS:]:
        before = output[max(start - LONGEST_LINE, 0) : start].rpartition("\n")[2]
        line = (before + output[start : end + LONGEST_LINE].partition("\n")[0]).strip(FRAME)
        for fault, pattern in spellings[cue]:
            if (match := _match(pattern, line)) and not _only_quotes(line):
                name = next(filter(None, match.groupdict().values()), "")
                found.setdefault((fault, name), Symptom(fault, match.string, name))
    return list(found.values())


def without_prefix(line: str) -> str:
    """A line as the command printed it, before a task runner put the task's name in front.

    >>> without_prefix("@shop/web:test: error: no theme"), without_prefix("web-1  | error: no theme")
    ('error: no theme', 'error: no theme')
    """
    return line[match.end() :].lstrip(FRAME) if (match := compiled(_PREFIX).match(line)) else line


def _match(pattern: str, line: str) -> re.Match[str] | None:
    search = compiled(pattern).search
    return search(line) or (search(without_prefix(line)) if "^" in pattern else None)


def _only_quotes(line: str) -> bool:
    """Whether a line only quotes an error: the code that raises it, or a test that expects it."""
    margin, bar, _ = line.partition(" | ")
    return bool(bar and margin.rpartition(" ")[2].isdecimal()) or any(map(line.__contains__, _QUOTING))


@cache
def _index(table: str) -> tuple[Automaton, list[list[tuple[str, str]]]]:
    by_cue: dict[str, list[tuple[str, str]]] = {}
    for fault, cue, pattern, _ in TABLES[table]:
        by_cue.setdefault(cue, []).append((fault, pattern))
    return Automaton(list(by_cue)), list(by_cue.values())
