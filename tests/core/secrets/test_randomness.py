import random
import string

import pytest

from eidos.core.secrets.randomness import looks_random, mask_random

NAMES = """eu-west-1 staging2 postgres16-alpine x86_64-unknown-linux-gnu TestParseHTTP2Response CLICKHOUSE_URL
    test_utf8_to_base64_roundtrip 2026-01-31T10-00-00Z --max-old-space-size=4096 internationalization
    XMLHttpRequestUpload libstdc++6-dev_12 getElementsByTagNameNS ERR_PNPM_NO_LOCKFILE 20260131120000_add_users"""


@pytest.mark.parametrize("name", NAMES.split())
def test_a_name_is_kept(name):
    assert mask_random(f"run {name} now") == f"run {name} now"


@pytest.mark.parametrize(
    ("alphabet", "length", "share"),
    [
        (string.ascii_letters + string.digits, 14, 0.85),
        (string.ascii_letters + string.digits, 20, 0.96),
        (string.ascii_letters + string.digits + "-_", 32, 0.97),
        (string.ascii_lowercase + string.digits, 24, 0.93),
        ("0123456789abcdef", 32, 1),
    ],
)
def test_nearly_all_random_values_are_told(alphabet, length, share):
    dice = random.Random(length)
    assert sum(looks_random("".join(dice.choices(alphabet, k=length))) for _ in range(1000)) >= 1000 * share


def test_only_the_value_is_masked():
    text = "SEAL=k7Qm2xVb9RtLp4 ship --id 123e4567-e89b-12d3-a456-426614174000 ./dist"
    assert mask_random(text) == "SEAL=<value> ship --id <value> ./dist"
