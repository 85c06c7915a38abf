"""The `reindex` command, which rebuilds every merchant's derived data."""

from typing import Any

from django.apps import apps
from django.utils.module_loading import import_string

from analytics.metrics import rollup
from knowledge.changes import reindex
from knowledge.documents import collection_sync
from knowledge.management import base
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import merchant_scope


class Command(base.Command):
    help = "Rebuild all derived data: search rows, passages, links, counters, daily figures and vectors."

    def handle(self, **options: Any) -> None:
        for merchant in Merchant.objects.order_by("pk"):
            with merchant_scope(merchant):
                articles = reindex(merchant)
                documents = collection_sync.reindex()
            with merchant_scope(merchant):
                rollup.recount(merchant)
            if apps.is_installed("knowledge.vectors"):
                import_string("knowledge.vectors.tasks.embed_again")(merchant)
            self.stdout.write(f"{merchant.slug}: {articles} articles, {documents} documents")
