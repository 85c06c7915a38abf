import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = get_wsgi_application()
import_module("config.celery")  # Tasks queued by requests use its broker.

# Built now, so that the first customer does not wait for them.
import_module("knowledge.search.topics").bank()
import_module("support.triage.classifier").classifier()
import_module("knowledge.ai.embeddings").load_early()
