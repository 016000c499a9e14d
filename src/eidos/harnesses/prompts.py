"""Telling what a user typed from what a harness put in the user's turn."""

# Blocks that a harness adds, as <name>...</name>.
_TAGS = """system-reminder command-name command-message command-args command-contents local-command-stdout
    local-command-stderr local-command-caveat bash-input bash-stdout bash-stderr user-prompt-submit-hook
    task-notification teammate-message ide_opened_file ide_selection ide_diagnostics user-memory-input
    environment_context environment_details user_instructions user_shell_command user_action turn_aborted
    subagent_notification skill hook_prompt recommended_plugins session_context hook_context state_snapshot
    system_instruction system-instruction goal_context codex_internal_context"""
# Whole messages that a harness writes.
_OPENINGS = (
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
    "[Request interrupted by user",
    "[SYSTEM NOTIFICATION",
    "Warning: apply_patch was requested via",
    "Stop hook feedback:",
    "# AGENTS.md instructions",
    "Another language model started to solve this problem",
    "This is the Gemini CLI. We are setting up the context",
    "System: Please continue.",
)
# Tasks that a harness writes for the agent when the user has only pressed a button.
_TASKS = ("Implement the following plan:", "PLEASE IMPLEMENT THIS PLAN:")
# Who sent a prompt, where a harness says so and it was no person.
MACHINES = ("system", "loop_wakeup", "schedule_wakeup", "poll_event")
NOTIFICATION = "<task-notification>"
_REQUEST_HEADING = "## My request for Codex:"


def typed(message: str) -> str:
    """The user's own words in a message, which may be none.

    >>> typed("<system-reminder>Plan mode is on.</system-reminder> Fix the build")
    'Fix the build'
    """
    if message.lstrip().startswith(NOTIFICATION):  # The harness adds a line after it.
        return ""
    if "</" in message:
        for tag in _TAGS.split():
            if f"</{tag}>" in message:
                message = _without(message, tag)
    message = message.strip()
    if message.startswith("# Context from my IDE setup"):
        return message.partition(_REQUEST_HEADING)[2].strip()
    return "" if message.startswith(_OPENINGS) else message


def is_written_by_harness(words: str) -> bool:
    """Whether a prompt is a task that the harness wrote, such as a plan that the user approved."""
    return words.startswith(_TASKS)


def _without(message: str, tag: str) -> str:
    *closed, rest = message.split(f"</{tag}>")
    return "".join(part.partition(f"<{tag}")[0] for part in closed) + rest
