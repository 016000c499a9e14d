import pytest

from eidos.evidence.runners.tools import tool_of


@pytest.mark.parametrize("through", ["go tool", "pnpm", "./docker exec"])
def test_a_check_is_found_through_a_few_programs_and_an_endless_chain_is_given_up(through):
    assert tool_of(f"{through} {through} vitest".split()).name == "vitest"
    assert tool_of(f"{through} {through} ".split() * 2_000) is None


def test_a_check_is_found_through_a_container_and_a_package_manager():
    assert tool_of(["docker", "compose", "exec", "web", "pnpm", "vitest", "run"]).name == "vitest"
