"""Starts what a web process needs besides its request handler."""

from threading import Thread
from wsgiref.types import WSGIApplication

from django.core.handlers.wsgi import WSGIHandler
from django.urls import get_resolver

from config.chunked import with_content_length
from drafts.advice import audience, subjects
from knowledge import risk, search, telemetry
from knowledge.ai import embeddings
from knowledge.conflicts import judge
from support import triage


def start() -> WSGIApplication:
    """Return the WSGI application, and begin the background threads."""
    application = with_content_length(WSGIHandler())
    get_resolver().check()  # Imports every view, which the first request would otherwise wait for.
    for work in (warm_up, embeddings.load_early):
        Thread(target=work, daemon=True).start()
    telemetry.keep_flushing()
    return application


def warm_up() -> None:
    """Load the trained models before the first customer asks. They are trained if the cache lacks them."""
    search.topic_bank()
    search.message_model()
    triage.get_classifier()
    risk.get_classifier()
    search.wording_model()
    for module in (audience, subjects, judge):
        module.get_model()
