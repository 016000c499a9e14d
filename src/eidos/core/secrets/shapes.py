"""Secrets that are known by their own shape. A shape's regex runs only on text that holds one of its lower-case cues.

The group `secret` is what gets replaced. Repeats that could be retried are bounded, which keeps matching linear.
"""

from typing import NamedTuple


class SecretShape(NamedTuple):
    """A kind of secret: its pattern, and the cues that say when to try it.

    `then` is a text that must follow within a line or two of a cue, where cues are common.
    """

    name: str
    cues: tuple[str, ...]
    pattern: str
    then: tuple[str, ...] = ()


def _token(name: str, cues: str, body: str) -> SecretShape:
    return SecretShape(name, tuple(cues.split()), rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))(?P<secret>{body})")


def _prefixed(name: str, prefixes: str, least: int = 20) -> SecretShape:
    """A provider's prefix, and then at least so many characters among which is a digit or a capital."""
    starts = "|".join(prefixes.replace(".", r"\.").split())
    body = rf"(?:{starts})(?=[\w+/.-]{{0,80}}[0-9A-Z])[\w+/=-]{{{least},}}+(?:\.[\w+/=-]{{6,}}+)*"
    return _token(name, prefixes.lower(), body)


_WORD = r"[A-Za-z0-9_-]"
_RULE = "-----"
# What a diff, a pager, a comment or a string literal puts around each line of a key.
_MARGIN = r"""(?:[\s"',;#*>|:+→│-]|\\+[nr]|\d{1,6}(?=[\s:|→│-])|[\w./-]{1,80}?[:-]\d{1,6}[:-]){0,60}+"""
_KEY_LINES = rf"(?:{_MARGIN}(?:[A-Za-z0-9+/=]{{16,}}+|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*+))++"

