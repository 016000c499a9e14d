"""Steps for tests that need a stretch of work."""

from eidos.core.steps import Step

PASSED, FAILED = "3 passed in 0.12s", "E  assert 1 == 2\n1 failed, 2 passed in 0.12s"


def shell(command, output="", code=0):
    status = "error" if code else "ok"
    return Step("", "Bash", "shell", {"command": command}, 0.0, command, output=output, exit_code=code, status=status)


def edit(path="app.py", new="x = 2"):
    given = {"file_path": path, "old_string": "x = 1", "new_string": new}
    return Step("", "Edit", "edit", given, 0.0, paths=(path,), output="done", status="ok")


def read(path="app.py", output="x = 1\n"):
    return Step("", "Read", "read", {"file_path": path}, 0.0, paths=(path,), output=output, status="ok")


def tool(name, output=""):
    return Step("", name, "other", {}, 0.0, output=output, status="ok")
