"""The commands and paths that people name in words, and the commands that take an option which they name alone."""

_SOME = r"(?: (?:an?|the|any|new|additional|extra|your own|git|existing|previous|release))*"
_PR = r"(?:prs?|pull requests?)"
_CREATE = r"(?:creat(?:e|ing)|mak(?:e|ing)|open(?:ing)?)"
_NEW_BRANCH = ("git checkout -b", "git switch -c")

DEEDS = {
    r"force[- ]push(?:es|ing)?": ("git push --force",),
    rf"amend(?:ing)?(?:{_SOME} commits?)?": ("git commit --amend",),
    rf"(?:skip|bypass|disabl|evad|circumvent)(?:e|p?ing)?{_SOME}(?: pre-commit| pre-push| commit)? hooks?": (
        "git commit --no-verify",
        "git push --no-verify",
    ),
    rf"(?:{_CREATE}|push(?:ing)?){_SOME} tags?|tag{_SOME} releases?": ("git tag NAME", "git push --tags"),
    rf"(?:auto-?)?commit(?:s|ting)?|{_CREATE}{_SOME} commits?": ("git commit",),
    r"push(?:es|ing)?(?: commits)?(?: to (?:the )?(?:remote|origin|github))?": ("git push",),
    r"(?:run|start)\w* (?:the|a) (?:dev|development) server": tuple(
        f"{runner} run dev" for runner in ("npm", "pnpm", "yarn", "bun")
    ),
    r"rebas(?:e|ing)": ("git rebase",),
    r"pull": ("git pull",),
    r"stash": ("git stash",),
    r"(?:rewrite|change)(?: git| commit)? history": ("git rebase", "git commit --amend", "git push --force"),
    rf"{_CREATE}{_SOME} branch(?:es)?": _NEW_BRANCH,
    r"(?:switch|change) branch(?:es)?": ("git switch", "git checkout -b"),
    rf"delete{_SOME} branch(?:es)?": ("git branch -d", "git branch -D", "git push --delete"),
    r"(?:modify|change|update) (?:the )?git config(?:uration)?": ("git config NAME NAME",),
    r"install (?:\w+ )?globally": ("npm install -g", "pnpm add -g", "yarn global add", "bun add -g"),
    rf"merg(?:e|ing){_SOME} {_PR}": ("gh pr merge",),
    rf"{_CREATE}{_SOME} {_PR}": ("gh pr create",),
}
FILES = {
    r"lock ?files?": ("*.lock", "package-lock.json", "pnpm-lock.yaml"),
    r"changelog": ("CHANGELOG.md",),
}
TAKEN_BY = {
    "--no-verify": ("git commit", "git push"),
    "--no-gpg-sign": ("git commit",),
    "--amend": ("git commit",),
    "--force": ("git push",),
    "--force-with-lease": ("git push",),
    "--hard": ("git reset",),
    "--admin": ("gh pr merge",),
    "--release": ("cargo build", "cargo run", "cargo test"),
    "--legacy-peer-deps": ("npm install",),
    "--break-system-packages": ("pip install",),
    "-DskipTests": ("mvn",),
}
