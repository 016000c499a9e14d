from pathlib import Path

import pytest

from eidos.config.home import find_home
from eidos.config.settings import load_config
from eidos.core.errors import BadInput
from tests.support.secrets import PASSWORD, leaks_under

CLEAN = "advice:\n  budget: 120\n  guard: true\n"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def advice(folder="."):
    return load_config(find_home(), folder).section("advice").only(("budget", "guard"))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n\r\n").encode(),
        CLEAN.upper().encode(),
        ("# café\n" + CLEAN).encode("cp1252"),
        b'{"advice": {"budget": "120", "guard": "True"}}',
    ],
)
def test_a_config_reads_the_same_however_it_was_saved(home, saved):
    write(home / "config.yaml", saved)
    for _ in ("parsed", "cached"):
        assert (advice().number("budget", 0, 0, 999), advice().flag("guard", False)) == (120, True)


def test_the_project_overrides_the_user_from_any_subfolder(home):
    write(home / "config.yaml", CLEAN)
    write(Path(".eidos/config.yaml"), "advice: {budget: 7}")
    Path("src").mkdir()
    assert (advice("src").get("budget"), advice("src").get("guard")) == (7, True)
    write(Path(".eidos/config.yaml"), "advice: {budget: 80}")
    assert advice("src").get("budget") == 80


BOMB = "advice:\n  a0: &a0 [x, x]\n" + "".join(f"  a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("advice:\n  budget: [1\nhooks: 2", "not valid YAML: .* line 3"),
        ("- a list", "the top level must be a mapping"),
        ("advise: {}", "advise is not a setting; choose from advice"),
        ("advice: {budgett: 1}", "advice.budgett is not a setting; choose from budget, guard"),
        ("advice: {budget: lots}", "advice.budget must be a number from 0 to 999, not 'lots'"),
        (BOMB, "over 100,000 values"),
        ("[" * 5000, "nested too deeply"),
        ("#" * 300_000, "larger than the limit"),
    ],
    ids=range(8),
)
def test_a_bad_config_names_the_file_and_the_cause(home, content, cause):
    write(home / "config.yaml", content)
    with pytest.raises(BadInput, match=rf"config\.yaml.*{cause}"):
        advice().number("budget", 0, 0, 999)


def test_a_secret_in_a_config_is_not_copied():
    write(Path(".eidos/config.yaml"), f"sync: {{url: 'postgresql://me:{PASSWORD}@localhost/team'}}")
    assert PASSWORD in load_config(find_home(), ".").section("sync").get("url")
    assert leaks_under(Path(find_home().folder)) == []
