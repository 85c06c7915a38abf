import os
from importlib import import_module
from threading import Thread

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from config.chunked import with_content_length

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = with_content_length(get_wsgi_application())
import_module("config.celery")  # Tasks queued by requests use its broker.


def warm_up() -> None:
    """A few seconds' work, begun before the first customer asks."""
    import_module("knowledge.search.topics").bank()
    import_module("support.triage.classifier").classifier()
    import_module("knowledge.risk.classifier").classifier()


import_module(settings.ROOT_URLCONF)
for work in (warm_up, import_module("knowledge.ai.embeddings").load_early):
    Thread(target=work, daemon=True).start()
import_module("knowledge.telemetry").keep_flushing()
