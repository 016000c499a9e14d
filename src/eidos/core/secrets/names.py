"""Secrets that are known by the name before them, in a variable, a setting, an option or a line of code."""

from functools import lru_cache
from typing import Literal

from eidos.core.patterns import compiled, words_in

Strength = Literal["", "faint", "likely", "sure"]
"""What a name says of its value: nothing; a secret if it is random; if it is like a password; whatever it is."""

CUES = ("pass", "pw", "secret", "token", "cred", "key", "auth", "salt", "psk", "session", "_pat", "pepper", "senha")

_ENDINGS: tuple[str, ...] = (
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "credentials",
    "senha",
    "passwort",
)
_ENDINGS += ("storepass", "keypass", "sshpass", "pgpass", "dbpass", "requirepass", "masterauth", "bindpw", "rootpw")
_SHORT = frozenset(("pass", "pwd", "pw", "psk", "creds", "passcode"))
_KEY_KINDS = words_in(
    """api access account private priv auth signing encryption license master app client secret shared
    subscription service role admin deploy hmac jwt write"""
)
_FAINT = frozenset(("key", "keys", "auth", "salt", "pepper", "session", "sessionid", "pat", "secrets", "tokens"))
# Before "key" or "token", these make it something that is not secret.
_OPEN = words_in(
    """public pub primary foreign cache sort partition idempotency row object bucket page next continuation host
    cancellation unexpected routing dedup lookup"""
)
# After a secret's name, these make it the name of something about the secret.
_ABOUT = words_in(
    """file files path dir url uri endpoint host name names id ids arn ref type kind length len size min max count
    limit ttl expiry expires timeout age policy header prefix pattern re regex field label hint prompt command cmd stdin
    env var version usage used mode method provider format reset required enabled user username algorithm source"""
)
_STAGES = words_in(
    "prod production dev development staging stage test live local ci old new value base b64 base64 data string"
)

_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_LONGEST_NAME = 80
_REST_OF_NAME = r"[\w.-]{0,48}+"
# What may stand between a name and its value. The group that matches says how the two are joined.
_JOINT = (
    r"""(?:\\?["']\]?)?(?:"""
    r"""(?P<tight>=(?![=>~ ])|:[-=](?=[^\s}]{1,256}\}))"""
    r"""|(?P<pair>,?\s{1,40}["']?(?i:value)["']? ?[:=] *|,ParameterValue=|</key>\s{0,40}<string>)"""
    r"""|(?P<spaced>(?:: *[&\w\[\]]{3,16}(?= =)| string(?= =))?[ \t]{0,60}(?:=>|<-|[:?]?=(?!=)|:(?!:))[ \t]{0,60}"""
    r"""(?:[|>]-?\r?\n[ \t]{1,40}|(?:String::from|Some|SecretStr)\((?=["']))?)"""
    r"""|(?P<code>(?:,\s{0,20}|\(|\)? (?:\|\||\?\?|or) )(?=["']))"""
    r"""|(?P<tag>>(?=[^<\s]{3,256}</))"""
    r"""|(?P<gap>[ \t]{1,60}(?:[|│][ \t]+|\\\r?\n[ \t]*)?))"""
)
_JOINT_STARTS = frozenset("=:\"'\\,(>< \t\r\n)")
_BARE = r"""[^\s"'`;&|\\<>]"""
_JUDGED = 128  # A value with no quotes is judged by its start, so that a run of names costs linear time.
_VALUE = rf"""b?(\\?["'])((?:(?!\1)[^\n]){{1,4096}}+)|({_BARE}{{1,{_JUDGED}}}+)"""
_LITERALS = words_in("none null nil true false str string int undefined include omit same-origin enabled disabled")
_ANOTHER_OPERAND = r"[a-z\d_.*-]{0,24}(?:/[a-z\d_.*-]{0,24})+|[a-z]+\d?(?:_[a-z]+\d?)+|[A-Z]+\d{0,2}(?:_[A-Z]+\d?)+"
_VERSION_OR_LABEL = r"[\^~<>=v]{0,2}\d{1,3}(?:\.[\dx*]{1,4}){1,2}$|[A-Z][a-z]+ (?:[a-z]+ ){0,8}(?i:password|token)\b"
_IN_A_SEARCH = r"\b(?:[ef]?grep|rg|ag) (?:-\S+ (?:\d+ )?)*[\"']?(?:[\w\\]+\|)*$"  # What follows the name is a path.
# How a variable or a placeholder starts, and the code after a quote that closed a label such as "token:".
_NOT_A_LITERAL = ("${", "$(", "{", "<", "%(", "%s", "***", "...", "[", "(", " ", ", ", ")", "required|")
_PATH = r"\.{0,2}/(?:[\w.-]{1,24}/|[\w-]{1,24}\.|[a-z]+$)|~/|[A-Z]:\\|https?://"
_REFERENCE = r"[A-Za-z_]\w*+(?:\??\.[A-Za-z_]\w*+)+[!,)]*$|[\w.?]{1,80}+[(\[]"


