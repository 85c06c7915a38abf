"""The entry point of a web process."""

import django

from config import celery  # It names the settings module, and gives requests a broker to queue tasks on.

django.setup(set_prefix=False)
celery.app.set_current()

from config.web_process import start  # noqa: E402 (it needs Django to be set up)

application = start()
