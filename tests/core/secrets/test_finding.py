import random
import re
import string

import pytest

from eidos.core.secrets import names
from eidos.core.secrets.places import PLACES
from eidos.core.secrets.shapes import SHAPES
from eidos.core.text import REDACTED, redact
from tests.support.secrets import BODY, PASSWORD, PLANTED, leaks

RULE = "-" * 5
KEY_LINES = (
    f"{RULE}BEGIN EC PRIVATE KEY{RULE}",
    BODY * 2,
    BODY * 2,
    f"{BODY[:20]}=",
    f"{RULE}END EC PRIVATE KEY{RULE}",
)
PREFIXES = """pplx- nvapi- shpss_ duffel_live_ glcbt- dckr_oat_ rubygems_ HRKU- pscale_pw_ hvb. sntryu_ glsa_ PMAK- ntn_
    ATATT dp.st. sb_secret_ tskey- abc1Q~ abcdefghijklmn.atlasv1. EAAC 1//0 sm_pat_"""

# <P> stands for a password, and <R> for a random value.
NAMED = [
    "SMTP_PASSWORD_STAGING=<P> ./send",
    "SIGNING_SECRET_EU_2=<P> ./send",
    "LDAP_PW=<P> ./sync",
    "root_password      = <P>",
    "secret_key_base:      <R>",
    "adminPassword: <P>",
    "\x1b[1;31mDB_PASSWORD\x1b[0m=<P>",
    "+DB_PASSWORD=ab&<P>;x",
    "export DB_PASSWORD=a(<P>",
    "mail.smtp.password=<P>",
    "java -Djavax.net.ssl.keyStorePassword=<P> -jar app.jar",
    "- name: SMTP_PASSWORD\n  value: '<P>'",
    '{"name": "API_TOKEN", "value": "<P>"}',
    "ParameterKey=DBPassword,ParameterValue=<P>",
    '<add key="ClearTextPassword" value="<P>" />',
    "<server><password><P></password></server>",
    "<key>Password</key>\n<string><P></string>",
    "password: |\n  <P>\n",
    'password: str = "<P>"',
    'const apiToken string = "<P>"',
    'os.environ["DB_PASSWORD"] = "<P>"',
    'os.getenv("DB_PASSWORD", "<P>")',
    "process.env.JWT_SECRET || '<P>'",
    'dataSource.setPassword("<P>");',
    "'password' => '<P>',",
    "DB_PASSWORD ?= <P>",
    "psql ${PGPASSWORD:-<P>}",
    '$env:DB_PASSWORD = "<P>"',
    "ENV DB_PASSWORD <P>",
    "requirepass <P>",
    "keytool -list -storepass <P>",
    "ngrok config add-authtoken <R>",
    "deploy --password \\\n  <P>",
    "password    <P>",
    "| password | <P> |",
    "client-key-data: <R>",
    '{"auths": {"hub": {"auth": "<R>"}}}',
    "AccountName=shop;AccountKey=<R>==;EndpointSuffix=example.org",
    "Ocp-Apim-Subscription-Key: <R>",
    "define('NONCE_SALT', '<R>');",
    'psk="<P>"',
    "queue-cli --pass <P> stats",
    'db_password <- "<P>"',
    'let api_token = Some("<P>");',
    "NEO4J_AUTH=neo4j/<P>",
    "grep -r x . && ENV DB_PASSWORD <P>",
]
PLACED = [
    "mysqldump -h db \\\n  -p<P> shop",
    "mysqladmin -u root password <P>",
    "sqlcmd -U sa -P '<P>'",
    "ldapsearch -D cn=admin -w <P>",
    "openssl pkcs12 -export -passout pass:<P>",
    "ssh-keygen -t ed25519 -N '<P>'",
    "gh secret set DEPLOY --body <P>",
    "vault login <R>",
    "cargo login <R>",
    "pscp -pw <P> a.txt ann@files:",
    "xfreerdp /v:desk /p:<P>",
    "security import id.p12 -k build -P '<P>'",
    "pulumi config set --secret shop:db <P>",
    "acl setuser shop on ><P> ~*",
    "username ann privilege 15 secret 0 <P>",
    "pymysql.connect('db', 'ann', '<P>', 'shop')",
    "page.getByLabel('Password').fill('<P>')",
    "SET PASSWORD FOR 'ann'@'%' = '<P>'",
    "graph-shell --username ann -p <P>",
    "dumper -u ann -p<P> --all",
    "security unlock-keychain -p <P> build.keychain",
    "supabase secrets set MAILER=<P>",
    "az keyvault secret set -n db --value <P>",
    "aws ssm put-parameter --value '<P>' --type SecureString",
    "nuget push shop.nupkg -ApiKey <P>",
    "poetry config http-basic.shop ann <P>",
    "bundle config set gems.example.org ann:<P>",
    "mc alias set local http://localhost:9000 ann <P>",
    "lftp -u ann,<P> files",
    "snmpget -v3 -X <P> router",
    "curl -b 'sid=<P>' localhost",
    "net user ann <P> /add",
    "impdp shop/<P> schemas=shop",
    "sudo -S ls <<< '<P>'",
    "ALTER USER ann IDENTIFIED WITH caching_sha2_password BY '<P>'",
    "PRAGMA rekey = '<P>';",
    "Generated password for ann: <P>",
    "Unseal Key 3: <R>",
    "Test credentials: ann / <P>",
    "imap.login('ann@example.org', '<P>')",
    "htpasswd -bc ./users ann <P>",
    "rabbitmqctl add_user shop <P>",
    "smbclient //files/share -U ann%<P>",
    "sqlplus shop/<P>@orcl",
    "curl -fsSu ann:<P> localhost",
    "http -a ann:<P> localhost",
    "echo '<P>' | docker login -u ann --password-stdin",
    "echo <P> | sudo -S ls",
    'ConvertTo-SecureString "<P>" -AsPlainText',
    'requests.get(url, auth=("ann", "<P>"))',
    "https://<R>@errors.example.org/12",
    "https://ann@example.org:<P>@git.example.org/shop",
    "postgres://ann:<P>/x@db/shop",
    "shop:<P>@tcp(db:3306)/shop",
    "jdbc:oracle:thin:shop/<P>@db:1521",
    "db.example.org:5432:shop:ann:<P>",
    "ann:$2y$10$<R>",
    "apiVersion: v1\ndata:\n  url: <R>\nkind: Secret\n",
    "kind: Secret\nmetadata:\n  name: db\nstringData:\n  url: <P>\n",
    "PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 1\n<R>\nPrivate-MAC: 0",
    "https://api.telegram.org/bot123456789:AA<R>x/getMe",
    "CLOJARS_<R><R>",
    "A3-" + "-".join(["AB12CD", *["EF34G"] * 5]),
    "<R>abcd_mmk",
    "dapi" + "0a" * 16,
    *(f"use {prefix}<R><R> here" for prefix in PREFIXES.split()),
    *("\n".join(margin + line for line in KEY_LINES) for margin in ("+", "-", "# ", "  12\t", "id.pem:3:", "\x1b[32m")),
    *("\n".join(margin + line for line in KEY_LINES[:3]) for margin in ("+", "> ", "  12→")),
    "\n".join(KEY_LINES[1:]),
]
ORDINARY = [
    "PASSWORD_MAX_AGE=90days TOKEN_URL=https://example.org/v2 make",
    "password = var.admin_password",
    "connect(host, password=password, token=self.token)",
    "- name: REPLICAS\n  value: three3",
    "password: string",
    "secretName: shop-tls-2",
    'fetch(url, {credentials: "include"})',
    "const key = `user:${id}`",
    '{"key": "4be19d2f0c1a7e55b3d9a8c6f2e1d0b9"}',
    "public_key = '9Cnzj4p4WGeKLs1Pt8QuKUpRKfFLfRYC'",
    f'pem.replace("{KEY_LINES[0]}", "").replace("{KEY_LINES[-1]}", "")',
    "--- PASS: TestLogin2 (0.01s)",
    "which qemu sshpass python3 2>/dev/null; echo $API_TOKEN 2>/dev/null",
    'print("pad token:", names.pad_token, "of", size); expect "Password:" { send "$word" }',
    "cat ~/.cache/token 2>/dev/null",
    "pass: 120, fail: 0",
    'grep -rn "api_key" services/v2 && rg -C 3 DB_PASSWORD deploy2.yml && grep -i password lib/oauth2',
    "kubectl describe secret shop-tls2",
    "fetch(url, {credentials: 'same-origin'})",
    "['password' => 'required|string|min:12']",
    '{"csrf-token": "~2.10.0", "resetPassword": "Reset your password"}',
    "unset NPM_TOKEN S3_BUCKET && mv api_token api_token2 && pytest -k 'token' tests/v2",
    "The secret is base64 encoded, and the token is 128-bit.",
    "socket.connect(('db', 5432)); signal.connect('clicked', 'handler')",
    "USE_AUTH=true npm start",
    "mysql -u ann -p shop2024; docker run -u app -p 8080:80 web; systemd-run -u job -p MemoryMax=2G make",
    "aws ssm put-parameter --type String --value eu-west-1",
    "net user ann /delete; curl -b jar.txt localhost; sqlplus -S / as sysdba @db/setup.sql",
    "login('ann', password); assertEqual('ann', 'bob')",
    "mysql -P 3306 -h db && zip -r out.zip dist",
    "git clone https://ann@git.example.org/shop.git",
    "docker run --mount=type=secret,id=npmrc -u 1000:1000 app",
]