@lru_cache(maxsize=2048)
def strength_of(name: str) -> Strength:
    """How surely a name is that of a secret.

    >>> [strength_of(name) for name in ("dbPassword", "API_KEY_EU", "STRIPE_KEY", "PASSWORD_MIN_LENGTH")]
    ['sure', 'likely', 'faint', '']
    """
    words = [word.lower() for word in compiled(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])").findall(name)]
    for place in reversed(range(len(words))):
        if words[place] in _ABOUT:
            break
        if own := _own_strength(name, words[place], words[place - 1] if place else ""):
            return "likely" if own == "sure" and not _STAGES.issuperset(words[place + 1 :]) else own
    return ""


def names_a_secret(name: str) -> bool:
    """Whether a field of this name holds a secret, whatever its value."""
    return any(cue in name.lower() for cue in CUES) and strength_of(name) == "sure"


def named_value(text: str, cue: int) -> tuple[int, int] | None:
    """The start and end of the secret that follows the name which has a cue at `cue`."""
    end = rest.end() if (rest := compiled(_REST_OF_NAME).match(text, cue)) else cue
    if (after := text[end : end + 3])[:1] not in _JOINT_STARTS:
        return None
    earliest = max(cue - _LONGEST_NAME, 0)
    start = earliest + len(text[earliest:cue].rstrip(_NAME_CHARACTERS))
    name, before = text[start:end], text[max(start - 40, 0) : start]
    if after[0] == " " and not _takes_a_word(name, before, after):
        return None
    if after.startswith("'s"):  # As in "the session's".
        return None
    if after[0] == ":" and after[1:2].isdigit() and "." in name:  # A file's name and a line's number.
        return None
    if not (strength := "sure" if (name, after[0]) == ("PASS", "=") else strength_of(name)):
        return None
    if not (joint := compiled(_JOINT).match(text, end)) or not (found := compiled(_VALUE).match(text, joint.end())):
        return None
    how, quoted = joint.lastgroup or "", bool(found[2])
    first, last = found.span(2 if quoted else 3)
    alone = before.rpartition("\n")[2].strip(" \t+->0123456789→") in ("", "export")
    if not quoted and alone and how in ("tight", "spaced") and name.isupper() | (how == "spaced"):
        last = _line_end(text, last)
    value = text[first:last]
    if joint[0] in (":-", ":=") and not quoted:  # A default in `${NAME:-value}`.
        value = value.partition("}")[0]
    plain = how == "tight" or (how == "gap" and name.startswith("--")) or (quoted and how in ("spaced", "pair"))
    plain = plain or (how in ("pair", "tag", "spaced") and _is_plain_password(name, value, how, text[last : last + 1]))
    if how == "gap" and (value.startswith("-") or not _stands_before_its_value(name, value, strength, before)):
        return None
    if not _is_secret(name, value, strength, plain, quoted):
        return None
    more = not quoted and len(value) == _JUDGED and compiled(f"{_BARE}++").match(text, last)
    return first, more.end() if more else first + len(value)


