"""Finding instructions in Markdown of many styles."""

from textwrap import dedent

import pytest

from eidos.sources.instructions.finding import find_obligations
from tests.evidence.obligations.test_reading import brief

# A line ends in "<<" and what it obliges. Every other line must oblige nothing.
FILES = {
    "a block under a heading": """
        ## Before you commit

        All of these must succeed:

        ```sh
        npm ci
        $ npm run lint   # style << check commit npm run lint
        cd web && npm test << check commit npm test
        npm run e2e  # optional, slow
        git add -p
        ```

        If the lint fails:

        ```sh
        npm run lint:fix
        ```

        ## Commands

        ```sh
        npm run build
        ```
        """,
    "a checklist": """
        ### Pre-push checklist
        - [ ] `cargo fmt --check` << check push cargo fmt --check
        - [x] Tests: `cargo test` (runs `cargo build` first) << check push cargo test
        - [ ] `cargo deny check` passes << check push cargo deny check
        - [ ] The changelog is up to date
        - [ ] `cargo bench`, if the parser changed in a big way
        """,
    "a nested list": """
        - Style
          - Two spaces
        - After editing `schema/`:
          1. Run `make generate` << check turn make generate in schema/
          2. Look at the diff
        - `make clean` removes the output
        """,
    "headings within headings": """
        # Project
        ## Definition of done
        ### Types
        Run `pyright`. << check turn pyright
        ## Testing
        Run `pytest`.
        """,
    "a numbered workflow": """
        ## Workflow
        1. Make your change
        2. Run `just check` << check commit just check
        3. Commit
        """,
    "a description of a hook": """
        ## Before committing
        A git hook does this for you:
        - `make lint`
        """,
    "a recipe for one task": """
        # Project
        ## Adding a provider
        1. Run `make providers` before committing
        """,
    "lists of dos and don'ts": """
        ## Git
        **Never:**
        - Force push << never call ! git push --force
        - Edit `CHANGELOG.md` << never edit in CHANGELOG.md
        - Commit secrets

        **Always:**
        - `git pull` in the morning

        ### Forbidden commands
        These lose work:
        - `git reset --hard` - drops changes << never call ! git reset --hard

        Use these instead:
        - `git stash`

        ### Other
        - ❌ `npm publish` << never call ! npm publish
        - ✅ `npm pack`
        """,
    "tables": """
        | Use | Instead of |
        |---|---|
        | `fd` | `find` | << prefer call fd ! find
        | `Path` | `str` |

        | When | Command |
        |---|---|
        | Before pushing | `make ci` | << check push make ci
        | To start the server | `make serve` |
        """,
    "good and bad examples": """
        ```bash
        # ✅ Correct
        uv run pytest
        git commit -m "fix: rounding"

        # ❌ Wrong
        python -m pytest << prefer call uv run pytest ! python -m pytest
        git commit -m "stuff"
        ```
        """,
    "a comment that forbids an option": """
        ```sh
        make build  # never use --fast << never call ! make build --fast
        ```
        """,
    "a section on releases": """
        # Project
        ## Releases
        - Do not edit `CHANGELOG.md` directly. << never edit in CHANGELOG.md
        - Never run `make bench`.
        """,
    "a comment about another command": """
        ```sh
        # Do not run cargo build directly << never call ! cargo build
        make build
        ```
        """,
    "a list of files to leave alone": """
        These are generated and must not be edited:
        - `api/client.ts` << never edit in api/client.ts
        - `docs/cli/` (from the help texts) << never edit in docs/cli/

        ## Pre-commit checks
        Or use this one-liner.
        """,
    "forms": """
        ## Commit messages
        - Imperative mood << form commit imperative
        - At most 60 characters << form commit length | 60
        - Wrap the body at 72 characters

        ```
        <type>(<scope>): <subject> << form commit conventional
        ```

        ## Branch naming
        - `feature/<name>` for new work << form branch prefix | feature/ | hotfix/
        - `hotfix/<name>` for urgent fixes

        ## Docstrings
        - Imperative mood
        """,
    "tags, quotes, comments and front matter": """\
        ---
        description: Never run `make all`
        ---
        <important>
        Never run `make reset`. << never call ! make reset
        </important>

        <!-- Never run `make old`. -->

        > Keep it simple.
        > Use pnpm, not yarn. << prefer call pnpm ! yarn

        ```markdown
        Never run `make example`.
        ```
        """,
    "a condition above": """
        ## Deploying
        If the cluster is frozen:
        - Never run `helm upgrade`
        """,
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_obliges_what_its_marked_lines_say(name):
    lines = [line.partition(" << ") for line in dedent(FILES[name]).split("\n")]
    found = find_obligations("\n".join(text for text, _, _ in lines))
    said = [(one.line, brief(one.obligation)) for one in found if one.obligation.kind != "listed"]
    assert said == [(number, meaning) for number, (_, _, meaning) in enumerate(lines, 1) if meaning]


def test_a_lone_command_in_a_block_is_one_instruction_with_the_line_that_leads_to_it():
    (found,) = find_obligations("Run the tests after every change:\n```\nmake test\n```\n")
    assert (found.line, found.end_line, brief(found.obligation)) == (1, 3, "check turn make test")


def test_available_commands_are_only_listed():
    found = find_obligations("## Commands\n- Tests: `make test`\n\n| `make lint` | x |\n|-|-|\n| `make a` | y |\n")
    assert [brief(one.obligation) for one in found] == ["listed call make test", "listed call make a"]
