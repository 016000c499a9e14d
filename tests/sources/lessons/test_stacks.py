"""Sessions in many languages and shells: the cause is named, and the fix is one that does the same job."""

import pytest

EDIT = object()
RSPEC, MIX, PHPUNIT = "12 examples, 0 failures", "9 tests, 0 failures", "OK (6 tests, 11 assertions)"
CARGO = "test result: ok. 5 passed; 0 failed; 0 ignored; 0 measured"
MAVEN = "[INFO] Tests run: 9, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS"
DOTNET = "Passed!  - Failed: 0, Passed: 7, Skipped: 0, Total: 7"
VITEST, GO = "Tests  8 passed (8)", "ok  \tledger/api\t0.1s"
NO_CMDLET = "{0}: The term '{0}' is not recognized as a name of a cmdlet, function, script file, or executable program."
CLIPPY = (
    "error: unneeded `return` statement\n --> src/lib.rs:4:5\n  |\n  = help: for further information visit "
    "https://rust-lang.github.io/rust-clippy/master/index.html#needless_return\n\nerror: could not compile `ledger`"
)
RUBOCOP = "app/a.rb:3:3: C: Metrics/AbcSize: Branch size is too high.\n\n9 files inspected, 1 offense detected"
NO_POSTGRES = (
    'PG::ConnectionBad:\n  connection to server at "127.0.0.1", port 5432 failed: Connection refused\n'
    "0 examples, 0 failures, 1 error occurred outside of examples"
)
OLD_JDK = "[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal compile: error: release version 21 not supported"
NO_SDK = "FAILURE: Build failed with an exception.\n\n* What went wrong:\nCould not configure ':app'.\n> SDK location not found.\n\nBUILD FAILED in 2s"


def play(place, steps, sessions=3):
    for _ in range(sessions):
        shift = place.session()
        for step in steps:
            shift.call("Edit", {"path": "src/a"}, kind="edit") if step is EDIT else shift.run(*step)


