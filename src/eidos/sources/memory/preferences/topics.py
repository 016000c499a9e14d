"""What preferences are about: tools that stand in for each other, and words that belong to one kind of work."""

# Choosing one of a line excludes the others.
RIVALS = (
    "npm pnpm yarn bun",
    "npx bunx pnpx",
    "pip pip3 uv poetry pipenv conda pdm",
    "pytest unittest nose",
    "jest vitest mocha",
    "playwright cypress selenium",
    "black ruff yapf autopep8",
    "prettier biome dprint",
    "mypy pyright",
    "grep rg ripgrep",
    "make just mise",
    "maven mvn gradle gradlew",
    "docker podman",
    "python python3",
    "tabs spaces",
    "rebase merge",
    "snake_case camelcase kebab-case pascalcase",
)

# A preference with a word on the left bears on a prompt with a word on the right.
TOPICS = {
    "commit push merge rebase squash branch pr": "commit push merge rebase ship land pr pull",
    "npm pnpm yarn bun pip uv poetry conda dependency lockfile": "install dependency package upgrade library bump",
    "test mock fixture pytest unittest jest vitest coverage": "test spec coverage",
    "format lint black ruff prettier biome eslint tabs indent": "format lint style tidy indent",
    "docs readme changelog docstring": "docs documentation readme changelog docstring",
    "deploy release publish production staging": "deploy release publish ship",
    "migration schema column sql database": "migration schema column sql database table",
    "comment variable function class import export type naming inheritance conditionals": "implement refactor write",
}
# A preference with one of these words is about how the agent talks, and so bears on every prompt.
MANNER = "answer reply respond apologise apologize terse concise"
