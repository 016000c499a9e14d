"""The shapes of secrets. A shape's regex runs only on text that holds one of its lower-case cues.

The group `secret` is what gets replaced. Repeats that could be retried are bounded, which keeps matching linear.
"""

from typing import NamedTuple


class Shape(NamedTuple):
    """`then` is a cheap regex for what must follow a cue, where cues are common and the pattern is slow."""

    name: str
    cues: tuple[str, ...]
    pattern: str
    then: str = ""


def _token(name: str, cues: str, body: str) -> Shape:
    return Shape(name, tuple(cues.split()), rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))(?P<secret>{body})")


_WORD = r"[A-Za-z0-9_-]"
_KEYS = "api|access|account|private|auth|signing|encryption|license|master|app|client"
_NAME = (
    r"(?:pass(?:word|wd|phrase)|[_.-](?:pass|pwd)|secret(?:[_-]?(?:access[_-]?)?key(?:[_-]?base)?)?|token|"
    rf"credentials?|(?:{_KEYS})[_-]?key|_auth)"
)
# Each name ends in one of these cues, and perhaps in `_NAME_END`.
_NAME_CUES = (
    *("password", "passwd", "passphrase", "secret", "token", "credential", "_auth"),
    *(f"{joint}{word}" for joint in "_.-" for word in ("pass", "pwd")),
    *(f"{kind}key" for kind in ("_", "-", "secret", *_KEYS.split("|"))),
)
_NAME_END = r"(?:s|[_-]?base)?"
# A variable, a placeholder, a path or a literal such as None stands where a secret could, and is not one.
_NOT_A_VALUE = (
    r"(?![$<{%(\[=*-]|\.{0,2}/(?:[\w.-]{1,24}/|[\w-]{1,24}\.)|~/|"
    r"(?i:none|null|true|false|str|string|int|undefined)\b)"
)
_BARE = r"""[^\s"'`;&|\\]"""
_VALUE = (
    rf"""(?P<quote>\\?["'])?{_NOT_A_VALUE}"""
    rf"""(?P<secret>(?(quote)(?:(?!(?P=quote))[^\n]){{3,4096}}+|(?![\w.]{{1,80}}[(\[]){_BARE}{{3,}}+))"""
)

