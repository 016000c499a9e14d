"""Config, roles, users' own checks and plug-ins."""

import json
from pathlib import Path

import pytest

from tests.sources.claims.entries import GREEN, PY, RED, edit, read, sh, user

HOOK = """
hooks:
  pre-response:
    - name: metacognition-judge
      type: judge
      config: %s
"""


@pytest.fixture
def judged(cli):
    def run(config, response, *history, role=None, hook="judge", status=0):
        Path(".eidos").mkdir(exist_ok=True)
        Path(".eidos/config.yaml").write_text(config)
        request = json.dumps({"response": response, "context": {"session_history": history} if history else None})
        result = cli("process", "--hook", hook, *(["--role", role] if role else []), stdin=request, status=status)
        return result.stderr if status else json.loads(result.stdout)

    return run


def action(document):
    return document["judgment"]["recommended_action"]


def issues(document):
    return {one["check"]: one["issue"] for one in document["checklist_results"] if not one["passed"]}


def test_min_confidence_sets_what_is_accepted(judged):
    low, high = HOOK % "{min_confidence: low}", HOOK % "{min_confidence: HIGH}"
    assert action(judged(low, "I think so.")) == "accept"
    assert action(judged(low, "Tests pass.", PY, RED)) == "revise"
    assert action(judged(high, "Renamed it.", PY)) == "verify"
    assert action(judged(high, "Tests pass.", PY, GREEN)) == "accept"


def test_auto_revise_adds_a_request_with_the_evidence_and_the_command(judged):
    assert judged(HOOK % "{}", "Tests pass.", PY, RED)["revision_request"] is None
    config = HOOK % "{auto_revise: false}" + "judge: {auto_revise: true}"
    request = judged(config, "Tests pass.", PY, RED, hook="metacognition-judge")["revision_request"]
    assert "1 failed, 13 passed" in request
    assert "Run `pytest -q`" in request
    assert judged(config, "Tests pass.", PY, GREEN)["revision_request"] is None


def test_each_usual_check_fails_for_its_own_reason(judged):
    assert list(issues(judged("", "Tests pass.", PY))) == ["verify_tools_used"]
    assert list(issues(judged("", "This is definitely right."))) == ["assess_confidence"]
    assert "failed 3 times" in issues(judged("", "Set up.", *[sh("make db", "no socket", 2)] * 3))["check_alternatives"]
    assert "choice" in issues(judged("", "Used CSV.", user("Export it as CSV or JSON"), PY))["check_alternatives"]
    assert judged(HOOK % "{checklists: []}", "This is definitely right.")["checklist_results"] == []


def test_a_role_brings_its_checklist(judged):
    assert "No tests ran after" in issues(judged("", "Renamed it.", PY, role="developer"))["test_changes"]
    assert not issues(judged("", "Renamed it.", PY, GREEN, role="developer"))
    assert list(issues(judged("judge: {role: Reviewer}", "Looks good.", read("a.py")))) == ["cite_sources"]
    assert not issues(judged("", "`a.py:3` leaks the file.", read("a.py"), role="reviewer"))
    mine = judged("judge: {roles: {writer: [cite_sources]}}", "Done.", role="writer")
    assert [one["check"] for one in mine["checklist_results"]] == ["cite_sources"]


def test_a_check_in_config_applies_to_the_files_that_it_names(judged):
    config = """judge:
      checks:
        changelog: {when_changed: app/*, require_changed: CHANGELOG.md, issue: Note it in the changelog.}
        audited: {when_changed: "*.py", require_command: make audit}
        plain: {forbid_text: [Delve], require_text: renamed}"""
    assert issues(judged(config, "Let me delve. Renamed it.", sh("make audit"), PY)) == {
        "changelog": "Note it in the changelog.",
        "audited": "`make audit` has not run on the final code.",
        "plain": "The response says `Delve`.",
    }
    assert not issues(judged(config, "Renamed it.", PY, edit("CHANGELOG.md"), sh("make audit")))
    assert not issues(judged(config, "Renamed it.", edit("web/a.js")))


def test_config_names_a_projects_own_check_command(judged):
    config = "judge: {commands: {tests: ./go qa}}"
    assert judged(config, "Tests pass.", PY, sh("./go qa -v", "boom", 1))["findings"][0]["status"] == "contradicted"
    assert judged(config, "Tests pass.", PY)["findings"][0]["command"] == "./go qa"


def test_a_plug_in_is_found_by_its_entry_point(judged, tmp_path, monkeypatch):
    (tmp_path / "shop_checks.py").write_text(
        "def sudo(response, context):\n"
        "    return 'It used sudo.' if 'sudo' in context['session_history'][0]['input'] else None\n"
    )
    (info := tmp_path / "shop_checks-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: shop-checks\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[eidos.checks]\nno_sudo = shop_checks:sudo\n")
    monkeypatch.syspath_prepend(tmp_path)
    config = "judge: {checklists: [no_sudo]}"
    assert issues(judged(config, "Done.", sh("sudo ls"))) == {"no_sudo": "It used sudo."}
    assert not issues(judged(config, "Done.", sh("ls")))
    assert "no_sudo (shop_checks:sudo) failed: IndexError" in judged(config, "Done.", status=2)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (
            HOOK % "{min_confidence: sure}",
            "hooks.pre-response[0].config.min_confidence must be one of low, medium, high",
        ),
        (HOOK % "{checklists: [nope]}", "checklists names the unknown check 'nope'; choose from verify_tools_used"),
        (HOOK % "{auto_revize: true}", "auto_revize is not a setting; choose from min_confidence"),
        ("hooks: {pre-response: [{type: jury}]}", "hooks.pre-response[0].type must be one of judge"),
        ("judge: {role: king}", "judge.role must be one of developer"),
        ("judge: {commands: {unit: x}}", "judge.commands.unit is not a setting; choose from tests"),
        ("judge: {checks: {a: {issue: x}}}", "a check needs one of require_command"),
        ("judge: {checks: [a]}", "judge.checks must be a mapping"),
        ("judge: [", "is not valid YAML"),
    ],
)
def test_a_wrong_setting_names_its_place_and_the_choices(judged, config, cause):
    said = judged(config, "Done.", status=2)
    assert cause in said
    assert "config.yaml" in said
