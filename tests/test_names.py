import ast
from collections import Counter
from pathlib import Path

import eidos


def test_no_type_name_means_two_things():
    trees = (ast.parse(path.read_bytes()) for path in Path(eidos.__file__).parent.rglob("*.py"))
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert names["Step"] == 1
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []


def test_every_folder_of_modules_is_a_package():
    """import-linter passes over a folder that has no `__init__.py`."""
    folders = {path.parent for path in Path(eidos.__file__).parent.rglob("*.py")}
    assert [folder for folder in folders if not (folder / "__init__.py").exists()] == []
