import random
import re

import pytest

from eidos.core.literals import required_literals, search


@pytest.mark.parametrize(
    ("pattern", "literals"),
    [
        (r"tests?", ("test",)),
        (r"(?i)tests", ("",)),
        (r"(?:previously )?red|[✅✓]", ("",)),
        (r"(?<!nothing )fail(?= today)", ("fail",)),
        (r"(?:very ){0,2}ok(?:ay)*", ("ok",)),
        (r"e\.g|[a|(]b\|c", ("e", "b")),
    ],
)
def test_only_text_that_must_be_there_is_named(pattern, literals):
    assert required_literals(pattern) == literals


def test_every_match_holds_one_of_the_literals():
    rng = random.Random(0)

    def element(depth):
        if depth and rng.random() < 0.3:
            return rng.choice(["(?:", "(", "(?=", "(?!"]) + alternatives(depth - 1) + ")"
        return rng.choice(["a", "b", "ab", "ba1", "[ab]", r"\w", ".", "1", ","])

    def alternatives(depth):
        quantifiers = ["", "", "", "?", "*", "+", "{0,2}", "{1,2}?"]
        sequences = ([element(depth) + rng.choice(quantifiers) for _ in range(3)] for _ in range(rng.randint(1, 2)))
        return "|".join(map("".join, sequences))

    for _ in range(300):
        literals = required_literals(pattern := alternatives(1))
        for text in ("".join(rng.choices("ab1,", k=6)) for _ in range(30)):
            if match := re.search(pattern, text):
                assert any(literal in match[0] for literal in literals), (pattern, text)


def test_a_named_group_is_read_like_any_other():
    assert required_literals(r"(?P<verb>commit|push) \w+(?P<rest> now)?") == ("commit", "push")
    assert search(r"(?P<verb>commit|push) \w+", "never push here")["verb"] == "push"
    assert search(r"(?P<verb>commit|push) \w+", "never pull here") is None


def test_a_reference_to_a_named_group_rules_nothing_out():
    assert required_literals(r"(?P<quote>['\"])word(?P=quote)") == ("",)