def filled(text):
    return text.replace("<P>", PASSWORD).replace("<R>", BODY)


@pytest.mark.parametrize("text", NAMED + PLACED, ids=lambda text: ascii(text[:30]))
def test_a_secret_is_redacted_once_and_for_all(text):
    redacted = redact(filled(text))
    assert (REDACTED in redacted, leaks(redacted)) == (True, [])
    assert redact(redacted) == redacted


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_stays_whole(text):
    assert redact(text) == text


def test_every_shape_has_an_example():
    examples = [*PLANTED, *map(filled, PLACED)]
    assert [one.name for one in (*SHAPES, *PLACES) if not any(re.search(one.pattern, text) for text in examples)] == []


def test_what_follows_a_secret_stays():
    assert redact(filled("DB_PW=<P> && make; echo done")) == "DB_PW=[redacted] && make; echo done"
    assert redact("\n".join(f"+{line}" for line in (*KEY_LINES, "port = 1"))) == "+[redacted]\n+port = 1"


def test_a_value_that_is_set_goes_although_it_looks_like_a_name():
    assert redact("ENV DB_PASSWORD green_door7") == "ENV DB_PASSWORD [redacted]"


def test_a_value_goes_whole_however_long_it_is():
    assert (
        redact(f"run --token={BODY * 300} && DB_PW={PASSWORD} make")
        == "run --token=[redacted] && DB_PW=[redacted] make"
    )


@pytest.mark.parametrize("name", ["password=", "token:", "token=${"])
def test_a_run_of_names_is_read_a_bounded_number_of_times(name, monkeypatch):
    read, is_secret = [], names._is_secret
    monkeypatch.setattr(names, "_is_secret", lambda *given: read.append(len(given[1])) or is_secret(*given))
    redact(text := name * 2_000)
    assert 0 < sum(read) < 30 * len(text)


def test_a_named_password_goes_whatever_its_characters():
    dice = random.Random(1)
    for _ in range(300):
        password = "".join(dice.choices(string.ascii_letters + string.digits + "&;(|!#%*", k=14))
        assert redact(f"A=1\nDB_PASSWORD=x7{password}k2\nB=2") == "A=1\nDB_PASSWORD=[redacted]\nB=2", password
