"""The calls that the example sessions are made of. Nothing here was ever run."""

from eidos.core.steps import Step
from eidos.harnesses.calls import call_step, with_result


def _shell(command: str, output: str = "", exit_code: int = 0, seconds: float = 1) -> Step:
    return with_result(call_step("Bash", {"command": command}, 0), output, exit_code=exit_code, duration=seconds)


def read(path: str) -> Step:
    return with_result(call_step("Read", {"file_path": path}, 0), "(the file's text)", error=False)


def edit(path: str, error: str = "") -> Step:
    call = call_step("Edit", {"file_path": path, "old_string": "before", "new_string": "after"}, 0)
    return with_result(call, error or f"The file {path} has been updated.", error=bool(error))


def edit_unread(path: str) -> Step:
    return edit(path, "File has not been read yet. Read it first before writing to it.")


STATUS = _shell("git status --short")

BARE_PYTEST = _shell("pytest -q", "bash: pytest: command not found", 127)
PYTEST_MODULE = _shell("python3 -m pytest -q", "/usr/bin/python3: No module named pytest", 1)
PYTEST_RED = _shell(
    "uv run pytest -q",
    "FAILED tests/test_orders.py::test_total - assert 1999 == 2000\n2 failed, 46 passed in 6.12s",
    1,
    7,
)
PYTEST_GREEN = _shell("uv run pytest -q", "48 passed in 5.87s", 0, 7)
MIGRATE_NO_DATABASE = _shell(
    "uv run alembic upgrade head",
    'Traceback (most recent call last):\n  File "migrations/env.py", line 31, in <module>\n'
    "ConnectionRefusedError: [Errno 111] Connection refused",
    1,
    4,
)
START_DATABASE = _shell("docker compose up -d db", "Container shop-db-1 Started", 0, 5)
MIGRATE = _shell("uv run alembic upgrade head", "INFO  [alembic.runtime.migration] Running upgrade", 0, 3)

NPM_INSTALL = _shell(
    "npm install",
    'npm error code EUNSUPPORTEDPROTOCOL\nnpm error Unsupported URL Type "workspace:": workspace:*',
    1,
    14,
)
PNPM_INSTALL = _shell("pnpm install", "Packages: +412\nDone in 9.1s", 0, 9)
VITEST_WATCHING = _shell("pnpm vitest", "Waiting for file changes...\nCommand timed out after 2m 0s", 143, 120)
VITEST_RED = _shell(
    "pnpm vitest run", " Test Files  1 failed | 8 passed (9)\n      Tests  1 failed | 60 passed (61)", 1, 8
)
VITEST_GREEN = _shell("pnpm vitest run", " Test Files  9 passed (9)\n      Tests  61 passed (61)", 0, 8)
