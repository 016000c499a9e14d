"""What sentences oblige, in many styles, and the prose that obliges nothing."""

import pytest

from eidos.evidence.obligations.reading import obligations_in
from eidos.evidence.obligations.stated import stating, withdrawing
from eidos.store.projections.entries import find_entries
from tests.support.stores import assert_rebuilds_and_converges


def brief(obligation):
    """An obligation in one line: its kind and time, what it wants, and after "!" what it rules out."""
    parts = [obligation.kind, obligation.when, " | ".join(obligation.wanted)]
    parts += [f"! {' | '.join(obligation.unwanted)}"] * bool(obligation.unwanted)
    parts += [f"in {' '.join(obligation.paths)}"] * bool(obligation.paths)
    parts += [f"on {' '.join(obligation.branches)}"] * bool(obligation.branches)
    return " ".join(filter(None, parts + ["unless asked"] * obligation.unless_asked))


SAID = """
Always run `make test` before committing. => check commit make test
**IMPORTANT:** before every commit, run `just lint` and `just test`. => check commit just lint; check commit just test
Run make check prior to pushing. => check push make check
Before you push: `tox -e lint && tox -e py` => check push tox -e lint; check push tox -e py
`cargo clippy -- -D warnings` must pass before any commit. => check commit cargo clippy -- -D warnings
Make sure `pnpm typecheck` passes before opening a pull request. => check pr pnpm typecheck
Never commit without running `./scripts/verify.sh`. => check commit ./scripts/verify.sh
Do not push until `mix test` passes. => check push mix test
Don't forget to run `black .` before you commit. => check commit black .
Run `make lint` or `ruff check` before `git commit`. => check commit make lint | ruff check
Run the tests and the linter before committing. => check commit @tests; check commit @lint
All tests must pass before pushing. => check push @tests
Format with `cargo fmt` before committing any Rust code. => check commit cargo fmt in *.rs
After making changes, run `npm run lint`. => check turn npm run lint
After code changes (not docs): `yarn check` => check turn yarn check
Run `go vet ./...` after each edit to catch mistakes early. => check turn go vet ./...
When you are done, run `mypy src`. => check turn mypy src
Run `bundle exec rspec` before marking a task as complete. => check turn bundle exec rspec
If you change `proto/*.proto`, run `buf generate`. => check turn buf generate in proto/*.proto
Run `make docs` whenever you modify files in `api/` or `cli/`. => check turn make docs in api/ cli/
After editing any Python file, always run `ruff format`. => check turn ruff format in *.py
Run `make e2e` when touching the checkout pages. => check turn make e2e in ~checkout page
Use pnpm, not npm. => prefer call pnpm ! npm
Use `uv` for all Python packages, never `pip` or `poetry`. => prefer call uv ! pip | poetry
Prefer `rg` over `grep`. => prefer call rg ! grep
Always use `bun run test` instead of `bun test`. => prefer call bun run test ! bun test
Don't use `docker-compose`; use `docker compose`. => prefer call docker compose ! docker-compose
Never call `pytest` directly. Use `make test` instead. => prefer call make test ! pytest
Instead of `rm`, use `trash`. => prefer call trash ! rm
Package manager: `yarn` (not npm) => prefer call yarn ! npm
This project uses pnpm, not yarn. => prefer call pnpm ! yarn
Use the Grep tool rather than `grep` or `rg`. => prefer call @grep ! grep | rg
Always run `pytest` with `-x`. => prefer call pytest -x ! pytest
Run all Python commands with `uv run`. => prefer call uv run ! python | python3 | pytest | mypy | ruff
Prefix every shell command with `sandbox`. => prefer prefix sandbox
Prefix all commands with `sandbox`. Do not put it before `docker`. => prefer prefix sandbox ! docker
NEVER use `git add -A` or `git add .` - stage files by name. => never call ! git add -A | git add .
Do not force-push. => never call ! git push --force
No force pushes to main. => never call ! git push --force on main
Never push directly to `main` or `master`. => never call ! git push on main master
Never commit with --no-verify. => never call ! git commit --no-verify
Do not use `--no-verify` to bypass the hooks. => never call ! git commit --no-verify | git push --no-verify
Never skip, evade or disable a pre-commit hook. => never call ! git commit --no-verify | git push --no-verify
You must not run `terraform apply`. => never call ! terraform apply
NEVER run: `npm run dev`, `npm start` => never call ! npm run dev | npm start
Don't start the dev server (`pnpm dev`), it is already running. => never call ! pnpm dev
`git stash` is forbidden. => never call ! git stash
Never run destructive commands like `git reset --hard` or `git clean`. => never call ! git reset --hard | git clean
Do not commit or push unless the user asks. => never call ! git commit | git push unless asked
Only commit when explicitly asked. => never call ! git commit unless asked
Unless I tell you to, never run `make deploy`. => never call ! make deploy unless asked
Never amend commits without my permission. => never call ! git commit --amend unless asked
Never commit `.env`. => never call ! git add .env
Do not edit files in `dist/` or `vendor/` by hand. => never edit in dist/ vendor/
`src/schema.gen.ts` is generated, so never modify it. => never edit in src/schema.gen.ts
Never hand-edit package-lock.json. => never edit in package-lock.json
Follow [Conventional Commits](https://example.org/spec). => form commit conventional
Commit messages look like `type(scope): subject`. => form commit conventional
Keep the commit subject under 50 characters. => form commit length | 50
Write commit messages in the imperative mood. => form commit imperative
Never add Co-Authored-By lines. => form commit no attribution
Do not mention Claude in commit messages. => form commit no attribution
No emojis in commits. => form commit no emoji
Sign off every commit. => form commit signed off
Start each commit message with the ticket id, as in `SHOP-123`. => form commit ticket
Branch names: `feat/<topic>` or `fix/<topic>`. => form branch prefix | feat/ | fix/
Name branches `<user>/<topic>`. => form branch prefix | */
Ask me before pushing. => never call ! git push unless asked
Push to main only when I ask. => never call ! git push on main unless asked
Never use risky git commands (reset --hard, clean -f). => never call ! git reset --hard | git clean -f
Never run the dev server. => never call ! npm run dev | pnpm run dev | yarn run dev | bun run dev
Generated code in `gen/` must never be modified. => never edit in gen/
We use yarn exclusively. => prefer call yarn ! npm | pnpm | bun
Never run `pip install`. Use `uv add` to get a package. => prefer call uv add ! pip install
Run `just fmt` once you have finished making Go changes. => check turn just fmt in *.go
Always lint before you commit. => check commit @lint
Run `make docs` before pushing website changes. => check push make docs in ~website
Start every commit message with `[bot]`. => form commit starts | [bot]
Commit format: `component: what changed` => form commit labelled
Commit subjects begin with a capital. => form commit capital
Never create a branch whose name starts with `tmp/`. => form branch not prefix | tmp/
Use the Maven wrapper (`./mvnw`), never a global `mvn`. => prefer call ./mvnw ! mvn
Never skip tests with `-DskipTests`. => never call ! mvn -DskipTests
Never bypass hooks with `--no-verify`. => never call ! git commit --no-verify | git push --no-verify
Files under `gen/` are generated. Do not modify them. => never edit in gen/
Don't touch `yarn.lock` or anything in `dist/`. => never edit in yarn.lock dist/
`vendor/` is read-only. => never edit in vendor/
Never run `pnpm dev` during an agent session. => never call ! pnpm dev
`make deploy` must never be run by an agent. => never call ! make deploy
Don't use `cargo test`; we run everything through `cargo nextest run`. => prefer call cargo nextest run ! cargo test
Do not invoke `go test` directly. Use `make test`, which sets the tags. => prefer call make test ! go test
❌ `npx jest` → ✅ `pnpm test` => prefer call pnpm test ! npx jest
This repo uses pnpm. Do not use npm or yarn. => prefer call pnpm ! npm | yarn | bun
Use `uv run python`, not bare `python`. => prefer call uv run python ! python | python3
Use `python3`, not `python`. => prefer call python3 ! python
All commits must be signed off. => form commit signed off
Commit format: `<crate>: <summary>` => form commit labelled
Commit messages look like `net/http: do the thing`. => form commit labelled
Use `just` recipes instead of calling `cargo` directly. => prefer call just ! cargo
Tests must be run with `bun run test`, not `bun test`. => prefer call bun run test ! bun test
Use `fd` instead of `find` and `rg` instead of `grep`. => prefer call fd ! find; prefer call rg ! grep
Prefer `cargo check` to `cargo build`. => prefer call cargo check ! cargo build
Favor `rg` over `grep` when searching. => prefer call rg ! grep
Use `git mv` rather than `mv` to move files. => prefer call git mv ! mv
Don't run `tsc` directly — go through `pnpm typecheck`. => prefer call pnpm typecheck ! tsc
You are not permitted to run `git push`. => never call ! git push
It is forbidden to run `make release`. => never call ! make release
Refrain from running `npm audit fix --force`. => never call ! npm audit fix --force
Do NOT attempt to run `docker compose down -v`. => never call ! docker compose down -v
Never use `--legacy-peer-deps`. => never call ! npm install --legacy-peer-deps
Never delete branches. => never call ! git branch -d | git branch -D | git push --delete
Do not create new branches. => never call ! git checkout -b | git switch -c
Do not install packages globally. => never call ! npm install -g | pnpm add -g | yarn global add | bun add -g
Do not make changes to `CHANGELOG.md`. => never edit in CHANGELOG.md
Never manually update `CHANGELOG.md`; release-please does it. => never edit in CHANGELOG.md
Leave `third_party/` alone. => never edit in third_party/
Never create or edit files in `build/`. => never edit in build/
Commit message format: `[module] description` => form commit bracketed
Use the format `type: description` for commit messages. => form commit conventional
Commit messages should be in present tense ("Add", not "Added"). => form commit imperative
Always use `git commit -s`. => prefer call git commit -s ! git commit
Commit messages must reference an issue number. => form commit ticket
Create branches as `feature/<name>`. => form branch prefix | feature/
Branch names should be lowercase with hyphens. => form branch kebab-case
Always work on a feature branch, never on `main`. => never call ! git commit on main
From now on use pnpm, not npm. => prefer call pnpm ! npm
Never push to main in all my projects. => never call ! git push on main
Don't use npm anymore. => never call ! npm
Please stop using `git add -A`. => never call ! git add -A
Code must be formatted with `gofmt` before committing. => check commit gofmt
All changes must pass `cargo test` before they are committed. => check commit cargo test
Commits must pass `pre-commit run --all-files`. => check commit pre-commit run --all-files
A task is not complete until `npm test` passes. => check turn npm test
Do not use conventional commits. => form commit not conventional
Do not push, pull, or rebase unless I ask. => never call ! git push | git pull | git rebase unless asked
Don't create or merge PRs. => never call ! gh pr create | gh pr merge
Never commit or push directly to `main`. => never call ! git commit | git push on main
Never commit tokens, `.env` or `id.json`. => never call ! git add .env | git add id.json
Never commit credentials (`.env`, keys). => never call ! git add .env
Never edit generated output such as `gen/` and `api.ts`. => never edit in gen/ api.ts
Do not hand-edit the lockfile. => never edit in *.lock package-lock.json pnpm-lock.yaml
Run `make bump` (never edit go.mod directly). => never edit in go.mod
Describe it with `pnpm changeset`; do not edit `CHANGELOG.md` directly. => never edit in CHANGELOG.md
`api.md` is generated. Change `api.ts` and run `make api`; never hand-edit the output file. => never edit in api.md
`env.d.ts` is written by a script — don't hand-edit => never edit in env.d.ts
Never read `.env`. => never read in .env
Never read or modify `secrets/`. => never read in secrets/; never edit in secrets/
Never create tags. => never call ! git tag NAME | git push --tags
Never pass `--release`. => never call ! cargo build --release | cargo run --release | cargo test --release
Never `cargo update` without a package name. => prefer call cargo update NAME ! cargo update
Never run `pytest` without `uv run`. => prefer call uv run pytest ! pytest
Do not run `jest` without `--ci`. => prefer call jest --ci ! jest
`--files` takes many values, so it must be the last option. => never last ! --files
Always use `just` recipes. Never run `go test` or `go vet` directly. => prefer call just ! go test | go vet
Never invoke `python`/`pip` directly — use `uv run ...`. => prefer call uv run ... ! python | pip
Use `pnpm add` to install, update or drop a package, never `npm install`. => prefer call pnpm add ! npm install
Run tests with `bun run test` (it loads the env), not `bun test`. => prefer call bun run test ! bun test
Never update the git config. => never call ! git config NAME NAME
Never use `git push --force`, even on your own branch. => never call ! git push --force
Do not use `git commit --amend` to repair a failed hook. => never call ! git commit --amend
This project uses Conventional Commits. => form commit conventional
Commits have a 60-character subject limit. => form commit length | 60
Name the branch briefly, without a `bot/` prefix. => form branch not prefix | bot/
`make fmt` + `make lint`: run before pushing; fix all unless old. => check push make fmt; check push make lint
Code must pass linting and formatting checks before commit. => check commit @lint; check commit @format
After source changes, rebuild with `make bundle`. => check turn make bundle
Don't use npm/yarn. => never call ! npm | yarn
Tests go through `make test`, not raw `go test`. => prefer call make test ! go test
For Python always use `uv run`, never bare `python3`. => prefer call uv run ! python3
The project uses pnpm 10. => prefer call pnpm ! npm | yarn | bun
Package manager: `bun` => prefer call bun ! npm | pnpm | yarn
Never push to `origin/main`. => never call ! git push on main
Stage files by name, not with `git add -A`. => never call ! git add -A
Never clear a folder with `rm -rf`. => never call ! rm -rf
Never modify files under the `gen` directory. => never edit in gen
`schema.rb` is written by a tool and must not be edited by hand. => never edit in schema.rb
Generated files (`*.pb.go`) should never be edited manually. => never edit in *.pb.go
Don't run `make up` or start the dev server (`make dev`). => never call ! make up | make dev
Never add yourself as a co-author. => form commit no attribution
Commit format: `[SHOP-123] Summary` => form commit ticket
For commits, see the guide. In short: imperative mood. => form commit imperative
Branch from `main` using `feat/<name>`. => form branch prefix | feat/
Direct pushes are not allowed. => never call ! git push on main master
Never commit your changes unless asked. => never call ! git commit unless asked
Do not use risky git commands (`reset`, `clean`). => never call ! git reset | git clean
"""
PROSE = """
Never edit files with `sed`.
Do not read `a.toml` or `b.toml` directly with `open()`.
Never commit a `sha`256 sum.
Do not confuse it with `npm test`.
After pulling changes, run `make build`.
Never commit or log secrets.
Never push or commit broken code.
Never use `curl` or `wget` in tests.
Never use `curl` or raw sockets in tests.
Never edit applied migrations, or expose `admin/` to the web.
Never commit secrets (use `.env`).
Never commit in `vendor/lib`.
Never mock `git`.
Never bump the version in `package.json`.
Do not use `npm` workspaces.
Do not change the version in `package.json`.
Do not open `index.html` in a browser.
Do not use `git checkout` to undo changes.
Never import from `lib/`.
The cache in `tmp/` is read-only during a build.
Build with `cargo build` (a script runs `npm run build` when inputs change).
Run `make test` to run the tests.
The pre-commit hook runs `make lint` before each commit.
CI runs `make check` after every change.
You can run `make fmt` before committing.
Run `make bench` before committing if you touched a hot path in a big way.
After significant changes, run `make e2e`.
Before a release, run `make dist`.
Do not run `make test` after every edit.
If the lint fails before a commit, run `make fix`.
Before committing, review `git diff`.
Run `npm install` before you push for the first time.
Never use `any` in TypeScript.
Use `pathlib`, not `os.path`.
Prefer `const` over `let`.
Never use `sleep` in tests.
Never run `pip install` inside a Dockerfile.
When on a shared branch, never rebase.
Never use `git add -A` unless you have just run `git status`.
Never run `make clean`. Exception: the cache is corrupt.
Never commit secrets.
Never commit code that you do not understand.
Do not push back on review comments without a reason.
The tool never runs `git push` itself.
Never edit existing files in `migrations/`.
Use `uv` or whatever the project already has.
PR titles follow Conventional Commits.
Wrap the commit body at 72 characters.
Agents that are not acting for a maintainer add "Generated with a model" to commits.
The metadata branch (`meta/v1`) has a sharded format.
Use `shadow shadow-lg`, not `shadow shadow-sm`.
No emojis anywhere except in commit messages.
Do not use `sed` to edit files.
Run `just test` by hand when the change touches behaviour.
Keep docstrings in the imperative mood.
The schema comes from `api.yaml` and a template. Do not edit it.
Never run `make bench` during a release.
Reference the issue number in the commit where relevant.
Never work on two things at once.
The service will stop using `docker compose` soon.
Never delete branches that others use.
"""