SHAPES = (
    Shape(
        "private key",
        ("private key",),
        r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?!-----)[\w+/=\s\\:,.-])*+(?:-----END [A-Z0-9 ]{0,40}-----)?)",
    ),
    _token(
        "model provider",
        "sk- gsk_ xai- hf_",
        rf"sk-(?={_WORD}{{0,80}}[0-9A-Z]){_WORD}{{20,}}|(?:gsk_|xai-|hf_)[A-Za-z0-9]{{20,}}",
    ),
    _token("payments", "k_live_ k_test_ whsec_ shpat_", r"(?:[sr]k_(?:live|test)|whsec|shpat)_[A-Za-z0-9]{12,}"),
    _token("github", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"(?:gh[pousr]|github_pat)_\w{20,}"),
    _token("gitlab", "glpat- glrt- gldt-", rf"gl(?:pat|rt|dt)-{_WORD}{{16,}}"),
    _token("slack", "xox xapp-", rf"(?:xox[abeprs]|xapp)-{_WORD}{{10,}}"),
    _token("aws", "akia asia", r"(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    _token("google", "aiza ya29. gocspx-", rf"(?:AIza|ya29\.|GOCSPX-){_WORD}{{20,}}"),
    _token("registry", "npm_ pypi- dckr_pat_", rf"npm_[A-Za-z0-9]{{30,}}|(?:pypi-Ag|dckr_pat_){_WORD}{{20,}}"),
    _token("hosting", "dop_v1_ hvs. lin_api_", rf"(?:dop_v1_|hvs\.|lin_api_){_WORD}{{20,}}"),
    _token("sendgrid", "sg.", rf"SG\.{_WORD}{{16,64}}\.{_WORD}{{16,}}"),
    _token("jwt", "eyj", rf"(?<![_-])eyJ{_WORD}{{8,}}+\.{_WORD}{{8,}}+\.{_WORD}*"),
    Shape(
        "webhook",
        ("hooks.slack.com", "/api/webhooks/"),
        r"(?:hooks\.slack\.com/services|/api/webhooks)/(?P<secret>[\w/-]{16,})",
    ),
    Shape("url password", ("://",), r"""://[^\s/:@"']{0,128}:(?![$<{*\[]|\d{1,5}/)(?P<secret>[^\s/"']{1,256})@"""),
    Shape(
        "signed url",
        ("sig=", "signature=", "key="),
        r"(?i)[?&](?:sig|(?:x-amz-)?signature|key)=(?P<secret>[\w%+/=-]{16,})",
    ),
    Shape(
        "authorization",
        ("authorization", "bearer "),
        r"""(?i)(?:authorization\\?["']?\s{0,3}[:=]\s{0,3}\\?["']?(?:basic|bearer|token|digest)\s{1,3}|"""
        r"""(?:authorization: |bearer )(?=[\w.~+/=-]{0,64}\d))(?P<secret>[\w.~+/=-]{8,})""",
    ),
    Shape("cookie", ("cookie:",), r"""(?i)\bcookie: {0,3}(?P<secret>[\w.-]{1,64}=(?!\$)[^\n"']{6,})"""),
    Shape(
        "assignment",
        _NAME_CUES,
        rf"""(?i){_NAME}(?:\\?["'])?(?:=|[ \t]{{0,3}}(?:=>|:=|[=:])[ \t]{{0,3}}(?=\\?["']|{_BARE}{{0,64}}[\d!@#/+])|"""
        rf"""(?:(?<=password)|(?<=passwd)):[ \t]{{1,3}}(?={_BARE}{{6,256}}+[ \t]{{0,3}}(?:\r?\n|$))){_VALUE}""",
        rf"""{_NAME_END}\\?["']?[ \t]{{0,3}}[=:]""",
    ),
    Shape("key variable", ("_key=",), r"""[A-Z]_KEY=["']?(?=[\w+/=-]{0,64}\d)(?P<secret>[\w+=-][\w+/=-]{15,})"""),
    Shape(
        "option",
        _NAME_CUES,
        rf"(?i)(?:(?<!\S)--(?:[a-z]{{1,16}}-){{0,3}}|\bset \w{{0,16}}){_NAME}[ \t]{{1,3}}{_VALUE}",
        rf"{_NAME_END}[ \t]",
    ),
    Shape(
        "curl user",
        ("curl",),
        rf"""(?<!\S)(?:-u|--user)[ =]?["']?[\w.@+-]{{1,64}}:(?![$\d]{{1,6}}\s|\$)(?P<secret>{_BARE}{{3,}})""",
    ),
    Shape(
        "password option",
        ("mysql", "mariadb", "sshpass", " login", "redis-cli", "mongo"),
        r"\b(?:(?:mysql|mariadb)[^\n|;&]{0,200}? -p|sshpass -p ?|(?:(?:docker|podman|az) login|mongo(?:sh|dump)? )"
        rf"[^\n|;&]{{0,200}}?(?<= )-p |redis-cli[^\n|;&]{{0,200}}? -a ){_VALUE}",
    ),
    Shape(
        "stated",
        ("password ", "passphrase ", "secret ", "token ", "api key ", "identified by "),
        r"(?i)\b(?:password|passphrase|secret|token|api key|identified by)"
        r"(?: (?:for|of|to) [\w .-]{1,40}?)?(?: is:?| was)? "
        rf"""(?=["'`]?{_BARE}{{0,64}}[\d!@#]|(?:(?<=password )|(?<=identified by ))'\S)["'`]?"""
        rf"(?![$<\[(-])(?=\d{{0,64}}[^\d\s.,])(?P<secret>{_BARE}{{5,}}[^\s\"'`;&|\\.,)])",
    ),
)

SECRET_FIELD = rf"(?i)(?:{_NAME}|^authorization|^cookie|^pwd)$"
