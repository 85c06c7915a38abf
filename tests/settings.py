import os
import secrets

# A key of their own keeps the tests out of the real data folder.
os.environ["SHOPKB_SECRET_KEY"] = secrets.token_hex(32)

from config.settings import *  # noqa: F403

ALLOWED_HOSTS = ["testserver", "127.0.0.1"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
RATE_LIMIT = 0
WHITENOISE_AUTOREFRESH = True  # Otherwise each test client lists every static file again.