def _stands_before_its_value(name: str, value: str, strength: Strength, before: str) -> bool:
    """Whether the next word is a name's value, where only a space parts them."""
    telling = strength == "sure" or name.isupper() or (strength == "likely" and name.startswith("--"))
    if not telling or name.startswith("-") or compiled(r"\b(?:ENV|set|setx|setenv) $").search(before):
        return telling
    return not compiled(_IN_A_SEARCH).search(before) and not compiled(_ANOTHER_OPERAND).fullmatch(value)


def _own_strength(name: str, word: str, before: str) -> Strength:
    if before in _OPEN:
        return ""
    if word.endswith(_ENDINGS) or name.endswith("_auth"):
        return "sure"
    if word.endswith("key") and (word.removesuffix("key") or before) in _KEY_KINDS:
        return "sure"
    if name == "PASS":  # Test runners print it before a test's name.
        return ""
    if name.endswith("_AUTH"):
        return "likely"
    if word in _SHORT:
        return "sure" if before and (name.isupper() or word != "pass") else "likely"
    return "faint" if word in _FAINT else ""


def _takes_a_word(name: str, before: str, after: str) -> bool:
    """Whether a space after a name may lead to its value. In prose it does not."""
    return (
        after[1:2] in "=:?|│ \\"
        or after in (" <-", " or", " st", " va", " Va")
        or name.startswith("-")
        or name.isupper()
        or "_" in name
        or name.endswith(("requirepass", "bindpw", "rootpw", "masterauth", "authtoken"))
        or before.endswith("set ")
    )


def _line_end(text: str, at: int) -> int:
    """Find where a bare value ends.

    In a file of settings a value has no quotes, and runs to the end of its line whatever it holds.
    """
    rest = compiled(r"[^\s\\]{2,256}+(?=[ \t]*\r?$|[ \t]*\r?\n)").match(text, at)
    return rest.end() if rest else at


def _is_plain_password(name: str, value: str, how: str, after: str) -> bool:
    """Whether a bare word is a value in a file of settings, and not a type or a variable in code."""
    ends_there = how == "tag" or after in ("", "\n", "\r")
    is_password = name.lower().endswith(("password", "passwd")) and "pass" not in value.lower()
    return ends_there and is_password and len(value) > 5 and value[-1] not in ",)" and not value.istitle()


def _is_secret(name: str, value: str, strength: Strength, plain: bool, quoted: bool) -> bool:
    """Whether a named value is a secret.

    `plain` says that the value is surely a literal, so that it need not look like a password.
    """
    if len(value) < 3 or value.startswith(_NOT_A_LITERAL):
        return False
    if value.rstrip(",):").lower() in _LITERALS or compiled(r"[$%](?:[A-Z_][A-Z_0-9]*|[a-z_:]+|\d)\b").match(value):
        return False
    if compiled(f"{_PATH}|{_VERSION_OR_LABEL}").match(value) or name in ("PWD", "OLDPWD"):
        return False
    from eidos.core.secrets.randomness import looks_random

    if not quoted and compiled(_REFERENCE).match(value) and not (name.isupper() and plain and ")" not in value):
        return looks_random(value.partition("(")[0])
    if strength == "faint":  # A hash or a UUID is often a key in the other sense, but not in a variable of its own.
        telling = name.isupper() or value not in (value.lower(), value.upper())
        return len(value) >= 16 and telling and " " not in value and looks_random(value)
    if strength == "sure" and plain:
        return value.rstrip(",)").lower() != name.lower().lstrip("-")
    return is_like_a_password(value) or (" " not in value and looks_random(value))


def is_like_a_password(value: str) -> bool:
    """Whether a value is one word that mixes letters with digits or signs, as names and numbers do not."""
    return bool(compiled(r"(?=\S*[A-Za-z])(?=\S*(?:\d|[!@#+]\w))(?![\d.]+[a-zA-Z]{0,3}[,.)]?$)\S{6,}").fullmatch(value))