# fmt: off
# ruff: noqa: E501
LEARNED = {
    "rust: a lint rule": ([("cargo clippy -- -D warnings", CLIPPY, 101), EDIT, ("cargo clippy -- -D warnings",)], "`needless_return`", "unneeded 'return'"),
    "rust: format first": ([("cargo fmt --check", "Diff in /w/src/lib.rs:3:\n-a\n+b", 1), ("cargo fmt",)], "not formatted", "Run `cargo fmt` first"),
    "rust: a variable for a macro": ([("cargo test", "error: set `DATABASE_URL` to use query macros online\n --> src/db.rs:4:5\nerror: could not compile `ledger`", 101), ("SQLX_OFFLINE=true cargo test", CARGO)], "DATABASE_URL", "Use `SQLX_OFFLINE=true cargo test`"),
    "rust: which package": ([("cargo run", "error: `cargo run` could not determine which binary to run", 101), ("cargo run -p server",)], "which binary", "Use `cargo run -p server`"),
    "java: the wrong JDK": ([("mvn test", OLD_JDK, 1), ("JAVA_HOME=/opt/jdk-21 mvn test", MAVEN)], "toolchain", "Use `JAVA_HOME=/opt/jdk-21 mvn test`"),
    "java: the wrapper script": ([("mvn test", "zsh:1: command not found: mvn", 127), ("./mvnw test", MAVEN)], "`mvn` is not installed", "Use `./mvnw test`"),
    "java: format first": ([("./gradlew check", "> The following files had format violations:\nBUILD FAILED in 3s", 1), ("./gradlew spotlessApply", "BUILD SUCCESSFUL in 1s")], "not formatted", "Run `./gradlew spotlessApply` first"),
    "java: gradle's root cause": ([("./gradlew assemble", NO_SDK, 1), ("export ANDROID_HOME=/opt/sdk",), ("./gradlew assemble", "BUILD SUCCESSFUL in 9s")], "SDK location not found", "Run `export ANDROID_HOME=/opt/sdk` first"),
    "ruby: gems": ([("bundle exec rspec", "Could not find pg-1.5 in locally installed gems\nRun `bundle install` to install missing gems.", 7), ("bundle install",), ("bundle exec rspec spec/a_spec.rb", RSPEC)], "gems are not installed", "Run `bundle install` first"),
    "ruby: migrations": ([("bin/rails test", "Migrations are pending. To resolve this issue, run:", 1), ("RAILS_ENV=test bin/rails db:migrate",), ("bin/rails test", "9 runs, 9 assertions, 0 failures")], "migrations", "Run `RAILS_ENV=test bin/rails db:migrate` first"),
    "ruby: a service behind a pipe": ([("bundle exec rspec 2>&1 | tail -5", NO_POSTGRES), ("docker compose up -d db",), ("bundle exec rspec", RSPEC)], "port 5432", "Run `docker compose up -d db` first"),
    "ruby: a lint rule": ([("bundle exec rubocop", RUBOCOP, 1), EDIT, ("bundle exec rubocop", "9 files inspected, no offenses detected")], "`Metrics/AbcSize`", "too high"),
    "php: composer": ([("php artisan test", "PHP Fatal error:  Failed opening required '/w/vendor/autoload.php'", 255), ("composer install",), ("php artisan test", PHPUNIT)], "Composer", "Run `composer install` first"),
    "php: inside the container": ([("php artisan migrate", "bash: php: command not found", 127), ("docker compose exec app php artisan migrate", "Nothing to migrate.")], "`php` is not installed", "Use `docker compose exec app php artisan migrate`"),
    ".NET: restore": ([("dotnet test --no-restore", "Sdk.targets(2,5): error NETSDK1004: Assets file 'obj/project.assets.json' not found.", 1), ("dotnet restore",), ("dotnet test --no-restore", DOTNET)], "NuGet", "Run `dotnet restore` first"),
    ".NET: an analyzer": ([("dotnet build", "A.cs(3,5): error CA1062: Validate parameter 'a' is non-null [A.csproj]\nBuild FAILED.", 1), EDIT, ("dotnet build", "Build succeeded.")], "`CA1062`", "Validate parameter"),
    "swift: a destination": ([("xcodebuild test -scheme App", "xcodebuild: error: Unable to find a device matching the provided destination specifier", 70), ("xcodebuild test -scheme App -destination 'platform=iOS Simulator,name=iPhone 16'", "** TEST SUCCEEDED **")], "Unable to find a device", "-destination 'platform=iOS Simulator,name=iPhone 16'`"),
    "swift: a lint rule": ([("swiftlint --strict", "A.swift:3:9: error: Force Cast Violation: Force casts should be avoided (force_cast)", 2), EDIT, ("swiftlint --strict",)], "`force_cast`", "should be avoided"),
    "elixir: dependencies": ([("mix test", '* ecto (Hex package)\n  the dependency is not available, run "mix deps.get"\n** (Mix) Can\'t continue', 1), ("mix deps.get",), ("mix test", MIX)], "Mix's dependencies", "Run `mix deps.get` first"),
    "elixir: a variable": ([("mix phx.server", "** (RuntimeError) environment variable SECRET_BASE_URL is missing.", 1), ("source .env && mix phx.server",)], "`SECRET_BASE_URL`", "source .env"),
    "docker: the platform": ([("docker build .", "#4 ERROR: no match for platform in manifest: not found\nERROR: failed to solve: process did not complete successfully", 1), ("docker build --platform linux/amd64 .",)], "no match for platform", "Use `docker build --platform linux/amd64`"),
    "terraform: a profile": ([("terraform plan", "╷\n│ Error: No valid credential sources found\n╵", 1), ("AWS_PROFILE=staging terraform plan",)], "No valid credential", "Use `AWS_PROFILE=staging terraform plan`"),
    "terraform: init in a chain": ([("terraform fmt && terraform validate", "│ Error: Module not installed", 1), ("terraform init",), ("terraform validate",)], "not initialised", "Run `terraform init` first"),
    "node: a workspace": ([("pnpm add zod", "ERR_PNPM_ADDING_TO_ROOT Running this command will add the dependency to the workspace root", 1), ("pnpm --filter web add zod",)], "workspace root", "Use `pnpm --filter web add`"),
    "node: a task's missing binary": ([("pnpm run lint", "sh: eslint: command not found\n ELIFECYCLE  Command failed.", 1), ("pnpm install",), ("pnpm run lint",)], "dependencies", "Run `pnpm install` first"),
    "node: behind a task runner": ([("just test", "@w/api:test: Error: QUEUE_URL must be set\nerror: Recipe `test` failed on line 4 with exit code 1", 1), ("op run -- just test", VITEST)], "`QUEUE_URL`", "Use `op run -- just test`"),
    "node: a leftover copy": ([("npx vitest run", " FAIL  .worktrees/old/src/a.test.ts\nTests  1 failed | 8 passed (9)", 1)], "`.worktrees`", "Exclude that folder"),
    "a wrapper that no table knows": ([("shrink go test ./... | tail", "error: unknown command 'go'"), ("go test ./...", GO)], "unknown command", "without `shrink`"),
    "git: a commit message's rule": ([("git commit -m 'Add It'", "✖   type may not be empty [type-empty]\nhusky - commit-msg script failed (code 1)", 1), ("git commit -m 'feat: add it'", "[main 4be19c2] feat: add it")], "`type-empty`", "may not be empty"),
    "git: a hook that reformats": ([("git commit -m a", "ruff format.....Failed\n- hook id: ruff-format\n- files were modified by this hook", 1), ("uv run ruff format .",)], "commit hook", "Run `uv run ruff format .` first"),
    "macOS: a GNU option": ([("grep -P 'a+' a.txt | head", "grep: invalid option -- P\nusage: grep [-abc]")], "`grep` has no option `-P`", "Use `grep -E`"),
    "zsh: a reserved name": ([("make; status=$?", "zsh:1: read-only variable: status", 1)], "`status` is a read-only", "another name"),
    "PowerShell: grep": ([("git log | grep fix", NO_CMDLET.format("grep"), 1), ("git log | Select-String fix",)], "`grep`", "Select-String"),
    "PowerShell: the policy": ([("npm test", "npm : File npm.ps1 cannot be loaded because running scripts is disabled on this system.", 1), ("npm.cmd test", VITEST)], "may not run scripts", "npm.cmd"),
    "Git Bash: a path": ([(r"ls D:\src\ledger", "ls: cannot access 'D:srcledger': No such file or directory", 2)], "backslashes", "forward slashes"),
    "a red check whose pipe shows no word of trouble": ([("bundle exec rspec | tail", "Migrations are pending.\n0 examples, 0 failures, 1 error occurred outside of examples"), ("bin/rails db:migrate",), ("bundle exec rspec", RSPEC)], "migrations", "Run `bin/rails db:migrate` first"),
    "a step that the error asks for": ([("dotnet ef database update", 'Run "dotnet tool restore" to make the "dotnet-ef" command available.', 1), ("dotnet tool restore",), ("dotnet ef database update",)], "dotnet tool restore", "Run `dotnet tool restore` first"),
    "a step that the error asks for, behind a launcher": ([("yarn start", 'Error: the client is not ready. Please run "orm emit" and try again.', 1), ("yarn orm emit",), ("yarn start",)], "not ready", "Run `yarn orm emit` first"),
    "an operand that the error asks for": ([("dotnet build", "MSBUILD : error MSB1011: Specify which project or solution file to use.", 1), ("dotnet build Ledger.sln", "Build succeeded.")], "MSB1011", "Use `dotnet build Ledger.sln`"),
    "another value for the option that is blamed": ([("xcodebuild test -destination name=Old", "xcodebuild: error: Unable to find a device matching the provided destination specifier", 70), ("xcodebuild test -destination name=New", "** TEST SUCCEEDED **")], "Unable to find a device", "Use `-destination name=New`"),
    "a wrapper that brings its own interpreter": ([("php artisan migrate", "Error: getaddrinfo for mysql failed", 1), ("ddev artisan migrate",)], "getaddrinfo", "Use `ddev artisan migrate`"),
    "a variable, and a narrower run under its loader": ([("pnpm test", "Error: QUEUE_URL must be set", 1), ("infisical run --env dev -- pnpm --filter api test", VITEST)], "`QUEUE_URL`", "Run it under `infisical run --env dev --`"),
    "French": ([("rg a | head", "bash: ligne 1: rg : commande introuvable")], "`rg` is not installed", "grep"),
    "a language that no table knows": ([("python a.py", "bash: rivi 1: python: komentoa ei löydy", 127), ("python3 a.py",)], "`python` is not installed", "Use `python3`"),
}
REFUSED = {
    "rust: the library's tests alone": [("cargo test", "Error: Os { code: 111, message: \"Connection refused\" }\ntest result: FAILED. 4 passed; 1 failed", 101), ("cargo test --lib", CARGO)],
    "rust: a lint turned off": [("cargo clippy", "error: the lint level is defined for this crate here\nerror: could not compile", 101), ("RUSTFLAGS=--cap-lints=allow cargo clippy",)],
    "java: no tests": [("mvn verify", "[ERROR] Could not find a valid Docker environment\n[INFO] BUILD FAILURE", 1), ("mvn verify -DskipITs", MAVEN)],
    "java: an earlier phase": [("mvn verify", "[ERROR] Plugin could not be resolved from the mirror\n[INFO] BUILD FAILURE", 1), ("mvn test", MAVEN)],
    "java: a task left out": [("./gradlew build", NO_SDK, 1), ("./gradlew build -x lint", "BUILD SUCCESSFUL in 9s")],
    "ruby: a tag left out": [("bundle exec rspec", NO_POSTGRES, 1), ("bundle exec rspec --tag ~db", RSPEC)],
    "ruby: one folder": [("bundle exec rspec", NO_POSTGRES, 1), ("CI=1 bundle exec rspec spec/models", RSPEC)],
    "php: one suite": [("vendor/bin/phpunit", "PDOException: could not find driver", 2), ("vendor/bin/phpunit --testsuite Unit", PHPUNIT)],
    ".NET: a filter": [("dotnet test", "error: the test host could not start", 1), ("dotnet test --filter Category=Unit", DOTNET)],
    "elixir: tests left out": [("mix test", "** (Mix) The database for Repo couldn't be created", 1), ("mix test --exclude integration", MIX)],
    "a task's lesser sibling": [("just test-all", "error: the emulator is not installed here", 1), ("just test", GO)],
    "the bare tool for the project's task": [("make test", "error: the emulator is not installed here", 2), ("go test ./...", GO)],
    "another language's tests": [("mix test", "bash: mix: command not found", 127), ("go test ./...", GO)],
    "a rehearsal": [("helm upgrade web ./chart", "Error: UPGRADE FAILED: another operation is in progress", 1), ("helm upgrade web ./chart --dry-run",)],
    "another form of output": [("kubectl get pods", "error: You must be logged in to the server (Unauthorized)", 1), ("kubectl get pods -o wide",)],
    "a merge given up": [("git merge main", "error: Your local changes would be overwritten by merge", 1), ("git merge --abort",)],
    "one side of a conflict": [("git checkout a.lock", "error: path 'a.lock' is unmerged", 1), ("git checkout --theirs a.lock",)],
    "an install between two pushes": [("git push", "fatal: the remote end hung up unexpectedly", 1), ("npm install",), ("git push",)],
    "a build after an edit": [("./deploy.sh", "error: the manifest is invalid", 1), EDIT, ("make build",), ("./deploy.sh",)],
    "a registry from an error": [("npm install kit", "npm error 404 'kit' is not in this registry, try pkgs.example.org", 1), ("npm install kit --registry https://pkgs.example.org",)],
}
WORK = {
    "rust": ("cargo build", "error[E0425]: cannot find value `a` in this scope\n --> src/a.rs:1:1\nerror: could not compile `a`", 101),
    "java": ("mvn test", "[ERROR] /w/A.java:[3,9] cannot find symbol\n[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal: Compilation failure", 1),
    "kotlin": ("./gradlew test", "e: file:///w/A.kt:3:9 Unresolved reference: a\n* What went wrong:\nExecution failed for task ':compileKotlin'.\n> Compilation error. See log\nBUILD FAILED in 1s", 1),
    "gradle's tests": ("./gradlew test", "ATest > adds FAILED\n* What went wrong:\nExecution failed for task ':test'.\n> There were failing tests.\nBUILD FAILED in 1s", 1),
    ".NET": ("dotnet build", "A.cs(3,5): error CS0103: The name 'a' does not exist [A.csproj]\nBuild FAILED.", 1),
    "swift": ("swift build", "/w/A.swift:3:9: error: cannot find 'a' in scope\nerror: fatalError", 1),
    "elixir": ("mix compile", "error: undefined variable \"a\"\n└─ lib/a.ex:3:9: A.b/0\n\n== Compilation error in file lib/a.ex ==\n** (CompileError) lib/a.ex: cannot compile module A", 1),
    "ruby": ("bundle exec rspec", "Failure/Error: expect(a).to eq 'API_URL is required'\n3 examples, 1 failure", 1),
    "a task runner's last line": ("mise run test", "--- FAIL: TestSum (0.00s)\nFAIL\n[test] ERROR task failed", 1),
    "a task runner's last line alone": ("task lint", "task: Failed to run task \"lint\": exit status 1", 201),
    "a conflict": ("git rebase main", "CONFLICT (content): Merge conflict in a.rs\nerror: could not apply 4be19c2... Add", 1),
    "an error that a passing test logs": ("go test ./... | tail", f"dial tcp 127.0.0.1:9: connect: connection refused\n{GO}", 0),
    "a log that is only read": ("kubectl logs api | tail", "Error: QUEUE_URL is not set", 0),
    "a probe": ("curl localhost:8080", "curl: (7) Failed to connect to localhost port 8080: Connection refused", 7),
    "a module that is yet to be written": ("pytest", "E   ModuleNotFoundError: No module named 'ledger.tax'\n1 error in 0.1s", 2),
}
# fmt: on


