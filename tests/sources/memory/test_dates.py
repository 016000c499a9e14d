import pytest

from eidos.core.times import seconds
from eidos.sources.memory.dates import Period, periods_in

NOW = seconds("2025-03-01T12:00")


@pytest.mark.parametrize(
    ("query", "periods"),
    [
        ("on 24 May, 2023", [(2023, 5, 24, 1)]),
        ("on May 24th 2023", [(2023, 5, 24, 1)]),
        ("the 3rd of Sept.", [(None, 9, 3, 1)]),
        ("since 2024-02-29T10:00", [(2024, 2, 29, 1)]),
        ("during 2024-02", [(2024, 2, 1, 29)]),
        ("in march", [(None, 3, 1, 31)]),
        ("yesterday", [(2025, 2, 28, 1)]),
        ("may we march on?", []),
        ("2023-02-30, 2023-13-01 or 0001-01-01", []),
    ],
)
def test_a_query_names_periods(query, periods):
    assert periods_in(query, NOW) == periods


def test_closeness_fades_more_slowly_after_a_period_than_before_it():
    before, inside, after = (Period(2025, 1, 10, 1).closeness(seconds(f"2025-01-{day}")) for day in ("07", "10", "14"))
    assert 0 < before < after < inside == 1


def test_a_period_with_no_year_comes_round_and_reaches_into_the_next():
    december = Period(None, 12, 1, 31)
    assert december.closeness(seconds("1999-12-05")) == december.closeness(seconds("2024-12-05")) == 1
    assert december.closeness(seconds("2025-01-02")) > 0.7
