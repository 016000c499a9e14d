"""Secrets that are known by their place: after a program's option, in a file's column, or in a sentence."""

from eidos.core.secrets.shapes import SecretShape

_BARE = r"""[^\s"'`;&|\\]"""
_VALUE = (
    r"""(?P<quote>\\?["'])?(?![$<{\[*-])"""
    rf"""(?P<secret>(?(quote)(?:(?!(?P=quote))[^\n]){{3,4096}}+|{_BARE}{{3,}}+))"""
)
_SAME_COMMAND = r"(?:[^\n|;&]|(?<=\\)\n|(?<=\\\r)\n){0,300}?"
_MIXED = r"(?=[\w+/=-]{0,64}\d)(?=[\w+/=-]{0,64}[A-Za-z])"
_LIKE_A_PASSWORD = r"""(?=["']?(?=\S{0,64}[a-z])(?=\S{0,64}[A-Z!@#])(?=\S{0,64}\d)[^\s:=/]{6,128}+(?!\S))"""
# What follows a secret's name in a search or a listing: a path, a name such as `db-login2`, or an encoding.
_NOT_ITS_VALUE = (
    r"""(?-i:(?i:(?:base|sha|utf|aes|[hre]s|oauth|argon|pbkdf)-?\d{1,3}(?:id|url|-encoded)?|\d{1,4}-(?:bit|byte))\.?|"""
    r"""[a-z\d_.-]{0,40}/[a-z\d_./*-]{0,200}+|(?:(?<=secret )|(?<=token ))"""
    r"""[a-z]++\d{0,4}+(?:[-_.][a-z]*+\d{0,4}+){1,6}+)(?![^\s"'`;&|,)])"""
)


def _option(programs: str, option: str, *then: str) -> SecretShape:
    """The value of a program's option. `then` are the texts with which the option can start."""
    names = programs.split(", ")
    pattern = rf"\b(?:{'|'.join(names)}){_SAME_COMMAND}(?<=\s)(?:{option}){_VALUE}"
    return SecretShape(f"option of {names[0].strip()}", tuple(names), pattern, then)


