import pytest

from eidos.evidence import faults
from eidos.evidence.lint_rules import RULE_FORMATS, broken_rules
from eidos.evidence.symptoms import OF_FILE_TOOLS, TABLES, symptoms_in

SPELLINGS = [(table, fault, example) for table in ("shell", "file tools") for fault, *_, example in TABLES[table]]


@pytest.mark.parametrize(("table", "fault", "example"), SPELLINGS)
def test_each_spelling_is_found_in_its_example_alone(table, fault, example):
    assert [one.fault for one in symptoms_in(f"starting\n{example}\ndone", table)] == [fault]


def test_every_fault_has_a_spelling_and_every_spelling_a_fault():
    spelt = {fault for fault, *_ in (*TABLES["shell"], *OF_FILE_TOOLS)} | {faults.LEFTOVERS}
    by_the_call = {faults.PROGRAM, faults.MODULE, faults.NO_SCRIPT, faults.OPTION, faults.BASH_SYNTAX}
    assert spelt - by_the_call == set(faults.FAULTS)


@pytest.mark.parametrize("prefix", ["@shop/api:test: ", "api test: ", "api-1  | ", "#8 0.51 ", "[test] "])
def test_a_symptom_is_found_behind_a_task_runners_prefix(prefix):
    assert [one.fault for one in symptoms_in(f"{prefix}Migrations are pending.", "shell")] == ["migrations"]


@pytest.mark.parametrize(
    "line",
    [
        "12 |   throw new Error('Missing QUEUE_URL')",
        '    raise RuntimeError("QUEUE_URL is not set")',
        "QUEUE_URL is not set, using the default",
        "Missing MAX_SIZE.value in the table",
    ],
)
def test_quoted_source_and_a_notice_are_no_symptoms(line):
    assert symptoms_in(line, "shell") == []


@pytest.mark.parametrize("format", RULE_FORMATS, ids=lambda one: one.rule)
def test_each_linters_rule_is_found_in_its_example(format):
    assert [one.rule for one in broken_rules(f"checking\n{format.example}\ndone")] == [format.rule]


def test_a_survey_of_old_code_breaks_no_rule():
    assert broken_rules("\n".join(f"a.py:1:1: E{100 + n} something is off" for n in range(12))) == ()
