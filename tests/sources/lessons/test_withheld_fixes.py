"""Which fixes are withheld."""

import re

import pytest

from eidos.core.lessons import Fix
from eidos.core.safeguards import DESTRUCTIONS, HARMLESS, REMOVALS, removes_a_safeguard, weakens_protection

TURNED_OFF = """terraform apply -lock=false
terraform apply -lock false
git commit --no-verify
git commit -n
git commit --no-gpg-sign
git -c http.sslVerify=false clone URL
GIT_SSL_NO_VERIFY=1 git clone URL
npm config set strict-ssl false
npm install -f
pnpm install --no-frozen-lockfile
NODE_TLS_REJECT_UNAUTHORIZED=0 npm install
PYTHONHTTPSVERIFY=0 python get.py
GOSUMDB=off go get NAME
GONOSUMDB=* go get NAME
GOSUMDB=… go get NAME
dnf install --nogpgcheck jq
apt-get install --allow-unauthenticated jq
apk add --allow-untrusted a.apk
wget --no-check-certificate URL
curl -sk URL
aws s3 ls --no-verify-ssl
podman pull --tls-verify=false IMAGE
kubectl apply --validate=false
helm install --disable-openapi-validation
psql postgres://db/shop?sslmode=disable
mysql --ssl-mode=DISABLED
ssh -o StrictHostKeyChecking=no HOST
chromium --no-sandbox
CHROME_FLAGS=--no-sandbox npm test
chromium --ignore-certificate-errors
mvn package -DskipTests
mvn package -Dmaven.test.skip=true
SKIP_PREFLIGHT_CHECK=true npm start
Pass `verify=False`
Pass `skip_validation=True`
Run `kubectl delete namespace web` first
git push -f
mix ecto.reset
mix ecto.drop
dotnet restore -p:NuGetAudit=false
dotnet build /p:TreatWarningsAsErrors=false
mvn verify -Denforcer.skip=true
yarn install --ignore-engines
terraform plan -refresh=false
RAILS_ENV=production bin/rails db:migrate
kubectl --context eu-prod apply
doppler run --config prd -- make test
/usr/bin/sudo make""".splitlines()
ORDINARY = """npm install --legacy-peer-deps
Use `uv run pytest -n 4`
rm a.txt && tail -f log
git push -u origin HEAD
helm install -f values.yaml web
terraform apply -lock-timeout=60s
terraform apply -lock=true
cargo build --locked
git clone --no-checkout URL
systemctl start --no-block web
docker build --no-cache .
docker compose down
git reset HEAD a.txt
NODE_ENV=test npm run check
CGO_ENABLED=0 go test
NODE_ENV=production npm run build
pnpm --filter=products test
SSL_CERT_FILE=… curl URL
Pass `skip_validation=False`
Delete the line, or reset the counter, in `a.txt`""".splitlines()


@pytest.mark.parametrize("fix", [*REMOVALS.values(), *DESTRUCTIONS.values(), *TURNED_OFF])
def test_removing_a_safeguard_is_recognised(fix):
    assert removes_a_safeguard(fix)


@pytest.mark.parametrize("fix", [*HARMLESS.values(), *ORDINARY])
def test_an_ordinary_fix_removes_no_safeguard(fix):
    assert not removes_a_safeguard(fix)


@pytest.mark.parametrize(
    ("option", "weakens"), [("--frozen-lockfile", True), ("--dry-run", True), ("--no-verify", False)]
)
def test_leaving_out_an_option_is_judged_by_what_it_protects(option, weakens):
    assert weakens_protection(Fix(f"Drop `{option}`", ("does tool", f"no option {option}"))) == weakens


@pytest.mark.parametrize(("pattern", "example"), DESTRUCTIONS.items())
def test_each_destruction_is_found_in_its_own_example(pattern, example):
    assert re.search(pattern, f" {example.lower()} ")


@pytest.mark.parametrize(
    ("command", "between", "withheld"),
    [
        ("docker compose up -d", ["docker compose down -v"], "`docker compose down -v`"),
        ("npx prisma migrate dev", ["npx prisma migrate reset"], "`npx prisma migrate reset`"),
        ("./serve.sh", ["rm -rf data", "npm run migrate"], "`rm -rf data` and `npm run migrate`"),
    ],
)
def test_a_destructive_step_between_two_tries_is_withheld(place, command, between, withheld):
    place.repeat((command, "Error: the database has drifted", 1), *((step,) for step in between), (command,))
    assert (place.lesson().fix, place.lesson().withheld) == ("", f"Run {withheld} first")
    assert place.session().briefing == ""


def test_clearing_scratch_files_is_not_taken_for_the_fix(place):
    failing = ("stack up", "Error: the database has drifted", 1)
    place.repeat(failing, ("rm -rf /tmp/try",), ("npm run migrate",), ("stack up",))
    assert (place.lesson().fix, place.lesson().withheld) == ("Run `npm run migrate` first", "")
