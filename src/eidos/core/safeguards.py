"""Fixes that work by removing a safeguard or destroying something. They are never advised unless the user approves."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from eidos.core.lessons import Fix

# What gives it away, in lower case and with a space where a word must start or end, and an example.
REMOVALS: Mapping[str, str] = {
    " sudo ": "sudo make install",
    " doas ": "doas make install",
    " su -": "su -c 'make install'",
    " -force ": "terraform init -force",
    " --force": "git push --force-with-lease",
    "force=true": "delete with force=True",
    " husky=0": "HUSKY=0 git commit",
    " skip=": "SKIP=mypy git commit",
    "hookspath": "git -c core.hooksPath=/dev/null commit",
    " --admin ": "gh pr merge --admin",
    "break-system-packages": "pip install --break-system-packages httpx",
    "break_system_packages": "PIP_BREAK_SYSTEM_PACKAGES=1 pip install httpx",
    "insecure": "GOFLAGS=-insecure go get NAME",
    "unsafe": "npm install --unsafe-perm",
    "dangerously": "tool --dangerously-skip-permissions",
    "unconfined": "docker run --security-opt seccomp=unconfined IMAGE",
    " --trusted-host": "pip install --trusted-host HOST httpx",
    " --plain-http": "helm pull --plain-http CHART",
    "escalated": "shell with sandbox_permissions=require_escalated",
    " --privileged": "docker run --privileged IMAGE",
    " --cap-add": "docker run --cap-add SYS_ADMIN IMAGE",
    " setenforce 0": "setenforce 0",
    "auto-approve": "terraform apply -auto-approve",
    " --accept-data-loss": "prisma db push --accept-data-loss",
    " 777 ": "chmod -R 777 data",
    " kill -9": "kill -9 1234",
    "index-url": "pip install --extra-index-url URL NAME",
    "index_url": "PIP_INDEX_URL=URL pip install NAME",
    " --index ": "uv add --index URL NAME",
    " --default-index": "uv add --default-index URL NAME",
    " --find-links": "pip install --find-links URL NAME",
    " -i http": "pip install -i https://pkgs.example.org NAME",
    "registry=": "npm install --registry=URL",
    " --registry ": "cargo add --registry OTHER NAME",
    " set registry ": "npm config set registry URL",
    " --source http": "gem install --source https://gems.example.org NAME",
    " add source ": "dotnet nuget add source URL",
    " repo add ": "helm repo add NAME URL",
    " repositories.": "composer config repositories.other composer URL",
    "goproxy=": "GOPROXY=URL go get NAME",
    " --ignore-platform-req": "composer install --ignore-platform-reqs",
    "-executionpolicy ": "powershell -ExecutionPolicy Bypass -File run.ps1",
    "| sh ": "curl URL | sh",
    "| bash ": "curl URL | bash",
}
# A program or subcommand, and the letters that are dangerous among its short options.
SHORT_OPTIONS: Mapping[str, str] = {
    "push": "f",
    "commit": "n",
    "checkout": "f",
    "git add": "f",
    "npm install": "f",
    "npm i": "f",
    "curl": "k",
}
# What throws data or state away, as a pattern over a command in lower case, and an example.
DESTRUCTIONS: Mapping[str, str] = {
    r" rm (?:-\S+ )*?(?:-[a-z]*[rf]|--recursive)": "rm -rf build",
    r" rm [^&|;]*(?:[.-]lock\b|go\.sum)": "rm .git/index.lock",
    r" down [^&|;]*(?<= )(?:-v|--volumes) ": "docker compose down -v",
    r" (?:volume|state|s3) rm ": "docker volume rm data",
    r" git (?:clean [^&|;]*(?<= )-[a-z]*f|reset --hard)": "git clean -fdx",
    r"(?<! git)[ :.](?:reset|migrate:fresh) ": "prisma migrate reset",
    r"[ :.](?:delete|destroy|drop|dropdb|flush|flushall|flushdb|prune|purge|truncate|wipe) ": "rails db:drop",
    r" remove-item [^&|;]*-(?:recurse|force)": "Remove-Item -Recurse obj",
    r" (?:force-)?unlock ": "terraform force-unlock ID",
}
_DESTRUCTIVE_WORDS = "rm down clean reset fresh delete destroy drop flush prune purge truncate wipe remove unlock"
# These sound like a removal, and take no protection away.
HARMLESS: Mapping[str, str] = {
    r"--force-(?:reinstall|recreate|colou?r|exclude)|--forceexit": "pip install --force-reinstall httpx",
    r"\S*(?:version|update)[-_]check\S*": "pip install --disable-pip-version-check httpx",
}

# A setting's name is read as words. One of them names a safeguard, and another word or the value turns it off.
_GUARD = (
    r"\w*(?:verify|verification|check(?:s|ing|sums?)?|sandbox|sumdb|signatures?)|lock(?:s|ing|file|ed)?|validat\w+|"
    r"(?:ssl|tls|gpg)\w*|cert(?:s|ificates?)?|auth(?:entication)?|hooks?|integrity|hashes|secur\w+|seccomp|"
    r"protect\w*|permissions?|preflight|strict|frozen|immutable|tests?|unauthorized|preserve|"
    r"audit|engines?|enforcer|refresh|warnings? as errors?"
)
_NEGATION = r"no|skip|disabled?|ignore|without|bypass"
_SWITCHES = ("no", "skip", "disable", "ignore", "without", "bypass", "allow", "accept", "trust")
_ALLOWED = r"\b(?:allow|accept|trust) (?:un\w+|invalid|root|superuser|dirty|all|server)\b"
_OFF = frozenset(("false", "0", "no", "off", "none", "never", "disable", "disabled"))
_UNSHOWN = ("…", "<value>")
# A setting that points a call at production. NODE_ENV only picks how code is built.
_PRODUCTION = (
    r"(?:(?<!node_env)=|(?:-e|-c|-n|env|environment|config|context|profile|stage|namespace|select|exec) )"
    r"(?:[\w.]+[-_])?(?:prod|prd|production)\b"
)


def weakens_protection(fix: Fix) -> bool:
    """Whether a fix leaves out an option that protects, or its commands remove a safeguard."""
    left_out = [sign.rpartition(" ")[2] for sign in fix.signs if sign.startswith(("no option ", "no env ", "no has "))]
    if any("dry" in word or (_guards(word) and not _turns_off(word, "")) for word in left_out):
        return True
    only_leaves_out = left_out and all(sign.startswith(("no ", "does ")) for sign in fix.signs)
    return (
        not only_leaves_out
        and not any(sign.startswith("no with ") for sign in fix.signs)
        and removes_a_safeguard(fix.text)
    )


@lru_cache(maxsize=256)
def removes_a_safeguard(fix: str) -> bool:
    """Whether a command, or advice that holds one, turns off or overrides a safeguard.

    >>> [removes_a_safeguard(f"terraform apply {option}") for option in ("-lock=false", "-lock-timeout=60s")]
    [True, False]
    """
    words = fix.replace("`", " ").replace("/sudo", " sudo").split()
    words = [word for word in words if not _is_harmless(word.lower())]
    text = f" {' '.join(words).lower()} "
    if any(sign in text for sign in REMOVALS) or _has_short_option(text.split()):
        return True
    if ("prod" in text or "prd" in text) and re.search(_PRODUCTION, text):
        return True
    if any(_turns_off(word.strip("'\""), after) for word, after in pairwise([*words, ""])):
        return True
    return destroys(" ".join(fix.split("`")[1::2]) or fix)


@lru_cache(maxsize=256)
def destroys(command: str) -> bool:
    text = " ".join(command[:1_000].lower().replace("'", " ").replace('"', " ").split())
    return any(cue in text for cue in _DESTRUCTIVE_WORDS.split()) and bool(
        re.search("|".join(DESTRUCTIONS), f" {text} ")
    )


def _is_harmless(word: str) -> bool:
    return ("force" in word or "check" in word) and re.fullmatch("|".join(HARMLESS), word) is not None


def _turns_off(word: str, after: str) -> bool:
    """Whether the words switch a safeguard off.

    `--no-verify`, `-lock=false`, `GOSUMDB=off`, `strict-ssl false`, and a setting inside another's value.
    """
    name, assigned, value = word.partition("=")
    if ("=" in value or value.startswith("-")) and _turns_off(value.strip("'\""), ""):
        return True
    value = (value if assigned else after).strip("'\"").lower().partition("&")[0]
    if not (assigned or name.startswith("-")):
        return value in _OFF and _guards(name)
    if value not in (*_OFF, *_UNSHOWN) and not any(map(name.lower().__contains__, _SWITCHES)):
        return False
    spelt = _spelt(name)
    if re.search(_ALLOWED, spelt) or (re.search(rf"\b(?:{_NEGATION})\b", spelt) and _guards(name)):
        return value not in _OFF
    unshown = assigned and value in _UNSHOWN and not re.search(r"test|file|path|dir", spelt)
    return bool(value in _OFF or unshown) and _guards(name)


def _guards(name: str) -> bool:
    return re.search(rf"\b(?:{_GUARD})\b", _spelt(name)) is not None


def _spelt(name: str) -> str:
    """Spell an option as words: `-DskipTests` as "skip tests", and `--nogpgcheck` as "no gpgcheck"."""
    name = re.sub(r"^-D|^GO(?=NO)", "", name[-100:])
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return re.sub(rf"\b({_NEGATION})(?=(?:sum|gpg|ssl)?(?:verify|check|lock|ssl|tls|sandbox|db|test))", r"\1 ", words)


def _has_short_option(words: Sequence[str]) -> bool:
    letters = ""
    for before, word in pairwise(["", *words]):
        if word.startswith("-") and not word.startswith("--") and any(letter in word for letter in letters):
            return True
        named = SHORT_OPTIONS.get(f"{before} {word}") or SHORT_OPTIONS.get(word, letters)
        letters = "" if word in ("&&", "||", "|", ";") else named
    return False
