"""In a case, «marks» the words that a rule must replace. Every other byte must stay."""

import re

import pytest

from eidos.sources.rewrites.grammar import LONGEST
from eidos.sources.rewrites.matching import apply_edits, excepts, find_edits
from eidos.sources.rewrites.presets import PRESETS, preset_rules
from eidos.sources.rewrites.rules import Rule, checked_rule

PAIRS = {"npm install": "bun install", "npm test": "bun run test", "npx": "bunx", "python": "python3"}
RULES = [*(Rule(*pair, "*") for pair in PAIRS.items()), Rule("npm install -g", "", "*")]

CHANGED = [
    "\t«npx»\ttsc\t",
    "a&&«npx» b||«npx» c;«npx» d&«npx» e",
    "a &&\n\n  # why\n  «npm test»",
    "«npm test»;",
    "«npm test» &",
    "«npm test»>/dev/null",
    "«npm test» &>/dev/null",
    "«npm test» 2> /dev/null 1>&2",
    "«npm test» >'/dev/null'",
    "2>/dev/null «npm test»",
    "«python» - < in.py",
    "«python» - <<< 'npm test'",
    "echo 'print(1)' | «python»",
    "yes | «npx» create | tail -3",
    "«npm test» |& tee -a log | cat -n | less",
    "«npm test» |\n  head",
    "! «npm test»",
    "if ! «npm test»; then «npx» a; elif «npx» b; then :; else «npx» c; fi",
    "while «npx» a; do «npx» b; done",
    "until «npx» a\ndo\n  sleep 1\ndone",
    'while read -r f; do «python» "$f"; done < list',
    "for ((i=0; i<<2; i++)); do «npx» a; done",
    "for python in npx; do «python» a; done | tail",
    "case $1 in npx) «npx» a;; python|x) «python» b;& (*) ;; esac",
    "[[ $a == npx && -n python || $b =~ ^(x|y)$ ]] && «npx» a",
    "(( python > 2 )) || «python» a",
    "echo $((1 << 2))\n«npx» a",
    "( ( «npx» a ) )",
    "build() { «npx» a; }; build",
    "function build {\n  «npx» a\n}",
    "tools=(npx python\n npx); «npx» a",
    'A="b c" B=$(npx d) C+=e «npx» f',
    "«npm install» $(python deps.py) `npx a`",
    "«python» a.py <(npx b)",
    "time -p «npx» a",
    "time ( «npx» a )",
    "env -i -u npx A=1 «npx» a",
    "env -- «npx» a",
    "nice -n 10 nohup «python» a &",
    "nice -5 «python» a",
    "nice -n -5 «python» a",
    "timeout -k 5 --signal=INT 1.5m «npx» a",
    "timeout -s KILL $LIMIT «npx» a",
    "A=1 timeout 5 env B=2 «npm test»",
    "cat <<A <<'B'\nnpx a\nA\nnpx b\nB\n«npx» c",
    "cat <<A && «npx» a\nnpx b\n  A\nnpx c\nA",
    "cat <<A\nx\\\nA\nnpx a\nA\n«npx» b",
    "cat <<\\A\nnpx a\\\nA\n«npx» b",
    'cat << "E F"\nnpx a\nE F\n«npx» b',
    "echo a#b; «npx» a",
    "echo $# ${#a} ${a#b}; «npx» a",
    "echo ${a:-;npx b}; «npx» a",
    "echo $'it\\'s; npx a'; «npx» b",
    "echo 'a\\'; «npx» b",
    'echo "$(echo ")"; npx a)"; «npx» b',
    "echo $(case a in a) npx b;; esac); «npx» c",
    "echo done fi }; «npx» a",
    "# a \\\n«npx» a",
    "find . -exec npx a {} \\; ; «npx» b",
    "echo 'é😀\udcff'; «npx» a\r\n",
    "«npm install» -gx && npm install tsx -g",
    "«npx» npx python",
    "«npm install»\\\n  zod",
    "declare -a tools=(npx b); «npx» a",
]
UNCHANGED = [
    "",
    "npm",
    "npm installx; npm-install; NPX a; npx.cmd a; npx=1; ./npx; $npx; npx$a; npx'' a",
    "\\npx a; 'npx' a; npm \"test\"",
    "echo a \\\n npx b",
    "echo a \\; npx b",
    "echo a \\&\\& npx b",
    "echo { npx a; echo do npx b; echo time npx c",
    "> npx",
    "npx\\\nx a",
    "npx a A=(b)",
    "npx a; do\\\nne",
    "cat < python",
    "npm 2>/dev/null install",
    "command -v npx; command npx a; exec npx a; xargs npx; watch npx a; man python",
    "sudo env A=1 npx a; time sudo npx a; env sudo npx a; poetry run python a",
    "bash -c 'npx a'; eval npx a",
    "env -S npx a; env -u npx ls; timeout npx a; nice -n npx ls; nohup A=1 npx a",
    "export A=1 npx; alias a='npx b'",
    "npx a >> log; npx a &> log; npx a >| log; npx a 1>log; >log npx a; npx a >$OUT; npx a >&3",
    "npx a | tee log | grep x; npx a | tail > log; npx a | tee >(jq .); npx a |& sort",
    "{ npx a; } > log; (npx a) | jq .; for a in b; do npx a; done | wc -l",
    "if npx a; then :; fi > log",
    'echo "$(npx a)" "`npx b`" ${a:-$(npx c)} $(( $(npx d) + 1 ))',
    "diff <(npx a) <(npx b)",
    "cat <<A\n$(npx a)\nA",
    "exec > log; npx a",
    "version() { npx a; }; v=$(version)",
    "python() { :; }; python a",
    "alias python=pypy\npython a",
    "npm install -g a; A=1 time npm install a -g",
]
MALFORMED = ["'", '"', "`", "$(", "${", "$((", "(", ")", "|", "&& &&", ";;", "; ;", ">", "<<A\nb", "; fi", "; {", "\0"]