@pytest.mark.parametrize(("steps", "cause", "fix"), LEARNED.values(), ids=LEARNED)
def test_the_cause_is_named_and_its_fix_learned(place, steps, cause, fix):
    play(place, steps)
    lesson = place.lesson()
    assert cause in lesson.title
    assert fix in lesson.fix
    assert lesson.fix in place.session().briefing


@pytest.mark.parametrize("steps", REFUSED.values(), ids=REFUSED)
def test_a_success_that_does_less_or_came_by_chance_is_no_fix(place, steps):
    play(place, steps, sessions=4)
    assert [one.fix for one in place.lessons(everything=True) if one.fixed] == []
    assert "Use `" not in place.session().briefing


@pytest.mark.parametrize(("fails_under_it", "fix"), [(False, "Run it under `op run --`"), (True, "Load the project's")])
def test_a_missing_variable_gets_the_loader_under_which_other_sessions_pass(place, fails_under_it, fix):
    play(place, [("op run -- go test ./api", GO)], sessions=2)
    play(place, [("op run -- " * fails_under_it + "go test ./...", "Error: QUEUE_URL must be set", 1)])
    assert place.lesson().fix.startswith(fix)


@pytest.mark.parametrize("call", WORK.values(), ids=WORK)
def test_a_red_check_in_the_course_of_work_is_no_lesson(place, call):
    play(place, [call, EDIT], sessions=4)
    assert place.lessons() == []
