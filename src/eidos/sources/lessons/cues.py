"""The cheap tests that every call goes through, before anything is parsed or imported."""

from functools import lru_cache

from eidos.core.steps import Step

BASH_CUE = "<bash>"
ESCALATION_CUE = "<escalated>"
LONGEST_READ = 16_000
_MODES = ("command", "action", "method", "operation", "op", "mode", "verb")
_BASH_SIGNS = ("${", "<(", "<<<", "=(", "pipefail", "((")
_SEPARATORS = bytes(byte if chr(byte).isalnum() or byte > 127 or chr(byte) in "_-" else 32 for byte in range(256))
_CHECK_ENDINGS = ("test", "tests.py", "tests.sh", "test.sh", "build", "lint", "check", "jest", "mocha", "spec", "tsc")


@lru_cache(maxsize=256)
def cue_of(name: str) -> str:
    """The longest word in a name, which any call that holds the name holds too."""
    return max(words_of(name), key=len, default="")


def tool_cue(step: Step) -> str:
    """The cue of a tool in one of its modes."""
    return f"{cue_of(step.tool)}.{mode}" if (mode := mode_of(step)) else cue_of(step.tool)


def words_of(text: str) -> list[str]:
    return text.encode("utf-8", "replace").translate(_SEPARATORS).decode().split()


def cues_in(step: Step) -> set[str]:
    if step.kind != "shell":
        return {cue_of(step.tool), tool_cue(step)}
    command = step.command
    words = set(words_of(command if len(command) <= LONGEST_READ else f"{command[:8_000]} {command[-8_000:]}"))
    if "python3" in words:
        words.add("python")
    if ("(" in command or "$" in command or "<<<" in command or "pipef" in command) and any(
        map(command.__contains__, _BASH_SIGNS)
    ):
        words.add(BASH_CUE)
    return words


def mode_of(step: Step) -> str:
    """The argument that says which of its jobs a tool is to do."""
    for field in _MODES:
        if (
            field in step.input
            and isinstance(mode := step.input[field], str)
            and len(mode) < 30
            and mode.isidentifier()
        ):
            return mode
    return ""


def is_escalated(step: Step) -> bool:
    """Whether a call asks to run outside the harness's sandbox, in Codex's words or Claude Code's."""
    asked = step.input.get
    outside = asked("with_escalated_permissions") or asked("dangerouslyDisableSandbox")
    return bool(outside) or asked("sandbox_permissions") == "require_escalated"


def may_be_a_check(command: str) -> bool:
    return len(command) < 500 and any(word.endswith(_CHECK_ENDINGS) for word in command.split())
