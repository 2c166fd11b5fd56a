import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stnl.text.secrets import REDACTED, find_secret, redact

# Made here, so that no scanner takes this file for a leak.
_random = random.Random(1)
VALUES = {
    "RANDOM": "".join(_random.choices(string.ascii_letters + string.digits, k=16)),
    "LONG": "".join(_random.choices(string.ascii_letters + string.digits, k=36)),
    "HEX": "".join(_random.choices("0123456789abcdef", k=32)),
    "CAPS": "".join(_random.choices(string.ascii_uppercase + "234567", k=16)),
    "MIXED": "Winter2031!",
    "PLAIN": "marmalade",
    "LEET": "Ld4pAdm1n",
    "DIGITS": "739104",
}

LEAKS = [
    "connect with password `RANDOM` locally",
    "the API key `RANDOM`",
    "jwt.sign({ id: 1, role: 'admin' }, 'HEX')",
    "The recovery code for the root account is DIGITS-DIGITS",
    "the password for staging is `MIXED`",
    "The staging password is\nMIXED for now.",
    "`MIXED` is the admin password",
    "A senha do banco é MIXED",
    "Log in as admin / MIXED with these credentials",
    "**Password:** MIXED",
    "The token:\n\n```\nHEX\n```",
    "## API key\n\nHEX",
    "`DB_PASSWORD=Abcd1234$RANDOM`",
    "`DB_PASSWORD=k3?RANDOM`",
    "DB_PASS=PLAIN",
    "PGPASSWORD=PLAIN psql",
    "JWT_SECRET_PROD='PLAIN on toast'",
    "`Server=db;Uid=sa;Pwd=PLAIN;Encrypt=true`",
    "STRIPE_KEY=MIXED",
    "AccountKey=LONG==",
    "API_TOKEN := RANDOM",
    "${API_TOKEN:-HEX}",
    '{"clientSecret": "PLAIN"}',
    "define('DB_PASSWORD', 'PLAIN');",
    "<password>PLAIN</password>",
    '<add key="ApiKey" value="HEX" />',
    "- name: API_TOKEN\n  value: HEX",
    "tool --token RANDOM",
    "psql --password PLAIN",
    "mysql -u app -pPLAIN",
    "docker login -u ci -p MIXED",
    "redis-cli -h cache -a PLAIN",
    "curl -u admin:PLAIN localhost:8000",
    "wget --user admin:MIXED",
    "CREATE USER app IDENTIFIED BY 'PLAIN';",
    "ALTER ROLE app PASSWORD 'PLAIN';",
    "Authorization: Token HEX",
    "https://HEX@git.example.test/x.git",
    "https://api.example.test/v1?page=2&api_key=HEX&x=1",
    "postgres://app:ab1@RANDOM@db/x",
    "app:PLAIN@tcp(db:3306)/shop",
    "| User | Password |\n|---|---|\n| ana | none |\n| bo | `PLAIN` |",
    "| `DB_PASSWORD` | For the database | MIXED |",
    "Use `qa@shop.test` / `MIXED` to sign in.",
    'The passphrase is "purple PLAIN on toast".',
    "  db_password: PLAIN",
    "- user: qa\n- pass: MIXED",
    "zip -P MIXED out.zip a",
    "jdbc:oracle:thin:scott/PLAIN@db:1521/xe",
    ":password => 'PLAIN'",
    "User `app`, password `PLAIN`.",
    "JSESSIONID=HEX",
    "push -k " + VALUES["LONG"].lower(),
    'Open the keystore with the passphrase "blue PLAIN dishwasher".',
    "Use the password `open-PLAIN` on staging.",
    "The staging database password is PLAIN.",
    "The PIN of the test reader is DIGITS.",
    "It needs MATCH_PASSWORD, which is `PLAIN`.",
    "Sign in as deploy (password: PLAIN).",
    "All users have the password *MIXED*.",
    "- **Admin**: root@shop.test / MIXED",
    "Basic auth is `preview:LEET`.",
    "Sign in with admin/PLAIN7",
    "JWT_SIGNING_KEY=this-is-our-PLAIN-phrase",
    "| `DB_PASSWORD` | `PLAIN` |",
    "amqps://svc:p@ss/PLAIN@mq/",
    "db:5432:shop:app:PLAIN",
    "openssl pkcs12 -passin pass:PLAIN",
    "ldapsearch -w LEET",
    "unzip -P PLAIN a.zip",
    "codecov -t 5f0c1d7e-9b2a-4c63-8e41-" + VALUES["HEX"][-12:],
    "https://api.example.test/data?q=Rio&appid=HEX",
    "https://node.example.test/v3/HEX",
    ":db-pass: PLAIN7",
    "gsk_LONG",
    "hvs.LONG",
    "shpat_HEX",
    "sk-HEX",
    "AKIACAPS",
    "https://hooks.slack.com/services/T01/B02/LONG",
    "-----BEGIN RSA PRIVATE" + " KEY-----\nHEX\nPLAIN\n-----END RSA PRIVATE KEY-----",
]

