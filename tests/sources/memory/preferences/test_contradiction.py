import re

import pytest

from eidos.sources.memory.preferences.contradiction import SLOTS, contradicts


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Use yarn, not npm.", "Use npm, not yarn."),
        ("Use yarn, not npm.", "From now on use pnpm."),
        ("Never squash commits.", "From now on, always squash commits."),
        ("Always use hatch for packaging.", "Going forward, use flit for packaging."),
        ("Remember that fixtures live in data/.", "In this repo, fixtures live in tests/samples."),
        ("I prefer tabs over spaces.", "I prefer spaces."),
        ("Always add a changelog entry.", "Stop adding changelog entries."),
        ("From now on use hatch for packaging.", "Don't use hatch anymore."),
        ("Our convention is camelCase for keys.", "Our convention is snake_case for keys."),
        ("Always indent with tabs.", "From now on indent with spaces."),
    ],
)
def test_opposite_or_rival_choices_contradict(one, other):
    assert contradicts(one, other)
    assert contradicts(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always run the linter before a push.", "Always run the tests before a push."),
        ("Never push to main.", "Always push to a feature branch."),
        ("Never push to main.", "Never commit to main."),
        ("Always run the tests.", "Never run the tests in watch mode."),
        ("Always use ruff for linting.", "Always use black for formatting."),
        ("Always use npm for publishing.", "Always use pnpm for installs."),
        ("Use yarn, not npm.", "Always use yarn."),
        ("Always write tests in TypeScript.", "Always put tests in spec/."),
        ("Always use mocks.", "Never use mocks for the database."),
    ],
)
def test_preferences_that_can_both_be_followed_do_not(one, other):
    assert not contradicts(one, other)
    assert not contradicts(other, one)


@pytest.mark.parametrize(("pattern", "example"), SLOTS.items())
def test_each_slot_is_found_in_its_example(pattern, example):
    assert re.fullmatch(pattern, example)
