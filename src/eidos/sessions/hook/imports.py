"""A short way to Eidos's own bytecode. A hook loads up to a hundred small modules, and the usual way adds up."""

import marshal
import os
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import MAGIC_NUMBER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

_ENDING = f".{sys.implementation.cache_tag}.pyc"


class OwnModules:
    """A finder and loader for one package. Bytecode that is missing or out of date (PEP 552) is left to Python."""

    def __init__(self, package: str) -> None:
        self._prefix = f"{package}."

    def find_spec(self, name: str, path: "Sequence[str] | None", target: object = None) -> ModuleSpec | None:
        if not (path and name.startswith(self._prefix)):
            return None
        stem = name.rpartition(".")[2]
        if spec := self._spec(name, path[0], stem):
            return spec
        folder = f"{path[0]}{os.sep}{stem}"
        if spec := self._spec(name, folder, "__init__"):
            spec.submodule_search_locations = [folder]
        return spec

    def create_module(self, spec: ModuleSpec) -> "ModuleType":
        module = type(sys)(spec.name)
        module.__file__ = spec.origin
        return module

    def exec_module(self, module: "ModuleType") -> None:
        exec(getattr(module.__spec__, "loader_state", ""), vars(module))

    def _spec(self, name: str, folder: str, stem: str) -> ModuleSpec | None:
        source = f"{folder}{os.sep}{stem}.py"
        try:
            stat = os.stat(source)
            with open(f"{folder}{os.sep}__pycache__{os.sep}{stem}{_ENDING}", "rb", 0) as file:
                content = file.read()
            stamp = b"".join(number.to_bytes(4, "little") for number in (0, int(stat.st_mtime), stat.st_size))
            if content[:16] != MAGIC_NUMBER + stamp:
                return None
            return ModuleSpec(name, self, origin=source, loader_state=marshal.loads(content[16:]))  # type: ignore[arg-type]
        except (OSError, EOFError, ValueError, TypeError, OverflowError):
            return None