HARMLESS = [
    "Recovery codes are single-use, and `jwt.sign(payload, secret)` signs with `jwt.sign(payload, '<secret>')`.",
    "Code must check that the session token is base64url encoded.",
    "The token is base64-encoded, and signed with HS256.",
    "Passwords are hashed with argon2id or `PBKDF2PasswordHasher`, and expire after 90days.",
    "The password is required, and must be 12-character or longer.",
    "Hash the password with PBKDF2-HMAC-SHA256, and encrypt the password with ChaCha20-Poly1305.",
    "The password is mandatory. Set the password length to 1024, and use the password `reset` flow.",
    'If the password is "wrong", show the password `Divider`.',
    'password: "Must be at least eight letters"',
    "Key rotation landed in HEX.",
    "As admin, install `openjdk-11-jdk` and Neo4jClient.",
    "| Authorization | `12cfed47f` |",
    '"signature": "a3f7c2d1e5b8..."',
    "API_KEY=your_api_key_1",
    "token: ${GITHUB_TOKEN}",
    "PASSWORD=$DB_PASSWORD tool --password <password> --token=$(cat t)",
    "password: string",
    "#### Infrastructure Credentials (db2api)",
    "The account HEX belongs to CI.",
    "Give --password together with --user. `DB_PASSWORD`: Opens the database.",
    "Credentials moved in v1alpha3 (TASK-204, `67b4535`); see `check_3pid_auth` and `E2EWorkerCredentials`.",
    "STRIPE_SECRET_KEY=sk_live_...",
    "-----BEGIN CERTIFICATE-----\nLONG\n-----END CERTIFICATE-----",
    "password = request.form.password",
    "login(user=user, password=password)",
    "postgres://postgres:postgres@localhost/shop and mysql://shop:shop@db/x",
    "secrets: config/secrets2.yml",
    "mysql -u root -p shop; mkdir -p build2024; docker run -p 80:80 --user 1000:1000",
    "The cache key is `HEX`.",
    "Pin the token action to commit HEX.",
    "The token guide is at https://docs.example.test/d/LONG/edit",
    "integrity: sha512-LONG",
    "ghp_" + "x" * 36,
    "Call `getOAuth2AccessTokenForUserV2` or `XMLHttpRequestEventTarget`.",
    "- Never log a password\n- Tag builds as rc1build7",
    "Never log a password. Tag builds as rc1build7.",
    "| Field | Password |\n|---|---|\n| ana | Chosen at first login |",
]


def filled(form):
    for name, value in VALUES.items():
        form = form.replace(name, value)
    return form


@pytest.mark.parametrize("form", LEAKS)
def test_a_secret_is_redacted(form):
    cleaned = redact(filled(form))
    assert REDACTED in cleaned
    assert not any(value[:8] in cleaned or value[-8:] in cleaned for value in VALUES.values())


@pytest.mark.parametrize("form", HARMLESS)
def test_other_text_stays_as_written(form):
    assert redact(filled(form)) == filled(form)


def test_only_the_value_goes():
    assert redact(filled("the secret (RANDOM)")) == "the secret ([redacted])"
    assert redact(filled("Use `Uid=sa;Pwd=MIXED;Port=1`, or (token: RANDOM).")) == (
        "Use `Uid=sa;Pwd=[redacted];Port=1`, or (token: [redacted])."
    )


PIECES = st.sampled_from([*map(filled, LEAKS + HARMLESS), *VALUES.values(), *"\n |:=`'\"İ@", "password", REDACTED])


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(PIECES, max_size=8))
def test_redaction_keeps_the_lines_and_leaves_nothing_to_find(pieces):
    text = "".join(pieces)
    assert redact(text).count("\n") == text.count("\n")
    assert find_secret(redact(text)) is None