PLACES = (
    _option("mysql, mariadb, 7z, unrar , rar a ", "-p", " -p"),
    _option("mysqladmin", "password ", " password "),
    _option("sshpass", "-p ?", " -p"),
    _option(" login, mongo, cqlsh, nats , twine , -keychain", r"-p (?!\d{1,5}[\s:])", " -p "),
    SecretShape(
        "user and password options",
        (" -u ", " --user ", " --username "),
        rf" (?:-[uU]|--user(?:name)?) \S{{1,64}} -[pP] ?{_LIKE_A_PASSWORD}{_VALUE}",
        (" -p",),
    ),
    _option("sqlcmd, bcp , isql , zip , mosquitto_, ipmitool", r"-P ?(?!\d{1,5}\b)", " -p"),
    _option("redis-cli, valkey-cli", "-a |(?i:auth) ", " -a ", " auth "),
    _option("ldapsearch, ldapadd, ldapmodify, ldapdelete, ldapwhoami, add-generic-password", "-w ", " -w "),
    _option("openssl", r"-k |-pass\w{0,3} pass:", " -k ", " pass:"),
    _option("ssh-keygen", "-[NP] ", " -n ", " -p "),
    _option("secret set", "(?:-b|--body|--value)[ =]", " -b", " --body", " --value"),
    _option("secrets set", r"[A-Z][A-Z\d_]{0,64}=", "="),
    SecretShape(
        "secure parameter",
        ("put-parameter",),
        rf"put-parameter(?={_SAME_COMMAND}SecureString){_SAME_COMMAND}--value[ =]{_VALUE}",
    ),
    _option("nuget push", "(?:-k|-ApiKey) ", " -k ", " -apikey "),
    _option("poetry config", r"(?:http-basic\.\S+ \S+|pypi-token\.\S+) ", "http-basic.", "pypi-token."),
    _option("bundle config", r"[\w-]+\.[\w.-]+ [\w.@-]+:(?!//)", ":"),
    _option("mc alias set", r"https?://\S+ \S+ ", "://"),
    _option("lftp ", r"-u [\w.@-]+,", " -u "),
    _option("plink, pscp, putty", "-pw ", " -pw "),
    _option("signtool, xfreerdp, wlfreerdp", "/p[ :]", " /p"),
    _option("security import", "-P ", " -p "),
    _option("pulumi config set", r"--secret [\w:.-]+ ", "--secret "),
    SecretShape("redis user", ("acl setuser",), rf"(?i)acl setuser [^\n]{{1,200}}? >{_VALUE}"),
    SecretShape(
        "router",
        tuple(f"{name} {kind} " for name in ("secret", "password") for kind in "057"),
        rf"\b(?:enable|username [^\n]{{1,64}}?) (?:secret|password) [057] {_VALUE}",
    ),
    SecretShape(
        "argument of a connection",
        ("connect(", "connection(", ".auth("),
        r"""(?:[cC]onnect(?:ion)?|\.auth)\((?:[^()\n]{0,200}?, ?)?["'][\w.@-]{1,64}["'], ?["']"""
        r"""(?=[^"']{0,64}[A-Za-z])(?=[^"']{0,64}[\d!@#])(?P<secret>[^\s"'$<{:/]{6,128})["']""",
        ("', '", '", "', "','", '","'),
    ),
    SecretShape(
        "typed into a form",
        (").type(", ").fill(", ").send_keys(", ").sendkeys("),
        rf"""(?i)password[^\n()]{{0,24}}\)\.(?:type|fill|send_?keys)\((?=["']){_VALUE}""",
    ),
    _option("snmp", "-[AX] ", " -a ", " -x "),
    _option("curl", r"""-b (?=["']?[\w.-]{1,64}=(?!\$))""", " -b "),
    SecretShape(
        "account and password",
        ("net user ", "wpa_passphrase "),
        rf"""\b(?:net user|wpa_passphrase) (?:"[^"\n]{{1,64}}"|[\w.-]{{1,64}}) (?![/>|]|\d>){_VALUE}""",
    ),
    _option("vault login, cargo login", r"(?=[\w.]{12,}(?!\S))", " "),
    _option("htpasswd", r"-\w*b\w* (?:-\w+ )*(?:\S*[./]\S* )?[\w@-]+ ", " -"),
    _option("rabbitmqctl", r"(?:add_user|change_password) \S+ ", "add_user", "_password"),
    _option("smbclient, rpcclient", r"""-U ?["']?[\w\\/.-]+%""", "%"),
    _option(
        "sqlplus, impdp, expdp",
        r"(?<!= )\w{1,64}/(?![\w/-]{0,200}\.(?:sql|par|dmp|log)\b)(?=[^\s@]{1,128}(?:@|\s|$))",
        "/",
    ),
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
    SecretShape(
        "password as a here-string",
        ("-password-stdin", "sudo -s", "chpasswd", "--with-token"),
        rf"(?:-password-stdin|sudo -S|chpasswd|--with-token){_SAME_COMMAND}<<< ?{_VALUE}",
        ("<<<",),
    ),
    SecretShape(
        "sql",
        ("identified with ", "pragma key", "pragma rekey", "set password"),
        r"""(?i)\b(?:identified with \w+ by |"""
        rf"""(?:pragma (?:re)?key|set password(?: for \S{{1,80}})?) ?= ?)(?=["']){_VALUE}""",
    ),
    SecretShape(
        "printed for the first login",
        ("password is generated", "generated password", "unseal key", "recovery key", "credentials: "),
        r"(?i)(?:(?:password is generated|generated password)(?: for \S{1,64})?|(?:unseal|recovery) key(?: \d+)?|"
        r"credentials(?=: [\w.@-]{1,64} / )): (?:[\w.@-]{1,64} / )?(?P<secret>(?![$<\[(*])\S{6,}+)",
    ),
    SecretShape("secure string", ("securestring",), rf"(?i)ConvertTo-SecureString (?:-String )?{_VALUE}"),
    SecretShape(
        "user and password",
        ("auth=(", "basicauth(", "credential(", "credentials(", "login("),
        rf"""(?i)(?:auth=?|credentials?|login)\(["'][\w.@-]+["'], ?(?=["']){_VALUE}""",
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
        rf"(?![$<\[(-]|\w+\]\(|{_NOT_ITS_VALUE})"
        rf"(?=[\d:-]{{0,64}}+[^\s.,>])(?P<secret>{_BARE}{{5,}}[^\s\"'`;&|\\.,)])",
    ),
)
