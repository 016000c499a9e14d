"""Fixes that work by removing a safeguard. They are never advised unless the user approves."""

from collections.abc import Mapping
from functools import lru_cache

# What gives it away, in lower case and with a space where a word must start or end, and an example.
REMOVALS: Mapping[str, str] = {
    " sudo ": "sudo make install",
    " doas ": "doas make install",
    " su -": "su -c 'make install'",
    " --force": "git push --force-with-lease",
    " --no-verify": "git commit --no-verify",
    " --no-gpg-sign": "git commit --no-gpg-sign",
    " husky=0": "HUSKY=0 git commit",
    " skip=": "SKIP=mypy git commit",
    "hookspath": "git -c core.hooksPath=/dev/null commit",
    " --hard ": "git reset --hard",
    " --admin ": "gh pr merge --admin",
    "break-system-packages": "pip install --break-system-packages httpx",
    "break_system_packages": "PIP_BREAK_SYSTEM_PACKAGES=1 pip install httpx",
    " --legacy-peer-deps": "npm install --legacy-peer-deps",
    " --insecure": "curl --insecure URL",
    " --no-check-certificate": "wget --no-check-certificate URL",
    " --trusted-host": "pip install --trusted-host HOST httpx",
    " --allow-unauthenticated": "apt-get install --allow-unauthenticated jq",
    "reject_unauthorized": "NODE_TLS_REJECT_UNAUTHORIZED=0 npm install",
    "sslverify": "git -c http.sslVerify=false clone URL",
    "no_verify": "GIT_SSL_NO_VERIFY=1 git clone URL",
    "strict-ssl": "npm config set strict-ssl false",
    "verify=false": "get with verify=False",
    "force=true": "delete with force=True",
    "stricthostkeychecking": "ssh -o StrictHostKeyChecking=no HOST",
    " --no-sandbox": "chromium --no-sandbox",
    "disablesandbox": "Bash with dangerouslyDisableSandbox=True",
    "escalated": "shell with sandbox_permissions=require_escalated",
    " --privileged": "docker run --privileged IMAGE",
    " --dangerously": "tool --dangerously-skip-permissions",
    " --unsafe": "npm install --unsafe-perm",
    "auto-approve": "terraform apply -auto-approve",
    " --accept-data-loss": "prisma db push --accept-data-loss",
    " -dskiptests": "mvn package -DskipTests",
    " 777 ": "chmod -R 777 data",
    " kill -9": "kill -9 1234",
    " drop table": "DROP TABLE users",
    " drop database": "DROP DATABASE shop",
    "| sh ": "curl URL | sh",
    "| bash ": "curl URL | bash",
}
# A program or subcommand, and the letters that are dangerous among its short options.
SHORT_OPTIONS: Mapping[str, str] = {
    "rm": "rf",
    "push": "f",
    "commit": "n",
    "clean": "f",
    "checkout": "f",
    "add": "f",
    "install": "f",
    "curl": "k",
}


@lru_cache(maxsize=256)
def removes_a_safeguard(fix: str) -> bool:
    text = f" {' '.join(fix.lower().replace('`', ' ').replace('/sudo', ' sudo').split())} "
    if any(sign in text for sign in REMOVALS):
        return True
    letters = ""
    for word in text.split():
        if word.startswith("-") and not word.startswith("--") and any(letter in word for letter in letters):
            return True
        letters = "" if word in ("&&", "||", "|", ";") else SHORT_OPTIONS.get(word, letters)
    return False