SHAPES = (
    SecretShape(
        "private key",
        ("private key",),
        rf"(?P<secret>----[- ]BEGIN [A-Z0-9 ]{{0,24}}PRIVATE KEY(?: BLOCK)?[- ]----"
        rf"(?:(?=(?s:(?!{_RULE}).){{0,400}}?[A-Za-z0-9+/]{{32}})(?s:(?!{_RULE}).){{16,20000}}+"
        rf"-{{5,6}}END [A-Z0-9 ]{{0,40}}{_RULE}|{_KEY_LINES}))",
    ),
    SecretShape(
        "end of a private key",
        ("-end ",),
        rf"(?<![A-Za-z0-9+/])(?P<secret>(?:[A-Za-z0-9+/]{{40,80}}+{_MARGIN}){{1,100}}+(?:[A-Za-z0-9+/=]{{1,40}}+)?)"
        rf"{_MARGIN}END [A-Z0-9 ]{{0,24}}PRIVATE KEY",
        ("private key",),
    ),
    SecretShape("putty key", ("private-lines:",), rf"Private-Lines: \d+\s(?P<secret>{_KEY_LINES})"),
    _token("model provider", "sk-", rf"sk-(?={_WORD}{{0,80}}[0-9A-Z]){_WORD}{{20,}}"),
    _token("model hub", "gsk_ xai- hf_ pplx- api_org_ r8_", r"(?:gsk_|xai-|hf_|pplx-|api_org_|r8_)[A-Za-z0-9]{20,}"),
    _prefixed("model service", "nvapi- tvly- lsv2_ pcsk_ csk- bedrock-api-key- ABSK"),
    _token("payments", "k_live_ k_test_ k_prod_ whsec_", r"(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z0-9]{12,}"),
    _prefixed("shop", "shpat_ shpca_ shppa_ shpss_ sq0atp- sq0csp- shippo_live_ shippo_test_ EZAK EZTK"),
    _prefixed("booking", "duffel_live_ duffel_test_ FLWSECK_TEST- FLWSECK-", 12),
    _token("github", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"(?:gh[pousr]|github_pat)_\w{20,}"),
    _prefixed("gitlab", "glpat- glrt- gldt- glcbt- glffct- glft- glimt- glagent- gloas- glptt- glsoat- GR1348941", 16),
    _token("slack", "xox xapp-", rf"(?:xox[abeoprs]|xapp)-{_WORD}{{10,}}"),
    _token("aws", "akia asia abia acca", r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b"),
    _token("google", "aiza ya29. gocspx- 1//0", rf"(?:AIza|ya29\.|GOCSPX-|1//0){_WORD}{{20,}}"),
    _token("azure", "q~", r"[\w~.]{3}\dQ~[\w~.-]{31,}"),
    _token("registry", "npm_ pypi-", rf"npm_[A-Za-z0-9]{{30,}}|pypi-Ag{_WORD}{{20,}}"),
    _prefixed("package host", "dckr_pat_ dckr_oat_ rubygems_ AKCp cmVmd", 24),
    _token("clojars", "clojars_", r"CLOJARS_[A-Za-z0-9]{60}"),
    _prefixed("hosting", "dop_v1_ doo_v1_ dor_v1_ HRKU- fo1_ fm1a_ fm1r_ fm2_ tk-us- LTAI nfp_ sbp_ tskey- sha256~"),
    _prefixed("database", "pscale_tkn_ pscale_pw_ pscale_oauth_ sb_secret_ npg_ AVNS_", 12),
    _prefixed("vault", "hvs. hvb. ops_eyJ AGE-SECRET-KEY- dp.pt. dp.st."),
    _prefixed("monitoring", "sntrys_ sntryu_ glsa_ glc_ eyJrIjoi dt0c01. NRAK- NRII- sqp_ squ_ sqa_ phx_"),
    _prefixed("work tool", "lin_api_ ntn_ PMAK- pnu_ rdme_ figd_ fio-u- ATATT ATBB sgp_ xkeysib- p8e- s-s4t2"),
    _token("hex token", "dapi pul-", r"(?:dapi|pul-)[a-f0-9]{32,}"),
    _token("1password", "a3-", r"A3-[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}"),
    _token("maxmind", "_mmk", r"\w{36}_mmk"),
    _prefixed("platform", "sm_aat_ sm_pat_ sm_sat_ _gitlab_session= ZXlKaGJHY2lPaU", 16),
    _token("terraform", ".atlasv1.", rf"[A-Za-z0-9]{{14}}\.atlasv1\.{_WORD}{{40,}}"),
    _token("facebook", "eaaa eaac eaam", r"EAA[ACM](?![\w+/]{0,200}AAAA)[\w-]{56,}"),
    _token("telegram", ":aa", rf"(?:bot)?\d{{8,10}}:AA{_WORD}{{33}}"),
    _token("sendgrid", "sg.", rf"SG\.{_WORD}{{16,64}}\.{_WORD}{{16,}}"),
    _token("jwt", "eyj", rf"(?<![_-])eyJ{_WORD}{{8,}}+\.{_WORD}{{8,}}+\.{_WORD}*"),
    SecretShape(
        "webhook",
        ("hooks.slack.com", "/api/webhooks/", "/webhookb2/"),
        r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|/api/webhooks|/webhookb2)/(?P<secret>[\w/@-]{16,})",
    ),
    SecretShape(
        "url password",
        ("://",),
        r"""://[^\s/:"']{0,128}:(?![$<{*\[]|\d{1,5}[/?#])(?P<secret>[^\s/"']{1,256}|[^\s@"':]{8,64})@(?=[\w\[$])""",
        ("@",),
    ),
    SecretShape(
        "authorization",
        ("authorization", "bearer "),
        r"""(?i)(?:authorization\\?["']?\]?\s{0,3}[:=,]\s{0,3}\\?["']?(?:basic|bearer|token|digest|bot|\w*key)\s{1,3}|"""
        r"""(?:authorization: |bearer )(?=[\w.~+/=-]{0,64}\d))(?P<secret>[\w.~+/=-]{8,})""",
    ),
)
