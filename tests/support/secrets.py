"""Made-up secrets of the usual shapes. They are joined here, so that no scanner takes this file for a leak."""

BODY = "Zq7Xw2Lp9Rt4Vb6Nm1Kd8Hs3Jf5Gc0Ya"
PASSWORD = "tr0ub4" + "dor-Horse"
PEM = "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIE" + BODY + "\n" + BODY + "==\n-----END RSA " + "PRIVATE KEY-----"

# Each text holds BODY or PASSWORD, in whole or (for AWS) in part.
PLANTED = [
    "sk-" + "ant-api03-" + BODY,
    "key is sk-" + "proj-" + BODY + ", keep it",
    "sk_" + "live_" + BODY,
    "gh" + "p_" + BODY + "abcd",
    "github_" + "pat_11" + BODY,
    "gl" + "pat-" + BODY,
    "xox" + "b-1234-" + BODY,
    "AK" + "IA" + BODY[:16].upper(),
    "AI" + "za" + BODY + "abc",
    "np" + "m_" + BODY + "abcd",
    "py" + "pi-AgEI" + BODY,
    "h" + "f_" + BODY,
    "do" + "p_v1_" + BODY,
    "S" + "G." + BODY[:22] + "." + BODY,
    "ey" + "JhbGciOiJIUzI1NiJ9.ey" + "JzdWIiOiIxIn0." + BODY,
    "https://hooks.slack" + ".com/services/T0/B0/" + BODY,
    "https://files.example.org/a?sv=1&sig=" + BODY,
    PEM,
    PEM.replace("\n", "\\n"),
    PEM[:70],
    f"psql postgresql://app:{PASSWORD}@db.example.org/shop",
    f"redis://:{PASSWORD}@cache:6379",
    f"postgres://app:p@{PASSWORD}@db/shop",
    f"curl -H 'Authorization: Bearer {BODY}' localhost",
    f'{{"Authorization": "Basic {BODY}=="}}',
    f'curl -H "X-Api-Key: {BODY}" localhost',
    f"curl -u admin:{PASSWORD} localhost",
    f"Cookie: session={BODY}",
    f"export AWS_SECRET_ACCESS_KEY={BODY}/x+y",
    f"aws configure set aws_secret_access_key {BODY}",
    f"PGPASSWORD={PASSWORD} psql",
    f"DB_PASS='{PASSWORD} two words' make",
    f"STRIPE_KEY={BODY}",
    f'password = "{PASSWORD}"',
    f"password: {PASSWORD}",
    f'{{"client_secret": "{BODY}"}}',
    f'{{\\"api_key\\": \\"{BODY}\\"}}',
    f"apiKey: '{BODY}',",
    f"Server=db;Password={PASSWORD};Encrypt=true",
    f"//registry.example.org/:_authToken={BODY}",
    f"deploy --token {BODY} --now",
    f"deploy --db-password={PASSWORD}",
    f"mysql -u root -p{PASSWORD} shop",
    f"sshpass -p {PASSWORD} ssh host",
    f"docker login -u me -p {PASSWORD}",
    f"redis-cli -a {PASSWORD} ping",
    f"The staging password is {PASSWORD}.",
    f"the password for the staging db is {PASSWORD}",
    f"CREATE ROLE app PASSWORD '{PASSWORD}'",
    f"machine example.org login me password {PASSWORD}",
]
TRACES = (BODY[:16], BODY[:16].upper(), PASSWORD[:9])


def leaks(text):
    return [trace for trace in TRACES if trace.lower() in text.lower()]


def leaks_under(folder):
    """The files under a folder that hold a planted secret."""
    return [path for path in folder.rglob("*") if path.is_file() and leaks(path.read_bytes().decode("latin-1"))]
