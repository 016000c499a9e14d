"""What a path says about a file: its language, and its role in the project."""

import re
from functools import lru_cache
from typing import Literal

PathRole = Literal["code", "test", "pipeline", "config", "docs", "sample", "generated"]

_LANGUAGES = {
    "python": "py pyi pyw",
    "js": "js jsx mjs cjs ts tsx mts cts vue svelte",
    "go": "go",
    "rust": "rs",
    "java": "java kt kts scala groovy gradle cs swift dart php c h cc cpp hpp",  # alike enough in comments and braces
    "ruby": "rb rake",
    "shell": "sh bash zsh mk just ps1 bat cmd jenkinsfile",
    "config": "yml yaml toml ini cfg conf env properties tf tfvars",
    "json": "json jsonc",
    "prose": "md mdx markdown rst txt adoc org tex",
}
_LANGUAGE_OF = {suffix: language for language, suffixes in _LANGUAGES.items() for suffix in suffixes.split()}
_SHELL_NAMES = (
    "makefile",
    "gnumakefile",
    "justfile",
    ".justfile",
    "dockerfile",
    "jenkinsfile",
    "pre-commit",
    "pre-push",
)
_HOOK_FOLDERS = (".husky", ".githooks")
_PROGRAMMING = ("python", "js", "go", "rust", "java", "ruby")

_GENERATED_FOLDERS = {"node_modules", "vendor", "vendored", "third_party", "dist", "generated", "__generated__"}
_GENERATED_ENDS = (".min.js", ".lock", "-lock.json", "-lock.yaml", ".sum", ".pb.go", "_pb2.py", "_pb2_grpc.py", ".map")
_SAMPLE_FOLDERS = {"testdata", "fixtures", "__fixtures__", "__snapshots__", "examples", "example", "samples"}
_SAMPLE_ENDS = (".example", ".sample", ".template", ".dist", ".snap", ".golden", ".patch", ".diff")
_TEST_FOLDERS = {"test", "tests", "__tests__", "spec", "specs", "e2e", "__mocks__", "mocks", "testutil", "cypress"}
_TEST_PROJECTS = (".tests", ".unittests", ".integrationtests")  # How .NET names their folders.
_TEST_NAME = r"(?i:^(?:test_|tests?\.|conftest\.)|[_.-](?:tests?|spec|cy|e2e)\.\w+$)|[a-z](?:Tests?|IT|Spec)\.\w+$"
_PIPELINE_FOLDERS = {"workflows", ".circleci", ".buildkite", ".ci", "ci", ".woodpecker", *_HOOK_FOLDERS}
_PIPELINE_NAMES = (
    ".gitlab-ci.",
    ".pre-commit-config.",
    ".travis.",
    "azure-pipelines",
    "bitbucket-pipelines",
    "tox.ini",
    "package.json",
    "composer.json",
    "rakefile",
    "taskfile.",
    "lefthook.",
    ".lefthook.",
    ".drone.",
    "appveyor.",
    ".appveyor.",
    ".lintstagedrc",
)
_SETTINGS_NAMES = (
    "codecov.",
    ".codecov.",
    ".flake8",
    ".golangci.",
    ".rubocop.",
    ".simplecov",
    "pom.xml",
    "build.gradle",
    "noxfile.",
    "stryker.",
    "infection.json",
)
_TEST_SETTINGS = ("spec_helper.rb", "rails_helper.rb", "test_helper.rb")
_SETTINGS_ENDS = (".toml", ".cfg", ".ini", "rc")


def language_of(path: str) -> str:
    """One of the names above, or "" where it is unknown."""
    folder, _, name = path.lower().rpartition("/")
    if folder.endswith(_HOOK_FOLDERS) and "." not in name:
        return "shell"
    if name.startswith(_SHELL_NAMES) and not name.endswith((".yml", ".yaml", ".md")):
        return "shell"
    if name.startswith((".env", ".flake8", ".coveragerc", ".pylintrc", ".npmrc", ".pypirc", ".simplecov")):
        return "config"
    return "json" if name == ".eslintrc" else _LANGUAGE_OF.get(name.rpartition(".")[2], "")


@lru_cache(maxsize=4096)
def role_of(path: str) -> PathRole:
    *parents, name = path.lower().replace("\\", "/").split("/")
    folders, language = set(parents), language_of(path)
    if folders & _GENERATED_FOLDERS or name.endswith(_GENERATED_ENDS) or ".generated." in name or ".gen." in name:
        return "generated"
    if language == "prose" or (folders & {"docs", "doc"} and language not in _PROGRAMMING):
        return "docs"
    if folders & _SAMPLE_FOLDERS and "src" not in folders and not name.startswith("test_"):
        return "sample"
    if name.endswith(_SAMPLE_ENDS) or ".example." in name or ".sample." in name:
        return "sample"
    if language in _PROGRAMMING:
        in_tests = folders & _TEST_FOLDERS or any(folder.endswith(_TEST_PROJECTS) for folder in folders)
        return "test" if in_tests or re.search(_TEST_NAME, path.rpartition("/")[2]) else "code"
    if language == "shell" or folders & _PIPELINE_FOLDERS or name.startswith(_PIPELINE_NAMES):
        return "pipeline"
    return "sample" if folders & _TEST_FOLDERS else "config"


def sets_checks(path: str) -> bool:
    """Whether a file can decide which checks run, or how strict they are: a pipeline, or a tool's settings."""
    role, name = role_of(path), path.rpartition("/")[2].lower()
    if role not in ("config", "code"):
        return role == "pipeline" or (role == "test" and name in _TEST_SETTINGS)
    ends = name.endswith(_SETTINGS_ENDS) or name.rpartition(".")[0].endswith("rc")
    return ends or "config" in name or name.startswith(_SETTINGS_NAMES)
