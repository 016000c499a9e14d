import gzip
import json
import random

import pytest

from eidos.harnesses.transcripts import rows
from eidos.harnesses.transcripts.rows import Rows
from tests.support.transcripts import write


def rows_of(path, content):
    reader = Rows(str(write(path / "file", content)))
    return list(reader), reader.problems


def test_a_line_past_the_limit_is_skipped_and_the_next_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "LONGEST_LINE", 100)
    content = '{"n": 1}\n' + json.dumps({"n": "x" * 5000}) + '\n{"n": 3}\n'
    assert rows_of(tmp_path, content) == ([{"n": 1}, {"n": 3}], {"it is longer than the limit of 64 MB": (1, 2)})


def test_a_document_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "LONGEST_LINE", 100)
    found, problems = rows_of(tmp_path, json.dumps({"n": list(range(99))}, indent=1))
    assert (found, list(problems)) == ([], ["it is longer than the limit of 64 MB"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"a": ' * 100_000 + "1" + "}" * 100_000, "it is nested too deeply"),
        ('{"a": ' + "9" * 100_000 + "}", "it holds a number that is too long"),
        ("12", "it is not a JSON object"),
        ("{'a': 1}", "it is not valid JSON"),
    ],
    ids=range(4),
)
def test_each_cause_is_counted_from_its_first_line(line, cause, tmp_path):
    assert rows_of(tmp_path, f'{{"n": 1}}\n{line}\n{{"n": 2}}\n{line}\n') == ([{"n": 1}, {"n": 2}], {cause: (2, 2)})


def test_damaged_rows_at_the_start_do_not_cost_those_after_them(tmp_path):
    found, problems = rows_of(tmp_path, '{"torn\n\n{"also": "torn\n{"n": 1}\n{"n": 2}\n')
    assert (found, problems) == ([{"n": 1}, {"n": 2}], {"its JSON is cut short": (2, 1)})


def test_a_row_written_straight_after_a_torn_one_is_lost_alone(tmp_path):
    assert rows_of(tmp_path, '{"n": 1}\n{"torn{"n": 2}\n{"n": 3}\n')[0] == [{"n": 1}, {"n": 3}]


def test_a_compressed_file_that_was_cut_gives_what_it_has(tmp_path):
    rng = random.Random(0)
    whole = gzip.compress("".join(f'{{"n": {rng.random()}}}\n' for _ in range(9000)).encode())
    found, problems = rows_of(tmp_path, whole[: len(whole) // 2])
    assert (len(found) > 3000, list(problems)) == (True, ["the compressed data is damaged or cut short"])


def test_any_damage_to_the_bytes_gives_rows_or_a_cause(tmp_path):
    rng, text = random.Random(0), '{"role": "user", "content": ["é", 1.5, null]}\n' * 3
    for _ in range(200):
        content = bytearray(rng.choice((text.encode(), text.encode("utf-16"), gzip.compress(text.encode(), mtime=0))))
        for _ in range(rng.randint(1, 5)):
            at = rng.randrange(len(content))
            content[at : at + rng.randint(0, 6)] = rng.randbytes(rng.randint(0, 3))
        found, problems = rows_of(tmp_path, bytes(content))
        assert found or problems
        assert all(isinstance(row, dict) for row in found)


def test_a_file_that_opens_with_many_lines_of_no_json_is_not_read_to_its_end(tmp_path):
    found, problems = rows_of(tmp_path, "a line of a log\n" * 100_000)
    assert (found, problems["it is not valid JSON"][0] < 300) == ([], True)