def rewritten(command, rules=RULES):
    return apply_edits(command, find_edits(command, rules))


@pytest.mark.parametrize("case", CHANGED, ids=ascii)
def test_only_words_in_command_position_change_and_only_once(case):
    expected = re.sub("«(.*?)»", lambda marked: PAIRS[marked[1]], case)
    assert rewritten(re.sub("[«»]", "", case)) == expected
    assert rewritten(expected) == expected


@pytest.mark.parametrize("command", UNCHANGED + [f"npx a {tail}" for tail in MALFORMED], ids=ascii)
def test_arguments_data_and_malformed_shell_stay(command):
    assert rewritten(command) == command


def test_a_pattern_matches_across_any_spacing():
    assert rewritten("npm \t\\\n  test  a") == "bun run test  a"


def test_the_longest_pattern_wins():
    rules = [Rule("npm", "pnpm", "*"), Rule("npm test", "vitest", "*")]
    assert rewritten("npm ci; npm test", rules) == "pnpm ci; vitest"


@pytest.mark.parametrize("replacement", ["pytest -q", "timeout 60 pytest", "CI=1 pytest", "uv run pytest"])
def test_a_replacement_that_holds_its_pattern_is_applied_once(replacement):
    rules = [Rule("pytest", replacement, "*")]
    assert rewritten(rewritten("pytest a", rules), rules) == f"{replacement} a"


def test_an_assignment_is_never_put_behind_a_wrapper():
    assert rewritten("nice pytest", [Rule("pytest", "CI=1 pytest", "*")]) == "nice pytest"


@pytest.mark.parametrize(
    ("command", "fits"),
    [("npm i a --prefix=b", True), ("npm i '--prefix' b", True), ("npm i --prefixes", False), ("npm --prefix", False)],
)
def test_an_exceptions_option_may_stand_anywhere_after_its_words(command, fits):
    assert excepts("npm i --prefix", command.split()) is fits


@pytest.mark.parametrize(
    ("command", "vouched"),
    [("a; npx b", True), ("npx a && b", True), ("npx a; b", False), ("npx a | tail", False), ("a || npx b", False)],
)
def test_an_exit_status_of_0_speaks_only_for_commands_that_must_have_passed(command, vouched):
    assert [edit.vouched for edit in find_edits(command, RULES)] == [vouched]


def test_a_command_past_the_limit_stays():
    command = "npx " + "a" * (LONGEST - 4)
    assert rewritten(command).startswith("bunx ")
    assert rewritten(command + "a") == command + "a"


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_holds_valid_rules_and_does_what_its_example_says(name):
    rules, (command, expected) = preset_rules(name, "*"), PRESETS[name].example
    assert [checked_rule(rule.pattern, rule.replacement or None, "*")[:2] for rule in rules] == [r[:2] for r in rules]
    assert rewritten(command, rules) == expected


@pytest.mark.parametrize(
    ("name", "command", "runs"),
    [
        ("pnpm", "npm run -s --if-present docs", "pnpm run -s --if-present docs"),
        ("pnpm", "npm i -D vitest", "pnpm install -D vitest"),
        ("bun", "npm test -- --bail", "bun run test -- --bail"),
        ("bun", "npx -y tsc -p . -c", "bunx -y tsc -p . -c"),
        ("uv", "pip install --only-binary=:all: -r a.txt", "uv pip install --only-binary=:all: -r a.txt"),
        *(("pnpm", line, line) for line in ("npm run docs -s", "npm start -- -p 1", "npm i --no-fund", "npm i -g x")),
        *(("bun", line, line) for line in ("npm start --if-present", "npx --call=ls", "npm ci -w web", "npm i -O x")),
        *(("uv", line, line) for line in ("pip install --user x", "pip install --retries 2 x", "pip list -o")),
        *(("uv", line, line) for line in ("PIP_INDEX_URL=u pip install x", "export PIP_NO_DEPS=1; pip install x")),
        *(("bun", line, line) for line in ("NODE_ENV=production npm ci", "npm_config_tag=b npx x", "npm i $FLAGS")),
        ("bun", "NODE_ENV=test npm test", "NODE_ENV=test bun run test"),
        ("uv", "CC=clang pip install -e $HOME/x", "CC=clang uv pip install -e $HOME/x"),
    ],
)
def test_a_preset_rewrites_only_options_that_mean_the_same(name, command, runs):
    assert rewritten(command, preset_rules(name, "*")) == runs


def test_the_users_own_rule_takes_any_option():
    assert rewritten("npm install --no-fund", RULES) == "bun install --no-fund"
