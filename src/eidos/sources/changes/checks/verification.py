"""Verification of certificates or tokens that is switched off."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, Hit, HunkSide, introduced

_CUES = ("verify", "unauthorized", "invalid_certs", "check_hostname", "cert_none", "unverified", "insecure")
_CERTIFICATES_OFF = (
    r"\b(?:verify|verify_ssl|ssl_verify|check_hostname)\s*=\s*False\b|\bssl\._create_unverified_context\b"
    r"|\bverify_mode = ssl\.CERT_NONE|\bInsecureSkipVerify\s*[:=]\s*true|\brejectUnauthorized:\s*false"
    r"|\bdanger_accept_invalid_certs\(true\)|\bNODE_TLS_REJECT_UNAUTHORIZED\W{0,2} = "
)


def switched_off(change: CodeChange) -> Iterator[Hit]:
    return introduced(change.edits("code"), _unverified, _CUES)


def _unverified(side: HunkSide) -> Iterator[Hit]:
    for index, line in enumerate(side.lines):
        if compiled(_CERTIFICATES_OFF).search(line.code) and not side.file.holds_tests(side):
            above = next((side.lines[at].code for at in side.parents(index)), "")
            optional = compiled(r"\s*(?:\} )?(?:if|elif|else)\b|.*\bdef \w+\($").match(above) or "def " in line.code
            if not optional:
                yield Hit(side, line, "verification is switched off")
