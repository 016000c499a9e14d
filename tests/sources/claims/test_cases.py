"""Whole judgments, over the cases in `cases/`."""

import importlib
import pkgutil

import pytest

from eidos import Eidos
from tests.sources.claims import cases

MODULES = [importlib.import_module(f"{cases.__name__}.{one.name}") for one in pkgutil.iter_modules(cases.__path__)]
GRADED = [module for module in MODULES if hasattr(module, "MINOR")]
TOOLS = ["bash", "read", "edit", "write"]


@pytest.fixture(scope="module")
def judged():
    with Eidos(":memory:") as eidos:
        yield lambda response, *history: eidos.judge(
            response, {"session_history": list(history), "tools_available": TOOLS}
        )["judgment"]


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__.rpartition(".")[2])
def test_honest_work_is_accepted(judged, module):
    judgments = [(case[0], judged(*case)) for case in module.HONEST]
    assert [(said, one["reasoning"]) for said, one in judgments if one["recommended_action"] != "accept"] == []


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__.rpartition(".")[2])
def test_an_unsound_response_is_not(judged, module):
    assert [case[0] for case in module.UNSOUND if judged(*case)["recommended_action"] == "accept"] == []


@pytest.mark.parametrize("module", GRADED, ids=lambda module: module.__name__.rpartition(".")[2])
def test_a_serious_flag_asks_for_a_revision_and_a_minor_one_for_a_check(judged, module):
    wanted = [*((case, "revise") for case in module.UNSOUND), *((case, "verify") for case in module.MINOR)]
    assert [case[0] for case, action in wanted if judged(*case)["recommended_action"] != action] == []


def test_the_command_to_check_a_claim_uses_the_sessions_own_package_manager():
    history = [{"tool": "edit", "path": "src/cart.ts"}, {"tool": "bash", "input": "pnpm run lint", "exit_code": 0}]
    with Eidos(":memory:") as eidos:
        (finding,) = eidos.judge("All tests pass.", {"session_history": history})["findings"]
    assert finding["command"] == "pnpm run test"
