import random

import pytest

from eidos.harnesses.transcripts.javascript import tool_calls


@pytest.mark.parametrize(
    ("script", "commands"),
    [
        (r"""const r = await tools.run({"cmd": "echo \"a\"\nls", workdir: '/x', n: 5}); text(r)""", ['echo "a"\nls']),
        (r"tools.run({cmd: 'echo \u00e9 \ud83d\ude00 ' + `b`,})", ["echo é 😀 b"]),
        ("const dir = 'src'; const cmd = `ls ${dir}`; tools.run({cmd})", ["ls src"]),
        (r"tools.run({cmd: String.raw`grep '\d'`})", [r"grep '\d'"]),
        (r"""tools.run({cmd: ["a", "b"].join(" && ")})""", ["a && b"]),
        ("await Promise.all([tools.run({cmd: 'a'}), tools.run({cmd: 'b'})])", ["a", "b"]),
        ("for (const c of ['a', 'b']) { await tools.run({cmd: c}) } tools.run({cmd: 'c'})", ["a", "b", "c"]),
        ("const all = [['x', 'a'], ['y', 'b']]; all.map(async ([name, cmd]) => tools.run({cmd}))", ["a", "b"]),
        ("[{cmd: 'a'}, {cmd: 'b'}].map(one => tools.run({cmd: one.cmd}))", ["a", "b"]),
        ("""// tools.run({cmd: 'a'})\ntext("tools.run({cmd: 'b'})") /* tools.run({}) */""", []),
        ("tools.run({cmd: `rm ${found.output}`}); tools.run({cmd: 'a' + f(1)})", [None, None]),
        ("tools.run({cmd: ok ? 'a' : 'b'}); tools.run({cmd: 'a'.repeat(2)})", [None, None]),
    ],
)
def test_an_argument_is_known_only_where_literals_make_it(script, commands):
    assert [argument["cmd"] for _, argument in tool_calls(script)] == commands


def test_no_script_raises():
    rng = random.Random(0)
    words = "tools . run ( ) [ ] { } , : + = => const for of map async a 'b' `${a}` ` \" String raw join 1 \\"
    parts = words.split()
    for _ in range(3000):
        assert isinstance(tool_calls(" ".join(rng.choices(parts, k=rng.randrange(30)))), list)
    assert tool_calls("tools.run(" + "[" * 5000) in ([], [("run", None)])
