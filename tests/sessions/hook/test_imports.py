import subprocess
import sys
from pathlib import Path

SCRIPT = """
import sys
from eidos.sessions.hook.imports import OwnModules
sys.dont_write_bytecode = False
sys.meta_path.insert(0, OwnModules("shop"))
from shop.cart import total
print(total.VALUE, isinstance(total.__loader__, OwnModules), total.__file__.endswith("total.py"))
"""


def run():
    return subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True).stdout.split()


def test_bytecode_is_used_only_while_it_is_whole_and_up_to_date():
    (folder := Path("shop", "cart")).mkdir(parents=True)
    for package in (folder.parent, folder):
        (package / "__init__.py").touch()
    (folder / "total.py").write_text("VALUE = 1")
    assert [run(), run()] == [["1", "False", "True"], ["1", "True", "True"]]
    (folder / "total.py").write_text("VALUE = 22")
    assert [run(), run()] == [["22", "False", "True"], ["22", "True", "True"]]
    next(folder.glob("__pycache__/total.*")).write_bytes(b"rubbish")
    assert run() == ["22", "False", "True"]
