import pytest

from eidos.core.errors import BadInput
from eidos.sessions.replay.outcomes import read_outcomes
from tests.support.transcripts import write

CLEAN = "session,outcome\n007,success\nrun-é,failure\n"
SAVED = {
    "clean": CLEAN,
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "upper case": CLEAN.upper(),
    "title and empty rows": "Results, March\n,\n\n" + CLEAN + ",\n\n",
    "more columns": 'Task,Outcome ,Session ID\n"a, b", Success ,\'007\n"two\nlines",FAILED,run-é\n',
    "kept as text": 'session,outcome\n="007",TRUE\n"run-é",0\n',
    "two files joined": CLEAN + CLEAN,
    "outcomes to come": CLEAN + "later,\nother,n/a\nshort\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_it_reads_alike_however_a_spreadsheet_saved_it(name, tmp_path):
    assert read_outcomes(str(write(tmp_path / "o.csv", SAVED[name]))) == {"007": True, "run-é": False}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "has no columns called session and outcome"),
        ("a,success\n", "has no columns called session and outcome"),
        (b"PK\x03\x04\x14\0\x06\0", "is a workbook"),
        (CLEAN + "b,0.5\n", "line 4: the outcome is '0.5'"),
        (CLEAN + ",success\n", "line 4: the session is empty"),
        (CLEAN + "007,failure\n", "line 4: session 007 is listed as both"),
        (CLEAN + '"b,success\nc,failure\n', "line 5: a quote was opened"),
        (CLEAN + "x" * 200_000 + ",success\n", "line 4: field larger than field limit"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_named(content, cause, tmp_path):
    with pytest.raises(BadInput, match=cause):
        read_outcomes(str(write(tmp_path / "o.csv", content)))
