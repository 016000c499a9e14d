"""The traits behind a command that a person stated, so that their lesson can be found and its fix recognised."""

from eidos.core.lessons import Fix
from eidos.core.steps import Step
from eidos.sources.lessons.cues import cue_of
from eidos.sources.lessons.past import Past
from eidos.sources.lessons.shell_actions import ShellAction, actions_of, main_action


def stated_trigger(command: str) -> tuple[tuple[str, ...], str]:
    """The traits of any command that starts like this one, and its cue."""
    step = Step("", "", "shell", {}, 0.0, command)
    actions = actions_of(step, Past(list, step))
    action = main_action(actions) if actions else None
    if not isinstance(action, ShellAction) or not action.name:
        return (), ""
    named = " " in action.intent and not action.is_script
    particulars = sorted(trait for trait in action.traits if trait.startswith(("option ", "word ", "with ")))
    first = f"does {action.intent}" if named else f"runs {action.name}"
    return (first, *particulars), cue_of(action.intent if named else action.name)


def stated_fix(text: str) -> Fix:
    """Where a fix holds a command in backticks, calls can be seen to follow it."""
    trigger = stated_trigger(text.split("`")[1])[0] if text.count("`") >= 2 else ()
    return Fix(text, tuple(trait for trait in trigger if not trait.startswith("word ")))
