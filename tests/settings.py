import os
import secrets

import psycopg


def has_pgvector() -> bool:
    if not os.environ.get("DATABASE_URL"):
        return True
    with psycopg.connect(os.environ["DATABASE_URL"]) as server:
        return bool(server.execute("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'").fetchone())


# A key of their own keeps the tests out of the real data folder.
os.environ["SHOPKB_SECRET_KEY"] = secrets.token_hex(32)

# Installs the vectors app. Tests that want a model name one themselves.
os.environ["SHOPKB_EMBEDDING_MODEL"] = "any" if has_pgvector() else ""

from config.settings import *  # noqa: E402, F403

ALLOWED_HOSTS = ["testserver", "127.0.0.1"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
RATE_LIMIT = 0
EMBEDDING_MODEL = EMBEDDING_URL = ""
WHITENOISE_AUTOREFRESH = True  # Otherwise each test client lists every static file again.