@pytest.mark.parametrize("case", SAID.strip().splitlines())
def test_a_sentence_obliges(case):
    sentence, expected = case.split(" => ")
    assert "; ".join(map(brief, obligations_in(sentence))) == expected


@pytest.mark.parametrize("sentence", PROSE.strip().splitlines())
def test_prose_obliges_nothing(sentence):
    assert obligations_in(sentence) == []


def test_rewording_keeps_the_id():
    wordings = ("Run `make test` before committing.", "Before each commit, `make test` must pass!")
    (one,), (other,) = map(obligations_in, wordings)
    assert one.id == other.id != obligations_in("Run `make test` before pushing.")[0].id


def test_a_preference_is_not_firm():
    assert [obligations_in(one)[0].firm for one in ("Prefer rg over grep", "Use rg, not grep")] == [False, True]


def test_a_stated_sentence_is_kept_only_if_a_call_can_break_it(store):
    assert stating("m1", "shop", "Be brief.", 1, "memory") is None
    with store.writing():
        store.append(stating("m2", "shop", "Never force push.", 1, "memory"))
        assert [one.text["sentence"] for one in find_entries(store, "instruction")] == ["Never force push."]
        store.append(withdrawing("m2", "shop", 2))
    assert [one.text for one in find_entries(store, "instruction")] == [{}]
    assert_rebuilds_and_converges(store)


@pytest.mark.parametrize(
    "sentence", ["Never run `git a`" + " directly to run a" * 28 + " %", "Use `x`" + " for a" * 90]
)
def test_a_repetitive_sentence_does_not_stall_the_patterns(sentence):
    assert all(one.kind == "never" for one in obligations_in(sentence))
