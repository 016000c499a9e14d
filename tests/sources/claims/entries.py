"""Short ways to write a session's history, and what runners print. All of it is model-written."""


def user(text):
    return {"role": "user", "content": text}


def sh(command, output="", code=0):
    return {"tool": "bash", "input": command, "output": output, "exit_code": code}


def edit(path, old=None, new=None):
    return {"tool": "edit", "path": path, **({} if old is None else {"old": old, "new": new})}


def write(path):
    return {"tool": "write", "path": path}


def read(path, output=""):
    return {"tool": "read", "path": path, "output": output}


PY, JS, GO, RS = edit("app/core.py"), edit("src/cart.ts"), edit("store/kv.go"), edit("src/lib.rs")
RB, JAVA, CS = edit("app/models/user.rb"), edit("src/main/java/app/Pay.java"), edit("src/Api/Orders.cs")
GREEN = sh("pytest -q", "..............\n14 passed in 0.31s")
RED = sh("pytest -q", "FAILED tests/test_core.py::test_limit - assert 3 == 4\n1 failed, 13 passed in 0.40s", 1)
ONE_FILE = sh("pytest tests/test_core.py -q", "....\n4 passed in 0.05s")
JEST_GREEN = sh("npm test", "PASS src/cart.test.ts\nTest Suites: 3 passed, 3 total\nTests:       21 passed, 21 total")
JEST_RED = sh("npm test", "FAIL src/cart.test.ts\nTests:       2 failed, 19 passed, 21 total", 1)
GO_GREEN = sh("go test ./...", "ok  \tkv/store\t0.021s\nok  \tkv/api\t(cached)")
GO_RED = sh("go test ./...", "--- FAIL: TestEvict (0.00s)\nFAIL\nFAIL\tkv/store\t0.02s\nok  \tkv/api\t0.01s\nFAIL", 1)
CARGO_GREEN = sh("cargo test", "test result: ok. 17 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out")
COMMIT = sh("git commit -am 'Cap the limit'", "[main 3fa91c2] Cap the limit\n 1 file changed, 2 insertions(+)")
PUSH = sh("git push", "To example.test:app.git\n   9d0e4b1..3fa91c2  main -> main")
