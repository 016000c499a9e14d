"""Secrets that are known by their place: after a program's option, in a file's column, or in a sentence."""

from eidos.core.secrets.shapes import SecretShape

_BARE = r"""[^\s"'`;&|\\]"""
_VALUE = (
    r"""(?P<quote>\\?["'])?(?![$<{\[*-])"""
    rf"""(?P<secret>(?(quote)(?:(?!(?P=quote))[^\n]){{3,4096}}+|{_BARE}{{3,}}+))"""
)
_SAME_COMMAND = r"(?:[^\n|;&]|(?<=\\)\n|(?<=\\\r)\n){0,300}?"
_MIXED = r"(?=[\w+/=-]{0,64}\d)(?=[\w+/=-]{0,64}[A-Za-z])"


def _option(programs: str, option: str, *then: str) -> SecretShape:
    """The value of a program's option. `then` are the texts with which the option can start."""
    names = programs.split(", ")
    pattern = rf"\b(?:{'|'.join(names)}){_SAME_COMMAND}(?<=\s)(?:{option}){_VALUE}"
    return SecretShape(f"option of {names[0].strip()}", tuple(names), pattern, then)


PLACES = (
    _option("mysql, mariadb, 7z", "-p", " -p"),
    _option("mysqladmin", "password ", " password "),
    _option("sshpass", "-p ?", " -p"),
    _option(" login, mongo, cqlsh, nats ", r"-p (?!\d{1,5}[\s:])", " -p "),
    _option("sqlcmd, bcp , isql , zip , mosquitto_, ipmitool", r"-P ?(?!\d{1,5}\b)", " -p"),
    _option("redis-cli, valkey-cli", "-a |(?i:auth) ", " -a ", " auth "),
    _option("ldapsearch, ldapadd, ldapmodify, ldapdelete, ldapwhoami, add-generic-password", "-w ", " -w "),
    _option("openssl", r"-k |-pass\w{0,3} pass:", " -k ", " pass:"),
    _option("ssh-keygen", "-[NP] ", " -n ", " -p "),
    _option("secret set", "(?:-b|--body)[ =]", " -b", " --body"),
    _option("vault login", r"(?=[\w.]{12,}(?!\S))", " "),
    _option("htpasswd", r"-\w*b\w* (?:-\w+ )*(?:\S*[./]\S* )?[\w@-]+ ", " -"),
    _option("rabbitmqctl", r"(?:add_user|change_password) \S+ ", "add_user", "_password"),
    _option("smbclient, rpcclient", r"""-U ?["']?[\w\\/.-]+%""", "%"),
    _option("sqlplus, impdp, expdp", r"\w+/(?=[^\s@]+@)", "@"),
    _option(
        "curl, http , https , xh , etcdctl",
        r"""(?:-[a-zA-Z]{0,5}[uU]|-a|--(?:proxy-)?user|--auth)[ =]?["']?[\w.@+\\-]{0,64}:(?!\d{1,6}\s|//)""",
        *("u ", "u'", 'u"', " -u", " -a ", "-user", "--auth"),
    ),
    SecretShape(
        "piped password",
        ("-password-stdin", "sudo -s", "chpasswd", "--with-token", "passwd --stdin", "secret put", "secret set"),
        rf"\b(?:echo|printf)(?: -n| '%s')? {_VALUE}[\"']? ?\|[^\n|;&]{{0,200}}?"
        r"(?:-password-stdin|sudo -S|chpasswd|--with-token|passwd --stdin|secret (?:put|set))",
    ),
    SecretShape("secure string", ("securestring",), rf"(?i)ConvertTo-SecureString (?:-String )?{_VALUE}"),
    SecretShape(
        "user and password", ("auth=(", "basicauth(", "credential("), rf"""\(["'][\w.@-]+["'], ?(?=["']){_VALUE}"""
    ),
    SecretShape("token as a user", ("://",), rf"://{_MIXED}(?P<secret>[\w-]{{20,}})(?::[\w-]{{0,16}})?@", ("@",)),
    SecretShape("go address", ("@tcp(", "@unix("), r"""\w:(?![$%{<])(?P<secret>[^\s:"']{3,128})@(?:tcp|unix)\("""),
    SecretShape("oracle address", ("oracle:thin:",), r"""thin:\w+/(?![$%{<])(?P<secret>[^\s"']{3,128})@"""),
    SecretShape(
        "pgpass", (":5432:", ":6432:", ":*:"), r"[\w*]:(?:\d{4}|\*):[\w*-]+:[\w*.@-]+:(?P<secret>[^\s\"']{3,})"
    ),
    SecretShape(
        "password hash",
        ("$2a$", "$2b$", "$2y$", "$6$", "$5$", "$y$", "$apr1$", "$argon2"),
        r"(?P<secret>\$(?:2[aby]|[56y]|apr1|argon2\w*)\$[\w./$=,+]{20,})",
    ),
    SecretShape(
        "signed url",
        ("sig=", "signature=", "?key=", "&key=", "?code=", "&code="),
        r"(?i)[?&](?:sig|(?:x-\w{3,4}-)?signature|key|code)=(?P<secret>[\w%+/=-]{16,})",
    ),
    SecretShape(
        "cookie",
        ("cookie:", "--cookie "),
        r"""(?i)cookie(?:: {0,3}| ["']?)(?P<secret>[\w.-]{1,64}=(?!\$)[^\n"']{6,})""",
    ),
    SecretShape(
        "kubernetes secret",
        ("kind: secret",),
        r"(?m)^(?:data|stringData):\r?\n(?=(?s:.){0,4000}?^kind: Secret\b)(?P<secret>(?: +[^\n]*\n)*? +[^\n]*)(?=\n\S)",
    ),
    SecretShape(
        "kubernetes secret, kind first",
        ("kind: secret",),
        r"(?m)^kind: Secret\r?\n(?:(?!---)[^\n]*\n){0,40}?(?:data|stringData):\r?\n(?P<secret> +[^\n]*(?:\n +[^\n]*)*)",
    ),
    SecretShape(
        "stated",
        ("password ", "passphrase ", "secret ", "token ", "api key ", "identified by ", "passcode "),
        r"(?i)\b(?:password|passphrase|passcode|secret|token|api key|identified by)"
        r"(?: (?:for|of|to) [\w .-]{1,40}?)?(?: is:?| was| to|:)? "
        rf"""(?=["'`]?{_BARE}{{0,64}}[\d!@#]|(?:(?<=password )|(?<=identified by ))'\S)["'`]?"""
        rf"(?![$<\[(-]|\w+\]\()(?=[\d:-]{{0,64}}+[^\s.,>])(?P<secret>{_BARE}{{5,}}[^\s\"'`;&|\\.,)])",
    ),
)
